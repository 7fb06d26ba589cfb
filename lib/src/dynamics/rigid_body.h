// One free or scripted rigid body, but for where it is, which its placement says.
#ifndef DAT_DYNAMICS_RIGID_BODY_H
#define DAT_DYNAMICS_RIGID_BODY_H

#include "model/vertices.h"
#include "scene/scene.h"

#define DAT_MOST_STEP_TURN 3.0 // [rad]: past half a turn, two attitudes no longer tell which way the body went.

// A scripted one has no mass, and unit inertia.
typedef struct {
    int32_t body; // In the scene.
    int32_t first_vertex;
    double mass;
    dvec axes[3];      // Principal, at rest. The middle one has the middle moment.
    double moments[3]; // [kg m^2]
    dvec velocity, angular_momentum;
    dat_pose start; // When the step began.
    dat_pose flown; // Where a free body would end the step with no force but gravity.
} dat_rigid;

// The body's inertia at an attitude, or its inverse, times a.
DAT_FN dvec inertia_times(const dat_rigid *body, dat_rotation attitude, bool inverse, dvec a) {
    dvec own = rotated(rotation_inverse(attitude), a), product = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        product = dvec_add_scaled(product, body->axes[k],
                                  dvec_dot(body->axes[k], own) * (inverse ? 1 / body->moments[k] : body->moments[k]));
    return rotated(attitude, product);
}

DAT_FN dvec spin_of(const dat_rigid *body, dat_rotation attitude) {
    return inertia_times(body, attitude, true, body->angular_momentum);
}

DAT_FN double kinetic_energy_of(const dat_rigid *body, dat_rotation attitude) {
    return (body->mass * dvec_length_sq(body->velocity) + dvec_dot(spin_of(body, attitude), body->angular_momentum)) /
           2;
}

#define DAT_FLIGHT_PARTS 8

// At a fixed angular momentum. The motion splits into a ball's, with the middle moment, and a spin about each other
// axis that makes up the difference. Each of those is exact, so even a thin rod's energy does not drift.
DAT_FN dat_rotation spun_freely(const dat_rigid *body, double dt) {
    dvec momentum = body->angular_momentum;
    dat_rotation attitude = body->start.rotation;
    double time = fmin(dt, DAT_MOST_STEP_TURN / dvec_length(spin_of(body, attitude)));
    for (int i = 0; i <= 2 * DAT_FLIGHT_PARTS; i++) {
        int k = i % 2 * 2;
        double part = time / DAT_FLIGHT_PARTS * (i == 0 || i == 2 * DAT_FLIGHT_PARTS ? 0.5 : 1);
        dvec axis = rotated(attitude, body->axes[k]);
        double rate = dvec_dot(momentum, axis) * (1 / body->moments[k] - 1 / body->moments[1]);
        attitude = rotation_after(rotation_by(dvec_scale(axis, rate * part)), attitude);
    }
    return rotation_after(rotation_by(dvec_scale(momentum, time / body->moments[1])), attitude);
}

// At the start, when its centre is start.center.
dat_rigid dat_rigid_at_rest(const dat_scene *scene, int32_t body, int32_t first_vertex);

#endif
