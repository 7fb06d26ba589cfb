// Running a program: showing its legs, redoing it when a list is full, and explaining its faults.
#include "world/world.h"

#include <string.h>

static dat_status run_showing_legs(dat_world *world, dat_program *program) {
    const dat_sim *sim = &world->sim;
    float *before = world->leg_ends[0], *after = world->leg_ends[1];
    DAT_TRY(dat_download_vertices(world, sim->x, sim->vertex_count, before));
    for (int64_t first = 0, last = 1; last <= program->op_count; last++) {
        const dat_op *op = &program->ops[last - 1];
        bool ends_leg = op->type == DAT_OP_KERNEL && op->kernel == DAT_KERNEL_accept;
        if (!ends_leg && last < program->op_count) continue;
        DAT_TRY(world->device->run(world->device, program, first, last, world->stage_ms));
        first = last;
        if (!ends_leg) continue;
        DAT_TRY(dat_download_vertices(world, sim->x, sim->vertex_count, after));
        world->observer(world->observer_context, before, after);
        memcpy(before, after, 3 * (size_t)sim->vertex_count * sizeof *before);
    }
    return DAT_OK;
}

static dat_status run_once(dat_world *world, dat_program_name name) {
    DAT_TRY(dat_program_build(world, name));
    dat_program *program = &world->programs[name];
    double ignored_ms[DAT_STAGE_COUNT] = {0};
    if (world->observer && (name == DAT_PROGRAM_STEP || name == DAT_PROGRAM_MOVE))
        DAT_TRY(run_showing_legs(world, program));
    else
        DAT_TRY(world->device->run(world->device, program, 0, program->op_count,
                                   name == DAT_PROGRAM_STEP ? world->stage_ms : ignored_ms));
    return world->device->download(world->device, &world->control, world->sim.control, sizeof world->control);
}

// Clears the flags, and every list with them.
static dat_status reset_control(dat_world *world) {
    world->control = (dat_control){.stale = 1, .not_finite = DAT_NO_ONE, .touching = DAT_NO_ONE};
    world->has_lists = false;
    return world->device->upload(world->device, world->sim.control, &world->control, sizeof world->control);
}

static dat_status explain_fault(dat_world *world) {
    const dat_control *control = &world->control;
    if (control->halt == DAT_HALT_TOUCHING) {
        dat_vertex_name at[4];
        for (int k = 0; k < 4; k++) at[k] = dat_name_vertex(world, control->touching_pair.vertices[k]);
        if (control->touching_pair.kind == DAT_PAIR_VERTEX_TRIANGLE)
            return DAT_FAIL(DAT_ERR_CONTACT,
                            "vertex %d of body %d touches the triangle of vertices %d, %d and %d of body %d",
                            at[0].vertex, at[0].body, at[1].vertex, at[2].vertex, at[3].vertex, at[3].body);
        return DAT_FAIL(DAT_ERR_CONTACT,
                        "the edge from vertex %d to %d of body %d touches the edge from vertex %d to %d of body %d",
                        at[0].vertex, at[1].vertex, at[0].body, at[2].vertex, at[3].vertex, at[3].body);
    }
    if (control->not_finite == DAT_NO_ONE) return DAT_OK;
    dat_vertex_name at = dat_name_vertex(world, (int32_t)control->not_finite);
    return DAT_FAIL(DAT_ERR_NUMERIC,
                    "the move of vertex %d of body %d is not finite: a force or speed is past float's range", at.vertex,
                    at.body);
}

dat_status dat_execute(dat_world *world, dat_program_name name, const float *wishes) {
    if (!world->has_lists) DAT_TRY(reset_control(world));
    for (;;) {
        if (wishes) DAT_TRY(dat_upload_vertices(world, world->sim.next, wishes));
        DAT_TRY(run_once(world, name));
        dat_control ended = world->control;
        dat_status fault = explain_fault(world);
        if (fault == DAT_OK && ended.halt == DAT_HALT_NONE) break;
        DAT_TRY(reset_control(world));
        DAT_TRY(run_once(world, DAT_PROGRAM_REWIND));
        DAT_TRY(fault);
        DAT_TRY(dat_memory_grow(world, ended.full_list, ended.needed));
    }
    world->has_lists = true;
    return DAT_OK;
}
