#include "retention/soup.h"

#include "audit/audit.h"
#include "audit/box_pairs.h"
#include "base/failure.h"
#include "base/rotation.h"

#include <stdlib.h>

enum { MAX_TRIES = 1000 }; // For one triangle.

static dat_triangle draw_triangle(dat_random *stream, double side, double sigma) {
    dat_triangle drawn;
    for (int axis = 0; axis < 3; axis++) {
        const double center = side * (dat_random_uniform(stream) - 0.5);
        for (int i = 0; i < 3; i++) drawn.corners[i][axis] = (float)(center + sigma * dat_random_normal(stream));
    }
    return drawn;
}

static dat_box box_of(const dat_triangle *triangle) {
    const dat_box edge = dat_box_join(dat_box_of_point(triangle->corners[0]), dat_box_of_point(triangle->corners[1]));
    return dat_box_join(edge, dat_box_of_point(triangle->corners[2]));
}

// Returns false when out of memory.
static bool meets_earlier(const dat_triangle *soup, const dat_box *boxes, int32_t last, bool *meets) {
    static const int32_t corners[] = {0, 1, 2, 3, 4, 5}, vertex_bodies[6] = {0};
    static const dat_body_info cloth = {.type = DAT_BODY_CLOTH};
    static const dat_mesh two_triangles = {6, 2, 1, corners, vertex_bodies, &cloth, .tet_count = 0};
    *meets = false;
    for (int32_t t = 0; t < last && !*meets; t++) {
        if (!dat_boxes_meet(&boxes[t], &boxes[last])) continue;
        const dat_triangle pair[] = {soup[t], soup[last]};
        dat_audit_result result;
        if (!dat_audit_frame(&two_triangles, (const float *)pair, &result)) return false;
        *meets = result.violations > 0;
    }
    return true;
}

static int add_triangle(dat_random *stream, double side, double sigma, int32_t last, dat_triangle *soup,
                        dat_box *boxes) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        soup[last] = draw_triangle(stream, side, sigma);
        boxes[last] = box_of(&soup[last]);
        bool meets;
        if (!meets_earlier(soup, boxes, last, &meets)) return DAT_FAIL_MEMORY();
        if (!meets) return DAT_EXIT_DONE;
    }
    return DAT_FAIL(DAT_EXIT_INPUT, "the soup is full at %d triangles; raise side, or lower sigma or triangles", last);
}

int dat_soup_draw(dat_random stream, double side, double sigma, int32_t count, dat_triangle *soup) {
    dat_box *boxes = malloc((size_t)count * sizeof *boxes);
    int status = boxes ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
    for (int32_t t = 0; t < count && !status; t++) status = add_triangle(&stream, side, sigma, t, soup, boxes);
    free(boxes);
    return status;
}

static double centroid(const dat_triangle *triangle, int axis) {
    return ((double)triangle->corners[0][axis] + triangle->corners[1][axis] + triangle->corners[2][axis]) / 3;
}

dat_triangle dat_triangle_shrink(const dat_triangle *triangle, double shrink) {
    dat_triangle shrunk;
    for (int axis = 0; axis < 3; axis++) {
        const double center = centroid(triangle, axis);
        for (int i = 0; i < 3; i++)
            shrunk.corners[i][axis] = (float)(shrink * triangle->corners[i][axis] + (1 - shrink) * center);
    }
    return shrunk;
}

dat_rigid_motion dat_triangle_draw_motion(const dat_triangle *triangle, dat_random *stream, double shift, double turn) {
    dat_rigid_motion motion;
    for (int axis = 0; axis < 3; axis++) motion.center[axis] = (float)centroid(triangle, axis);
    vec3_store_floats(motion.shift, dat_random_vector(stream, shift));
    vec3_store_floats(motion.turn, dat_random_vector(stream, turn));
    return motion;
}

dat_triangle dat_triangle_pose(const dat_triangle *triangle, const dat_rigid_motion *motion, double share) {
    const dat_rotation rotation = dat_rotation_of(scale(share, vec3_of_floats(motion->turn)));
    const vec3 center = vec3_of_floats(motion->center), moved = advance(center, share, vec3_of_floats(motion->shift));
    dat_triangle posed;
    for (int i = 0; i < 3; i++) {
        const vec3 arm = between(center, vec3_of_floats(triangle->corners[i]));
        vec3_store_floats(posed.corners[i], add(moved, dat_rotate(rotation, arm)));
    }
    return posed;
}
