#include "world/contact_forces.h"

#include "base/groups.h"

static void add_wrench(dat_wrench *sum, dat_wrench more, double share) {
    sum->force = dvec_add_scaled(sum->force, more.force, share);
    sum->torque = dvec_add_scaled(sum->torque, more.torque, share);
}

static dat_wrench wrench_of(vec force, dat_float4 x) {
    return (dat_wrench){dvec_of(force), dvec_cross(dvec_of(vec_of(x)), dvec_of(force))};
}

// The body that a simulated vertex is nearest to, or -1.
static int32_t neighbour_of(const dat_model *model, dat_contact_source source, int32_t v) {
    return model->bodies[source.bodies[v]].is_driven ? -1 : source.figures[v].nearest_body;
}

// Simulated bodies that touch.
typedef struct {
    dat_wrench excess;
    double support; // [N] of its vertices on bodies that are not simulated
    double held;    // [N] as dat_excess has it
} island;

// A step that has not converged did not follow its contacts' forces: truncation held bodies too, and some push was
// never taken up. What acted on a body that touches another is what its motion shows. What an island then lacks is laid
// to the bodies that support it, or else to those of its own that something holds, so that the forces sum to zero.
static dat_status make_up(dat_world *world, dat_pool *pool, dat_contact_source source, const vec *pushes,
                          dat_wrench *by_body) {
    const dat_model *model = &world->system.model;
    dat_excess *excess;
    island *islands;
    int32_t *leaders;
    bool *touches;
    DAT_TAKE(pool, excess, model->body_count);
    DAT_TAKE(pool, islands, model->body_count);
    DAT_TAKE(pool, leaders, model->body_count);
    DAT_TAKE(pool, touches, model->body_count);
    DAT_TRY(world->solver->find_excess(world->solver_state, &world->system, excess));
    for (int32_t body = 0; body < model->body_count; body++) leaders[body] = body;
    for (int32_t v = 0; v < model->vertices.moving_count; v++) {
        int32_t other = neighbour_of(model, source, v);
        if (other < 0) continue;
        touches[source.bodies[v]] = true;
        if (model->bodies[other].is_driven)
            islands[source.bodies[v]].support += vec_length(pushes[v]) + DAT_TINY;
        else
            dat_join_groups(leaders, source.bodies[v], other);
    }
    for (int32_t body = 0; body < model->body_count; body++) {
        int32_t leader = dat_leader_of(leaders, body);
        if (!touches[body]) continue;
        add_wrench(&by_body[body], excess[body].wrench, -1),
            add_wrench(&islands[leader].excess, excess[body].wrench, 1);
        islands[leader].held += excess[body].held;
        if (leader != body) islands[leader].support += islands[body].support;
    }
    for (int32_t body = 0; body < model->body_count; body++) {
        const island *own = &islands[dat_leader_of(leaders, body)];
        if (touches[body] && own->support == 0 && own->held > 0)
            add_wrench(&by_body[body], own->excess, excess[body].held / own->held);
    }
    for (int32_t v = 0; v < model->vertices.moving_count; v++) {
        int32_t other = neighbour_of(model, source, v);
        if (other < 0 || !model->bodies[other].is_driven) continue;
        const island *own = &islands[dat_leader_of(leaders, source.bodies[v])];
        add_wrench(&by_body[other], own->excess, (vec_length(pushes[v]) + DAT_TINY) / own->support);
    }
    return DAT_OK;
}

dat_status dat_sum_contact_forces(dat_world *world, dat_pool *pool, dat_contact_source source, dat_wrench *by_body) {
    dat_system *system = &world->system;
    const dat_model *model = &system->model;
    int64_t moving_count = model->vertices.moving_count;
    vec *pushes, *from_plane;
    DAT_TAKE(pool, pushes, model->vertices.count);
    DAT_TAKE(pool, from_plane, moving_count);
    DAT_TRY(world->solver->find_pushes(world->solver_state, system));
    DAT_TRY(dat_download(model->device, pushes, system->pushes.on_vertices, model->vertices.count, sizeof *pushes));
    for (int32_t v = 0; v < model->vertices.count; v++)
        add_wrench(&by_body[source.bodies[v]], wrench_of(pushes[v], source.x[v]), 1);
    for (int32_t plane = 0; plane < model->planes.count; plane++) {
        DAT_TRY(dat_download(model->device, from_plane, system->pushes.from_planes + plane * moving_count, moving_count,
                             sizeof *from_plane));
        for (int32_t v = 0; v < moving_count; v++)
            add_wrench(&by_body[model->host_planes[plane].body], wrench_of(from_plane[v], source.x[v]), -1);
    }
    return world->solver->find_excess && world->has_stepped ? make_up(world, pool, source, pushes, by_body) : DAT_OK;
}
