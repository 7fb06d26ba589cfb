// A caller's leg, into the solver's order and back out, on the device.
#ifndef DAT_KERNELS_EXCHANGE_H
#define DAT_KERNELS_EXCHANGE_H

#include "kernels/dynamics.h"
#include "kernels/inversion.h"

DAT_FN bool is_within(vec a, float most) { return fabsf(a.x) <= most && fabsf(a.y) <= most && fabsf(a.z) <= most; }

DAT_FN void refuse(const dat_sim *s, dat_halt why, int64_t culprit) {
    atomic_lower(&s->control->not_finite, (uint32_t)culprit);
    s->control->halt = why;
}

// One element for each vertex. The proposal goes to `next`.
DAT_FN void kernel_import_vertex(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    int32_t own = s->exchange.scene_vertex[v];
    vec x = vec_at(s->exchange.positions, own);
    vec wish = s->vertices[v].rigid < 0 ? vec_at(s->exchange.displacements, own) : vec_make(0, 0, 0);
    if (!is_within(x, DAT_FARTHEST_COORDINATE) || !is_within(wish, DAT_LONGEST_MOVE)) refuse(s, DAT_HALT_BAD_VERTEX, v);
    s->x[v] = row_of(x, 0);
    if (v < s->moving_count) s->next[v] = row_of(wish, 0);
}

// One element for each rigid body.
DAT_FN void kernel_import_rigid(const dat_sim *s, dat_pass pass, int64_t rigid) {
    (void)pass;
    const dat_rigid_motion *motion = &s->motions[rigid];
    if (!is_within(vec_at(motion->center, 0), DAT_FARTHEST_COORDINATE) ||
        !is_within(vec_at(motion->shift, 0), DAT_LONGEST_MOVE) ||
        !(vec_length(vec_at(motion->turn, 0)) <= DAT_MAX_TURN * 1.000001f))
        refuse(s, DAT_HALT_BAD_MOTION, rigid);
    s->rigid_shares[rigid] = whole_share();
}

// One element for each tet, in positions that came from outside. If pass.which is set they are a solid's rest shape,
// and a tet that starts in its rounding band would hold the solid still.
DAT_FN void kernel_check_tet(const dat_sim *s, dat_pass pass, int64_t t) {
    dat_moving_tet tet = tet_at_start(s, s->tet_corners[t]);
    const double still[4] = {0, 0, 0, 0};
    if (!(tet.det > (pass.which ? moving_band(&tet, still, true) : 0)))
        refuse(s, pass.which ? DAT_HALT_THIN_TET : DAT_HALT_BAD_TET, t);
}

// One element for each soft vertex. The caller's own proposal waits in `next`, and its metrics if pass.which is set.
DAT_FN void kernel_take_wish(const dat_sim *s, dat_pass pass, int64_t v) {
    dat_factor metric = identity_factor();
    if (pass.which) {
        int64_t own = s->exchange.scene_vertex[v];
        metric = factor_of(vec_at(s->exchange.metrics, 2 * own), vec_at(s->exchange.metrics, 2 * own + 1), DAT_TINY);
    }
    s->travel[v].capped =
        propose(s, pass.method, (int32_t)v, vec_of(s->next[v]), known_clearance(s, (int32_t)v), metric);
}

// One element for each vertex. Those that no triangle or tet uses have not moved yet.
DAT_FN void kernel_export_vertex(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    int32_t own = s->exchange.scene_vertex[v], rigid = s->vertices[v].rigid;
    vec end = vec_of(s->x[v]);
    if (v >= s->moving_count && rigid < 0) end = vec_add(end, vec_at(s->exchange.displacements, own));
    if (v >= s->moving_count && rigid >= 0) {
        dat_arc arc = rigid_arc(&s->motions[rigid], dvec_of(end));
        end = arc_end(&arc, end, accepted_share(s, s->method, rigid));
    }
    memcpy(s->exchange.ends + 3 * (int64_t)own, &end, sizeof end);
}

// One element for each rigid body.
DAT_FN void kernel_export_rigid(const dat_sim *s, dat_pass pass, int64_t rigid) {
    (void)pass;
    s->exchange.rigid_shares[rigid] = accepted_share(s, s->method, (int32_t)rigid);
}

#endif
