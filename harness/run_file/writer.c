#include "run_file/writer.h"

#include "run_file/dataset.h"
#include "run_file/preamble.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    BUFFERED_ROWS = 1024,   // Also the rows in a chunk of a dataset that grows.
    INDEX_ROOM = 1 << 14,   // [bytes] more than one append adds to a dataset's index, or a new dataset to its group
    CLOSING_ROOM = 1 << 17, // [bytes] for the findings and the status
};

typedef struct {
    hid_t dataset; // 0 if it is left out.
    int width;
    double *rows; // [BUFFERED_ROWS][width]
} column;

struct dat_run_writer {
    char *path;
    hid_t file, positions, strains, frame_steps, frame_times;
    int descriptor; // HDF5's own.
    size_t vertex_count, tet_count;
    float *next_strains; // [tet_count]; NULL unless the file is plastic.
    dat_frame_map map;   // Of the first mapped_frames.
    hsize_t mapped_frames;
    int buffered_rows;
    int column_count;
    column columns[];
};

// Creates a dataset that grows, or opens it in a file that has it.
static hid_t find_growing(hid_t file, bool fresh, const char *group, const char *name, const char *units, hid_t type,
                          dat_h5_shape of) {
    if (fresh) return dat_h5_create_dataset(file, group, name, units, type, of);
    hid_t parent = H5Gopen2(file, group, H5P_DEFAULT), dataset = H5Dopen2(parent, name, H5P_DEFAULT);
    H5Gclose(parent);
    return dataset;
}

static bool find_frames(dat_run_writer *writer, const dat_run_header *header, bool fresh) {
    const dat_h5_shape list = {1, {H5S_UNLIMITED}, BUFFERED_ROWS};
    const dat_h5_shape frames = {3, {H5S_UNLIMITED, writer->vertex_count, 3}, 1},
                       strains = {2, {H5S_UNLIMITED, writer->tet_count}, 1};
    hid_t file = writer->file;
    if (header->plastic)
        writer->strains = find_growing(file, fresh, "frames", "plastic_strain", "1", H5T_NATIVE_FLOAT, strains);
    writer->positions = find_growing(file, fresh, "frames", "positions", "m", H5T_NATIVE_FLOAT, frames);
    writer->frame_steps = find_growing(file, fresh, "frames", "step", "1", H5T_NATIVE_INT64, list);
    writer->frame_times = find_growing(file, fresh, "frames", "time", "s", H5T_NATIVE_DOUBLE, list);
    return (writer->positions >= 0 && writer->strains >= 0 && writer->frame_steps >= 0 && writer->frame_times >= 0) ||
           dat_run_file_fail(writer->path, "cannot %s the frames", fresh ? "create" : "open");
}

static bool find_column(dat_run_writer *writer, const dat_run_column *def, bool fresh) {
    column *added = &writer->columns[writer->column_count++];
    const dat_h5_shape rows = {def->width > 1 ? 2 : 1, {H5S_UNLIMITED, (hsize_t)def->width}, BUFFERED_ROWS};
    hid_t type = def->integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
    char path[256];
    snprintf(path, sizeof path, "steps/%s", def->name);
    if (fresh || H5Lexists(writer->file, path, H5P_DEFAULT) != 0)
        added->dataset = find_growing(writer->file, fresh, "steps", def->name, def->units, type, rows);
    if (added->dataset < 0)
        return dat_run_file_fail(writer->path, "cannot %s /steps/%s", fresh ? "create" : "open", def->name);
    added->width = def->width;
    added->rows = calloc((size_t)BUFFERED_ROWS * (size_t)def->width, sizeof *added->rows);
    return added->rows || dat_run_file_out_of_memory(writer->path);
}

static bool find_growing_datasets(dat_run_writer *writer, const dat_run_header *header, bool fresh) {
    if (header->mesh && !find_frames(writer, header, fresh)) return false;
    for (int c = 0; c < header->column_count; c++)
        if (!find_column(writer, &header->columns[c], fresh)) return false;
    return true;
}

// The most that the file grows by when one dataset takes `bytes` of values: its last chunk may be nearly all unused.
static size_t room_for(size_t bytes, size_t chunk_bytes) {
    return bytes + bytes / 64 + (bytes < chunk_bytes ? 0 : chunk_bytes) + INDEX_ROOM;
}

static size_t room_for_rows(const dat_run_writer *writer) {
    size_t room = 0;
    for (int c = 0; c < writer->column_count; c++)
        room += room_for((size_t)writer->columns[c].width * sizeof(double[BUFFERED_ROWS]), SIZE_MAX);
    return room;
}

static size_t room_for_frame(const dat_run_writer *writer) {
    return room_for(writer->vertex_count * sizeof(float[3]), DAT_H5_CHUNK_LENGTH * sizeof(float[3])) +
           room_for(writer->next_strains ? writer->tet_count * sizeof(float) : 0, DAT_H5_CHUNK_LENGTH * sizeof(float)) +
           2 * room_for(sizeof(double[BUFFERED_ROWS]), SIZE_MAX) + room_for_rows(writer);
}

// HDF5 cannot recover from a write that fails, so the room is claimed first, past the end of what HDF5 uses.
static bool reserve(const dat_run_writer *writer, size_t bytes) {
    hsize_t used;
    if (H5Fget_filesize(writer->file, &used) < 0) return dat_run_file_fail(writer->path, "cannot find its size");
    errno = posix_fallocate(writer->descriptor, (off_t)used, (off_t)bytes);
    return errno == 0 || errno == EOPNOTSUPP || errno == EINVAL ||
           dat_run_file_fail_system(writer->path, "no room for more");
}

// What the run needs in order to end well, whatever fails next.
static size_t room_to_close(const dat_run_writer *writer) { return room_for_rows(writer) + CLOSING_ROOM; }

static bool flush(const dat_run_writer *writer) {
    if (H5Fflush(writer->file, H5F_SCOPE_LOCAL) < 0) return false;
    // A flush may cut the file back to what HDF5 uses. If the room is gone, the next write will say so.
    (void)reserve(writer, room_to_close(writer));
    return true;
}

static bool open_file(dat_run_writer *writer, const char *path, bool fresh) {
    signal(SIGXFSZ, SIG_IGN); // So that a limit on file size fails a write, as a full disk does.
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(access);
    writer->file = fresh ? H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access) : H5Fopen(path, H5F_ACC_RDWR, access);
    int *descriptor = NULL;
    const bool opened = writer->file >= 0 && H5Fget_vfd_handle(writer->file, access, (void **)&descriptor) >= 0;
    H5Pclose(access);
    if (!opened) return dat_run_file_fail(writer->path, "cannot %s the file", fresh ? "create" : "open");
    writer->descriptor = *descriptor;
    // It keeps other runs off the file. HDF5 takes the same lock, unless HDF5_USE_FILE_LOCKING says not to.
    (void)flock(writer->descriptor, LOCK_EX | LOCK_NB);
    return true;
}

static bool lay_out(dat_run_writer *writer, const dat_run_header *header) {
    return dat_write_preamble(writer->path, writer->file, header) && find_growing_datasets(writer, header, true) &&
           (flush(writer) || dat_run_file_fail(writer->path, "cannot write the file")) &&
           reserve(writer, room_to_close(writer));
}

static bool close_if_open(hid_t dataset) { return dataset <= 0 || H5Dclose(dataset) >= 0; }

// Closes all that is open, even after a failure.
static bool close_handles(const dat_run_writer *writer) {
    bool closed = close_if_open(writer->positions);
    closed &= close_if_open(writer->strains);
    closed &= close_if_open(writer->frame_steps);
    closed &= close_if_open(writer->frame_times);
    for (int c = 0; c < writer->column_count; c++) closed &= close_if_open(writer->columns[c].dataset);
    return H5Fclose(writer->file) >= 0 && closed;
}

static void free_writer(dat_run_writer *writer) {
    for (int c = 0; c < writer->column_count; c++) free(writer->columns[c].rows);
    free(writer->map.extents);
    free(writer->next_strains);
    free(writer->path);
    free(writer);
}

static dat_run_writer *allocate_writer(const char *path, const dat_run_header *header) {
    dat_run_file_begin();
    dat_run_writer *writer = calloc(1, sizeof *writer + (size_t)header->column_count * sizeof *writer->columns);
    if (writer) {
        writer->path = strdup(path);
        writer->vertex_count = header->mesh ? (size_t)header->mesh->vertex_count : 0;
        writer->tet_count = header->mesh ? (size_t)header->mesh->tet_count : 0;
        if (header->plastic) writer->next_strains = calloc(writer->tet_count + 1, sizeof *writer->next_strains);
        if (writer->path && (writer->next_strains || !header->plastic)) return writer;
        free_writer(writer);
    }
    dat_run_file_out_of_memory(path);
    return NULL;
}

dat_run_writer *dat_run_writer_create(const char *path, const dat_run_header *header) {
    dat_run_writer *writer = allocate_writer(path, header);
    if (!writer) return NULL;
    // A half-made file would not pass for a run file, and so would stand in the next run's way.
    char unfinished[PATH_MAX + 16];
    snprintf(unfinished, sizeof unfinished, "%s.starting", path);
    if (open_file(writer, unfinished, true) && lay_out(writer, header) &&
        (rename(unfinished, path) == 0 || dat_run_file_fail_system(path, "cannot create the file")))
        return writer;
    close_handles(writer);
    unlink(unfinished);
    free_writer(writer);
    return NULL;
}

static hsize_t count_frames(const dat_run_writer *writer) {
    hsize_t size[DAT_RUN_MAX_RANK] = {0};
    dat_h5_find_size(writer->positions, size);
    return size[0];
}

dat_run_writer *dat_run_writer_reopen(const char *path, const dat_run_header *header, dat_bytes bookmark) {
    dat_run_writer *writer = allocate_writer(path, header);
    if (!writer) return NULL;
    if ((dat_frame_map_read(bookmark, &writer->map) || dat_run_file_fail_system(path, "cannot read its bookmark")) &&
        open_file(writer, path, false) && find_growing_datasets(writer, header, false) &&
        reserve(writer, room_to_close(writer))) {
        writer->mapped_frames = count_frames(writer);
        return writer;
    }
    close_handles(writer);
    free_writer(writer);
    return NULL;
}

bool dat_run_writer_note_resume(dat_run_writer *writer, int64_t step, const char *text) {
    char name[32];
    snprintf(name, sizeof name, "%lld", (long long)step);
    hid_t group = H5Lexists(writer->file, "resumed", H5P_DEFAULT) > 0
                      ? H5Gopen2(writer->file, "resumed", H5P_DEFAULT)
                      : H5Gcreate2(writer->file, "resumed", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = dat_h5_write_text(group, name, text);
    return (H5Gclose(group) >= 0 && written) || dat_run_file_fail(writer->path, "cannot write /resumed");
}

static bool write_rows(dat_run_writer *writer) {
    const hsize_t rows = (hsize_t)writer->buffered_rows;
    writer->buffered_rows = 0;
    for (const column *each = writer->columns; each < writer->columns + writer->column_count && rows > 0; each++)
        if (each->dataset && !dat_h5_append(each->dataset, H5T_NATIVE_DOUBLE, rows, each->rows)) return false;
    return true;
}

static bool flush_rows(dat_run_writer *writer) {
    return reserve(writer, room_for_rows(writer) + room_to_close(writer)) &&
           ((write_rows(writer) && flush(writer)) || dat_run_file_fail(writer->path, "cannot write the steps"));
}

// `length` is that of the dataset's second dimension, along which a frame is cut into chunks.
static bool map_chunks(dat_run_writer *writer, hid_t dataset, hsize_t frame, size_t length) {
    for (hsize_t first = 0; first < length; first += DAT_H5_CHUNK_LENGTH) {
        haddr_t offset;
        hsize_t size;
        if (H5Dget_chunk_info_by_coord(dataset, (hsize_t[]){frame, first, 0}, &(unsigned){0}, &offset, &size) < 0)
            return dat_run_file_fail(writer->path, "cannot find a frame");
        if (!dat_frame_map_add(&writer->map, writer->descriptor, offset, size))
            return dat_run_file_fail_system(writer->path, "cannot read a frame back");
    }
    return true;
}

static bool map_new_frames(dat_run_writer *writer) {
    for (const hsize_t count = count_frames(writer); writer->mapped_frames < count; writer->mapped_frames++) {
        const size_t whole = writer->map.count;
        if (map_chunks(writer, writer->positions, writer->mapped_frames, writer->vertex_count) &&
            map_chunks(writer, writer->strains, writer->mapped_frames, writer->next_strains ? writer->tet_count : 0))
            continue;
        writer->map.count = whole;
        return false;
    }
    return true;
}

bool dat_run_writer_bookmark(dat_run_writer *writer, dat_bytes *bookmark) {
    *bookmark = (dat_bytes){0};
    hsize_t used;
    if (!flush_rows(writer) || !map_new_frames(writer)) return false;
    if (H5Fget_filesize(writer->file, &used) < 0) return dat_run_file_fail(writer->path, "cannot find its size");
    return (fsync(writer->descriptor) == 0 && dat_bookmark_take(writer->descriptor, used, &writer->map, bookmark)) ||
           dat_run_file_fail_system(writer->path, "cannot take a bookmark");
}

bool dat_run_writer_add_frame(dat_run_writer *writer, int64_t step, double time, const float *positions) {
    if (!reserve(writer, room_for_frame(writer) + room_to_close(writer))) return false;
    // The step and time go in a flush of their own, so that they vouch for the frame and the rows before it.
    return (dat_h5_append(writer->positions, H5T_NATIVE_FLOAT, 1, positions) &&
            (!writer->next_strains || dat_h5_append(writer->strains, H5T_NATIVE_FLOAT, 1, writer->next_strains)) &&
            write_rows(writer) && flush(writer) && dat_h5_append(writer->frame_steps, H5T_NATIVE_INT64, 1, &step) &&
            dat_h5_append(writer->frame_times, H5T_NATIVE_DOUBLE, 1, &time) && flush(writer)) ||
           dat_run_file_fail(writer->path, "cannot write the frame of step %lld", (long long)step);
}

bool dat_run_writer_add_strains(dat_run_writer *writer, const float *strains) {
    if (!writer->next_strains) return dat_run_file_fail(writer->path, "it holds no plastic strains");
    memcpy(writer->next_strains, strains, writer->tet_count * sizeof *strains);
    return true;
}

bool dat_run_writer_add_row(dat_run_writer *writer, const double *values) {
    if (writer->buffered_rows == BUFFERED_ROWS && !flush_rows(writer)) return false;
    for (int c = 0; c < writer->column_count; c++) {
        const size_t width = (size_t)writer->columns[c].width;
        memcpy(writer->columns[c].rows + (size_t)writer->buffered_rows * width, values, width * sizeof *values);
        values += width;
    }
    writer->buffered_rows++;
    return true;
}

bool dat_run_writer_add_finding(dat_run_writer *writer, const char *name, const char *units, double value) {
    return dat_h5_write_dataset(writer->file, "findings", name, units, H5T_NATIVE_DOUBLE, (dat_h5_shape){0}, &value) ||
           dat_run_file_fail(writer->path, "cannot write /findings/%s", name);
}

bool dat_run_writer_add_table(dat_run_writer *writer, const char *path, const char *units, int64_t rows, int width,
                              const double *values) {
    const dat_h5_shape table = {width > 1 ? 2 : 1, {(hsize_t)rows, (hsize_t)width}, 0};
    const size_t row_bytes = (size_t)width * sizeof *values;
    if (!reserve(writer, room_for((size_t)rows * row_bytes, DAT_H5_CHUNK_LENGTH * row_bytes) + room_to_close(writer)))
        return false;
    return dat_h5_write_dataset(writer->file, "/", path, units, H5T_NATIVE_DOUBLE, table, values) ||
           dat_run_file_fail(writer->path, "cannot write %s", path);
}

bool dat_run_writer_close(dat_run_writer *writer, const char *status) {
    if (!writer) return true;
    // The status reaches the disk last, so that it never vouches for data that did not.
    // The checkpoint of a long run is about to go, so that must hold through a power cut too.
    const bool was_bookmarked = writer->map.count > 0;
    hsize_t used;
    bool finished = write_rows(writer) && flush(writer) && (!was_bookmarked || fsync(writer->descriptor) == 0) &&
                    dat_h5_write_text(writer->file, "status", status) && H5Fflush(writer->file, H5F_SCOPE_LOCAL) >= 0 &&
                    H5Fget_filesize(writer->file, &used) >= 0 && ftruncate(writer->descriptor, (off_t)used) == 0 &&
                    (!was_bookmarked || fsync(writer->descriptor) == 0);
    finished &= close_handles(writer);
    if (!finished) dat_run_file_fail(writer->path, "cannot finish the file");
    free_writer(writer);
    return finished;
}
