// Arrays whose length a program finds as it goes. It sizes them before it fills them, and halts if they are too short.
// The host then replaces them by longer ones, and the program goes on where it stopped.
#ifndef DAT_DEVICE_BUFFER_H
#define DAT_DEVICE_BUFFER_H

#include "device/program.h"

typedef struct {
    int64_t length, units;
} dat_buffer_size;

typedef struct dat_buffer dat_buffer;

typedef struct {
    int32_t unit; // Entries that one element of a kernel takes.
    int64_t longest;
    const char *advice;                         // For a user who needs more than that.
    dat_status (*allocate)(dat_buffer *buffer); // The arrays, for its capacity. Their contents are lost.
} dat_buffer_kind;

// It is the first member of a struct that holds the arrays.
struct dat_buffer {
    dat_buffer_size *size; // On the device.
    int64_t capacity, unit_capacity;
    int32_t unit;
    const dat_buffer_kind *kind;
    dat_device *device;
};

DAT_FN bool fit_buffer(const dat_buffer *buffer, const dat_stop *stop, int64_t length) {
    if (length > buffer->capacity) {
        *halt(stop) = length;
        return false;
    }
    buffer->size->length = length, buffer->size->units = (length + buffer->unit - 1) / buffer->unit;
    return true;
}

dat_status dat_buffer_create(dat_buffer *buffer, dat_device *device, const dat_buffer_kind *kind, int64_t capacity);
const dat_stop *dat_buffer_stop(dat_program *program, dat_buffer *buffer); // For fit_buffer, in the next launch.
dat_extent dat_buffer_units(const dat_buffer *buffer);
dat_status dat_buffer_read_size(const dat_buffer *buffer, dat_buffer_size *size);

#endif
