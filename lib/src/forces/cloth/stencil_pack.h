// Cloth's stencils, a pack at a time. What potential.h does for one, this does for those.
#ifndef DAT_FORCES_CLOTH_STENCIL_PACK_H
#define DAT_FORCES_CLOTH_STENCIL_PACK_H

#include "forces/potential.h"
#include "math/packs.h"

// After device/kernel.h. The kernel takes `tile_size` stencils from `i` on.
#define DAT_PACK_KERNEL(name, stage, ...) DAT_KERNEL(name, stage, 1, 32, DAT_PACK, __VA_ARGS__)

typedef struct {
    int filled;
    int64_t at[DAT_PACK];
    dat_int4 corners[DAT_PACK];
} pstencils;

DAT_FN pstencils pack_stencils(const dat_stencil_set *set, int64_t first, int filled) {
    pstencils stencils;
    stencils.filled = filled;
    FOR_EACH_PLACE(j)
        stencils.at[j] = first + filled_place(j, filled), stencils.corners[j] = set->corners[stencils.at[j]];
    return stencils;
}

// The others less the first.
DAT_FN void pack_edges(const dvec *x, const pstencils *stencils, int count, pvec *edges) {
    pvec first = pgather_corner(x, stencils->corners, 0);
    DAT_UNROLL
    for (int k = 0; k < count; k++) edges[k] = pvec_sub(pgather_corner(x, stencils->corners, k + 1), first);
}

DAT_FN void note_energies(const dat_stencil_set *set, const pstencils *stencils, pdouble energy) {
    FOR_FILLED_PLACES(j, stencils->filled) set->energies[stencils->at[j]] = pat(energy, j);
}

DAT_FN void note_changes(const dat_stencil_set *set, const pstencils *stencils, pdouble energy) {
    FOR_FILLED_PLACES(j, stencils->filled)
        set->changes[stencils->at[j]] = pat(energy, j) - set->energies[stencils->at[j]];
}

DAT_FN void add_gradients(const dat_assembly *assembly, const pstencils *stencils, int corner, pvec gradient,
                          pdouble stored) {
    FOR_FILLED_PLACES(j, stencils->filled)
        add_gradient(assembly, stencils->corners[j].at[corner], pvec_at(gradient, j), pat(stored, j));
}

// At the row of corner a and the column of corner b, for a <= b.
DAT_FN void add_blocks(const dat_stencil_set *set, const dat_assembly *assembly, const pstencils *stencils, int a,
                       int b, pmat block) {
    dmat *sums[DAT_PACK];
    pdouble order;
    FOR_EACH_PLACE(j)
        sums[j] =
            &assembly
                 ->blocks[a == b ? stencils->corners[j].at[a] : set->links[stencils->at[j]].at[b * (b - 1) / 2 + a]];
    PACK(order, j, stencils->corners[j].at[b] - stencils->corners[j].at[a]);
    pmat_add_to(sums, stencils->filled, a == b ? block : pmat_transposed_if(order < 0, block));
}

// A colour's triangles are far apart, so the blocks of their links would each be waited for.
DAT_FN void fetch_links(const dat_stencil_set *set, const dat_assembly *assembly, const pstencils *stencils) {
    if (stencils->at[0] + 2 * DAT_PACK > set->count) return;
    FOR_EACH_PLACE(j) {
        DAT_UNROLL
        for (int k = 0; k < 3; k++)
            prefetch_ahead(&assembly->blocks[set->links[stencils->at[0] + DAT_PACK + j].at[k]], sizeof(dmat), 0);
    }
}

#endif
