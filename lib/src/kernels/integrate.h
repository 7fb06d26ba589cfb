// Backward Euler by Vertex Block Descent. Unless it says otherwise, a kernel here has an element for each moving
// vertex.
#ifndef DAT_KERNELS_INTEGRATE_H
#define DAT_KERNELS_INTEGRATE_H

#include "kernels/ball.h"
#include "kernels/bending.h"
#include "kernels/contact.h"
#include "kernels/membrane.h"

DAT_FN bool is_pinned(const dat_sim *s, int32_t v) {
    return s->vertices[v].pins >= 0 && s->poses[s->vertices[v].pins].holds;
}

DAT_FN vec way_to_script(const dat_sim *s, int32_t v) {
    const dat_pin_pose *pose = &s->poses[s->vertices[v].pins];
    vec rest = vec_of(s->rest[v]), arm = vec_sub(rest, pose->center);
    vec turned = vec_make(vec_dot(pose->turn[0], arm), vec_dot(pose->turn[1], arm), vec_dot(pose->turn[2], arm));
    return vec_sub(vec_add(rest, vec_add(turned, pose->shift)), vec_of(s->x[v]));
}

// To where the vertex would be with no force but gravity.
DAT_FN vec way_to_inertia(const dat_sim *s, int32_t v) {
    vec flight = vec_scale(vec_add_scaled(vec_of(s->velocity[v]), s->gravity, s->dt), s->dt);
    return vec_sub(flight, vec_sub(vec_of(s->x[v]), vec_of(s->start[v])));
}

DAT_FN float inertia_of(const dat_sim *s, int32_t v) { return s->vertices[v].mass * s->per_dt * s->per_dt; }

DAT_FN void kernel_begin(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    if (v == 0) s->control->vetoed = 0;
    s->start[v] = s->x[v];
    memset(&s->travel[v], 0, sizeof *s->travel);
}

DAT_FN void kernel_rewind(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    s->x[v] = s->start[v];
}

DAT_FN vec way_to_prediction(const dat_sim *s, int32_t v) {
    return is_pinned(s, v) ? way_to_script(s, v) : way_to_inertia(s, v);
}

DAT_FN void kernel_predict(const dat_sim *s, dat_pass pass, int64_t v) {
    s->travel[v].capped = propose(s, pass.method, (int32_t)v, way_to_prediction(s, (int32_t)v), 0, identity_factor());
}

// Asks for another leg if more is left of the prediction than rounding explains.
DAT_FN void kernel_check_prediction(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    float noise = 4 * DAT_ROUNDOFF * (vec_length(vec_of(s->x[v])) + s->travel[v].proposed);
    if (vec_length(way_to_prediction(s, (int32_t)v)) > noise) s->control->unfinished = 1;
}

// One element.
DAT_FN void kernel_decide_prediction(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)pass, (void)i;
    s->control->predicting = s->control->unfinished;
    s->control->unfinished = 0;
}

// Everything but inertia and gravity. Returns the least free gap of the vertex's pairs.
DAT_FN float assemble_block(wblock *block, const dat_sim *s, dat_pass pass, int32_t v) {
    const dat_material *material = &s->materials[s->vertices[v].body];
    *block = empty_block();
    add_membrane(block, s, v, material);
    add_bending(block, s, v, material);
    add_planes(block, s, v);
    wfloat clearance = add_pairs(block, s, DAT_PAIR_VERTEX_TRIANGLE, pass, v);
    return wleast(wmin(clearance, add_pairs(block, s, DAT_PAIR_EDGE_EDGE, pass, v)));
}

// A group for each vertex of the pass's colour.
DAT_FN void kernel_solve(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = pass.first + (int32_t)i;
    if (is_pinned(s, v)) {
        if (IS_FIRST_LANE) propose(s, pass.method, v, way_to_script(s, v), 0, identity_factor());
        return;
    }
    wblock block;
    float clearance = assemble_block(&block, s, pass, v), inertia = inertia_of(s, v);
    dat_factor hessian = factor_block(&block, inertia);
    vec wish = solve_with(&hessian, vec_add_scaled(wvec_sum(block.force), way_to_inertia(s, v), inertia));
    if (IS_FIRST_LANE) propose(s, pass.method, v, wish, clearance, hessian);
}

// For the residual, which is measured once the old velocity is gone.
DAT_FN void kernel_note_shortfall(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    s->travel[v].shortfall = way_to_inertia(s, (int32_t)v);
}

// After a fault the old velocity stays, so that the step can be undone.
DAT_FN void kernel_finish(const dat_sim *s, dat_pass pass, int64_t v) {
    if (s->control->not_finite != DAT_NO_ONE) return;
    kernel_note_shortfall(s, pass, v);
    s->velocity[v] = row_of(vec_scale(vec_sub(vec_of(s->x[v]), vec_of(s->start[v])), s->per_dt), 0);
}

#endif
