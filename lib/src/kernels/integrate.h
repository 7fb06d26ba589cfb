// Backward Euler by Vertex Block Descent. Unless it says otherwise, a kernel here has an element for each moving
// vertex.
#ifndef DAT_KERNELS_INTEGRATE_H
#define DAT_KERNELS_INTEGRATE_H

#include "kernels/ball.h"
#include "kernels/cloth.h"
#include "kernels/contact.h"
#include "kernels/dynamics.h"
#include "kernels/elastic.h"

DAT_FN bool is_pinned(const dat_sim *s, int32_t v) {
    return s->vertices[v].pins >= 0 && s->poses[s->vertices[v].pins].holds;
}

DAT_FN vec way_to_script(const dat_sim *s, int32_t v) {
    const dat_pin_pose *pose = &s->poses[s->vertices[v].pins];
    vec rest = vec_of(s->rest[v]), arm = vec_sub(rest, pose->center);
    vec turned = vec_make(vec_dot(pose->turn[0], arm), vec_dot(pose->turn[1], arm), vec_dot(pose->turn[2], arm));
    return vec_sub(vec_add(rest, vec_add(turned, pose->shift)), vec_of(s->x[v]));
}

// To where the vertex would be with no force but gravity and its load.
DAT_FN vec way_to_inertia(const dat_sim *s, int32_t v) {
    vec pull = s->has_loads && v < s->soft_count ? vec_add(s->gravity, vec_of(s->loads[v])) : s->gravity;
    vec flight = vec_scale(vec_add_scaled(vec_of(s->velocity[v]), pull, s->dt), s->dt);
    return vec_sub(flight, vec_of(s->moved[v]));
}

DAT_FN float inertia_of(const dat_sim *s, int32_t v) { return s->vertices[v].mass * s->per_dt * s->per_dt; }

DAT_FN void kernel_begin(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    if (v == 0) {
        s->control->vetoed = s->control->lock_rounds = 0;
        memset(s->control->latches, 0, sizeof s->control->latches);
    }
    s->start[v] = s->x[v], s->moved[v] = row_of(vec_make(0, 0, 0), 0);
    memset(&s->travel[v], 0, sizeof *s->travel);
}

DAT_FN void kernel_rewind(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    s->x[v] = s->start[v], s->moved[v] = row_of(vec_make(0, 0, 0), 0);
}

// Vertex by vertex, a spin or a load on one part would strain a stiff solid by more than the sweeps could mend.
DAT_FN vec way_to_prediction(const dat_sim *s, int32_t v) {
    if (is_pinned(s, v)) return way_to_script(s, v);
    int32_t whole = s->materials[s->vertices[v].body].whole;
    if (whole < 0) return way_to_inertia(s, v);
    dat_arc arc = rigid_arc(&s->wholes[whole].motion, dvec_of(vec_of(s->start[v])));
    return vec_sub(vec_rounded(arc_at(&arc, 1).offset), vec_of(s->moved[v]));
}

// One element for each soft vertex.
DAT_FN void kernel_predict(const dat_sim *s, dat_pass pass, int64_t v) {
    s->travel[v].capped = propose(s, pass.method, (int32_t)v, way_to_prediction(s, (int32_t)v),
                                  known_clearance(s, (int32_t)v), identity_factor());
}

// Asks for another leg if more is left of the prediction than rounding explains.
DAT_FN void kernel_check_prediction(const dat_sim *s, dat_pass pass, int64_t v) {
    float noise = 4 * DAT_ROUNDOFF * (vec_length(vec_of(s->x[v])) + s->travel[v].proposed);
    if (v < s->soft_count ? vec_length(way_to_prediction(s, (int32_t)v)) > noise
                          : accepted_share(s, pass.method, s->vertices[v].rigid) < 1)
        s->control->latches[DAT_LATCH_PREDICTION].raised = 1;
}

// One element.
DAT_FN void kernel_latch(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)i;
    dat_latch *latch = &s->control->latches[pass.which];
    latch->open = latch->raised, latch->raised = 0;
}

// Leaves in `leeways` a lower bound on each vertex's heights in its tets.
DAT_FN void add_elasticity(dat_tile tile, float *leeways) {
    const dat_sim *s = tile.s;
    if (tile.first >= s->soft_count) return;
    add_cloth(tile);
    for (int32_t j = 0; j < tile.count && s->tet_count > 0; j++) {
        const dat_material *material = &s->materials[s->vertices[tile.first + j].body];
        leeways[j] =
            material->type == DAT_BODY_SOLID ? add_tets(&tile.blocks[j], tile.energy, s, tile.first + j, material) : 0;
    }
}

// Of up to DAT_BATCH vertices of the pass's colour, from the i-th on.
DAT_FN void solve_tile(const dat_sim *s, dat_pass pass, int64_t i, int32_t count) {
    wblock blocks[DAT_BATCH];
    wenergy energy;
    dat_tile tile = {s, pass, pass.first + (int32_t)i, count, blocks, &energy};
    float leeways[DAT_BATCH] = {0}, clearances[DAT_BATCH];
    dat_factor hessians[DAT_BATCH];
    vec wishes[DAT_BATCH];
    for (int32_t v = tile.first; v < tile.first + count; v += 2)
        prefetch(&s->velocity[v], 0), prefetch(&s->travel[v], 0), prefetch(&s->travel[v + 1], 0),
            prefetch(&s->anchor[v], 0);
    clear_tile(tile);
    add_elasticity(tile, leeways);
    add_contacts(tile, false, clearances);
    for (int32_t j = 0; j < count; j++) hessians[j] = factor_block(&blocks[j], inertia_of(s, tile.first + j));
    for (int32_t j = 0, v = tile.first; j < count; j++, v++)
        wishes[j] =
            solve_with(&hessians[j], vec_add_scaled(wvec_sum(blocks[j].force), way_to_inertia(s, v), inertia_of(s, v)));
    for (int32_t j = 0, v = tile.first; j < count && IS_FIRST_LANE; j++, v++) {
        if (is_pinned(s, v)) wishes[j] = way_to_script(s, v), hessians[j] = identity_factor();
        if (s->tet_count > 0) s->leeways[v] = leeways[j];
        propose(s, pass.method, v, wishes[j], clearances[j], hessians[j]);
    }
}

// A group for each vertex of the pass's colour.
DAT_FN void kernel_solve(const dat_sim *s, dat_pass pass, int64_t i) { solve_tile(s, pass, i, 1); }

// For the residual, which is measured once the old velocity is gone.
DAT_FN void kernel_note_shortfall(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    s->travel[v].shortfall = way_to_inertia(s, (int32_t)v);
}

// What rounding alone kept the vertex from flying. It goes on in the velocity, or gravity's pull in a step would be
// rounded to the spacing of the floats, the same way every time.
DAT_FN float unflown(float shortfall, float x) { return fabsf(shortfall) <= DAT_ROUNDOFF * fabsf(x) ? shortfall : 0; }

// After a fault the old velocity stays, so that the step can be undone.
DAT_FN void kernel_finish(const dat_sim *s, dat_pass pass, int64_t v) {
    if (s->control->not_finite != DAT_NO_ONE) return;
    kernel_note_shortfall(s, pass, v);
    vec x = vec_of(s->x[v]), moved = vec_of(s->moved[v]), left = s->travel[v].shortfall;
    if (v < s->soft_count && !is_pinned(s, (int32_t)v))
        moved = vec_add(moved, vec_make(unflown(left.x, x.x), unflown(left.y, x.y), unflown(left.z, x.z)));
    s->velocity[v] = row_of(vec_scale(moved, s->per_dt), 0);
}

#endif
