// Air as a kind of element.
#include "forces/air/air.h"

#include "device/kernel.h"

// One element for each moving vertex.
DAT_THREAD_KERNEL(set_sails, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_air, air)) {
    vec x = vec_of(vertices->x[i]);
    for (int64_t at = air->first[i]; at < air->first[i + 1]; at++) {
        dvec normal = dvec_cross(dvec_of(vec_sub(vec_of(vertices->x[air->across[at].a]), x)),
                                 dvec_of(vec_sub(vec_of(vertices->x[air->across[at].b]), x)));
        double twice_area = dvec_length(normal);
        air->sails[at] = row_of(vec_rounded(dvec_scale(normal, 1 / (twice_area + DAT_TINY))),
                                air->drags[vertices->bodies[i]] * (float)(twice_area / 6));
    }
}

#ifdef DAT_HOST_CODE

static dat_status create(void *self, const dat_element_source *source) {
    dat_air *air = self;
    const dat_layout *layout = source->layout;
    float drag = source->def->air_density * source->def->air_drag / 2, *drags;
    int64_t *first, count = 0;
    dat_couple *across;
    if (drag == 0) return DAT_OK;
    DAT_TAKE(layout->scratch, drags, source->scene->body_count);
    DAT_TAKE(layout->scratch, first, layout->moving_count + 1);
    DAT_TAKE(layout->scratch, across, 3 * (int64_t)layout->mesh->triangle_count);
    for (int32_t body = 0; body < source->scene->body_count; body++)
        drags[body] = source->scene->bodies[body].def.type == DAT_BODY_CLOTH ? drag : drag / 2;
    for (int32_t v = 0; v < layout->moving_count; first[++v] = count)
        if (!layout->mesh->bodies[body_at(layout, v)].is_driven) count += dat_list_across(layout, v, across + count);
    if (count == 0) return DAT_OK;
    air->per_dt = source->per_dt, air->wind = vec_at(source->def->wind, 0);
    DAT_ALLOCATE_COPY(source->model->device, air->drags, drags, source->scene->body_count);
    DAT_ALLOCATE_COPY(source->model->device, air->first, first, layout->moving_count + 1);
    DAT_ALLOCATE_COPY(source->model->device, air->across, across, count);
    DAT_ALLOCATE(source->model->device, air->sails, count);
    return DAT_OK;
}

void dat_air_set_sails(dat_program *program, const void *air, const dat_vertices *vertices) {
    if (((const dat_air *)air)->sails) launch_set_sails(program, dat_times(vertices->moving_count), vertices, air);
}

const dat_element_descriptor dat_air_element = {
    .create = create, .write = {[DAT_AT_RESTART] = dat_air_set_sails, [DAT_AT_STEP_START] = dat_air_set_sails}};

#endif
