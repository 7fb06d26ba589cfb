#include "scene/slivers.h"

#include "geometry/tet.h"
#include "model/boundary.h"
#include "model/given.h"

#include <stdlib.h>

// Any tet is too thin far enough from the origin. One that is fuller than this is not to blame.
#define FULLEST_SLIVER 0.01
// Of the volume. A body that would lose more is a thin one, and is refused.
#define MOST_DROPPED 0.01

// As a world will judge its start.
static bool is_too_thin(const float *positions, const int32_t corners[4]) {
    dat_float4 rows[4];
    for (int k = 0; k < 4; k++) rows[k] = row_of(vec_at(positions, corners[k]), 0);
    dat_moving_tet tet = tet_at_start(rows, (dat_int4){{0, 1, 2, 3}});
    return !(tet.det > moving_band(&tet, (const double[4]){0}, true));
}

static dat_tet_health health_of(const dat_body_def *def, const int32_t corners[4]) {
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < a; b++)
            if (corners[a] == corners[b]) return DAT_TET_GONE;
    double fullness = dat_tet_fullness(def->positions, corners);
    if (fullness == 0 || (def->rest_positions && dat_tet_fullness(def->rest_positions, corners) == 0))
        return DAT_TET_SLIVER;
    return fullness < FULLEST_SLIVER && is_too_thin(def->positions, corners) ? DAT_TET_SLIVER : DAT_TET_SOUND;
}

// Returns how many are not sound, or 0 if that would be too much of the body.
static int32_t find_slivers(const dat_body_def *def, const int32_t *tets, dat_tet_health *healths) {
    double volume = 0, dropped = 0;
    int32_t count = 0;
    for (int64_t t = 0; t < def->tet_count; t++) {
        double own = fabs(tet_volume(def->positions, tets + 4 * t)) +
                     (def->rest_positions ? fabs(tet_volume(def->rest_positions, tets + 4 * t)) : 0);
        healths[t] = health_of(def, tets + 4 * t), volume += own;
        if (healths[t] != DAT_TET_SOUND) dropped += own, count++;
    }
    return dropped < MOST_DROPPED * volume ? count : 0;
}

enum { HAS_MASS = 1, ON_SURFACE = 2, ON_FLAT_FACE = 4 };

// A sliver cannot stay in the surface with a face that has no area, or a vertex that has no mass. Returns whether any
// went.
static bool peel(const dat_body_def *def, const int32_t *tets, dat_tet_health *healths, uint8_t *marks) {
    bool has_peeled = false;
    memset(marks, 0, (size_t)def->vertex_count);
    for (int64_t i = 0; i < 4 * (int64_t)def->tet_count; i++)
        if (healths[i / 4] == DAT_TET_SOUND) marks[tets[i]] = HAS_MASS;
    for (const int32_t *face = def->triangles; face < def->triangles + 3 * (int64_t)def->triangle_count; face += 3)
        for (int k = 0; k < 3; k++)
            marks[face[k]] |= ON_SURFACE | (triangle_area(def->positions, face) < DAT_LEAST_AREA ? ON_FLAT_FACE : 0);
    for (int64_t t = 0; t < def->tet_count; t++) {
        int massless = 0, flat = 0;
        for (int k = 0; k < 4; k++) {
            massless += (marks[tets[4 * t + k]] & (HAS_MASS | ON_SURFACE)) == ON_SURFACE;
            flat += (marks[tets[4 * t + k]] & ON_FLAT_FACE) != 0;
        }
        if (healths[t] == DAT_TET_SLIVER && (massless > 0 || flat >= 3)) healths[t] = DAT_TET_GONE, has_peeled = true;
    }
    return has_peeled;
}

static dat_status find_surface(dat_body_def *def, const int32_t *tets, const dat_tet_health *healths,
                               int32_t **surface) {
    free(*surface);
    DAT_TRY(dat_tets_boundary(tets, healths, def->tet_count, surface, &def->triangle_count));
    def->triangles = *surface;
    return DAT_OK;
}

static dat_status drop_slivers(dat_pool *pool, dat_body_def *def, int32_t *tets, int32_t **surface) {
    dat_tet_health *healths;
    uint8_t *marks;
    DAT_TAKE(pool, healths, def->tet_count);
    DAT_TAKE(pool, marks, def->vertex_count);
    if (find_slivers(def, tets, healths) == 0) {
        DAT_TRY(dat_check_volumes(def->positions, tets, def->tet_count));
        return find_surface(def, tets, NULL, surface);
    }
    do {
        DAT_TRY(find_surface(def, tets, healths, surface));
    } while (peel(def, tets, healths, marks));
    int64_t kept = 0;
    for (int64_t t = 0; t < def->tet_count; t++)
        if (healths[t] == DAT_TET_SOUND) memmove(tets + 4 * kept++, tets + 4 * t, sizeof(int32_t[4]));
    def->tet_count = (int32_t)kept;
    return DAT_OK;
}

dat_status dat_drop_slivers(dat_body_def *def, int32_t *tets, int32_t **surface) {
    dat_pool scratch = {0};
    dat_status status = drop_slivers(&scratch, def, tets, surface);
    dat_pool_free(&scratch);
    return status;
}
