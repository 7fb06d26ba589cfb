// The tets of solids as a kind of element.
#include "forces/solid/plasticity.h"

static dat_tet tet_at_rest(const float *positions, const int32_t corners[4]) {
    dvec normals[3];
    for (int i = 0; i < 3; i++)
        normals[i] = dvec_cross(dvec_between(positions, corners[0], corners[1 + (i + 1) % 3]),
                                dvec_between(positions, corners[0], corners[1 + (i + 2) % 3]));
    double volume = tet_volume(positions, corners), per_det_sq = 1 / (36 * volume * volume);
    dat_tet tet = {.volume = (float)volume};
    for (int i = 0; i < 3; i++) {
        tet.metric[i] = (float)(dvec_length_sq(normals[i]) * per_det_sq);
        tet.metric[3 + i] = (float)(dvec_dot(normals[(i + 1) % 3], normals[(i + 2) % 3]) * per_det_sq);
    }
    return tet;
}

static dat_status add_materials(dat_solid *solid, const dat_element_source *source) {
    dat_solid_material *materials;
    DAT_TAKE(source->layout->scratch, materials, source->scene->body_count);
    for (int32_t body = 0; body < source->scene->body_count; body++) {
        const dat_body_def *def = &source->scene->bodies[body].def;
        if (def->type != DAT_BODY_SOLID) continue;
        materials[body] = (dat_solid_material){def->mu, def->lambda, def->damping, def->yield_stress, def->hardening};
        solid->can_yield |= isfinite(def->yield_stress);
    }
    DAT_ALLOCATE_COPY(source->model->device, solid->materials, materials, source->scene->body_count);
    return DAT_OK;
}

// The weights themselves are set at each restart.
static dat_status add_groups(dat_solid *solid, const dat_element_source *source, const dat_tet *states) {
    const dat_layout *layout = source->layout;
    int32_t group_count = layout->tet_group_first[layout->soft_count];
    dat_int4 *slots;
    dat_near_weights *near;
    dat_far_weights *far;
    DAT_TAKE(layout->scratch, slots, solid->tets.count);
    DAT_TAKE(layout->scratch, near, group_count);
    DAT_TAKE(layout->scratch, far, group_count);
    for (int32_t v = 0; v < layout->soft_count; v++) {
        int32_t slot = layout->tet_group_first[v] * DAT_LANES;
        for (int64_t at = layout->tets.first[v]; at < layout->tets.first[v + 1]; at++, slot++) {
            int32_t item = layout->tets.items[at], t = item_element(item);
            near[slot / DAT_LANES].per_det[slot % DAT_LANES] = 1 / (6 * states[t].volume);
            slots[t].at[item_corner(item)] = slot;
        }
    }
    DAT_ALLOCATE_COPY(source->model->device, solid->slots, slots, solid->tets.count);
    DAT_ALLOCATE_COPY(source->model->device, solid->near_weights, near, group_count);
    DAT_ALLOCATE_COPY(source->model->device, solid->far_weights, far, group_count);
    return DAT_OK;
}

static dat_status create(void *self, const dat_element_source *source) {
    dat_solid *solid = self;
    const dat_layout *layout = source->layout;
    solid->tets = source->model->tets, solid->per_dt = source->per_dt;
    if (solid->tets.count == 0) return DAT_OK;
    dat_tet *states;
    DAT_TAKE(layout->scratch, states, solid->tets.count);
    for (int32_t t = 0; t < solid->tets.count; t++) {
        const int32_t *corners = layout->tets.corners[t].at;
        states[t] = tet_at_rest(layout->mesh->rest, layout->mesh->tets + 4 * (int64_t)t);
        float quarter = source->scene->bodies[body_at(layout, corners[0])].def.density * states[t].volume / 4;
        for (int k = 0; k < 4; k++) source->masses[corners[k]] += quarter;
    }
    DAT_ALLOCATE_COPY(source->model->device, solid->states, states, solid->tets.count);
    DAT_TRY(add_materials(solid, source));
    return add_groups(solid, source, states);
}

const dat_element_descriptor dat_solid_element = {
    .create = create,
    .write = {[DAT_AT_RESTART] = dat_plasticity_restart, [DAT_AT_STEP_END] = dat_plasticity_flow},
    .state_size = dat_plasticity_state_size,
    .save = dat_plasticity_save,
    .check = dat_plasticity_check,
    .load = dat_plasticity_load,
    .measure = dat_plasticity_measure};
