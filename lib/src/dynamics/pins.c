#include "dynamics/pins.h"

// `of_body` takes the set of each animated body, and -1 for any other.
static void list_sets(dat_pins *pins, const dat_layout *layout, const dat_scene *scene, int32_t *of_body) {
    for (; pins->set_count < scene->pin_set_count; pins->set_count++) {
        dat_pin_def *def = &pins->defs[pins->set_count];
        *def = scene->pin_sets[pins->set_count], def->vertices = NULL;
        const dat_body *leader = def->follow == DAT_NO_BODY ? NULL : &scene->bodies[def->follow];
        bool is_carried = leader && leader->def.type == DAT_BODY_RIGID;
        pins->staging[pins->set_count].carrier = is_carried ? layout->mesh->vertex_rigids[leader->first_vertex] : -1;
    }
    for (int32_t body = 0; body < scene->body_count; body++) {
        of_body[body] = scene->bodies[body].def.type == DAT_BODY_ANIMATED ? pins->set_count++ : -1;
        if (of_body[body] < 0) continue;
        dat_pin_def_init(&pins->defs[of_body[body]], sizeof *pins->defs);
        pins->defs[of_body[body]].body = body, pins->staging[of_body[body]].carrier = -1;
    }
}

dat_status dat_pins_create(dat_pins *pins, dat_model *model, const dat_layout *layout, const dat_scene *scene,
                           const dat_scripts *scripts) {
    int32_t *sets, *of_body;
    DAT_TAKE(layout->scratch, sets, layout->moving_count);
    DAT_TAKE(layout->scratch, of_body, scene->body_count);
    DAT_TAKE(&model->pool, pins->defs, (int64_t)scene->pin_set_count + scene->body_count);
    DAT_TAKE(&model->pool, pins->staging, (int64_t)scene->pin_set_count + scene->body_count);
    pins->scripts = scripts;
    list_sets(pins, layout, scene, of_body);
    for (int32_t v = 0; v < layout->moving_count; v++) {
        int32_t whole = of_body[body_at(layout, v)];
        sets[v] = whole >= 0 ? whole : scene->vertex_pins[layout->given_vertex[v]];
    }
    DAT_ALLOCATE_COPY(model->device, pins->sets, sets, layout->moving_count);
    DAT_ALLOCATE(model->device, pins->poses, pins->set_count);
    return dat_targets_create(&pins->targets, model, layout, scene);
}

static void pose_set(const dat_pins *pins, int32_t set, double time, double dt) {
    const dat_pin_def *def = &pins->defs[set];
    dvec center = dvec_at(def->center);
    dat_pose motion = dat_scripted_pins_pose(pins->scripts, set, def, time);
    if (def->follow != DAT_NO_BODY && pins->scripts->bodies[def->follow].def.type == DAT_BODY_SCRIPTED) {
        center = dvec_of(vec_at(pins->scripts->bodies[def->follow].def.center, 0));
        motion = dat_scripted_pose(pins->scripts, def->follow, time), motion.center = dvec_sub(motion.center, center);
    }
    dat_pin_pose *pose = &pins->staging[set];
    pose->center = vec_rounded(center), pose->shift = vec_rounded(motion.center);
    pose->holds = time < def->release_time + dt / 2;
    // A row of a rotation is a unit vector turned backward.
    for (int row = 0; row < 3; row++) {
        dvec unit = dvec_make(row == 0, row == 1, row == 2);
        pose->turn[row] = vec_rounded(dvec_sub(rotated(rotation_inverse(motion.rotation), unit), unit));
    }
}

dat_status dat_pins_pose(const dat_pins *pins, dat_device *device, double time, double dt) {
    for (int32_t set = 0; set < pins->set_count; set++) pose_set(pins, set, time, dt);
    return dat_upload(device, pins->poses, pins->staging, pins->set_count, sizeof *pins->poses);
}
