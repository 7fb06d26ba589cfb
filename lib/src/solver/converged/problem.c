#include "solver/converged/problem.h"

#include "forces/rods/frames.h"
#include "solver/converged/own_shares.h"
#include "solver/converged/pushes.h"
#include "solver/converged/responses.h"
#include "solver/converged/spins.h"

dat_status dat_problem_describe(dat_potential_source *source, dat_system *system, const dat_scene *scene,
                                const dat_layout *layout) {
    dvec *rest, *origin;
    DAT_TAKE(layout->scratch, origin, layout->mesh->vertex_count);
    DAT_TAKE(layout->scratch, rest, layout->mesh->vertex_count);
    for (int32_t v = 0; v < layout->mesh->vertex_count; v++) {
        rest[v] = dvec_of(vec_at(layout->mesh->rest, layout->given_vertex[v]));
        origin[v] = dvec_of(vec_at(layout->mesh->positions, layout->given_vertex[v]));
    }
    *source = (dat_potential_source){scene,
                                     layout,
                                     &system->model,
                                     &system->elements,
                                     rest,
                                     origin,
                                     system->def.dt,
                                     &system->model.pool,
                                     layout->soft_count + 2 * layout->mesh->rigid_count};
    return DAT_OK;
}

dat_status dat_problem_create(dat_problem *p, dat_system *system, const dat_scene *scene, const dat_layout *layout) {
    dat_potential_source source;
    DAT_TRY(dat_problem_describe(&source, system, scene, layout));
    p->system = system;
    DAT_TRY(dat_nodes_create(&p->nodes, &p->iterate, system, &source));
    DAT_TRY(dat_elasticity_create(&p->elasticity, &p->linear, &p->nodes, &source));
    DAT_TRY(dat_near_create(&p->near, &p->search, system, &source));
    DAT_TRY(dat_outer_create(&p->outer, system, &p->near.surfaces, &source));
    DAT_TRY(dat_contact_points_create(&p->contacts, system, p->outer.coupling_count));
    DAT_TRY(dat_equilibrium_create(&p->equilibrium, &p->outer, &source));
    return dat_islands_create(&p->islands, &p->equilibrium.chunks, &source);
}

void dat_problem_destroy(dat_problem *p, dat_device *device) {
    for (int task = 0; task < DAT_TASKS; task++) dat_program_clear(&p->programs[task], device);
    dat_linear_destroy(&p->linear, device);
}

static void write_aim(dat_program *program, const dat_equilibrium_source *source, dat_offer offer) {
    dat_nodes_aim(program, source->nodes, source->iterate, source->system, offer);
    dat_spins_aim(program, source, offer);
}

static void write_limits(dat_program *program, dat_problem *p, const dat_equilibrium_source *source) {
    dat_equilibrium_promise(program, &p->equilibrium, source);
    dat_spins_promise(program, &p->equilibrium, source);
    dat_elasticity_limit(program, &p->elasticity, &p->iterate);
    dat_outer_limit(program, &p->outer, p->system, &p->nodes, &p->iterate);
    dat_near_find(program, &p->near, &p->search, &p->nodes, &p->iterate);
    dat_islands_bound(program, &p->islands, &p->system->model.vertices, &p->nodes, &p->iterate);
}

static void write_task(dat_program *program, dat_problem *p, dat_task task) {
    dat_system *system = p->system;
    const dat_vertices *vertices = &system->model.vertices;
    const dat_nodes *nodes = &p->nodes;
    const dat_iterate *iterate = &p->iterate;
    dat_equilibrium_source source = {
        system, nodes, iterate, &p->elasticity.assembly, &p->contacts, &p->linear.equations};
    switch (task) {
    case DAT_TASK_ADOPT:
        dat_nodes_adopt(program, nodes, iterate, system);
        break;
    case DAT_TASK_STAND:
        write_aim(program, &source, (dat_offer){.steps = NULL});
        dat_near_forget(program, &p->near);
        dat_near_find(program, &p->near, &p->search, nodes, iterate);
        dat_near_count(program, &p->near, vertices, iterate);
        break;
    case DAT_TASK_OPEN:
        dat_truncation_begin(program, &system->truncation);
        break;
    case DAT_TASK_BEGIN:
        dat_nodes_begin(program, nodes, iterate, system);
        dat_near_forget(program, &p->near);
        dat_air_set_sails(program, &system->elements.air, vertices);
        dat_elasticity_begin(program, &p->elasticity, iterate);
        break;
    case DAT_TASK_RENEW:
        dat_elasticity_begin(program, &p->elasticity, iterate);
        break;
    case DAT_TASK_EVALUATE:
        dat_elasticity_assemble(program, &p->elasticity, iterate, &p->linear.equations);
        dat_contact_points_find(program, &p->contacts, &p->near, iterate, vertices, &p->linear.couplings);
        dat_responses_couple(program, &p->contacts, vertices, &p->near, nodes, iterate, &p->linear.couplings);
        dat_outer_assemble(program, &p->outer, system, nodes, iterate, &p->linear);
        dat_equilibrium_write(program, &p->equilibrium, &source);
        dat_spins_write(program, &p->equilibrium, &source);
        dat_frames_refuse_overwound(program, &system->elements.rods, &system->model);
        break;
    case DAT_TASK_ADVANCE:
        dat_responses_advance(program, &p->contacts, vertices, iterate, &p->linear);
        break;
    case DAT_TASK_REMEMBER:
    case DAT_TASK_AIM:
    case DAT_TASK_AIM_HELD:
        write_aim(program, &source,
                  (dat_offer){p->linear.equations.solution, task == DAT_TASK_AIM_HELD ? p->linear.equations.held : NULL,
                              p->linear.equations.longest_parts});
        if (task == DAT_TASK_REMEMBER) {
            dat_responses_remember(program, &p->contacts, vertices, nodes, iterate, &p->linear.couplings);
            dat_elasticity_remember(program, &p->elasticity, iterate);
            dat_outer_remember(program, &p->outer, nodes);
        }
        write_limits(program, p, &source);
        break;
    case DAT_TASK_CUT:
        dat_own_shares_find(program, system, nodes, iterate, &p->linear);
        write_aim(program, &source, (dat_offer){.steps = nodes->steps});
        write_limits(program, p, &source);
        break;
    case DAT_TASK_TRY:
        dat_nodes_try(program, nodes, iterate, system);
        dat_spins_try(program, &source);
        dat_outer_try(program, &p->outer, system, nodes, iterate);
        dat_elasticity_try(program, &p->elasticity, iterate);
        dat_near_try(program, &p->near, vertices, iterate);
        dat_responses_try(program, &p->contacts, &p->near, iterate);
        break;
    case DAT_TASK_ACCEPT:
        dat_nodes_accept(program, nodes, iterate, system);
        dat_spins_accept(program, &source);
        break;
    case DAT_TASK_FINISH:
        dat_nodes_finish(program, nodes, iterate, system);
        dat_elements_write(program, &system->elements, vertices, DAT_AT_STEP_END);
        break;
    case DAT_TASK_REWIND:
        dat_nodes_rewind(program, iterate, system);
        break;
    case DAT_TASK_RECKON:
        dat_equilibrium_reckon(program, &p->equilibrium, &source, p->reckonings);
        break;
    case DAT_TASK_CLEAR_PUSHES:
        dat_pushes_clear(program, system);
        break;
    case DAT_TASK_ADD_PUSHES:
        dat_pushes_add(program, &p->contacts, iterate, system);
        break;
    case DAT_TASKS:
        break;
    }
}

dat_status dat_problem_run(dat_problem *p, dat_task task) {
    dat_program *program = &p->programs[task];
    if (program->ops.count == 0) write_task(program, p, task);
    return dat_program_run(program, p->system->model.device, p->stage_ms);
}

dat_status dat_problem_set_timing(dat_problem *p, dat_timing timing) {
    p->timing = timing;
    return dat_upload(p->system->model.device, p->iterate.timing, &timing, 1, sizeof timing);
}
