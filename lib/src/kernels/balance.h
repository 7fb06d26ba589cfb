// A sweep's last leg: each free rigid body and each stiff solid takes a Newton step as a whole, in six unknowns.
// Its own forces cancel in the sum, so only contact and inertia count. With pass.which set, contact is left out too,
// and the step is a stiff solid's prediction.
#ifndef DAT_KERNELS_BALANCE_H
#define DAT_KERNELS_BALANCE_H

#include "kernels/dynamics.h"
#include "kernels/integrate.h"

// A group for each member.
DAT_FN void kernel_weigh_member(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t v = s->members[i];
    wblock block;
    wenergy energy;
    float clearance;
    dat_tile tile = tile_of_one(s, pass, v, &block, &energy);
    if (!pass.which) add_contacts(tile, true, &clearance);
    float inertia = inertia_of(s, v), isotropic = wsum(block.isotropic) + inertia;
    dat_float4 force = row_of(vec_add_scaled(wvec_sum(block.force), way_to_inertia(s, v), inertia), 0);
    dat_float4 diagonal = row_of(vec_add(wvec_sum(block.diagonal), vec_make(isotropic, isotropic, isotropic)), 0);
    dat_float4 off_diagonal = row_of(wvec_sum(block.off_diagonal), 0);
    if (!IS_FIRST_LANE) return;
    s->member_blocks[3 * i] = force, s->member_blocks[3 * i + 1] = diagonal, s->member_blocks[3 * i + 2] = off_diagonal;
}

// A body turns about this point.
DAT_FN dvec pivot_of(const dat_sim *s, const dat_whole *whole) {
    return whole->rigid >= 0 ? s->rigids[whole->rigid].state.pose.center : dvec_of(vec_of(s->x[whole->pivot]));
}

DAT_FN wfloat wvec_part(wvec a, int k) { return k == 0 ? a.x : k == 1 ? a.y : a.z; }

// A group for each chunk. A member at `arm` from the pivot moves by shift + turn x arm.
DAT_FN void kernel_sum_chunk(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)pass;
    dat_chunk *chunk = &s->chunks[i];
    wvec pivot = wvec_splat(vec_rounded(pivot_of(s, &s->wholes[chunk->whole]))), zero = wvec_splat(vec_make(0, 0, 0));
    wvec force = zero, torque = zero, shifts[3] = {zero, zero, zero}, mixed[3] = {zero, zero, zero};
    wvec turns[3] = {zero, zero, zero};
    for (int32_t at = chunk->first; at < chunk->last; at += DAT_LANES) {
        wint filled = wfilled(chunk->last - at), place = wcount_up(chunk->last - at) * 3;
        wvec own[3];
        DAT_UNROLL
        for (int k = 0; k < 3; k++)
            own[k] = wvec_select(filled, wgather_xyz(s->member_blocks + 3 * (int64_t)at + k, place), zero);
        wvec arm = wvec_sub(wgather_xyz(s->x, wload_int(s->members + at)), pivot), moments[3];
        wvec rows[3] = {wvec_make(own[1].x, own[2].z, own[2].y), wvec_make(own[2].z, own[1].y, own[2].x),
                        wvec_make(own[2].y, own[2].x, own[1].z)};
        force = wvec_add(force, own[0]), torque = wvec_add(torque, wvec_cross(arm, own[0]));
        DAT_UNROLL
        for (int k = 0; k < 3; k++) {
            moments[k] = wvec_cross(arm, rows[k]);
            shifts[k] = wvec_add(shifts[k], rows[k]), mixed[k] = wvec_add(mixed[k], moments[k]);
        }
        DAT_UNROLL
        for (int k = 0; k < 3; k++) {
            wvec column = wvec_make(wvec_part(moments[0], k), wvec_part(moments[1], k), wvec_part(moments[2], k));
            turns[k] = wvec_add(turns[k], wvec_cross(arm, column));
        }
    }
    dat_chunk_sums sums;
    sums.force = wvec_sum(force), sums.torque = wvec_sum(torque);
    DAT_UNROLL
    for (int k = 0; k < 3; k++)
        sums.shifts[k] = wvec_sum(shifts[k]), sums.mixed[k] = wvec_sum(mixed[k]), sums.turns[k] = wvec_sum(turns[k]);
    if (IS_FIRST_LANE) chunk->sums = sums;
}

DAT_FN void add_three(double *to, dvec a) { to[0] += a.x, to[1] += a.y, to[2] += a.z; }

// The upper triangle of the Hessian, with the force and torque as a seventh column.
typedef struct {
    double rows[6][7];
} dat_system;

DAT_FN void add_loads(dat_system *system, dvec force, dvec torque) {
    const double six[6] = {force.x, force.y, force.z, torque.x, torque.y, torque.z};
    for (int k = 0; k < 6; k++) system->rows[k][6] += six[k];
}

DAT_FN void add_rigid_inertia(dat_system *system, const dat_sim *s, const dat_rigid *body) {
    const dat_pose *pose = &body->state.pose;
    double rate = 1 / ((double)s->dt * s->dt);
    for (int k = 0; k < 3; k++) {
        system->rows[k][k] += body->mass * rate;
        dvec unit = dvec_make(k == 0 ? rate : 0, k == 1 ? rate : 0, k == 2 ? rate : 0);
        add_three(&system->rows[3 + k][3], inertia_times(body, pose->rotation, false, unit));
    }
    dvec turn = dvec_scale(turn_between(pose->rotation, body->flown.rotation), rate);
    add_loads(system, dvec_scale(dvec_sub(body->flown.center, pose->center), body->mass * rate),
              inertia_times(body, pose->rotation, false, turn));
}

// The sums were made in float, so each pivot is kept above their error.
DAT_RARE_FN void solve_system(dat_system *system, double solution[6]) {
    double least[6];
    for (int i = 0; i < 6; i++) least[i] = 64 * DAT_ROUNDOFF * system->rows[i][i];
    for (int i = 0; i < 6; i++) {
        double *row = system->rows[i];
        row[i] = fmax(row[i], least[i]);
        for (int j = i + 1; j < 6; j++)
            for (int k = j; k < 7; k++) system->rows[j][k] -= row[j] / row[i] * row[k];
    }
    for (int i = 5; i >= 0; i--) {
        solution[i] = system->rows[i][6];
        for (int k = i + 1; k < 6; k++) solution[i] -= system->rows[i][k] * solution[k];
        solution[i] /= system->rows[i][i];
    }
}

// One element for each whole.
DAT_FN void kernel_solve_whole(const dat_sim *s, dat_pass pass, int64_t i) {
    dat_whole *whole = &s->wholes[i];
    if (pass.which && whole->rigid >= 0) return;
    dat_system system;
    memset(&system, 0, sizeof system);
    for (int32_t chunk = whole->first_chunk; chunk < whole->last_chunk; chunk++) {
        const dat_chunk_sums *sums = &s->chunks[chunk].sums;
        add_loads(&system, dvec_of(sums->force), dvec_of(sums->torque));
        for (int k = 0; k < 3; k++) {
            add_three(&system.rows[k][0], dvec_of(sums->shifts[k]));
            add_three(&system.rows[k][3], dvec_of(sums->mixed[k]));
            add_three(&system.rows[3 + k][3], dvec_of(sums->turns[k]));
        }
    }
    if (whole->rigid >= 0) add_rigid_inertia(&system, s, &s->rigids[whole->rigid]);
    double move[6];
    // A prediction may turn far, so it turns about the centre of mass, which then goes straight.
    dvec moment = dvec_make(system.rows[1][5], system.rows[2][3], system.rows[0][4]);
    dvec arm = dvec_scale(moment, pass.which ? 1 / system.rows[0][0] : 0);
    solve_system(&system, move);
    dvec shift = dvec_make(move[0], move[1], move[2]), turn = dvec_make(move[3], move[4], move[5]);
    if (whole->rigid >= 0) propose_motion(s, whole->rigid, shift, turn);
    if (whole->rigid >= 0) return;
    whole->motion = checked_motion(s, whole->pivot, dvec_add(pivot_of(s, whole), arm),
                                   dvec_add(shift, dvec_cross(turn, arm)), turn);
}

// One element for each soft vertex. A stiff solid's go straight for the ends of their arcs, and are truncated one by
// one.
DAT_FN void kernel_propose_stiff(const dat_sim *s, dat_pass pass, int64_t v) {
    int32_t whole = s->materials[s->vertices[v].body].whole;
    s->proposal[v] = row_of(vec_make(0, 0, 0), 0);
    if (whole < 0) return;
    dat_arc arc = rigid_arc(&s->wholes[whole].motion, dvec_of(vec_of(s->x[v])));
    propose(s, pass.method, (int32_t)v, vec_rounded(arc_at(&arc, 1).offset), known_clearance(s, (int32_t)v),
            identity_factor());
}

#endif
