#include "device/buffer.h"

// A buffer grows to a third more than it needs; past this length, where memory is dear, that falls to a sixteenth.
#define LONG_BUFFER 1e7

static dat_status allocate(dat_buffer *buffer, int64_t capacity) {
    buffer->capacity = capacity, buffer->unit_capacity = (capacity + buffer->unit - 1) / buffer->unit;
    return buffer->kind->allocate(buffer);
}

dat_status dat_buffer_create(dat_buffer *buffer, dat_device *device, const dat_buffer_kind *kind, int64_t capacity) {
    *buffer = (dat_buffer){.unit = kind->unit, .kind = kind, .device = device};
    DAT_ALLOCATE_CONTROL(device, buffer->size, (dat_buffer_size){0});
    return allocate(buffer, capacity);
}

static dat_status grow(void *context, const int64_t details[4]) {
    dat_buffer *buffer = context;
    int64_t needed = details[0], longest = buffer->kind->longest, old = buffer->capacity;
    if (needed > longest)
        return DAT_FAIL(DAT_ERR_MEMORY, "a list needs %lld entries, and the limit is %lld: %s", (long long)needed,
                        (long long)longest, buffer->kind->advice);
    int64_t roomy = needed + (int64_t)fmin((double)needed / 3, fmax((double)needed / 16, LONG_BUFFER / 3));
    dat_status status = allocate(buffer, roomy < longest ? roomy : longest);
    if (status != DAT_OK) buffer->device->memory.lost = allocate(buffer, old) != DAT_OK;
    return status;
}

const dat_stop *dat_buffer_stop(dat_program *program, dat_buffer *buffer) {
    return dat_program_stop(program, buffer->device, grow, buffer);
}

dat_extent dat_buffer_units(const dat_buffer *buffer) {
    return (dat_extent){.count = &buffer->size->units, .bound = &buffer->unit_capacity};
}

dat_status dat_buffer_read_size(const dat_buffer *buffer, dat_buffer_size *size) {
    return dat_download(buffer->device, size, buffer->size, 1, sizeof *size);
}
