// The exact check of one frame.
#include "audit/exemptions.h"
#include "audit/predicates.h"
#include "audit/slabs.h"
#include "audit/violations.h"

#include <stdlib.h>

enum { SAMPLED_FAN = 256, FAN_SAMPLES = 64 }; // Triangles at one vertex.
enum { SLAB_ELEMENTS = 1 << 20 };

// An axis along which a triangle's shadow has area, and the way that shadow winds. Winding 0 is a flat triangle.
typedef struct {
    uint8_t axis;
    int8_t winding;
} view;

typedef struct {
    const dat_mesh *mesh;
    const float *positions;
    view *views;
} frame;

typedef struct {
    const float *points[3];
    view seen;
} triangle;

static view choose_view(const float *a, const float *b, const float *c) {
    const dat_side_filter plane = dat_side_filter_make(a, b, c);
    int best = 0;
    for (int axis = 1; axis < 3; axis++)
        if (fabs(plane.normal[axis]) > fabs(plane.normal[best])) best = axis;
    for (int tried = 0; tried < 3; tried++) {
        const int axis = (best + tried) % 3, winding = dat_turn(a, b, c, axis);
        if (winding != 0) return (view){(uint8_t)axis, (int8_t)winding};
    }
    return (view){0};
}

// Two convex shadows are apart exactly when the line of some edge has the other one strictly beyond it.
static bool shadows_are_apart(const float *p, const float *q, const triangle *face) {
    const float *const *x = face->points;
    const int axis = face->seen.axis, outside = -face->seen.winding;
    for (int i = 0, j = 2; i < 3; j = i++)
        if (dat_turn(x[j], x[i], p, axis) == outside && dat_turn(x[j], x[i], q, axis) == outside) return true;
    const int side = dat_turn(p, q, x[0], axis);
    return side != 0 && dat_turn(p, q, x[1], axis) == side && dat_turn(p, q, x[2], axis) == side;
}

// The shadows come first: they settle the coplanar neighbours in a flat sheet with no exact determinant in 3D.
static bool segment_touches(const float *p, const float *q, const triangle *face) {
    if (shadows_are_apart(p, q, face)) return false;
    const float *const *x = face->points;
    const int p_side = dat_side(x[0], x[1], x[2], p), q_side = dat_side(x[0], x[1], x[2], q);
    if (p_side == q_side) return p_side == 0;
    // The segment meets the plane in one point, which is outside if its line passes two edges on opposite hands.
    const int first = dat_side(p, q, x[0], x[1]), second = dat_side(p, q, x[1], x[2]);
    if (first * second < 0) return false;
    const int third = dat_side(p, q, x[2], x[0]);
    return first * third >= 0 && second * third >= 0;
}

static inline void find_sure_sides(const float *positions, const int32_t *corners, const int32_t *face, int sides[3]) {
    const dat_side_filter plane = dat_side_filter_make(dat_point(positions, face[0]), dat_point(positions, face[1]),
                                                       dat_point(positions, face[2]));
    for (int i = 0; i < 3; i++) sides[i] = dat_sure_side(&plane, dat_point(positions, corners[i]));
}

static triangle load_triangle(const frame *in, int32_t t) {
    triangle face = {.seen = in->views[t]};
    for (int j = 0; j < 3; j++) face.points[j] = dat_point(in->positions, dat_corners(in->mesh, t)[j]);
    return face;
}

// Whether `face` is touched by an edge of `corners` that shares no vertex with it.
static bool any_edge_touches(const frame *in, const int32_t *corners, const int sides[3], int32_t face) {
    if (in->views[face].winding == 0) return false; // A flat triangle is its edges, which are tried against the other.
    const int32_t *face_corners = dat_corners(in->mesh, face);
    for (int i = 2, next = 0; next < 3; i = next++) {
        if (sides[i] * sides[next] > 0 || dat_has_corner(face_corners, corners[i]) ||
            dat_has_corner(face_corners, corners[next]))
            continue;
        const triangle target = load_triangle(in, face);
        if (segment_touches(dat_point(in->positions, corners[i]), dat_point(in->positions, corners[next]), &target))
            return true;
    }
    return false;
}

static bool triangles_meet(const frame *in, int32_t first, int32_t second) {
    const int32_t *a = dat_corners(in->mesh, first), *b = dat_corners(in->mesh, second);
    const int own_corners = 3 - dat_has_corner(b, a[0]) - dat_has_corner(b, a[1]) - dat_has_corner(b, a[2]);
    if (own_corners < 2) return false;
    // Most pairs end here, with all the corners that one does not share on one side of the other's plane.
    int a_sides[3], b_sides[3];
    find_sure_sides(in->positions, a, b, a_sides);
    if (abs(a_sides[0] + a_sides[1] + a_sides[2]) == own_corners) return false;
    find_sure_sides(in->positions, b, a, b_sides);
    if (abs(b_sides[0] + b_sides[1] + b_sides[2]) == own_corners) return false;
    return any_edge_touches(in, a, a_sides, second) || any_edge_touches(in, b, b_sides, first);
}

static dat_box box_of_segment(const float *p, const float *q) {
    return dat_box_join(dat_box_of_point(p), dat_box_of_point(q));
}

// Segments in one plane meet if their shadows do along every axis, since one of the three loses nothing of that plane.
// The boxes settle those in one line, and either may have no length.
static bool segments_touch(const float *p, const float *q, const float *a, const float *b) {
    const dat_box first = box_of_segment(p, q), second = box_of_segment(a, b);
    if (!dat_boxes_meet(&first, &second) || dat_side(p, q, a, b) != 0) return false;
    for (int axis = 0; axis < 3; axis++)
        if (dat_turn(p, q, a, axis) * dat_turn(p, q, b, axis) > 0 ||
            dat_turn(a, b, p, axis) * dat_turn(a, b, q, axis) > 0)
            return false;
    return true;
}

static bool segment_meets(const frame *in, int32_t segment, int32_t other) {
    const int32_t *ends = dat_corners(in->mesh, segment), *corners = dat_corners(in->mesh, other);
    const float *p = dat_point(in->positions, ends[0]), *q = dat_point(in->positions, ends[1]);
    if (dat_is_segment(in->mesh, other))
        return !dat_share_an_end(ends, corners) &&
               segments_touch(p, q, dat_point(in->positions, corners[0]), dat_point(in->positions, corners[1]));
    if (dat_has_corner(corners, ends[0]) || dat_has_corner(corners, ends[1])) return false;
    const triangle face = load_triangle(in, other);
    const float *const *x = face.points;
    if (face.seen.winding != 0) return segment_touches(p, q, &face);
    return segments_touch(p, q, x[0], x[1]) || segments_touch(p, q, x[1], x[2]); // These two cover a flat triangle.
}

static int elements_meet(const void *context, int32_t first, int32_t second) {
    const frame *in = context;
    if (dat_are_of_joined_bodies(in->mesh, first, second)) return 0;
    return dat_is_segment(in->mesh, second) ? segment_meets(in, second, first) : triangles_meet(in, first, second);
}

static void view_triangle(const frame *in, int32_t t) {
    const int32_t *corners = dat_corners(in->mesh, t);
    in->views[t] = choose_view(dat_point(in->positions, corners[0]), dat_point(in->positions, corners[1]),
                               dat_point(in->positions, corners[2]));
}

static dat_box box_of_element(const frame *in, int32_t element) {
    const int32_t *corners = dat_corners(in->mesh, element);
    const dat_box box = box_of_segment(dat_point(in->positions, corners[0]), dat_point(in->positions, corners[1]));
    return dat_is_segment(in->mesh, element)
               ? box
               : dat_box_join(box, dat_box_of_point(dat_point(in->positions, corners[2])));
}

// A triangle must have its view.
static bool is_degenerate(const frame *in, int32_t element) {
    const dat_mesh *mesh = in->mesh;
    if (dat_is_segment(mesh, element)) {
        const float *p = dat_point(in->positions, dat_corners(mesh, element)[0]),
                    *q = dat_point(in->positions, dat_corners(mesh, element)[1]);
        return p[0] == q[0] && p[1] == q[1] && p[2] == q[2];
    }
    if (in->views[element].winding != 0) return false;
    const int32_t body = dat_body_of_element(mesh, element);
    return !dat_is_exempt(mesh, body) || !dat_body_moves(mesh->bodies[body].type);
}

static bool make_item(const void *context, int32_t element, dat_box_item *item) {
    const frame *in = context;
    const int32_t body = dat_body_of_element(in->mesh, element);
    *item = (dat_box_item){box_of_element(in, element), element, dat_is_exempt(in->mesh, body),
                           dat_group_of_body(in->mesh, body)};
    return !is_degenerate(in, element);
}

static void add_meetings(const frame *in, dat_pair_tally tally, dat_audit_result *result) {
    if (tally.violations > 0)
        DAT_ADD_VIOLATIONS(result, tally.violations, "%s meets %s", dat_name_element(in->mesh, tally.first[0]).text,
                           dat_name_element(in->mesh, tally.first[1]).text);
}

static bool check_elements(const frame *in, dat_audit_result *result) {
    const dat_box_source source = {dat_element_count(in->mesh), make_item, elements_meet, in};
    for (int32_t e = 0; e < source.count; e++) {
        const bool is_segment = dat_is_segment(in->mesh, e);
        if (!is_segment) view_triangle(in, e);
        if (is_degenerate(in, e))
            DAT_ADD_VIOLATIONS(result, 1, "%s has no %s", dat_name_element(in->mesh, e).text,
                               is_segment ? "length" : "area");
    }
    dat_pair_tally tally;
    if (!dat_check_slabs(&source, SLAB_ELEMENTS, &tally)) return false;
    add_meetings(in, tally, result);
    return true;
}

typedef struct {
    int32_t size, seen;
} fan;

// All the boxes of a fan overlap, so to try each pair would take the square of its size.
static bool is_skipped_in_fan(const int32_t *corners, fan *fans) {
    fan *largest = &fans[corners[0]];
    for (int k = 1; k < 3; k++)
        if (fans[corners[k]].size > largest->size) largest = &fans[corners[k]];
    return largest->size >= SAMPLED_FAN && largest->seen++ % (largest->size / FAN_SAMPLES) != 0;
}

// Body by body, since the triangles of each follow on.
static bool check_rigid_shapes(const frame *in, dat_audit_result *result) {
    const dat_mesh *mesh = in->mesh;
    fan *fans = calloc((size_t)mesh->vertex_count + 1, sizeof *fans);
    dat_box_item *items = malloc(((size_t)mesh->triangle_count + 1) * sizeof *items);
    bool checked = fans && items;
    for (size_t i = 0; checked && i < 3 * (size_t)mesh->triangle_count; i++) fans[mesh->triangles[i]].size++;
    for (int32_t t = 0, count = 0; checked && t < mesh->triangle_count; t++) {
        const int32_t body = dat_body_of_element(mesh, t);
        if (mesh->bodies[body].type != DAT_BODY_RIGID) continue;
        view_triangle(in, t);
        items[count++] = (dat_box_item){box_of_element(in, t), t, is_skipped_in_fan(dat_corners(mesh, t), fans), 0};
        if (t + 1 < mesh->triangle_count && dat_body_of_element(mesh, t + 1) == body) continue;
        dat_pair_tally tally;
        checked = dat_check_box_pairs(items, count, elements_meet, in, &tally);
        add_meetings(in, tally, result);
        count = 0;
    }
    free(fans);
    free(items);
    return checked;
}

static bool check_with_views(const dat_mesh *mesh, const float *positions, dat_audit_result *result,
                             bool (*check)(const frame *, dat_audit_result *)) {
    const frame in = {mesh, positions, malloc(((size_t)mesh->triangle_count + 1) * sizeof(view))};
    const bool checked = in.views && check(&in, result);
    free(in.views);
    return checked;
}

bool dat_audit_frame(const dat_mesh *mesh, const float *positions, dat_audit_result *result) {
    *result = (dat_audit_result){0};
    if (!dat_all_finite(mesh, positions, result)) return true;
    const bool checked = check_with_views(mesh, positions, result, check_elements);
    dat_check_planes(mesh, positions, result);
    return checked;
}

bool dat_audit_rigid_shapes(const dat_mesh *mesh, const float *positions, dat_audit_result *result) {
    *result = (dat_audit_result){0};
    return check_with_views(mesh, positions, result, check_rigid_shapes);
}
