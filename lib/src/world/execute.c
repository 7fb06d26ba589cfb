#include "world/execute.h"

static dat_status download_positions(const dat_world *world, float *positions) {
    const dat_model *model = &world->system.model;
    return dat_model_download(model, model->vertices.x, model->vertices.count, positions);
}

static dat_status show_leg(void *context, const int64_t details[4]) {
    (void)details;
    dat_world *world = context;
    float *before = world->leg_ends[0], *after = world->leg_ends[1];
    DAT_TRY(download_positions(world, after));
    if (world->leg_observer) world->leg_observer(world->leg_context, before, after);
    world->leg_ends[0] = after, world->leg_ends[1] = before;
    return DAT_OK;
}

static dat_status show_iteration(void *context, const int64_t details[4]) {
    dat_world *world = context;
    world->has_lists = true;
    world->step_ms = 0;
    for (int stage = 0; stage < DAT_STAGE_COUNT; stage++) world->step_ms += fmax(world->stage_ms[stage], 0); // Or NaN.
    if (world->iteration_observer) world->iteration_observer(world->iteration_context, world, (int32_t)details[0]);
    return DAT_OK;
}

// A program stops only where somebody looks, so it is written again when that changes.
static dat_status admit_observers(dat_world *world) {
    dat_system *system = &world->system;
    dat_observer of_legs = {world->leg_observer ? show_leg : NULL, world},
                 of_iterations = {world->iteration_observer ? show_iteration : NULL, world};
    if (of_legs.call != system->of_legs.call || of_iterations.call != system->of_iterations.call) {
        dat_program_clear(&world->programs[DAT_PROGRAM_STEP], system->model.device);
        dat_program_clear(&world->programs[DAT_PROGRAM_MOVE], system->model.device);
        system->of_legs = of_legs, system->of_iterations = of_iterations;
    }
    return of_legs.call ? download_positions(world, world->leg_ends[0]) : DAT_OK;
}

static void write_program(dat_program *program, dat_world *world, dat_program_name name) {
    dat_system *system = &world->system;
    switch (name) {
    case DAT_PROGRAM_STEP:
        dat_system_begin_step(program, system);
        world->solver->write_step(program, system, world->solver_state);
        dat_system_end_step(program, system);
        break;
    case DAT_PROGRAM_MOVE:
        dat_system_move(program, system);
        break;
    case DAT_PROGRAM_REST:
    case DAT_PROGRAM_RESTART:
        dat_system_restart(program, system, name == DAT_PROGRAM_REST);
        break;
    case DAT_PROGRAM_REWIND:
        dat_system_rewind(program, system);
        break;
    case DAT_PROGRAM_TOTALS:
        dat_totals_write(program, &world->totals, system);
        break;
    case DAT_PROGRAM_FIGURES:
        dat_figures_write(program, &world->figures, system);
        break;
    case DAT_PROGRAM_COUNT:
        break;
    }
}

static dat_status run(dat_world *world, dat_program_name name) {
    dat_program *program = &world->programs[name];
    if (program->ops.count == 0) write_program(program, world, name);
    if (name == DAT_PROGRAM_STEP) memset(world->stage_ms, 0, sizeof world->stage_ms);
    return dat_program_run(program, world->system.model.device, name == DAT_PROGRAM_STEP ? world->stage_ms : NULL);
}

dat_status dat_execute(dat_world *world, dat_program_name name) {
    dat_device *device = world->system.model.device;
    DAT_TRY(dat_memory_check_not_lost(device));
    if (name == DAT_PROGRAM_STEP || name == DAT_PROGRAM_MOVE) DAT_TRY(admit_observers(world));
    dat_status status = run(world, name);
    world->has_lists = status == DAT_OK;
    if (status == DAT_OK || status == DAT_ERR_DEVICE || !world->programs[name].has_begun) return status;
    DAT_TRY(dat_memory_reset_controls(device));
    DAT_TRY(run(world, DAT_PROGRAM_REWIND));
    return status;
}

dat_status dat_ensure_lists(dat_world *world) {
    if (world->has_lists) return DAT_OK;
    DAT_TRY(dat_system_pose_scripts(&world->system, world->step));
    return dat_execute(world, DAT_PROGRAM_RESTART);
}

dat_status dat_execute_on_lists(dat_world *world, dat_program_name name) {
    DAT_TRY(dat_ensure_lists(world));
    return run(world, name);
}
