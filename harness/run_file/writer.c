#include "run_file/writer.h"

#include "run_file/dataset.h"
#include "run_file/preamble.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    BUFFERED_ROWS = 1024,     // The most. Also the rows in a chunk of a column.
    BUFFERED_BYTES = 1 << 22, // Fewer rows or frames wait where they would take more than this.
    SERIES_CHUNK = 1 << 16,   // [bytes] the most in a chunk of a series, unless one row is more
    INDEX_ROOM = 1 << 14,     // [bytes] more than one append adds to a dataset's index, or a new dataset to its group
    CLOSING_ROOM = 1 << 17,   // [bytes] for the findings and the status
};

typedef struct {
    hid_t dataset; // 0 if it is left out.
    size_t width;
    double *rows; // [row_capacity][width]
    size_t room;  // [bytes] that so many rows can add to the file
    // Of a series, whose full chunks are mapped like frames, so that checkpoints stay small. Else 0.
    hsize_t chunk_rows, count, mapped_rows;
} column;

// They wait in memory, so that the file changes only in a flush.
typedef struct {
    size_t count, capacity;
    float *positions, *strains; // The second is NULL unless the file is plastic.
    int64_t steps[BUFFERED_ROWS];
    double times[BUFFERED_ROWS];
} waiting_frames;

struct dat_run_writer {
    char *path;
    hid_t file, positions, strains, frame_steps, frame_times;
    int descriptor; // HDF5's own.
    size_t vertex_count, tet_count;
    waiting_frames waiting;
    double patience, due; // [s]: how long frames may wait, and the clock's time from which one may not
    dat_frame_map map;    // Of the first mapped_frames.
    hsize_t mapped_frames;
    size_t buffered_rows, row_capacity;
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

// The most that the file grows by when one dataset takes `bytes` of values: its last chunk may be nearly all unused.
static size_t room_for(size_t bytes, size_t chunk_bytes) {
    return bytes + bytes / 64 + (bytes < chunk_bytes ? 0 : chunk_bytes) + INDEX_ROOM;
}

static hsize_t count_rows(hid_t dataset) {
    hsize_t size[DAT_RUN_MAX_RANK] = {0};
    dat_h5_find_size(dataset, size);
    return size[0];
}

// For the writer's last column, whose width is set.
static bool find_steps(dat_run_writer *writer, bool fresh, const char *name, const char *units, hid_t type,
                       dat_h5_shape rows) {
    column *added = &writer->columns[writer->column_count - 1];
    char path[256];
    snprintf(path, sizeof path, "steps/%s", name);
    if (fresh || H5Lexists(writer->file, path, H5P_DEFAULT) != 0)
        added->dataset = find_growing(writer->file, fresh, "steps", name, units, type, rows);
    if (added->dataset < 0)
        return dat_run_file_fail(writer->path, "cannot %s /steps/%s", fresh ? "create" : "open", name);
    added->rows = calloc(writer->row_capacity * added->width, sizeof *added->rows);
    return added->rows || dat_run_file_out_of_memory(writer->path);
}

static bool find_column(dat_run_writer *writer, const dat_run_column *def, bool fresh) {
    const size_t width = (size_t)def->width;
    writer->columns[writer->column_count++] =
        (column){.width = width, .room = room_for(width * sizeof(double[BUFFERED_ROWS]), SIZE_MAX)};
    const dat_h5_shape rows = {width > 1 ? 2 : 1, {H5S_UNLIMITED, width}, BUFFERED_ROWS};
    return find_steps(writer, fresh, def->name, def->units, def->integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE, rows);
}

static size_t rows_within(size_t bytes, size_t row_bytes) {
    return MAX(1, MIN(BUFFERED_ROWS, bytes / MAX(row_bytes, 1)));
}

static hsize_t find_chunk_rows(hid_t dataset) {
    hsize_t chunk[DAT_RUN_MAX_RANK] = {0};
    hid_t storage = H5Dget_create_plist(dataset);
    H5Pget_chunk(storage, DAT_RUN_MAX_RANK, chunk);
    H5Pclose(storage);
    return chunk[0];
}

static bool find_series(dat_run_writer *writer, const dat_run_series *def, bool fresh) {
    const size_t count = (size_t)def->count, width = (size_t)def->width, row_bytes = count * width * sizeof(float);
    const dat_h5_shape rows = {width > 1 ? 3 : 2, {H5S_UNLIMITED, count, width}, rows_within(SERIES_CHUNK, row_bytes)};
    column *added = &writer->columns[writer->column_count++];
    *added = (column){.width = count * width, .count = count};
    if (!find_steps(writer, fresh, def->name, def->units, H5T_NATIVE_FLOAT, rows)) return false;
    if (!added->dataset) return true;
    added->chunk_rows = find_chunk_rows(added->dataset);
    if (added->chunk_rows == 0 || (fresh && !dat_h5_write_text(added->dataset, "of", def->of)))
        return dat_run_file_fail(writer->path, "cannot lay out /steps/%s", def->name);
    added->mapped_rows = count_rows(added->dataset) / added->chunk_rows * added->chunk_rows;
    const size_t chunks = (writer->row_capacity - 1) / added->chunk_rows + 1;
    added->room = chunks * room_for(added->chunk_rows * row_bytes, DAT_H5_CHUNK_LENGTH * width * sizeof(float));
    return true;
}

static bool find_growing_datasets(dat_run_writer *writer, const dat_run_header *header, bool fresh) {
    if (header->mesh && !find_frames(writer, header, fresh)) return false;
    size_t series_width = 0;
    for (int s = 0; s < header->series_count; s++)
        series_width += (size_t)header->series[s].count * (size_t)header->series[s].width;
    writer->row_capacity = rows_within(BUFFERED_BYTES, series_width * sizeof(double));
    for (int c = 0; c < header->column_count; c++)
        if (!find_column(writer, &header->columns[c], fresh)) return false;
    for (int s = 0; s < header->series_count; s++)
        if (!find_series(writer, &header->series[s], fresh)) return false;
    return true;
}

static size_t room_for_rows(const dat_run_writer *writer) {
    size_t room = 0;
    for (int c = 0; c < writer->column_count; c++) room += writer->columns[c].room;
    return room;
}

static size_t strain_count(const dat_run_writer *writer) { return writer->waiting.strains ? writer->tet_count : 0; }

// With the rows.
static size_t room_for_frames(const dat_run_writer *writer, size_t count) {
    return count * (room_for(writer->vertex_count * sizeof(float[3]), DAT_H5_CHUNK_LENGTH * sizeof(float[3])) +
                    room_for(strain_count(writer) * sizeof(float), DAT_H5_CHUNK_LENGTH * sizeof(float))) +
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
    free(writer->waiting.positions);
    free(writer->waiting.strains);
    free(writer->path);
    free(writer);
}

static dat_run_writer *allocate_writer(const char *path, const dat_run_header *header) {
    dat_run_file_begin();
    dat_run_writer *writer =
        calloc(1, sizeof *writer + (size_t)(header->column_count + header->series_count) * sizeof *writer->columns);
    if (writer) {
        writer->path = strdup(path);
        writer->vertex_count = header->mesh ? (size_t)header->mesh->vertex_count : 0;
        writer->tet_count = header->mesh ? (size_t)header->mesh->tet_count : 0;
        waiting_frames *waiting = &writer->waiting;
        const size_t strains = header->plastic ? writer->tet_count : 0;
        waiting->capacity = rows_within(BUFFERED_BYTES, (3 * writer->vertex_count + strains) * sizeof(float));
        waiting->positions = calloc(waiting->capacity * writer->vertex_count + 1, sizeof(float[3]));
        if (header->plastic) waiting->strains = calloc(waiting->capacity * strains + 1, sizeof(float));
        if (writer->path && waiting->positions && (waiting->strains || !header->plastic)) return writer;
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

dat_run_writer *dat_run_writer_reopen(const char *path, const dat_run_header *header, dat_bytes bookmark) {
    dat_run_writer *writer = allocate_writer(path, header);
    if (!writer) return NULL;
    if ((dat_frame_map_read(bookmark, &writer->map) || dat_run_file_fail_system(path, "cannot read its bookmark")) &&
        open_file(writer, path, false) && find_growing_datasets(writer, header, false) &&
        reserve(writer, room_to_close(writer)) && dat_write_joined(path, writer->file, header->mesh)) {
        writer->mapped_frames = count_rows(writer->positions);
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
    const hsize_t rows = writer->buffered_rows;
    writer->buffered_rows = 0;
    for (const column *each = writer->columns; each < writer->columns + writer->column_count && rows > 0; each++)
        if (each->dataset && !dat_h5_append(each->dataset, H5T_NATIVE_DOUBLE, rows, each->rows)) return false;
    return true;
}

// The steps and times go in a flush of their own, so that they vouch for the frames and the rows before them.
static bool write_waiting(dat_run_writer *writer) {
    const waiting_frames *frames = &writer->waiting;
    const hsize_t count = frames->count;
    writer->waiting.count = 0;
    if (count == 0) return write_rows(writer) && flush(writer);
    return dat_h5_append(writer->positions, H5T_NATIVE_FLOAT, count, frames->positions) &&
           (!frames->strains || dat_h5_append(writer->strains, H5T_NATIVE_FLOAT, count, frames->strains)) &&
           write_rows(writer) && flush(writer) &&
           dat_h5_append(writer->frame_steps, H5T_NATIVE_INT64, count, frames->steps) &&
           dat_h5_append(writer->frame_times, H5T_NATIVE_DOUBLE, count, frames->times) && flush(writer);
}

// Frames that wait have claimed its room already.
static bool flush_rows(dat_run_writer *writer) {
    return reserve(writer, room_for_rows(writer) + room_to_close(writer)) &&
           (write_waiting(writer) || dat_run_file_fail(writer->path, "cannot write the steps"));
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
    for (const hsize_t count = count_rows(writer->positions); writer->mapped_frames < count; writer->mapped_frames++) {
        const size_t whole = writer->map.count;
        if (map_chunks(writer, writer->positions, writer->mapped_frames, writer->vertex_count) &&
            map_chunks(writer, writer->strains, writer->mapped_frames, strain_count(writer)))
            continue;
        writer->map.count = whole;
        return false;
    }
    return true;
}

static bool map_full_chunks(dat_run_writer *writer) {
    for (column *each = writer->columns; each < writer->columns + writer->column_count; each++) {
        const hsize_t rows = each->chunk_rows ? count_rows(each->dataset) : 0;
        for (; rows > 0 && each->mapped_rows + each->chunk_rows <= rows; each->mapped_rows += each->chunk_rows) {
            const size_t whole = writer->map.count;
            if (map_chunks(writer, each->dataset, each->mapped_rows, each->count)) continue;
            writer->map.count = whole;
            return false;
        }
    }
    return true;
}

bool dat_run_writer_bookmark(dat_run_writer *writer, dat_bytes *bookmark) {
    *bookmark = (dat_bytes){0};
    hsize_t used;
    if (!flush_rows(writer) || !map_new_frames(writer) || !map_full_chunks(writer)) return false;
    if (H5Fget_filesize(writer->file, &used) < 0) return dat_run_file_fail(writer->path, "cannot find its size");
    return (fsync(writer->descriptor) == 0 && dat_bookmark_take(writer->descriptor, used, &writer->map, bookmark)) ||
           dat_run_file_fail_system(writer->path, "cannot take a bookmark");
}

void dat_run_writer_set_patience(dat_run_writer *writer, double seconds) { writer->patience = seconds; }

bool dat_run_writer_add_frame(dat_run_writer *writer, int64_t step, double time, const float *positions) {
    waiting_frames *frames = &writer->waiting;
    if (!reserve(writer, room_for_frames(writer, frames->count + 1) + room_to_close(writer))) return false;
    memcpy(frames->positions + frames->count * 3 * writer->vertex_count, positions,
           writer->vertex_count * sizeof(float[3]));
    frames->steps[frames->count] = step, frames->times[frames->count++] = time;
    if (frames->count < frames->capacity && omp_get_wtime() < writer->due) return true;
    const bool written = write_waiting(writer);
    writer->due = omp_get_wtime() + writer->patience;
    return written || dat_run_file_fail(writer->path, "cannot write the frame of step %lld", (long long)step);
}

bool dat_run_writer_add_strains(dat_run_writer *writer, const float *strains) {
    const waiting_frames *frames = &writer->waiting;
    if (!frames->strains) return dat_run_file_fail(writer->path, "it holds no plastic strains");
    memcpy(frames->strains + frames->count * writer->tet_count, strains, writer->tet_count * sizeof *strains);
    return true;
}

bool dat_run_writer_add_row(dat_run_writer *writer, const double *values) {
    if (writer->buffered_rows == writer->row_capacity && !flush_rows(writer)) return false;
    for (int c = 0; c < writer->column_count; c++) {
        const size_t width = writer->columns[c].width;
        memcpy(writer->columns[c].rows + writer->buffered_rows * width, values, width * sizeof *values);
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
    if (writer->waiting.count > 0 && !flush_rows(writer)) return false; // Or it would take their room.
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
    bool finished = write_waiting(writer) && (!was_bookmarked || fsync(writer->descriptor) == 0) &&
                    dat_h5_write_text(writer->file, "status", status) && H5Fflush(writer->file, H5F_SCOPE_LOCAL) >= 0 &&
                    H5Fget_filesize(writer->file, &used) >= 0 && ftruncate(writer->descriptor, (off_t)used) == 0 &&
                    (!was_bookmarked || fsync(writer->descriptor) == 0);
    finished &= close_handles(writer);
    if (!finished) dat_run_file_fail(writer->path, "cannot finish the file");
    free_writer(writer);
    return finished;
}
