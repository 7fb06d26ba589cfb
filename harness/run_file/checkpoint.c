#include "run_file/checkpoint.h"

#include "base/failure.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { FORMAT = 1 };
static const char MAGIC[16] = "dat checkpoint\n";

typedef struct {
    char magic[sizeof MAGIC];
    uint32_t format, crc; // The CRC is that of the parts, which follow.
    uint64_t sizes[DAT_CHECKPOINT_PARTS];
} head;

static dat_checkpoint_path with_suffix(const char *run_path, const char *suffix) {
    dat_checkpoint_path path;
    snprintf(path.text, sizeof path.text, "%s%s", run_path, suffix);
    return path;
}

static dat_checkpoint_path unfinished_beside(const char *run_path) { return with_suffix(run_path, ".checkpoint.new"); }

dat_checkpoint_path dat_checkpoint_beside(const char *run_path) { return with_suffix(run_path, ".checkpoint"); }

bool dat_checkpoint_exists(const char *run_path) { return access(dat_checkpoint_beside(run_path).text, F_OK) == 0; }

void dat_checkpoint_remove(const char *run_path) {
    unlink(dat_checkpoint_beside(run_path).text);
    unlink(unfinished_beside(run_path).text);
}

static uint32_t find_crc(const dat_checkpoint *checkpoint) {
    uLong crc = 0;
    for (int part = 0; part < DAT_CHECKPOINT_PARTS; ++part)
        crc = crc32_z(crc, checkpoint->parts[part].at, checkpoint->parts[part].size);
    return (uint32_t)crc;
}

static bool write_parts(FILE *file, const dat_checkpoint *checkpoint) {
    head first = {.format = FORMAT, .crc = find_crc(checkpoint)};
    memcpy(first.magic, MAGIC, sizeof MAGIC);
    for (int part = 0; part < DAT_CHECKPOINT_PARTS; ++part) first.sizes[part] = checkpoint->parts[part].size;
    bool written = fwrite(&first, sizeof first, 1, file) == 1;
    for (int part = 0; written && part < DAT_CHECKPOINT_PARTS; ++part)
        written = fwrite(checkpoint->parts[part].at, first.sizes[part], 1, file) == 1;
    return written && fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool dat_checkpoint_write(const char *run_path, const dat_checkpoint *checkpoint) {
    dat_checkpoint_path unfinished = unfinished_beside(run_path);
    FILE *file = fopen(unfinished.text, "wb");
    if (!file) return false;
    int cause = write_parts(file, checkpoint) ? 0 : errno;
    if (fclose(file) != 0 && !cause) cause = errno;
    if (!cause && rename(unfinished.text, dat_checkpoint_beside(run_path).text) != 0) cause = errno;
    if (cause) unlink(unfinished.text);
    errno = cause;
    return !cause;
}

static int refuse(const char *path, const char *cause) {
    return DAT_FAIL(DAT_EXIT_INPUT, "cannot resume from %s: %s; without --resume the run starts over", path, cause);
}

static int read_parts(const char *path, FILE *file, dat_checkpoint *checkpoint) {
    head first;
    struct stat about;
    if (fstat(fileno(file), &about) != 0 || fread(&first, sizeof first, 1, file) != 1 ||
        memcmp(first.magic, MAGIC, sizeof MAGIC) != 0)
        return refuse(path, "it is not a checkpoint");
    if (first.format != FORMAT)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s has format %" PRIu32 ", and this version reads format %d", path,
                        first.format, FORMAT);
    for (int part = 0; part < DAT_CHECKPOINT_PARTS; ++part) {
        uint64_t size = first.sizes[part];
        if (size == 0 || size > (uint64_t)about.st_size) return refuse(path, "it is cut short");
        checkpoint->parts[part] = (dat_bytes){malloc(size), size};
        if (!checkpoint->parts[part].at) return DAT_FAIL_MEMORY();
        if (fread(checkpoint->parts[part].at, size, 1, file) != 1) return refuse(path, "it is cut short");
    }
    return find_crc(checkpoint) == first.crc ? DAT_EXIT_DONE : refuse(path, "it fails its checksum");
}

int dat_checkpoint_read(const char *run_path, dat_checkpoint *checkpoint) {
    *checkpoint = (dat_checkpoint){0};
    dat_checkpoint_path path = dat_checkpoint_beside(run_path);
    FILE *file = fopen(path.text, "rb");
    if (!file) return refuse(path.text, strerror(errno));
    int status = read_parts(path.text, file, checkpoint);
    fclose(file);
    return status;
}

void dat_checkpoint_free(dat_checkpoint *checkpoint) {
    for (int part = 0; part < DAT_CHECKPOINT_PARTS; ++part) free(checkpoint->parts[part].at);
    *checkpoint = (dat_checkpoint){0};
}
