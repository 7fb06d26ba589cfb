// Each kernel here has an element for each moving vertex.
#include "dynamics/particles.h"

#include "device/kernel.h"
#include "math/point_masses.h"

DAT_THREAD_KERNEL(clear_shortfall, DAT_STAGE_OTHER, (dat_particles, particles)) {
    particles->shortfalls[i] = vec_make(0, 0, 0);
}

// For the residual, which is measured once the old velocity is gone.
DAT_THREAD_KERNEL(note_shortfall, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_particles, particles)) {
    particles->shortfalls[i] = way_to_inertia(vertices, particles, (int32_t)i);
}

// What rounding alone kept the vertex from flying. It goes on in the velocity, or gravity's pull in a step would be
// rounded to the spacing of the floats, the same way every time.
DAT_FN float unflown(float shortfall, float x) { return fabsf(shortfall) <= DAT_ROUNDOFF * fabsf(x) ? shortfall : 0; }

DAT_THREAD_KERNEL(finish, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_particles, particles), (dat_pins, pins)) {
    int64_t v = i;
    vec x = vec_of(vertices->x[v]), moved = vec_of(vertices->moved[v]),
        left = way_to_inertia(vertices, particles, (int32_t)v);
    particles->shortfalls[v] = left;
    if (v < vertices->soft_count && !is_pinned(pins, (int32_t)v))
        moved = vec_add(moved, vec_make(unflown(left.x, x.x), unflown(left.y, x.y), unflown(left.z, x.z)));
    particles->velocity[v] = row_of(vec_scale(moved, particles->per_dt), 0);
}

DAT_THREAD_KERNEL(rewind, DAT_STAGE_OTHER, (dat_vertices, vertices)) {
    int64_t v = i;
    vertices->x[v] = vertices->start[v], vertices->moved[v] = row_of(vec_make(0, 0, 0), 0);
}

#ifdef DAT_HOST_CODE

static dat_status add_velocities(dat_particles *particles, dat_device *device, const dat_layout *layout,
                                 const dat_scene *scene, const float *masses, const dat_placement *placements) {
    dat_point_masses *bodies;
    dat_float4 *velocities;
    DAT_TAKE(layout->scratch, bodies, scene->body_count);
    DAT_TAKE(layout->scratch, velocities, layout->moving_count);
    for (int32_t v = 0; v < layout->soft_count; v++)
        dat_point_masses_add(&bodies[body_at(layout, v)], masses[v],
                             dvec_of(vec_at(scene->positions, layout->given_vertex[v])), dvec_make(0, 0, 0));
    for (int32_t v = 0; v < layout->moving_count; v++) {
        int32_t own = layout->given_vertex[v], body = body_at(layout, v), rigid = layout->mesh->vertex_rigids[own];
        const dat_body_def *def = &scene->bodies[body].def;
        if (def->type == DAT_BODY_ANIMATED) continue;
        dvec velocity = dvec_of(vec_at(def->velocity, 0));
        if (def->type != DAT_BODY_CLOTH) {
            dvec center =
                rigid >= 0 ? placements[rigid].rest_center : dvec_scale(bodies[body].moment, 1 / bodies[body].mass);
            dvec arm = dvec_sub(dvec_of(vec_at(scene->positions, own)), center);
            velocity = dvec_add(velocity, dvec_cross(dvec_of(vec_at(def->angular_velocity, 0)), arm));
        }
        velocities[v] = row_of(vec_rounded(velocity), 0);
    }
    DAT_ALLOCATE_COPY(device, particles->velocity, velocities, layout->moving_count);
    return DAT_OK;
}

static dat_status add_loads(dat_particles *particles, dat_device *device, const dat_layout *layout,
                            const dat_scene *scene) {
    dat_float4 *loads;
    DAT_TAKE(layout->scratch, loads, layout->soft_count);
    for (int32_t v = 0; v < layout->soft_count; v++) {
        int32_t own = layout->given_vertex[v];
        if (own >= scene->loaded_count || layout->mesh->bodies[body_at(layout, v)].is_driven) continue;
        dvec load = dvec_scale(scene->vertex_loads[own], 1.0 / scene->bodies[body_at(layout, v)].def.density);
        loads[v] = row_of(vec_rounded(load), 0);
    }
    DAT_ALLOCATE_COPY(device, particles->loads, loads, layout->soft_count);
    return DAT_OK;
}

dat_status dat_particles_create(dat_particles *particles, const dat_model *model, const dat_layout *layout,
                                const dat_scene *scene, const dat_world_def *def, const float *masses,
                                const dat_placement *placements) {
    *particles =
        (dat_particles){.dt = (float)def->dt, .per_dt = (float)(1 / def->dt), .gravity = vec_at(def->gravity, 0)};
    DAT_ALLOCATE_COPY(model->device, particles->masses, masses, layout->moving_count);
    DAT_ALLOCATE(model->device, particles->shortfalls, layout->moving_count);
    if (scene->loaded_count > 0) DAT_TRY(add_loads(particles, model->device, layout, scene));
    return add_velocities(particles, model->device, layout, scene, masses, placements);
}

void dat_particles_clear_shortfalls(dat_program *program, const dat_particles *particles,
                                    const dat_vertices *vertices) {
    launch_clear_shortfall(program, dat_times(vertices->moving_count), particles);
}

void dat_particles_note_shortfalls(dat_program *program, const dat_particles *particles, const dat_vertices *vertices) {
    launch_note_shortfall(program, dat_times(vertices->moving_count), vertices, particles);
}

void dat_particles_finish(dat_program *program, const dat_particles *particles, const dat_vertices *vertices,
                          const dat_pins *pins) {
    launch_finish(program, dat_times(vertices->moving_count), vertices, particles, pins);
}

void dat_particles_rewind(dat_program *program, const dat_vertices *vertices) {
    launch_rewind(program, dat_times(vertices->moving_count), vertices);
}

#endif
