// The contacts of a tile's vertices: which of their pairs push, and what that adds to their blocks.
#ifndef DAT_KERNELS_CONTACT_H
#define DAT_KERNELS_CONTACT_H

#include "kernels/contact_law.h"
#include "kernels/features.h"
#include "kernels/vicinity.h"

// A group of a vertex's pairs on its way to the vertex's block.
typedef struct {
    witems items;
    wcorners corners;
    wpoints points;
    wint pushes; // At first, those that might.
    wclosest closest;
    wrim rim;
    wencounter encounter;
} wprospects;

// Where those are: from `at`, in the items of the tile's j-th vertex, which stop at `end`.
typedef struct {
    int64_t at, end;
    int32_t j;
} dat_place;

// Two edges can be taken in any order, so the vertex goes first, and need not be gathered.
DAT_FN wcorners own_edge_first(wcorners corners, wint on_side_a, int32_t v) {
    wint ends = wselect_int(on_side_a, corners.at[0] ^ corners.at[1], corners.at[2] ^ corners.at[3]);
    wcorners turned = {{wsplat_int(v), ends ^ v, wselect_int(on_side_a, corners.at[2], corners.at[0]),
                        wselect_int(on_side_a, corners.at[3], corners.at[1])}};
    return turned;
}

DAT_FN void load_prospects(wprospects *p, dat_tile tile, dat_pair_kind kind, bool whole, dat_place place) {
    const dat_sim *s = tile.s;
    int32_t v = tile.first + place.j;
    witems items = items_at(&s->lists[kind].pairs, place.at, place.end);
    wcorners corners = wgather_corners(s->lists[kind].pairs.corners, items.slot);
    p->items.slot = items.slot, p->items.corner = items.corner, p->pushes = items.filled;
    if (whole && v < s->soft_count)
        p->pushes &= gather_bodies(s, vertex_across(kind, items.corner, corners)) != s->vertices[v].body;
    p->corners = kind == DAT_PAIR_EDGE_EDGE ? own_edge_first(corners, is_side_a(kind, items.corner), v) : corners;
}

DAT_FN wvec first_corner_of(const wprospects *p, const dat_float4 *rows, dat_pair_kind kind, int32_t v) {
    return kind == DAT_PAIR_EDGE_EDGE ? wvec_splat(vec_of(rows[v])) : wgather_xyz(rows, p->corners.at[0]);
}

// As gather_points, less what no later stage reads.
DAT_FN void place_prospects(wprospects *p, const dat_sim *s, dat_pair_kind kind, int32_t v) {
    wvec origin = first_corner_of(p, s->x, kind, v);
    if (kind == DAT_PAIR_VERTEX_TRIANGLE) p->points.origin = origin;
    DAT_UNROLL
    for (int k = 1; k < 4; k++) p->points.to[k] = wvec_sub(wgather_xyz(s->x, p->corners.at[k]), origin);
}

// Rules out what the axes can. Returns the free gaps: those along the axes, less the rounding bands.
DAT_FN wfloat sift_prospects(wprospects *p, const dat_sim *s, dat_pair_kind kind) {
    wrow row = wgather(s->lists[kind].pairs.axes, p->items.slot);
    wvec axis = wrow_xyz(row);
    if (kind == DAT_PAIR_EDGE_EDGE)
        axis = wvec_scale(axis, wselect(is_side_a(kind, p->items.corner), wsplat(1), wsplat(-1)));
    wfloat free = gap_along(kind, &p->points, axis) - wabs(row.at[3]);
    p->pushes &= (free < s->contact_radius) & (row.at[3] > 0.0f);
    return free;
}

DAT_FN void find_closest(wprospects *p, const dat_sim *s, dat_pair_kind kind) {
    wclosest closest = kind == DAT_PAIR_EDGE_EDGE ? closest_on_lines(&p->points) : closest_vertex_triangle(&p->points);
    p->pushes &= wvec_length_sq(closest.offset) < s->contact_radius * s->contact_radius;
    if (kind == DAT_PAIR_EDGE_EDGE) p->pushes &= edges_push(&p->points, &closest);
    p->closest.offset = closest.offset;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) p->closest.weight[k] = closest.weight[k];
}

// The lanes that do not push lose their weights.
DAT_FN void meet(wprospects *p, const dat_sim *s, dat_pair_kind kind, int32_t v) {
    wfloat *weight = p->closest.weight;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) weight[k] = wkeep(p->pushes, weight[k]);
    wvec motion = wvec_scale(first_corner_of(p, s->moved, kind, v), weight[0]);
    DAT_UNROLL
    for (int k = 1; k < 4; k++) motion = wvec_add_scaled(motion, wgather_xyz(s->moved, p->corners.at[k]), weight[k]);
    wvec idle = wvec_splat(vec_make(s->contact_radius, 0, 0));
    open_encounter(&p->encounter, s, wvec_select(p->pushes, p->closest.offset, idle), motion);
}

DAT_FN wcontact contact_of(const wprospects *p, dat_tile tile, dat_pair_kind kind) {
    const wfloat *weight = p->closest.weight;
    bool own_first = kind == DAT_PAIR_EDGE_EDGE;
    wcontact contact;
    contact.weight = own_first ? weight[0] : pick_corner(p->items.corner, weight[0], weight[1], weight[2], weight[3]);
    contact.crowd = own_first ? weight[0] : wkeep(moves_in(tile.pass, p->corners.at[0]), weight[0]);
    wfloat sharers = wkeep(p->corners.at[0] < tile.s->moving_count, wsplat(1));
    DAT_UNROLL
    for (int k = 1; k < 4; k++) {
        contact.crowd += wkeep(moves_in(tile.pass, p->corners.at[k]), wabs(weight[k]));
        sharers += wkeep(p->corners.at[k] < tile.s->moving_count, wsplat(1));
    }
    contact.portion = wkeep(p->pushes, 1.0f / sharers);
    return contact;
}

#define FOR_EACH_LIVE(g, live, count) \
    for (int32_t g##_at = 0, g = 0; g##_at < (count) && ((g) = in_batch((live)[in_batch(g##_at)]), 1); g##_at++)

// Keeps, of the first `count` groups in `live`, those in which some pair may still push.
DAT_FN int32_t keep_pushing(const wprospects *batch, int32_t *live, int32_t count) {
    int32_t kept = 0;
    FOR_EACH_LIVE(g, live, count) {
        live[in_batch(kept)] = g;
        kept += wany(batch[g].pushes);
    }
    return kept;
}

// `disturbed` has a bit for each of the tile's vertices. Their clearances are lowered to their least free gaps.
DAT_FN void add_batch(dat_tile tile, dat_pair_kind kind, bool whole, const dat_place *places, int32_t count,
                      uint32_t disturbed, wfloat *clearances) {
    const dat_sim *s = tile.s;
    wprospects batch[DAT_BATCH];
    int32_t live[DAT_BATCH];
    for (int32_t g = 0; g < count; g++) live[g] = g, load_prospects(&batch[g], tile, kind, whole, places[g]);
    for (int32_t g = 0; g < count; g++) {
        prefetch_rows(&s->lists[kind].pairs, places[g].at, disturbed != 0);
        place_prospects(&batch[g], s, kind, tile.first + places[g].j);
    }
    if (disturbed) {
        for (int32_t g = 0; g < count; g++)
            if (disturbed >> places[g].j & 1)
                clearances[places[g].j] = wmin(clearances[places[g].j], sift_prospects(&batch[g], s, kind));
        count = keep_pushing(batch, live, count);
    }
    FOR_EACH_LIVE(g, live, count) find_closest(&batch[g], s, kind);
    count = keep_pushing(batch, live, count);
    if (kind == DAT_PAIR_VERTEX_TRIANGLE) {
        FOR_EACH_LIVE(g, live, count) {
            wprospects *p = &batch[g];
            find_rim(&p->rim, s, p->pushes, p->items.slot, &p->points, &p->closest);
        }
        FOR_EACH_LIVE(g, live, count) {
            wprospects *p = &batch[g];
            p->pushes = triangle_pushes(s, p->pushes, &p->rim, &p->corners, &p->points, &p->closest);
        }
        count = keep_pushing(batch, live, count);
    }
    FOR_EACH_LIVE(g, live, count) meet(&batch[g], s, kind, tile.first + places[g].j);
    FOR_EACH_LIVE(g, live, count) split_motion(&batch[g].encounter, s);
    FOR_EACH_LIVE(g, live, count)
        add_contact(&tile.blocks[places[g].j], tile.energy, s, &batch[g].encounter, contact_of(&batch[g], tile, kind),
                    whole);
}

DAT_FN void add_pairs(dat_tile tile, dat_pair_kind kind, int tier, bool whole, uint32_t disturbed, wfloat *clearances) {
    const int64_t *first = first_items(tile.s, kind, tier, tile.first);
    uint32_t wanted = tier == DAT_CLOSE ? UINT32_MAX : disturbed;
    dat_place next = {first[0], 0, 0};
    while (next.j < tile.count) {
        dat_place places[DAT_BATCH];
        int32_t count = 0;
        while (count < DAT_BATCH && next.j < tile.count) {
            next.end = first[next.j + 1];
            if (!(wanted >> next.j & 1)) next.at = next.end;
            places[in_batch(count)] = next, places[in_batch(count)].j = in_batch(next.j);
            count += next.at < next.end;
            bool last = next.at + DAT_LANES >= next.end;
            next.at = last ? next.end : next.at + DAT_LANES, next.j += last;
        }
        if (count > 0) add_batch(tile, kind, whole, places, in_batch(count - 1) + 1, disturbed, clearances);
    }
}

DAT_FN void add_planes(dat_tile tile, int32_t j) {
    const dat_sim *s = tile.s;
    for (int32_t i = 0; i < s->plane_count; i++) {
        float height = height_over(&s->planes[i], vec_of(s->x[tile.first + j]));
        if (height >= s->contact_radius) continue;
        // Only method `none` gets behind a plane; it is pushed back as if barely in front.
        wencounter encounter;
        vec offset = vec_scale(s->planes[i].normal, greater(height, 1e-6f * s->contact_radius));
        open_encounter(&encounter, s, wvec_splat(offset), wvec_splat(vec_of(s->moved[tile.first + j])));
        split_motion(&encounter, s);
        wfloat once = wkeep(wlane() == 0, wsplat(1));
        wcontact contact = {once, once, once};
        add_contact(&tile.blocks[j], tile.energy, s, &encounter, contact, false);
    }
}

// If `whole`, each vertex moves with all of its body, whose contacts with itself are left out. Leaves in `clearances` a
// lower bound on the free gap of each vertex's pairs.
DAT_FN void add_contacts(dat_tile tile, bool whole, float *clearances) {
    const dat_sim *s = tile.s;
    uint32_t disturbed = 0;
    wfloat least[DAT_BATCH];
    for (int32_t j = 0; j < tile.count; j++) {
        add_planes(tile, j);
        disturbed |= (uint32_t)!is_calm(s, tile.first + j) << j;
        clearances[j] = known_clearance(s, tile.first + j), least[j] = wsplat(s->query_radius);
    }
    for (int tier = 0; tier < (disturbed ? DAT_TIERS : 1); tier++) {
        add_pairs(tile, DAT_PAIR_VERTEX_TRIANGLE, tier, whole, disturbed, least);
        add_pairs(tile, DAT_PAIR_EDGE_EDGE, tier, whole, disturbed, least);
    }
    for (int32_t j = 0; j < tile.count; j++)
        if (disturbed >> j & 1) clearances[j] = wleast(least[j]);
}

#endif
