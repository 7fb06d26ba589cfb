#include "solver/converged/pushes.h"

#include "device/kernel.h"

// These two have an element for each vertex.
DAT_THREAD_KERNEL(clear_pushes, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_planes, planes), (dat_pushes, pushes)) {
    pushes->on_vertices[i] = vec_make(0, 0, 0);
    for (int64_t plane = 0; plane < planes->count && i < vertices->moving_count; plane++)
        pushes->from_planes[plane * vertices->moving_count + i] = vec_make(0, 0, 0);
}

DAT_THREAD_KERNEL(add_pushes, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_contact_points, contacts),
                  (dat_iterate, iterate), (dat_pushes, pushes), (double, whole_dt)) {
    const dat_incidence *incidence = &contacts->list.incidence;
    for (int64_t at = incidence->first[i]; at < incidence->first[i + 1]; at++) {
        uint32_t item = (uint32_t)incidence->items[at];
        vec force = vec_rounded(dvec_scale(contacts->list.shares[item].gradient, -iterate->timing->dt / *whole_dt));
        pushes->on_vertices[i] = vec_add(pushes->on_vertices[i], force);
        if (incidence->corners[item / 4].at[3] != DAT_NO_CORNER) continue;
        int64_t plane = contacts->list.groups[item / 4 / DAT_LANES].plane[item / 4 % DAT_LANES];
        vec *from_plane = &pushes->from_planes[plane * vertices->moving_count + i];
        *from_plane = vec_add(*from_plane, force);
    }
}

#ifdef DAT_HOST_CODE

void dat_pushes_add(dat_program *program, const dat_contact_points *contacts, const dat_iterate *iterate,
                    const dat_system *system) {
    const dat_vertices *vertices = &system->model.vertices;
    launch_add_pushes(program, dat_times(vertices->count), vertices, contacts, iterate, &system->pushes,
                      &system->def.dt);
}

void dat_pushes_clear(dat_program *program, const dat_system *system) {
    const dat_model *model = &system->model;
    launch_clear_pushes(program, dat_times(model->vertices.count), &model->vertices, &model->planes, &system->pushes);
}

#endif
