#include "import/slivers.h"

#include "base/failure.h"
#include "base/vec3.h"
#include "import/quality.h"

#include <stdlib.h>
#include <string.h>

static const double SLIVER_QUALITY = 0.2;
static const double FLAT_COSINE =
    0.7; // Between its two faces. A thin plate's tets are flat too, but wrap round its rim.

// The corners at each vertex, as linked lists of places in `tets`.
typedef struct {
    const int32_t *tets;
    int32_t *first, *next; // [vertex_count] and [4 tet_count]; -1 ends a list.
    bool *peeled;          // [tet_count]
} incidence;

// Counts the tets round an edge. They close up if each of their other corners comes twice.
static int count_round_edge(const incidence *in, int32_t a, int32_t b, bool *closed) {
    int count = 0, unpaired = 0;
    for (int32_t place = in->first[a]; place >= 0; place = in->next[place]) {
        const int32_t *tet = &in->tets[place - place % 4];
        if (in->peeled[place / 4] || (tet[0] != b && tet[1] != b && tet[2] != b && tet[3] != b)) continue;
        count += 1, unpaired ^= tet[0] ^ tet[1] ^ tet[2] ^ tet[3] ^ a ^ b;
    }
    *closed = unpaired == 0;
    return count;
}

static bool faces_lie_flat(const double *positions, const int32_t tet[4], const int edge[2], const int across[2]) {
    const vec3 a = vec3_at(positions, tet[edge[0]]), b = vec3_at(positions, tet[edge[1]]);
    return cosine(normal_of(a, b, vec3_at(positions, tet[across[0]])),
                  normal_of(b, a, vec3_at(positions, tet[across[1]]))) > FLAT_COSINE;
}

// One edge is this tet's alone, and the one across from it is inside the solid.
static bool can_peel(const incidence *in, const double *positions, const int32_t tet[4]) {
    static const int EDGES[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}; // i is across from 5 - i.
    int count[6];
    bool closed[6];
    for (int i = 0; i < 6; ++i) count[i] = count_round_edge(in, tet[EDGES[i][0]], tet[EDGES[i][1]], &closed[i]);
    for (int i = 0; i < 6; ++i)
        if (count[i] == 1 && closed[5 - i] && faces_lie_flat(positions, tet, EDGES[i], EDGES[5 - i])) return true;
    return false;
}

static void peel(dat_mesh_data *mesh, const incidence *in) {
    memset(in->first, -1, (size_t)mesh->vertex_count * sizeof *in->first);
    for (int32_t place = 0; place < 4 * mesh->tet_count; ++place)
        in->next[place] = in->first[mesh->tets[place]], in->first[mesh->tets[place]] = place;
    for (bool changed = true; changed;) {
        changed = false;
        for (int32_t t = 0; t < mesh->tet_count; ++t)
            if (!in->peeled[t] && dat_tet_quality(mesh, t) < SLIVER_QUALITY &&
                can_peel(in, mesh->positions, &mesh->tets[4 * (size_t)t]))
                in->peeled[t] = changed = true;
    }
    size_t kept = 0;
    for (size_t t = 0; t < (size_t)mesh->tet_count; ++t)
        if (!in->peeled[t]) memmove(&mesh->tets[4 * kept++], &mesh->tets[4 * t], sizeof(int32_t[4]));
    mesh->tet_count = (int32_t)kept;
}

int dat_peel_slivers(dat_mesh_data *mesh) {
    const incidence in = {mesh->tets, calloc((size_t)mesh->vertex_count, sizeof(int32_t)),
                          calloc((size_t)mesh->tet_count, sizeof(int32_t[4])),
                          calloc((size_t)mesh->tet_count, sizeof(bool))};
    bool has_room = in.first && in.next && in.peeled;
    if (has_room) peel(mesh, &in);
    free(in.peeled);
    free(in.next);
    free(in.first);
    return has_room ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
}
