#include "dynamics/targets.h"

#include "geometry/exact_offset.h"
#include "geometry/simplex.h"

static bool rides(const dat_scene *scene, const dat_pin_def *pins) {
    return pins->follow != DAT_NO_BODY && scene->bodies[pins->follow].def.type == DAT_BODY_ANIMATED;
}

static dat_range take_slots(dat_targets *targets, int32_t count) {
    targets->given_count += count;
    return (dat_range){targets->given_count - count, targets->given_count};
}

static dat_status count_slots(dat_targets *targets, dat_pool *pool, const dat_scene *scene) {
    int64_t count = 0;
    DAT_TAKE(pool, targets->of_body, scene->body_count);
    DAT_TAKE(pool, targets->of_pins, scene->pin_set_count);
    for (int32_t body = 0; body < scene->body_count; body++) {
        const dat_body_def *def = &scene->bodies[body].def;
        if (def->type == DAT_BODY_ANIMATED)
            targets->of_body[body] = take_slots(targets, def->vertex_count), count += def->vertex_count;
    }
    for (int32_t set = 0; set < scene->pin_set_count; set++) {
        const dat_pin_def *pins = &scene->pin_sets[set];
        if (pins->steered || rides(scene, pins)) count += pins->vertex_count;
        DAT_TRY(dat_check_range("the number of animated vertices and pins", (double)count, 0, DAT_MAX_VERTICES));
        if (pins->steered) targets->of_pins[set] = take_slots(targets, pins->vertex_count);
    }
    targets->count = (int32_t)count;
    return DAT_OK;
}

// The triangle of the body that is nearest to a vertex, and the vertex's offset from it.
static const int32_t *nearest_triangle(const dat_scene *scene, const dat_body *body, int32_t v, dvec *offset) {
    const int32_t *first = scene->triangles + 3 * (int64_t)body->first_triangle, *nearest = first;
    double least_sq = INFINITY;
    for (const int32_t *corners = first; corners < first + 3 * (int64_t)body->def.triangle_count; corners += 3) {
        dvec to[4] = {{0, 0, 0}};
        for (int k = 0; k < 3; k++) to[1 + k] = dvec_between(scene->positions, v, corners[k]);
        double size_sq = dmax(dvec_length_sq(dvec_sub(to[2], to[1])), dvec_length_sq(dvec_sub(to[3], to[1])));
        if (dvec_length_sq(to[1]) > 2 * (least_sq + size_sq)) continue;
        dvec own = exact_offset(DAT_PAIR_VERTEX_TRIANGLE, to);
        if (dvec_length_sq(own) < least_sq) least_sq = dvec_length_sq(own), nearest = corners, *offset = own;
    }
    return nearest;
}

static dat_rider rider_on(const dat_targets *targets, const dat_scene *scene, int32_t leader, int32_t v) {
    const dat_body *body = &scene->bodies[leader];
    dvec offset = dvec_zero(), to[3], axes[3];
    const int32_t *corners = nearest_triangle(scene, body, v, &offset);
    for (int k = 0; k < 3; k++) to[k] = dvec_add(dvec_between(scene->positions, v, corners[k]), offset);
    axes_of(to[0], to[1], to[2], axes);
    dat_rider rider = {.offset = offset};
    for (int k = 0; k < 3; k++) {
        rider.own_offset[k] = dvec_dot(offset, axes[k]);
        rider.corners[k] = targets->of_body[leader].first + corners[k] - body->first_vertex;
        rider.weights[k] =
            det_of(to[(k + 1) % 3], to[(k + 2) % 3], axes[2]) / (2 * triangle_area(scene->positions, corners));
    }
    return rider;
}

static void fill_slots(dat_targets *targets, const dat_scene *scene) {
    for (int32_t body = 0; body < scene->body_count; body++)
        for (int32_t slot = targets->of_body[body].first; slot < targets->of_body[body].last; slot++)
            targets->vertices[slot] = scene->bodies[body].first_vertex + slot - targets->of_body[body].first;
    for (int32_t set = 0, next_rider = 0; set < scene->pin_set_count; set++) {
        const dat_pin_def *pins = &scene->pin_sets[set];
        for (int32_t i = 0; i < pins->vertex_count; i++) {
            int32_t v = scene->bodies[pins->body].first_vertex + pins->vertices[i];
            if (pins->steered) targets->vertices[targets->of_pins[set].first + i] = v;
            if (!rides(scene, pins)) continue;
            targets->vertices[targets->given_count + next_rider] = v;
            targets->riders[next_rider++] = rider_on(targets, scene, pins->follow, v);
        }
    }
    for (int32_t slot = 0; slot < targets->given_count; slot++)
        targets->last[slot] = targets->next[slot] = vec_at(scene->positions, targets->vertices[slot]);
}

dat_status dat_targets_create(dat_targets *targets, dat_model *model, const dat_layout *layout,
                              const dat_scene *scene) {
    int32_t *slots;
    DAT_TRY(count_slots(targets, &model->pool, scene));
    DAT_TAKE(&model->pool, targets->vertices, targets->count);
    DAT_TAKE(&model->pool, targets->last, targets->given_count);
    DAT_TAKE(&model->pool, targets->next, targets->given_count);
    DAT_TAKE(&model->pool, targets->riders, targets->count - targets->given_count);
    DAT_TAKE(&model->pool, targets->staging, targets->count);
    if (targets->count == 0) return DAT_OK;
    fill_slots(targets, scene);
    DAT_TAKE(layout->scratch, slots, scene->vertex_count);
    for (int32_t v = 0; v < scene->vertex_count; v++) slots[v] = -1;
    for (int32_t slot = 0; slot < targets->count; slot++) slots[layout->model_vertex[targets->vertices[slot]]] = slot;
    DAT_ALLOCATE_COPY(model->device, targets->slots, slots, layout->moving_count);
    DAT_ALLOCATE(model->device, targets->due, targets->count);
    return DAT_OK;
}

// A triangle that has been flattened has no axes, and keeps those of the start.
static vec place_of(const dat_rider *rider, const vec *places) {
    dvec corners[3], axes[3], x = dvec_zero();
    for (int k = 0; k < 3; k++)
        corners[k] = dvec_of(places[rider->corners[k]]), x = dvec_add_scaled(x, corners[k], rider->weights[k]);
    axes_of(corners[0], corners[1], corners[2], axes);
    dvec offset = dvec_zero();
    for (int k = 0; k < 3; k++) offset = dvec_add_scaled(offset, axes[k], rider->own_offset[k]);
    return vec_rounded(dvec_add(x, isfinite(dvec_length(offset)) ? offset : rider->offset));
}

dat_status dat_targets_pose(const dat_targets *targets, dat_device *device, double share) {
    vec *places = targets->staging;
    for (int32_t slot = 0; slot < targets->given_count; slot++)
        places[slot] = vec_rounded(
            dvec_add_scaled(dvec_scale(dvec_of(targets->last[slot]), 1 - share), dvec_of(targets->next[slot]), share));
    for (int32_t slot = targets->given_count; slot < targets->count; slot++)
        places[slot] = place_of(&targets->riders[slot - targets->given_count], places);
    return dat_upload(device, targets->due, places, targets->count, sizeof *places);
}

void dat_targets_advance(const dat_targets *targets) {
    memcpy(targets->last, targets->next, (size_t)targets->given_count * sizeof *targets->last);
}
