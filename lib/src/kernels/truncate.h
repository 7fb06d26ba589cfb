// Truncate: a vertex shortens its proposal to stop short of every plane that it approaches.
#ifndef DAT_KERNELS_TRUNCATE_H
#define DAT_KERNELS_TRUNCATE_H

#include "kernels/project.h"
#include "kernels/tet.h"

typedef struct {
    wfloat t;
    wint in_band;
} wlimit;

// A gap is shared by the sides' approaches, so no plane holds a vertex back while any two of them fit into its gaps.
DAT_FN bool clears_every_pair(const dat_sim *s, int32_t v) {
    float harmless = harmless_approach(s, v);
    return harmless > 0 && (2 * float_of(s->control->longest_bits) <= 0.9f * s->gamma * s->proposal[v].w ||
                            vec_length_sq(vec_of(s->proposal[v])) <= harmless * harmless);
}

DAT_FN void limit_by_pairs(wlimit *limit, const dat_sim *s, dat_pair_kind kind, dat_pass pass, int32_t v) {
    const dat_pairs *pairs = &s->lists[kind].pairs;
    wvec move = wvec_splat(vec_of(s->proposal[v]));
    float harmless = harmless_approach(s, v);
    FOR_EACH_GROUP_OF_ITEMS(items, s, kind, v) {
        wrow axis = wgather(pairs->axes, items.slot);
        wfloat rise = wvec_dot(wrow_xyz(axis), move), approach = wselect(is_side_a(kind, items.corner), -rise, rise);
        if (harmless > 0 && !wany(approach > harmless)) continue;

        wcorners corners = wgather_corners(pairs->corners, items.slot);
        wstand stand = stand_in_pair(s, kind, items, corners, axis);
        limit->in_band |= stand.height <= 0.0f;
        if (!wany(approach > s->gamma * (stand.height - stand.free * (1 - DAT_LEAST_SHARE)))) continue;

        wfloat room = room_in_pair(s, kind, pass, corners, &stand);
        limit->t = wselect(approach > 0.0f, wmin(s->gamma * room / approach, limit->t), limit->t);
    }
}

DAT_FN vec truncated_end(const dat_sim *s, dat_pass pass, bool projects, int32_t v, int32_t *sweep_bin) {
    vec x = vec_of(s->x[v]), move = vec_of(s->proposal[v]);
    if (pass.method == DAT_METHOD_NONE) return vec_add(x, move);
    if (move.x == 0 && move.y == 0 && move.z == 0) return x;

    float t = 1;
    bool in_band = false;
    if (heeds_planes(s, pass.method, v) && !clears_every_pair(s, v)) {
        wlimit limit = {wsplat(1), wsplat_int(0)};
        limit_by_pairs(&limit, s, DAT_PAIR_VERTEX_TRIANGLE, pass, v);
        limit_by_pairs(&limit, s, DAT_PAIR_EDGE_EDGE, pass, v);
        t = wleast(limit.t), in_band = wany(limit.in_band);
    }
    for (int32_t i = 0; i < s->plane_count; i++) {
        float approach = -vec_dot(s->planes[i].normal, move), room = greater(room_over_plane(s, &s->planes[i], x), 0);
        if (approach * t > s->gamma * room) t = s->gamma * room / approach;
    }
    // Where the pairs were skipped as harmless none is in its band, whichever way the move turns.
    move = projects && t < 1 ? projected_move(s, pass, v, sweep_bin) : vec_scale(move, t);
    // Where several vertices of a tet move, rounds of locks follow instead.
    bool heeds_tets = pass.one_colour && !spares_tets(s, v, move);
    if (heeds_tets) move = vec_scale(move, share_before_tets(s, v, move, s->gamma));
    vec end = vec_add(x, move);
    return is_safe_end(s, pass.method, v, end, in_band) && (!heeds_tets || end_spares_tets(s, v, end)) ? end : x;
}

DAT_FN void truncate_vertex(const dat_sim *s, dat_pass pass, bool projects, int32_t v) {
    int32_t sweep_bin = 0;
    vec end = truncated_end(s, pass, projects, v, &sweep_bin);
    if (!IS_FIRST_LANE) return;
    s->next[v] = row_of(end, 0);
    if (projects) s->travel[v].sweeps[sweep_bin]++;
}

// These two take a group for each soft vertex of the pass: kernel_project for `slide` and `dap`.
DAT_FN void kernel_truncate(const dat_sim *s, dat_pass pass, int64_t i) {
    truncate_vertex(s, pass, false, pass.first + (int32_t)i);
}
DAT_FN void kernel_project(const dat_sim *s, dat_pass pass, int64_t i) {
    truncate_vertex(s, pass, true, pass.first + (int32_t)i);
}

// A group for each eight vertices of the pass. pass.which is set if too many will stray for it to be worth noting
// which.
DAT_FN void kernel_accept(const dat_sim *s, dat_pass pass, int64_t group) {
    if (group == 0 && IS_FIRST_LANE) s->control->longest_bits = 0, s->control->all_disturbed |= pass.which;
    if (s->control->vetoed) return;
    int32_t first = pass.first + (int32_t)group * DAT_LANES;
    wint strays = wsplat_int(0);
    FOR_EACH_LANE(lane, wfilled(pass.last - first)) {
        int32_t v = first + (int32_t)lane;
        if (v >= s->soft_count && s->rigid_shares[s->vertices[v].rigid].vetoed) continue;
        vec end = vec_of(s->next[v]);
        s->travel[v].accepted += vec_length(vec_sub(end, vec_of(s->x[v])));
        s->x[v] = s->next[v], s->moved[v] = row_of(vec_sub(end, vec_of(s->start[v])), 0);
        if (!pass.which && begins_to_stray(s, v, end)) LANE(strays, lane) = -1;
    }
    FOR_EACH_BIT(lane, wballot(strays)) disturb_partners(s, first + (int32_t)lane);
}

#endif
