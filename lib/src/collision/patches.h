// The leaves of the broad phase, and their bounds.
#ifndef DAT_COLLISION_PATCHES_H
#define DAT_COLLISION_PATCHES_H

#include "collision/primitives.h"
#include "collision/references.h"

// A few joined triangles or segments, and the vertices and edges that they own: a leaf of the broad phase.
typedef struct {
    int32_t vertices[DAT_PATCH_VERTICES]; // Unused places repeat a vertex of the patch.
    int32_t first_triangle, first_edge;
    int32_t rigid; // The rigid body that it is part of, or -1.
    int32_t body, is_driven;
    int32_t vertex_count, edge_count, triangle_count;
    int32_t has_segments;
    float radius; // [m] of those
} dat_patch;

// The patches of a clan have no pairs with each other: those of one rigid body, or all that are not simulated.
#define DAT_NO_CLAN (-1)
DAT_FN int32_t clan_of(const dat_patch *patch) { return patch->is_driven ? INT32_MAX : patch->rigid; }

typedef struct {
    vec low, high;
    int32_t last_patch; // The highest-numbered patch inside.
    int32_t clan;       // That of all the patches inside, or DAT_NO_CLAN.
} dat_box;

typedef struct {
    int32_t count, moving_count; // The static ones come last.
    dat_patch *at;
    dat_primitives primitives;
    dat_box *boxes;
    dat_oriented_box *oriented_boxes;
    uint8_t *are_renewed; // Some reference of the patch was, in the last broad phase.
    int32_t joined_count;
    dat_couple *joined; // As dat_given_mesh has them.
} dat_patches;

// Unused lanes repeat the first.
DAT_FN wcorners triangles_of(const dat_patches *patches, const dat_patch *patch) {
    return wgather_corners(patches->primitives.triangles + patch->first_triangle, wcount_up(patch->triangle_count));
}

// Unused lanes hold any edge.
DAT_FN wcouple edges_of(const dat_patches *patches, const dat_patch *patch, int group) {
    return wload_couples(patches->primitives.edges + patch->first_edge + (int64_t)group * DAT_LANES);
}

DAT_FN bool is_renewed(const dat_patches *patches, dat_couple pair) {
    return patches->are_renewed[pair.a] | patches->are_renewed[pair.b];
}

DAT_FN bool are_joined(const dat_patches *patches, int32_t a, int32_t b) {
    for (int32_t low = 0, high = patches->joined_count; low < high;) {
        int32_t middle = (low + high) / 2;
        dat_couple bodies = patches->joined[middle];
        if (bodies.a == a && bodies.b == b) return true;
        if (bodies.a < a || (bodies.a == a && bodies.b < b))
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

// Of two that are not of one clan. Otherwise they have no pairs, and may cross.
DAT_FN bool make_contact(const dat_patches *patches, dat_couple pair) {
    const dat_patch *a = &patches->at[pair.a], *b = &patches->at[pair.b];
    return !are_joined(patches, a->body < b->body ? a->body : b->body, a->body < b->body ? b->body : a->body);
}

dat_status dat_patches_create(dat_patches *patches, dat_device *device, const dat_layout *layout,
                              const dat_primitives *primitives);

// Around all that the moves sweep or, with none, around the references.
void dat_patches_bound(dat_program *program, const dat_patches *patches, const dat_vertices *vertices,
                       const dat_references *references, const dat_moves *moves);

#endif
