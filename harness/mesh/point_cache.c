#include "mesh/point_cache.h"

#include "base/failure.h"

#include <endian.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char SIGNATURE[] = "POINTCACHE2";

// Numbers are little-endian.
typedef struct {
    char signature[sizeof SIGNATURE];
    uint32_t version, vertex_count, first_frame, sampling, frame_count;
} header;

static float float_of(uint32_t stored) {
    float value;
    return memcpy(&value, &(uint32_t){le32toh(stored)}, sizeof value), value;
}

static int read_at(const char *path, uint64_t offset, void *bytes, size_t size) {
    FILE *file = fopen(path, "rb");
    const bool found = file && fseeko(file, (off_t)offset, SEEK_SET) == 0;
    const bool read = found && fread(bytes, size, 1, file) == 1;
    const char *cause = read ? NULL : found && feof(file) ? "it is cut short" : strerror(errno);
    if (file) fclose(file);
    return read ? DAT_EXIT_DONE : DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: %s", path, cause);
}

int dat_point_cache_read_header(const char *path, dat_point_cache *cache) {
    struct stat file;
    if (stat(path, &file) != 0) return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(file.st_mode)) return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: it is not a regular file", path);
    header head;
    DAT_RETURN_IF_FAILED(read_at(path, 0, &head, sizeof head));
    if (memcmp(head.signature, SIGNATURE, strlen(SIGNATURE)) != 0 || le32toh(head.version) != 1)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s is not a PC2 file: it does not start with %s and version 1", path,
                        SIGNATURE);
    *cache = (dat_point_cache){(int32_t)le32toh(head.vertex_count), (int32_t)le32toh(head.frame_count),
                               float_of(head.sampling)};
    if (cache->vertex_count < 1 || cache->vertex_count > DAT_MAX_VERTICES || cache->frame_count < 1)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s declares %d vertices and %d frames, expected 1 to %d and at least 1", path,
                        cache->vertex_count, cache->frame_count, DAT_MAX_VERTICES);
    const double held = (double)((size_t)file.st_size - sizeof head) / ((double)cache->vertex_count * sizeof(float[3]));
    if (held == cache->frame_count) return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "%s declares %d frames of %d vertices, but holds %.10g", path, cache->frame_count,
                    cache->vertex_count, held);
}

int dat_point_cache_read_frame(const char *path, const dat_point_cache *cache, int32_t frame, dat_mesh_data *pose) {
    const size_t count = 3 * (size_t)cache->vertex_count;
    *pose = (dat_mesh_data){.positions = malloc(count * sizeof(double)), .vertex_count = cache->vertex_count};
    uint32_t *stored = malloc(count * sizeof *stored);
    int status = stored && pose->positions ? read_at(path, sizeof(header) + (uint64_t)frame * count * sizeof *stored,
                                                     stored, count * sizeof *stored)
                                           : DAT_FAIL_MEMORY();
    for (size_t i = 0; !status && i < count; ++i) {
        pose->positions[i] = float_of(stored[i]);
        if (!isfinite(pose->positions[i]))
            status = DAT_FAIL(DAT_EXIT_INPUT, "%s: vertex %zu of frame %d is not finite", path, i / 3, frame);
    }
    free(stored);
    return status;
}
