#include "solver/vbd/mechanisms.h"

#include "base/groups.h"
#include "device/kernel.h"

// One element for each joint.
DAT_HEAVY_KERNEL(load_joints, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_rigids, rigids), (dat_joints, joints),
                 (bool, is_first)) {
    joints->loads[i] =
        load_of(vertices, rigids, joints, i, NULL, rigids->dt, *is_first ? 0 : joints->expected_torques[i]);
}

typedef struct {
    double *entries;
    int32_t size; // Six for each body.
} dat_dense;

DAT_FN double *row_in(dat_dense dense, int32_t row) { return dense.entries + (int64_t)row * (dense.size + 1); }

DAT_FN void add_dense(dat_dense dense, int32_t row, int32_t column, dmat block, double sign) {
    DAT_UNROLL
    for (int k = 0; k < 3; k++) {
        double *at = row_in(dense, row + k) + column;
        at[0] += sign * block.rows[k].x, at[1] += sign * block.rows[k].y, at[2] += sign * block.rows[k].z;
    }
}

DAT_FN void add_right_side(dat_dense dense, int32_t row, dvec load) {
    row_in(dense, row)[dense.size] += load.x, row_in(dense, row + 1)[dense.size] += load.y;
    row_in(dense, row + 2)[dense.size] += load.z;
}

DAT_FN dvec solution_at(dat_dense dense, int32_t row) {
    return dvec_make(row_in(dense, row)[dense.size], row_in(dense, row + 1)[dense.size],
                     row_in(dense, row + 2)[dense.size]);
}

// It takes a turn to the move of a point at the arm.
DAT_FN dmat lever_of(dvec arm) {
    return dmat_make(dvec_make(0, arm.z, -arm.y), dvec_make(-arm.z, 0, arm.x), dvec_make(arm.y, -arm.x, 0));
}

// The first row of the body on a side of the joint; negative if that is not free.
DAT_FN int32_t row_of_side(const dat_mechanisms *mechanisms, const dat_joint *joint, int side) {
    return joint->rigids[side] < 0 ? -1 : 6 * mechanisms->places[joint->rigids[side]];
}

DAT_RARE_FN void add_joint(dat_dense dense, const dat_mechanisms *mechanisms, const dat_joints *joints, int32_t joint) {
    const dat_joint_load *load = &joints->loads[joint];
    double k = joints->stiffness;
    for (int side = 0; side < 2; side++) {
        int32_t row = row_of_side(mechanisms, &joints->at[joint], side);
        if (row < 0) continue;
        dvec force = dvec_scale(load->force, side ? -1 : 1), arm = load->arms[side];
        add_right_side(dense, row, force), add_right_side(dense, row + 3, joint_torque_on(load, side));
        add_dense(dense, row + 3, row + 3, swing_stiffness(force, arm), 1);
        for (int other = 0; other < 2; other++) {
            int32_t column = row_of_side(mechanisms, &joints->at[joint], other);
            if (column < row) continue;
            double sign = other == side ? 1 : -1;
            dvec other_arm = load->arms[other];
            add_dense(dense, row, column, dmat_isotropic(k), sign);
            add_dense(dense, row, column + 3, lever_of(other_arm), sign * k);
            add_dense(dense, row + 3, column, lever_of(arm), -sign * k);
            add_dense(dense, row + 3, column + 3,
                      dmat_add_outer(dmat_isotropic(dvec_dot(arm, other_arm)), other_arm, dvec_scale(arm, -1)),
                      sign * k);
            add_dense(dense, row + 3, column + 3, joint_turn_stiffness(joints, load), sign);
        }
    }
}

// Leaves the solution in the last column. It skips zeros, so a chain costs little more than its links do.
DAT_RARE_FN void eliminate(dat_dense dense, const dat_mechanisms *mechanisms, const int32_t *bodies) {
    for (int32_t i = 0; i < dense.size; i++) {
        double *row = row_in(dense, i);
        row[i] = dmax(row[i], DAT_LEAST_PIVOT * mechanisms->equations[bodies[i / 6]].rows[i % 6][i % 6]);
        int32_t last = dense.size - 1;
        while (last > i && row[last] == 0) last--;
        for (int32_t j = i + 1; j <= last; j++) {
            if (row[j] == 0) continue;
            double *below = row_in(dense, j), ratio = row[j] / row[i];
            for (int32_t k = j; k <= last; k++) below[k] -= ratio * row[k];
            below[dense.size] -= ratio * row[dense.size];
        }
    }
    for (int32_t i = dense.size - 1; i >= 0; i--) {
        double *row = row_in(dense, i);
        for (int32_t k = i + 1; k < dense.size; k++)
            if (row[k] != 0) row[dense.size] -= row[k] * row_in(dense, k)[dense.size];
        row[dense.size] /= row[i];
    }
}

// One element for each mechanism.
DAT_KERNEL(solve_mechanism, DAT_STAGE_SOLVE, 1, 1, 1, (dat_vertices, vertices), (dat_leg_data, leg),
           (dat_rigids, rigids), (dat_joints, joints), (dat_mechanisms, mechanisms)) {
    dat_mechanism own = mechanisms->at[i];
    const int32_t *bodies = mechanisms->bodies + own.bodies.first;
    dat_dense dense = {mechanisms->entries + own.first_entry, 6 * (own.bodies.last - own.bodies.first)};
    for (int32_t row = 0; row < dense.size; row++) {
        const double *given = mechanisms->equations[bodies[row / 6]].rows[row % 6];
        double *entries = row_in(dense, row);
        for (int32_t k = row - row % 6; k < dense.size; k++) entries[k] = k / 6 == row / 6 ? given[k % 6] : 0;
        entries[dense.size] = given[6];
    }
    for (int32_t at = own.joints.first; at < own.joints.last; at++)
        add_joint(dense, mechanisms, joints, mechanisms->joints[at]);
    eliminate(dense, mechanisms, bodies);
    for (int32_t row = 0; row < dense.size; row += 6)
        propose_motion(vertices, leg, rigids, bodies[row / 6], solution_at(dense, row), solution_at(dense, row + 3));
    for (int32_t at = own.joints.first; at < own.joints.last; at++) {
        const dat_joint *joint = &joints->at[mechanisms->joints[at]];
        int32_t other = row_of_side(mechanisms, joint, 1);
        dvec turn = solution_at(dense, row_of_side(mechanisms, joint, 0) + 3);
        expect_torque(joints, mechanisms->joints[at], other < 0 ? turn : dvec_sub(turn, solution_at(dense, other + 3)));
    }
}

#ifdef DAT_HOST_CODE

#define MOST_BODIES 128

// Sets the mechanism of each rigid body, or -1, and returns their number.
static int32_t number_mechanisms(const dat_system *system, int32_t *leaders, int32_t *of_rigid) {
    const dat_joints *joints = &system->joints;
    int32_t count = 0;
    for (int32_t rigid = 0; rigid < system->rigids.count; rigid++) leaders[rigid] = rigid, of_rigid[rigid] = -1;
    for (const dat_joint *joint = joints->host; joint < joints->host + joints->count; joint++)
        if (joint->rigids[1] >= 0 && !is_scripted(&system->rigids, joint->rigids[1]))
            dat_join_groups(leaders, joint->rigids[0], joint->rigids[1]);
    for (const dat_joint *joint = joints->host; joint < joints->host + joints->count; joint++) {
        int32_t *number = &of_rigid[dat_leader_of(leaders, joint->rigids[0])];
        if (*number < 0) *number = count++;
    }
    for (int32_t rigid = 0; rigid < system->rigids.count; rigid++)
        of_rigid[rigid] = of_rigid[dat_leader_of(leaders, rigid)];
    return count;
}

// Gives each mechanism its ranges, still empty, and returns the number of entries in *entry_count.
static dat_status make_room(dat_mechanisms *host, const dat_system *system, const int32_t *of_rigid,
                            int64_t *entry_count) {
    for (int32_t rigid = 0; rigid < system->rigids.count; rigid++) {
        if (of_rigid[rigid] >= 0 && ++host->at[of_rigid[rigid]].bodies.last > MOST_BODIES)
            return DAT_FAIL(DAT_ERR_ARGUMENT,
                            "joints connect more than %d bodies, body %d among them, which is too many for solver vbd: "
                            "take solver converged",
                            MOST_BODIES, system->rigids.host[rigid].body);
    }
    for (int32_t i = 0; i < system->joints.count; i++)
        host->at[of_rigid[system->joints.host[i].rigids[0]]].joints.last++;
    for (int32_t m = 0, bodies = 0, joints = 0; m < host->count; m++) {
        dat_mechanism counted = host->at[m];
        host->at[m] = (dat_mechanism){{bodies, bodies}, {joints, joints}, *entry_count};
        bodies += counted.bodies.last, joints += counted.joints.last;
        *entry_count += 6 * (int64_t)counted.bodies.last * (6 * counted.bodies.last + 1);
    }
    return DAT_OK;
}

dat_status dat_mechanisms_create(dat_mechanisms *mechanisms, const dat_system *system, dat_pool *scratch) {
    dat_device *device = system->model.device;
    int32_t rigid_count = system->rigids.count, joint_count = system->joints.count, *leaders, *of_rigid;
    int64_t entry_count = 0;
    dat_mechanisms host;
    if (joint_count == 0) return DAT_OK;
    DAT_TAKE(scratch, leaders, rigid_count);
    DAT_TAKE(scratch, of_rigid, rigid_count);
    mechanisms->count = host.count = number_mechanisms(system, leaders, of_rigid);
    DAT_TAKE(scratch, host.at, host.count);
    DAT_TAKE(scratch, host.bodies, rigid_count);
    DAT_TAKE(scratch, host.places, rigid_count);
    DAT_TAKE(scratch, host.joints, joint_count);
    DAT_TRY(make_room(&host, system, of_rigid, &entry_count));
    for (int32_t rigid = 0; rigid < rigid_count; rigid++) {
        dat_range *bodies = of_rigid[rigid] < 0 ? NULL : &host.at[of_rigid[rigid]].bodies;
        host.places[rigid] = bodies ? bodies->last - bodies->first : -1;
        if (bodies) host.bodies[bodies->last++] = rigid;
    }
    for (int32_t i = 0; i < joint_count; i++)
        host.joints[host.at[of_rigid[system->joints.host[i].rigids[0]]].joints.last++] = i;
    DAT_ALLOCATE_COPY(device, mechanisms->at, host.at, host.count);
    DAT_ALLOCATE_COPY(device, mechanisms->bodies, host.bodies, rigid_count);
    DAT_ALLOCATE_COPY(device, mechanisms->places, host.places, rigid_count);
    DAT_ALLOCATE_COPY(device, mechanisms->joints, host.joints, joint_count);
    DAT_ALLOCATE(device, mechanisms->equations, rigid_count);
    DAT_ALLOCATE(device, mechanisms->entries, entry_count);
    return DAT_OK;
}

void dat_mechanisms_load(dat_program *program, const dat_system *system, bool is_first) {
    launch_load_joints(program, dat_times(system->joints.count), &system->model.vertices, &system->rigids,
                       &system->joints, DAT_KEEP(program, bool, is_first));
}

void dat_mechanisms_solve(dat_program *program, const dat_mechanisms *mechanisms, const dat_system *system,
                          const dat_leg_data *leg, bool is_first) {
    dat_mechanisms_load(program, system, is_first);
    launch_solve_mechanism(program, dat_times(mechanisms->count), &system->model.vertices, leg, &system->rigids,
                           &system->joints, mechanisms);
}

#endif
