// The leaves of the broad phase, and their bounds.
#ifndef DAT_COLLISION_PATCHES_H
#define DAT_COLLISION_PATCHES_H

#include "collision/primitives.h"
#include "collision/references.h"
#include "geometry/dop.h"

// Each triangle of a patch but the first brings at most one.
#define DAT_PATCH_CORNERS (DAT_PATCH_TRIANGLES + 2)

// A few joined triangles or segments, and the vertices and edges that they own: a leaf of the broad phase.
typedef struct {
    int32_t vertices[DAT_PATCH_CORNERS]; // Its own come first. Unused places repeat one.
    int32_t places[DAT_LANES];           // See place_in_patch.
    int32_t first_triangle, first_edge;
    int32_t rigid; // The rigid body that it is part of, or -1.
    int32_t body;
    uint8_t vertex_count, edge_count, triangle_count; // Of its own.
    bool is_driven, has_segments;
    float radius; // [m] of those
} dat_patch;

// A patch's vertices fill two groups, which overlap.
#define DAT_LATE_CORNERS (DAT_PATCH_CORNERS - DAT_LANES)

// For wfrom_either, the place in those of a lane's corner: 0 to 2 are its triangle's, and then come two for its edge of
// each group. Lanes with no such primitive get the first vertex.
DAT_FN wint place_in_patch(wint places, int corner) { return places >> 4 * corner; }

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
    dat_dop_frame *frames; // For the bounds of its primitives, and of those that are near it.
    float *slops;          // [m] by which a gap to it may be less than it seems: from rounding, rods' radii, and arcs
    uint8_t *are_renewed;  // Some reference of the patch was, in the last broad phase. A swept one renews all.
    int32_t joined_count;
    dat_couple *joined; // As dat_given_mesh has them.
} dat_patches;

// The radius [m], as two near patches need it.
DAT_FN float range_between(const dat_patches *patches, dat_couple pair, float radius) {
    return radius + (patches->slops[pair.a] + patches->slops[pair.b]);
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

// Around all that the search's moves sweep or, with none, around the references.
void dat_patches_bound(dat_program *program, const dat_patches *patches, const dat_vertices *vertices,
                       const dat_references *references, const dat_swept_search *search);

#endif
