#include "model/boundary.h"

#include "geometry/simplex.h"

#include <stdlib.h>

typedef struct {
    int32_t sorted[3];
    int32_t reversed; // Sorting it changed its winding.
    int32_t place;    // 4 * tet + the corner across from it
} face;

static face face_at(const int32_t *tets, int32_t place) {
    face made = {.place = place};
    for (int k = 0; k < 3; k++) made.sorted[k] = tets[place - place % 4 + other_corner(place % 4, k)];
    for (int pass = 0; pass < 3; pass++) {
        int32_t *pair = made.sorted + pass % 2, first = pair[0];
        if (first > pair[1]) pair[0] = pair[1], pair[1] = first, made.reversed ^= 1;
    }
    return made;
}

static int compare_faces(const void *one, const void *other) {
    const face *a = one, *b = other;
    for (int k = 0; k < 3; k++)
        if (a->sorted[k] != b->sorted[k]) return a->sorted[k] < b->sorted[k] ? -1 : 1;
    return a->reversed != b->reversed ? a->reversed - b->reversed : a->place - b->place;
}

// Two tets that wind a face alike lie on the same side of it.
static dat_status mark_inner_faces(const int32_t *tets, int32_t face_count, face *faces, bool *inner) {
    for (int32_t place = 0; place < face_count; place++) faces[place] = face_at(tets, place);
    qsort(faces, (size_t)face_count, sizeof *faces, compare_faces);
    for (const face *f = faces; f + 1 < faces + face_count; f++) {
        if (memcmp(f[0].sorted, f[1].sorted, sizeof f->sorted) != 0) continue;
        if (f[0].reversed == f[1].reversed)
            return DAT_FAIL(DAT_ERR_ARGUMENT, "tets %d and %d overlap: one is inside out, or there twice",
                            f[0].place / 4, f[1].place / 4);
        inner[f[0].place] = inner[f[1].place] = true;
    }
    return DAT_OK;
}

dat_status dat_tets_boundary(const int32_t *tets, int32_t tet_count, int32_t **triangles, int32_t *triangle_count) {
    int32_t face_count = 4 * tet_count;
    face *faces = malloc((size_t)face_count * sizeof *faces);
    bool *inner = calloc((size_t)face_count, sizeof *inner);
    *triangles = malloc((size_t)face_count * sizeof(int32_t[3]));
    *triangle_count = 0;
    dat_status status =
        faces && inner && *triangles ? mark_inner_faces(tets, face_count, faces, inner) : DAT_FAIL_MEMORY();
    for (int32_t place = 0; place < face_count && status == DAT_OK; place++) {
        if (inner[place]) continue;
        int32_t *corners = *triangles + 3 * (int64_t)(*triangle_count)++;
        for (int k = 0; k < 3; k++) corners[k] = tets[place - place % 4 + other_corner(place % 4, k)];
    }
    free(inner);
    free(faces);
    return status;
}
