// The contacts of a tile's vertices: what the pairs that push add to their blocks.
#ifndef DAT_FORCES_CONTACT_CONTACTS_H
#define DAT_FORCES_CONTACT_CONTACTS_H

#include "forces/contact/law.h"
#include "forces/contact/prospects.h"
#include "geometry/plane.h"

typedef struct {
    dat_contact_law law;
    dat_features features;
    dat_planes planes;
    float *frictions; // By body. Null if all have the law's.
} dat_contacts;

DAT_FN float friction_between(const dat_contacts *contacts, int32_t body, int32_t other) {
    return contacts->frictions ? sqrtf(contacts->frictions[body] * contacts->frictions[other]) : contacts->law.friction;
}

DAT_FN wfloat gather_friction(const dat_vertices *vertices, const dat_contacts *contacts, wint v) {
    return wfrom_bits(wgather_int((const int32_t *)contacts->frictions, gather_bodies(vertices, v)));
}

// Once it is found: the vertices' motion in this step, by the contact's weights.
DAT_FN void meet(wencounter *encounter, const dat_vertices *vertices, const dat_pairs *pairs,
                 const dat_contacts *contacts, dat_pair_kind kind, const wpush *push, int32_t v) {
    wvec first = kind == DAT_PAIR_EDGE_EDGE ? wvec_splat(vec_of(vertices->moved[v]))
                                            : wgather_xyz(vertices->moved, push->corners.at[0]);
    wvec motion = wvec_scale(first, push->weight[0]);
    DAT_UNROLL
    for (int k = 1; k < 4; k++)
        motion = wvec_add_scaled(motion, wgather_xyz(vertices->moved, push->corners.at[k]), push->weight[k]);
    open_encounter(encounter, &contacts->law, thickened(vertices, &push->corners, pairs->contact_radius), push->offset,
                   motion);
}

// A rod's segment, as a triangle, has its second end twice.
DAT_FN wcontact contact_of(const wpush *push, const dat_vertices *vertices, const dat_contacts *contacts, dat_tile tile,
                           dat_pair_kind kind, int32_t v) {
    const wfloat *weight = push->weight;
    const wint *corners = push->corners.at;
    bool own_first = kind == DAT_PAIR_EDGE_EDGE;
    wcontact contact;
    contact.weight = own_first ? weight[0] : wkeep(corners[0] == v, weight[0]);
    contact.crowd = own_first ? weight[0] : wkeep(win_range(tile.moving, corners[0]), weight[0]);
    wfloat sharers = wkeep(corners[0] < vertices->moving_count, wsplat(1)),
           shares = own_first ? wsplat(1) : wkeep(corners[0] == v, wsplat(1));
    DAT_UNROLL
    for (int k = 1; k < 4; k++) {
        contact.crowd += wkeep(win_range(tile.moving, corners[k]), wabs(weight[k]));
        sharers += wkeep(corners[k] < vertices->moving_count, wsplat(1));
        if (!own_first)
            contact.weight += wkeep(corners[k] == v, weight[k]), shares += wkeep(corners[k] == v, wsplat(1));
    }
    contact.portion = wkeep(weight[0] > 0.0f, shares / sharers);
    contact.friction = wsplat(contacts->law.friction);
    if (contacts->frictions)
        contact.friction =
            wsqrt(gather_friction(vertices, contacts, corners[0]) * gather_friction(vertices, contacts, corners[3]));
    return contact;
}

// The first groups of the queue.
DAT_FN void add_pushes(const dat_vertices *vertices, const dat_pairs *pairs, const dat_contacts *contacts,
                       dat_tile tile, dat_pair_kind kind, bool as_body, const wpush_queue *queue, int32_t groups) {
    wencounter encounters[DAT_BATCH];
    for (int32_t g = 0; g < groups; g++) {
        wpush push = queued_push(queue, g);
        meet(&encounters[g], vertices, pairs, contacts, kind, &push, tile.first + owner_of(queue->owners, g));
    }
    for (int32_t g = 0; g < groups; g++) split_motion(&encounters[g], &contacts->law);
    for (int32_t g = 0; g < groups; g++) {
        int32_t j = owner_of(queue->owners, g);
        wpush push = queued_push(queue, g);
        add_contact(&tile.blocks[j], tile.energy, &contacts->law, &encounters[g],
                    contact_of(&push, vertices, contacts, tile, kind, tile.first + j), as_body);
    }
}

// A vertex's pushes are packed into groups in the order of its lists, so its sums owe nothing to the pairs that do not
// push. `around` is by vertex of the tile, and `loaded` has a bit for each that has pairs.
DAT_FN void add_pairs(const dat_vertices *vertices, const dat_pairs *pairs, const dat_contacts *contacts, dat_tile tile,
                      dat_pair_kind kind, bool as_body, uint32_t loaded, wsurroundings *around) {
    wtile_walk walk;
    wpush_queue queue;
    start_tile_walk(&walk, pairs, kind, tile, loaded);
    DAT_OPEN(queue), queue.length = queue.j = 0;
    for (bool is_done = false; !is_done || queue.length > 0;) {
        if (!is_done) {
            fill_tile_walk(&walk, around, pairs, kind, tile);
            queue_pushes(&queue, around, &walk, vertices, pairs, &contacts->features, tile, kind, as_body);
            end_tile_batch(&walk);
            is_done = walk.j == tile.count && walk.walk.length == 0;
            if (is_done) close_group(&queue, pairs->contact_radius, tile.first);
        }
        int32_t groups = full_groups(queue.length);
        if (groups == 0) continue;
        add_pushes(vertices, pairs, contacts, tile, kind, as_body, &queue, in_batch(groups - 1) + 1);
        dequeue_pushes(&queue, groups);
    }
}

DAT_FN void add_plane(const dat_vertices *vertices, const dat_pairs *pairs, const dat_contacts *contacts,
                      const dat_plane *plane, dat_tile tile, int32_t j) {
    int32_t v = tile.first + j;
    float height = height_over(plane, vec_of(vertices->x[v]));
    float radius = pairs->contact_radius + radius_at(vertices->strands, v);
    if (height >= radius) return;
    // Only method `none` gets behind a plane; it is pushed back as if barely in front.
    wencounter encounter;
    vec offset = vec_scale(plane->normal, greater(height, 1e-6f * pairs->contact_radius));
    open_encounter(&encounter, &contacts->law, wsplat(radius), wvec_splat(offset),
                   wvec_splat(vec_of(vertices->moved[v])));
    split_motion(&encounter, &contacts->law);
    wfloat once = wkeep(wlane() == 0, wsplat(1));
    wcontact contact = {once, once, once, wsplat(friction_between(contacts, vertices->bodies[v], plane->body))};
    add_contact(&tile.blocks[j], tile.energy, &contacts->law, &encounter, contact, false);
}

// If `as_body`, each vertex moves with all of its body, whose contacts with itself are left out. Leaves in `clearances`
// a lower bound on the free gap of each vertex's pairs.
DAT_FN void add_contacts(const dat_vertices *vertices, const dat_pairs *pairs, const dat_contacts *contacts,
                         dat_tile tile, bool as_body, float *clearances) {
    wsurroundings around[DAT_BATCH];
    wint own = wcount_up(tile.count) + tile.first, filled = wfilled(tile.count);
    for (const dat_plane *plane = contacts->planes.at; plane < contacts->planes.at + contacts->planes.count; plane++) {
        wvec way = wvec_sub(wgather_xyz(vertices->x, own), wvec_splat(plane->point));
        wfloat height = way.x * plane->normal.x + way.y * plane->normal.y + way.z * plane->normal.z; // As height_over.
        FOR_EACH_BIT(j, wballot(filled & (height < pairs->contact_radius + gather_radii(vertices, own))))
            if (!contacts->planes.exempt[tile.first + j])
                add_plane(vertices, pairs, contacts, plane, tile, in_batch(j));
    }
    for (int32_t j = 0; j < tile.count; j++) clearances[j] = pairs->query_radius;
    uint32_t loaded = wballot(filled & (wgather_int(pairs->lists.loads, own) > 0));
    if (!loaded) return;
    FOR_EACH_BIT(j, loaded) {
        around[in_batch(j)].drifts = drift_of(wsplat(vertices->x[tile.first + j].w));
        around[in_batch(j)].passed_level = wsplat_int(0);
    }
    add_pairs(vertices, pairs, contacts, tile, DAT_PAIR_VERTEX_TRIANGLE, as_body, loaded, around);
    add_pairs(vertices, pairs, contacts, tile, DAT_PAIR_EDGE_EDGE, as_body, loaded, around);
    FOR_EACH_BIT(j, loaded) clearances[in_batch(j)] = clearance_of(pairs, tile.first + j, &around[in_batch(j)]);
}

#endif
