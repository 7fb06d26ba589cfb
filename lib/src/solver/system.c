#include "solver/system.h"

#include "device/kernel.h"
#include "forces/rods/frames.h"
#include "truncation/bound.h"

// One element for each soft vertex.
DAT_THREAD_KERNEL(bound_proposal, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_pairs, pairs), (dat_leg_data, leg)) {
    leg->travel[i].capped = propose_plainly(vertices, pairs, leg, (int32_t)i, vec_of(leg->moves.proposals[i]));
}

#ifdef DAT_HOST_CODE

static double total_mass(const dat_system *system, const float *masses) {
    double mass = 0;
    for (int32_t v = 0; v < system->model.vertices.soft_count; v++) mass += masses[v];
    for (int32_t rigid = 0; rigid < system->rigids.free_count; rigid++) mass += system->rigids.host[rigid].mass;
    return mass;
}

static dat_status add_bodies(dat_system *system, const dat_scene *scene, const dat_layout *layout) {
    dat_model *model = &system->model;
    dat_element_source source = {scene, layout, model, &system->def, (float)(1 / system->def.dt), NULL, &model->pool};
    DAT_TAKE(layout->scratch, source.masses, layout->moving_count);
    DAT_TRY(dat_elements_create(&system->elements, &source));
    DAT_TRY(dat_pins_create(&system->pins, model, layout, scene, &system->scripts));
    DAT_TAKE_COPY(&model->pool, system->bodies, scene->bodies, scene->body_count);
    DAT_TRY(dat_scripts_create(&system->scripts, &model->pool, scene, system->bodies, system->def.dt));
    DAT_TRY(dat_rigids_create(&system->rigids, model, scene, layout, &system->def));
    DAT_TRY(dat_joints_create(&system->joints, model, layout, scene, &system->rigids, total_mass(system, source.masses),
                              system->def.dt));
    return dat_particles_create(&system->particles, model, layout, scene, &system->def, source.masses,
                                system->rigids.host_placements);
}

static dat_status add_frictions(dat_system *system, dat_pool *scratch) {
    float *frictions;
    bool differ = false;
    DAT_TAKE(scratch, frictions, system->model.body_count);
    for (int32_t body = 0; body < system->model.body_count; body++) {
        float own = system->bodies[body].def.friction;
        frictions[body] = own == DAT_WORLD_FRICTION ? system->def.friction : own;
        differ |= frictions[body] != system->def.friction, system->has_friction |= frictions[body] > 0;
    }
    if (differ)
        DAT_ALLOCATE_COPY(system->model.device, system->contacts.frictions, frictions, system->model.body_count);
    return DAT_OK;
}

dat_status dat_system_create(dat_system *system, const dat_scene *scene, const dat_layout *layout,
                             dat_truncation_def truncation) {
    const dat_world_def *def = &system->def;
    dat_model *model = &system->model;
    DAT_TRY(dat_model_create(model, layout));
    DAT_TRY(dat_model_add_past(model, layout));
    DAT_TRY(add_bodies(system, scene, layout));
    truncation.collision.velocity = system->particles.velocity, truncation.collision.dt = system->particles.dt;
    truncation.collision.finds_forces = def->solver == DAT_SOLVER_VBD;
    DAT_TRY(dat_truncation_create(&system->truncation, model, layout, &truncation));
    system->contacts.law = (dat_contact_law){def->contact,
                                             def->contact_radius,
                                             def->contact_stiffness,
                                             def->contact_damping,
                                             def->friction,
                                             (float)(def->friction_speed * def->dt),
                                             system->particles.per_dt};
    system->contacts.planes = model->planes;
    DAT_TRY(add_frictions(system, layout->scratch));
    DAT_ALLOCATE(model->device, system->pushes.on_vertices, model->vertices.count);
    DAT_ALLOCATE(model->device, system->pushes.from_planes,
                 (int64_t)model->planes.count * model->vertices.moving_count);
    return dat_features_create(&system->contacts.features, model->device, layout);
}

dat_status dat_system_pose(const dat_system *system, int64_t step, double share, double dt) {
    dat_device *device = system->model.device;
    double time = ((double)step + share) * system->def.dt;
    DAT_TRY(dat_rigids_pose_scripts(&system->rigids, device, &system->scripts, time));
    DAT_TRY(dat_pins_pose(&system->pins, device, time, dt));
    DAT_TRY(dat_targets_pose(&system->pins.targets, device, share));
    DAT_TRY(dat_joints_upload_motors(&system->joints, device));
    return dat_stitches_set_time(&system->elements.stitches, device, time);
}

static void note_start(dat_program *program, const dat_system *system) {
    dat_truncation_begin(program, &system->truncation);
    dat_rigids_begin(program, &system->rigids, &system->model.vertices);
}

void dat_system_begin_step(dat_program *program, const dat_system *system) {
    note_start(program, system);
    dat_elements_write(program, &system->elements, &system->model.vertices, DAT_AT_STEP_START);
}

void dat_system_end_step(dat_program *program, const dat_system *system) {
    const dat_vertices *vertices = &system->model.vertices;
    dat_truncation_refuse_not_finite(program, &system->truncation);
    dat_particles_finish(program, &system->particles, vertices, &system->pins);
    dat_rigids_finish(program, &system->rigids, vertices);
    dat_elements_write(program, &system->elements, vertices, DAT_AT_STEP_END);
}

void dat_system_rewind(dat_program *program, const dat_system *system) {
    dat_particles_rewind(program, &system->model.vertices);
    dat_rigids_rewind(program, &system->rigids, &system->model.vertices);
    dat_frames_rewind(program, &system->elements.rods);
}

void dat_system_take_leg(dat_program *program, dat_system *system, const dat_method_descriptor *method,
                         const dat_leg_data *leg) {
    if (dat_each_vertex(leg).fixed == 0) return;
    dat_truncation_take_leg(program, &system->truncation, method, leg);
    dat_rigids_advance(program, &system->rigids, &system->model.vertices, leg);
    if (system->of_legs.call) dat_program_call(program, system->of_legs.call, system->of_legs.context, DAT_LEG_TAKEN);
}

void dat_system_show_iteration(dat_program *program, const dat_system *system, int32_t iteration) {
    if (!system->of_iterations.call) return;
    dat_truncation_refuse_not_finite(program, &system->truncation);
    dat_particles_note_shortfalls(program, &system->particles, &system->model.vertices);
    dat_program_call(program, system->of_iterations.call, system->of_iterations.context, iteration);
}

void dat_system_restart(dat_program *program, dat_system *system, bool at_rest) {
    dat_truncation *t = &system->truncation;
    note_start(program, system);
    dat_particles_clear_shortfalls(program, &system->particles, &system->model.vertices);
    dat_truncation_check_tets(program, t, at_rest);
    dat_truncation_detect(program, t, t->def.method);
    // Under VBD a custom method alone answers for the guarantee, so the world's own states may cross.
    if (at_rest || !system->def.custom_method || system->def.solver != DAT_SOLVER_VBD)
        dat_truncation_check_crossings(program, t);
    // Last, so that a refused state leaves no trace.
    dat_elements_write(program, &system->elements, &system->model.vertices, DAT_AT_RESTART);
}

void dat_system_move(dat_program *program, dat_system *system) {
    dat_truncation *t = &system->truncation;
    const dat_vertices *vertices = &system->model.vertices;
    dat_system_begin_step(program, system);
    dat_particles_clear_shortfalls(program, &system->particles, vertices);
    dat_truncation_detect(program, t, t->def.method);
    const dat_leg_data *leg =
        dat_truncation_open_leg(program, t, t->def.method, DAT_LEG_FREE, (dat_range){0, vertices->soft_count});
    launch_bound_proposal(program, dat_each_vertex(leg), vertices, &t->collision.pairs, leg);
    dat_system_take_leg(program, system, t->def.method, leg);
    dat_truncation_refuse_not_finite(program, t);
}

#endif
