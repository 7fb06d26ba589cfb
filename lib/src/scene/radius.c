#include "scene/radius.h"

#include "geometry/simplex.h"

#define DETAIL_OF_AREA 0.1 // Of the root of a body's area.
#define RADIUS_OF_DETAIL 0.25
#define NEARBY 1.0       // [m]
#define LIKELY_SIZES 8   // A body may well travel this many times its size,
#define LIKELY_STEPS 100 // and keep its speed for this many steps.

typedef struct {
    dvec low, high;
    double size;         // [m] of the box's longest side
    double area;         // [m^2]
    double short_edge;   // [m] the mean of its triangles' shortest
    double longest_edge; // [m]
} outline;

static double largest_part(dvec a) { return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z))); }
static dvec lower(dvec a, dvec b) { return dvec_make(fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)); }
static dvec upper(dvec a, dvec b) { return dvec_make(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)); }

// Of a body that has triangles.
static outline outline_of(const dat_scene *scene, const dat_body *body) {
    outline o = {.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (int64_t t = body->first_triangle; t < body->first_triangle + body->def.triangle_count; t++) {
        const int32_t *corners = scene->triangles + 3 * t;
        double shortest = INFINITY;
        for (int k = 0; k < 3; k++) {
            double length = dvec_length(dvec_between(scene->positions, corners[k], corners[(k + 1) % 3]));
            dvec x = dvec_of(vec_at(scene->positions, corners[k]));
            shortest = fmin(shortest, length), o.longest_edge = fmax(o.longest_edge, length);
            o.low = lower(o.low, x), o.high = upper(o.high, x);
        }
        o.area += triangle_area(scene->positions, corners), o.short_edge += shortest / body->def.triangle_count;
    }
    o.size = largest_part(dvec_sub(o.high, o.low));
    return o;
}

// The smallest thing about any free body that contact should not blur. A rigid one cannot touch itself, so its edges do
// not count. Nor does a body that is far from the largest: a speck in the distance is not what the scene is about.
static double finest_detail(const dat_scene *scene) {
    const dat_body *end = scene->bodies + scene->body_count;
    outline largest = {0};
    for (const dat_body *body = scene->bodies; body < end; body++) {
        if (!is_simulated_type(body->def.type)) continue;
        outline o = outline_of(scene, body);
        if (o.area > largest.area) largest = o;
    }
    double finest = INFINITY;
    for (const dat_body *body = scene->bodies; body < end; body++) {
        if (!is_simulated_type(body->def.type)) continue;
        outline o = outline_of(scene, body);
        dvec gap = upper(upper(dvec_sub(o.low, largest.high), dvec_sub(largest.low, o.high)), dvec_make(0, 0, 0));
        if (dvec_length(gap) > fmax(NEARBY, largest.size)) continue;
        finest = fmin(finest, DETAIL_OF_AREA * sqrt(o.area));
        if (is_soft_type(body->def.type)) finest = fmin(finest, o.short_edge);
    }
    return finest;
}

// The largest coordinate [m] that a moving body has, or may well come to have.
static double reach_of(const dat_scene *scene, const dat_body *body, const outline *o, double dt, dvec gravity) {
    double reach = fmax(largest_part(o->low), largest_part(o->high));
    for (const dat_body *plane = scene->bodies; plane < scene->bodies + scene->body_count; plane++) {
        dvec normal = dvec_of(vec_at(plane->def.normal, 0));
        if (plane->def.type != DAT_BODY_PLANE || !(dvec_dot(normal, gravity) < 0)) continue;
        double height = dvec_dot(dvec_sub(o->low, dvec_of(vec_at(plane->def.point, 0))), normal);
        reach = fmax(reach, largest_part(dvec_add_scaled(o->low, normal, -height / dvec_length_sq(normal))));
    }
    reach += LIKELY_SIZES * o->size + LIKELY_STEPS * dt * largest_part(dvec_of(vec_at(body->def.velocity, 0)));
    return fmin(reach, DAT_FARTHEST_COORDINATE);
}

// The least radius that floats can serve, with room to spare.
static double least_radius(const dat_scene *scene, double dt, dvec gravity) {
    double least = 0;
    for (const dat_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        if (body->def.type == DAT_BODY_PLANE) continue;
        outline o = outline_of(scene, body);
        least = fmax(least, 2 * o.longest_edge / DAT_LONGEST_TRIANGLE);
        if (body->def.type == DAT_BODY_STATIC) continue;
        float reach = (float)reach_of(scene, body, &o, dt, gravity);
        least = fmax(least, (nextafterf(reach, INFINITY) - reach) / DAT_COARSEST_SPACING);
    }
    return least;
}

float dat_scene_fit_radius(const dat_scene *scene, float usual, double dt, vec gravity) {
    double detail = finest_detail(scene);
    return (float)fmax(detail < usual ? RADIUS_OF_DETAIL * detail : usual, least_radius(scene, dt, dvec_of(gravity)));
}
