#include "dynamics/rigid_body.h"

static double inertia_between(const dat_mass_properties *shape, dvec a, dvec b) {
    return dvec_dot(
        a, dvec_make(dvec_dot(shape->inertia[0], b), dvec_dot(shape->inertia[1], b), dvec_dot(shape->inertia[2], b)));
}

// Jacobi's method, on the axes that the body has so far. Each turn leaves the larger moment on the earlier axis.
static void find_principal_axes(const dat_mass_properties *shape, double density, dat_rigid *rigid) {
    for (int turn = 0; turn < 30; turn++) {
        dvec *a = &rigid->axes[turn % 3 / 2], *b = &rigid->axes[turn % 3 == 0 ? 1 : 2];
        double angle =
            atan2(2 * inertia_between(shape, *a, *b), inertia_between(shape, *a, *a) - inertia_between(shape, *b, *b)) /
            2;
        dvec turned = dvec_add_scaled(dvec_scale(*a, cos(angle)), *b, sin(angle));
        *b = dvec_add_scaled(dvec_scale(*b, cos(angle)), *a, -sin(angle)), *a = turned;
    }
    for (int k = 0; k < 3; k++) rigid->moments[k] = density * inertia_between(shape, rigid->axes[k], rigid->axes[k]);
}

dat_rigid dat_rigid_at_rest(const dat_scene *scene, int32_t body, int32_t first_vertex) {
    const dat_body_def *def = &scene->bodies[body].def;
    const dat_mass_properties *shape = &scene->bodies[body].shape;
    bool scripted = def->type == DAT_BODY_SCRIPTED;
    dat_rigid rigid = {.body = body, .first_vertex = first_vertex, .mass = scripted ? 0 : def->density * shape->volume};
    for (int k = 0; k < 3; k++) rigid.axes[k] = dvec_make(k == 0, k == 1, k == 2), rigid.moments[k] = 1;
    if (!scripted) find_principal_axes(shape, def->density, &rigid);
    rigid.start = rigid.flown = (dat_pose){scripted ? dvec_of(vec_at(def->center, 0)) : shape->center, {{0, 0, 0}, 1}};
    rigid.velocity = dvec_of(vec_at(def->velocity, 0));
    rigid.angular_momentum =
        inertia_times(&rigid, rigid.start.rotation, false, dvec_of(vec_at(def->angular_velocity, 0)));
    return rigid;
}
