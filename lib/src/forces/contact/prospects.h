// Finds which of a tile's pairs push, and queues those.
#ifndef DAT_FORCES_CONTACT_PROSPECTS_H
#define DAT_FORCES_CONTACT_PROSPECTS_H

#include "collision/drift.h"
#include "collision/shortlists.h"
#include "collision/thickness.h"
#include "forces/contact/features.h"
#include "forces/contact/push_queue.h"

#define DAT_CACHED_ITEMS (1 << 18)

// What the pairs of a tile's vertex have shown of their drift: those that were loaded, and those passed over.
typedef struct {
    wdop drifts;
    wint passed_level;
} wsurroundings;

// Once its walks are done: a lower bound on the free gap of its pairs [m], or 0.
DAT_FN float clearance_of(const dat_pairs *pairs, int32_t v, const wsurroundings *around) {
    int32_t top = (int32_t)pairs->control->top_level;
    if (top <= DAT_QUIET_LEVEL) return clearance_despite(pairs, v, reach_of_level(pairs, top));
    float of_passed = reach_of_level(pairs, (int32_t)wmost(wfrom_int(around->passed_level)));
    return clearance_despite(pairs, v, greater(of_passed, reach_of_drifts(pairs, around->drifts)));
}

// Through the pairs that may push on each vertex of a tile in turn. No group mixes two vertices.
typedef struct {
    wwalk walk;
    int32_t j, owners[DAT_OWNERS];
    uint32_t waiting;     // A bit for each vertex that is to come.
    uint32_t shortlisted; // Likewise, for each so far whose pairs came from its shortlist.
    bool may_be_short;    // There are shortlists.
} wtile_walk;

// Unless all is quiet, a walk must meet every pair, to learn the levels of those that it passes over.
DAT_FN int32_t last_due_tier(const dat_pairs *pairs) {
    return pairs->control->top_level <= DAT_QUIET_LEVEL ? (int32_t)pairs->control->top_level : DAT_INERT;
}

// A vertex's lists lie apart, and in a large scene are not in a cache. So their spans are asked for a tile ahead, and
// the items a stage ahead.
DAT_FN void prefetch_lists(const dat_pairs *pairs, dat_tile tile) {
    bool is_worthwhile = DAT_BATCH > 1 && pairs->lists.buffer.capacity >= DAT_CACHED_ITEMS && !has_shortlists(pairs);
    int32_t last_tier = last_due_tier(pairs);
    for (int kind = 0; kind < DAT_PAIR_KINDS && is_worthwhile; kind++) {
        const int32_t *first = pairs->holders.first[kind] + tile.first, *holders = pairs->holders.at[kind];
        int32_t ahead = tile.first + 2 * tile.count < pairs->primitives.first_triangle ? 2 * tile.count : tile.count;
        for (int32_t at = first[0], end = first[tile.count]; at < end; at++) {
            if (pairs->lists.first_tiers[holders[at]] > last_tier) continue;
            dat_couple span = pairs->lists.spans[holders[at]];
            prefetch(pairs->lists.items, (uint32_t)span.a), prefetch(pairs->lists.items, (uint32_t)span.b);
        }
        for (int32_t at = first[tile.count], end = first[ahead]; at < end; at++)
            if (pairs->lists.first_tiers[holders[at]] <= last_tier)
                prefetch(pairs->lists.spans, 2 * (uint32_t)holders[at]),
                    prefetch(pairs->levels, (uint32_t)holders[at] / 4);
    }
}

// To the next vertex that has pairs, or past the last.
DAT_FN void turn_to_next(wtile_walk *w, const dat_pairs *pairs, dat_pair_kind kind, dat_tile tile) {
    w->j = w->waiting ? (int32_t)lowest_bit(w->waiting) : tile.count, w->waiting &= w->waiting - 1;
    if (w->j == tile.count) return;
    turn_to_holders(&w->walk, pairs, kind, tile.first + w->j);
    if (w->may_be_short && turn_to_shortlist(&w->walk, pairs, kind, tile.first + w->j)) w->shortlisted |= 1u << w->j;
}

DAT_FN bool is_shortlisted(const wtile_walk *w, int32_t j) { return DAT_BATCH > 1 && w->shortlisted >> j & 1; }

// `loaded` has a bit for each vertex with pairs.
DAT_FN void start_tile_walk(wtile_walk *w, const dat_pairs *pairs, dat_pair_kind kind, dat_tile tile, uint32_t loaded) {
    dat_range none = {0, 0};
    start_walk(&w->walk, none), w->walk.last_tier = last_due_tier(pairs);
    w->waiting = loaded, w->may_be_short = has_shortlists(pairs), w->shortlisted = 0;
    turn_to_next(w, pairs, kind, tile);
}

// As fill_walk.
DAT_FN void fill_tile_walk(wtile_walk *w, wsurroundings *around, const dat_pairs *pairs, dat_pair_kind kind,
                           dat_tile tile) {
    for (; w->j < tile.count; turn_to_next(w, pairs, kind, tile)) {
        int32_t group = w->walk.length / DAT_LANES;
        w->walk.passed_level = around[in_batch(w->j)].passed_level;
        bool goes_on =
            is_shortlisted(w, w->j) ? fill_from_shortlist(&w->walk, pairs) : fill_walk(&w->walk, pairs, DAT_WALK_DUE);
        around[in_batch(w->j)].passed_level = w->walk.passed_level;
        for (; DAT_BATCH > 1 && group * DAT_LANES < w->walk.length; group++) w->owners[group] = w->j;
        if (goes_on) return;
    }
}

DAT_FN void end_tile_batch(wtile_walk *w) {
    if (DAT_BATCH > 1 && w->walk.length > DAT_BATCH_LANES) w->owners[0] = w->owners[DAT_BATCH];
    end_batch(&w->walk);
}

// A group of a vertex's pairs, while it is not known which push.
typedef struct {
    int32_t j;
    wint pushes; // At first, those that might.
    wint triangle;
    wcorners corners;
    wpoints points;
    wclosest closest;
    wrim rim;
} wprospects;

// Two edges can be taken in any order, so the vertex goes first, and need not be gathered.
DAT_FN void load_prospects(wprospects *p, const dat_vertices *vertices, const dat_pairs *pairs, dat_pair_kind kind,
                           bool as_body, witems items, int32_t v) {
    const dat_primitives *all = &pairs->primitives;
    wcorners corners;
    if (kind == DAT_PAIR_EDGE_EDGE) {
        wcouple couples = {items.own - all->first_edge, other_in(items.item)};
        corners = gather_pair_corners(all, kind, couples);
        corners.at[1] ^= corners.at[0] ^ v, corners.at[0] = wsplat_int(v);
    } else {
        wcouple couples = couples_of(all, kind, items);
        corners = gather_pair_corners(all, kind, couples), p->triangle = couples.b;
    }
    p->corners = corners, p->pushes = items.filled;
    if (as_body && v < vertices->soft_count)
        p->pushes &=
            gather_bodies(vertices, vertex_across(kind, corner_of(&corners, v), corners)) != vertices->bodies[v];
}

// As gather_points, less what no later stage reads. Returns whether any pair may still push.
DAT_FN bool place_prospects(wprospects *p, wdop *drifts, const dat_vertices *vertices, const dat_pairs *pairs,
                            dat_pair_kind kind, int32_t v) {
    wdop all = *drifts;
    wpoints points;
    points.origin = wvec_splat(vec_of(vertices->x[v]));
    DAT_UNROLL
    for (int k = kind == DAT_PAIR_EDGE_EDGE; k < 4; k++) {
        wrow row = wgather(vertices->x, p->corners.at[k]);
        if (k == 0)
            p->points.origin = points.origin = wrow_xyz(row);
        else
            p->points.to[k] = points.to[k] = wvec_sub(wrow_xyz(row), points.origin);
        all = both_dops(all, drift_of(row.at[3]));
    }
    *drifts = all, p->pushes &= may_push(kind, &points, thickened(vertices, &p->corners, pairs->contact_radius));
    return wany(p->pushes);
}

DAT_FN void find_closest(wprospects *p, const dat_vertices *vertices, const dat_pairs *pairs, dat_pair_kind kind) {
    wclosest closest = kind == DAT_PAIR_EDGE_EDGE ? closest_on_lines(&p->points) : closest_vertex_triangle(&p->points);
    wfloat radius = thickened(vertices, &p->corners, pairs->contact_radius);
    p->pushes &= wvec_length_sq(closest.offset) < radius * radius;
    if (kind == DAT_PAIR_EDGE_EDGE) p->pushes &= edges_push(&p->points, &closest);
    p->closest.offset = closest.offset;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) p->closest.weight[k] = closest.weight[k];
}

#define FOR_EACH_LIVE(g, live, count) \
    for (int32_t g##_at = 0, g = 0; g##_at < (count) && ((g) = in_batch((live)[in_batch(g##_at)]), 1); g##_at++)

// Those of the walk's batch.
DAT_FN void queue_pushes(wpush_queue *queue, wsurroundings *around, const wtile_walk *walk,
                         const dat_vertices *vertices, const dat_pairs *pairs, const dat_features *features,
                         dat_tile tile, dat_pair_kind kind, bool as_body) {
    wprospects batch[DAT_BATCH];
    int32_t groups = full_groups(walk->walk.length), live[DAT_BATCH], count = 0;
    DAT_OPEN(batch[0]);
    for (int32_t g = 0; g < groups; g++) {
        int32_t j = batch[g].j = owner_of(walk->owners, g), v = tile.first + j;
        witems items =
            is_shortlisted(walk, j) ? queued_entries(&walk->walk, g, pairs, kind, v) : queued_items(&walk->walk, g);
        load_prospects(&batch[g], vertices, pairs, kind, as_body, items, v);
    }
    for (int32_t g = 0; g < groups; g++) {
        live[in_batch(count)] = g;
        count += place_prospects(&batch[g], &around[batch[g].j].drifts, vertices, pairs, kind, tile.first + batch[g].j);
    }
    FOR_EACH_LIVE(g, live, count) find_closest(&batch[g], vertices, pairs, kind);
    if (kind == DAT_PAIR_VERTEX_TRIANGLE) {
        FOR_EACH_LIVE(g, live, count) {
            wprospects *p = &batch[g];
            find_rim(&p->rim, vertices, p->pushes, &p->corners, &p->points, &p->closest);
        }
        FOR_EACH_LIVE(g, live, count) {
            wprospects *p = &batch[g];
            p->pushes = triangle_pushes(vertices, features, p->pushes, p->triangle, &p->rim, &p->corners, &p->points,
                                        &p->closest);
        }
    }
    FOR_EACH_LIVE(g, live, count) {
        if (batch[g].j != queue->j) close_group(queue, pairs->contact_radius, tile.first), queue->j = batch[g].j;
        enqueue_pushes(queue, batch[g].pushes, &batch[g].corners, &batch[g].closest);
    }
}

#endif
