// The check of one straight move. Each vertex and edge belongs to the first element that has it, so the pairs of
// elements whose swept boxes meet yield every vertex-triangle and edge-edge pair exactly once.
#include "audit/box_pairs.h"
#include "audit/exemptions.h"
#include "audit/separation.h"
#include "audit/violations.h"

#include <stdlib.h>

typedef struct {
    dat_box swept;
    bool moves, owned;
    int32_t triangle_count;
    int32_t last_edge; // The head of a list of edges. Each is at its end with fewer triangles, so a fan's hub has few.
} leg_vertex;

typedef struct {
    int32_t vertices[2];
    int32_t earlier_edge; // The next in that list, or -1.
} leg_edge;

// Two elements, a first and a second, have 15 pairs of parts, and a set of those has a bit for each. Bit i is the
// first's corner i with the second's face, and bit SECOND_CORNERS + i the reverse. Bit EDGE_PAIRS + 3 i + j is the
// first's edge from corner i with the second's from corner j.
enum { SECOND_CORNERS = 3, EDGE_PAIRS = 6 };

typedef struct {
    uint16_t as_first, as_second;
} part_pairs;

// A segment's third corner repeats its second.
typedef struct {
    dat_box_row corner_boxes;
    dat_four_ints corners;
    dat_box swept;
    part_pairs owned, moving; // The pairs in which its own part is so.
} leg_element;

typedef struct {
    const dat_mesh *mesh;
    const float *before, *after;
    leg_vertex *vertices;
    leg_edge *edges;
    leg_element *elements;
    int32_t edge_count;
} leg;

static void sweep_vertices(const leg *move) {
    for (int32_t v = 0; v < move->mesh->vertex_count; v++) {
        const float *from = dat_point(move->before, v), *to = dat_point(move->after, v);
        move->vertices[v] = (leg_vertex){.swept = dat_box_join(dat_box_of_point(from), dat_box_of_point(to)),
                                         .moves = from[0] != to[0] || from[1] != to[1] || from[2] != to[2],
                                         .last_edge = -1};
    }
    for (size_t i = 0; i < 3 * (size_t)move->mesh->triangle_count; i++)
        move->vertices[move->mesh->triangles[i]].triangle_count++;
}

// Returns whether the edge is new.
static bool add_edge(leg *move, int32_t from, int32_t to) {
    const int32_t low = from < to ? from : to, high = from < to ? to : from;
    const bool at_high = move->vertices[high].triangle_count < move->vertices[low].triangle_count;
    leg_vertex *a = &move->vertices[at_high ? high : low];
    for (int32_t e = a->last_edge; e >= 0; e = move->edges[e].earlier_edge)
        if (move->edges[e].vertices[0] == low && move->edges[e].vertices[1] == high) return false;
    move->edges[move->edge_count] = (leg_edge){{low, high}, a->last_edge};
    a->last_edge = move->edge_count++;
    return true;
}

// Those that a corner, the edge from it or the face is in.
static void add_parts(part_pairs *pairs, int corner, bool of_corner, bool of_edge, bool of_face) {
    pairs->as_first |= of_corner << corner | of_face * 7 << SECOND_CORNERS | of_edge * 7 << (EDGE_PAIRS + 3 * corner);
    pairs->as_second |= of_face * 7 | of_corner << (SECOND_CORNERS + corner) | of_edge * 0111 << (EDGE_PAIRS + corner);
}

static void sweep_element(leg *move, int32_t element, leg_element *swept) {
    const int32_t *given = dat_corners(move->mesh, element);
    // A vertex that meets a segment is the end of an edge that does.
    const bool has_face = !dat_is_segment(move->mesh, element);
    const int32_t corners[4] = {given[0], given[1], given[1 + has_face], given[0]};
    *swept = (leg_element){.corners = {corners[0], corners[1], corners[2]}, .swept = move->vertices[given[0]].swept};
    for (int i = 0; i < 3; i++) {
        leg_vertex *vertex = &move->vertices[corners[i]];
        const bool owns_edge = (has_face || i == 0) && add_edge(move, corners[i], corners[i + 1]);
        dat_row_put(&swept->corner_boxes, i, &vertex->swept);
        swept->swept = dat_box_join(swept->swept, vertex->swept);
        add_parts(&swept->owned, i, !vertex->owned, owns_edge, has_face);
        add_parts(&swept->moving, i, vertex->moves, vertex->moves || move->vertices[corners[i + 1]].moves,
                  vertex->moves);
        vertex->owned = true;
    }
}

// In the lane of each corner, what the next has.
static inline dat_four_ints of_next(dat_four_ints a) { return (dat_four_ints){a[1], a[2], a[0], a[3]}; }

// A bit for each way in which a corner of `a` lies beyond one of `b`: along each axis, below it or above it.
static inline dat_four_ints sides_beyond(const dat_box_row *a, const dat_box_row *b, int corner) {
    dat_four_ints sides = {0};
    for (int axis = 0; axis < 3; axis++)
        sides |=
            ((a->high[axis] < b->low[axis][corner]) & 1 << axis) | ((a->low[axis] > b->high[axis][corner]) & 8 << axis);
    return sides;
}

// The pairs of parts whose swept boxes meet, and which share no vertex. Two boxes are apart if in some one way each
// corner of the one lies beyond each of the other.
static uint32_t find_near_parts(const leg_element *a, const leg_element *b) {
    dat_four_ints apart[3], shared[3]; // By corner of b, with a lane for each of a.
    for (int j = 0; j < 3; j++)
        apart[j] = sides_beyond(&a->corner_boxes, &b->corner_boxes, j), shared[j] = a->corners == b->corners[j];
    dat_four_ints near =
        ((apart[0] & apart[1] & apart[2]) == 0) & ~(shared[0] | shared[1] | shared[2]) & (dat_four_ints){1, 2, 4};
    for (int j = 0; j < 3; j++) {
        const dat_four_ints edge_apart = apart[j] & apart[(j + 1) % 3], edge_shared = shared[j] | shared[(j + 1) % 3];
        near |= (((edge_apart & of_next(edge_apart)) | edge_shared | of_next(edge_shared)) == 0) &
                (dat_four_ints){1, 8, 64} << (EDGE_PAIRS + j);
    }
    near |= dat_row_meets(&b->corner_boxes, &a->swept) & (b->corners != a->corners[0]) & (b->corners != a->corners[1]) &
            (b->corners != a->corners[2]) & (dat_four_ints){1, 2, 4} << SECOND_CORNERS;
    return dat_bits_of_lanes(near);
}

// Below, `described` is NULL while counting, and takes the words for the first pair afterwards.
static int check_vertex(const leg *move, int32_t v, int32_t triangle, dat_audit_result *described) {
    if (dat_vertex_stays_off_triangle(move->before, move->after, v, dat_corners(move->mesh, triangle))) return 0;
    if (described)
        DAT_ADD_VIOLATIONS(described, 1, "%s meets %s on the way", dat_name_vertex(move->mesh, v).text,
                           dat_name_element(move->mesh, triangle).text);
    return 1;
}

static void find_ends(const leg_element *element, int corner, int32_t ends[2]) {
    const int32_t from = element->corners[corner], to = element->corners[(corner + 1) % 3];
    ends[0] = from < to ? from : to, ends[1] = from < to ? to : from;
}

static int check_edges(const leg *move, const leg_element *a, const leg_element *b, int pair,
                       dat_audit_result *described) {
    int32_t p[2], q[2];
    find_ends(a, pair / 3, p), find_ends(b, pair % 3, q);
    if (dat_edges_stay_apart(move->before, move->after, p, q)) return 0;
    if (described)
        DAT_ADD_VIOLATIONS(described, 1, "%s meets %s on the way", dat_name_edge(move->mesh, p[0], p[1]).text,
                           dat_name_edge(move->mesh, q[0], q[1]).text);
    return 1;
}

static int check_elements(const leg *move, int32_t first, int32_t second, dat_audit_result *described) {
    const leg_element *a = &move->elements[first], *b = &move->elements[second];
    uint32_t pairs = a->owned.as_first & b->owned.as_second & (a->moving.as_first | b->moving.as_second);
    pairs &= find_near_parts(a, b);
    if (!pairs || dat_are_of_joined_bodies(move->mesh, first, second)) return 0;
    int violations = 0;
    for (; pairs; pairs &= pairs - 1) {
        const int bit = __builtin_ctz(pairs);
        violations += bit < SECOND_CORNERS ? check_vertex(move, a->corners[bit], second, described)
                      : bit < EDGE_PAIRS   ? check_vertex(move, b->corners[bit - SECOND_CORNERS], first, described)
                                           : check_edges(move, a, b, bit - EDGE_PAIRS, described);
    }
    return violations;
}

static int count_violations(const void *context, int32_t a, int32_t b) { return check_elements(context, a, b, NULL); }

static bool check_pairs(leg *move, dat_box_item *items, dat_audit_result *result) {
    sweep_vertices(move);
    for (int32_t e = 0; e < dat_element_count(move->mesh); e++) {
        sweep_element(move, e, &move->elements[e]);
        items[e] = (dat_box_item){move->elements[e].swept, e, !move->elements[e].moving.as_first,
                                  dat_group_of_body(move->mesh, dat_body_of_element(move->mesh, e))};
    }
    dat_pair_tally tally;
    if (!dat_check_box_pairs(items, dat_element_count(move->mesh), count_violations, move, &tally)) return false;
    if (tally.violations > 0) check_elements(move, tally.first[0], tally.first[1], result);
    result->violations = tally.violations;
    return true;
}

bool dat_audit_leg(const dat_mesh *mesh, const float *before, const float *after, dat_audit_result *result) {
    *result = (dat_audit_result){0};
    if (!dat_all_finite(mesh, after, result) || !dat_all_finite(mesh, before, result)) return true;
    const size_t element_room = (size_t)dat_element_count(mesh) + 1;
    leg move = {.mesh = mesh,
                .before = before,
                .after = after,
                .vertices = calloc((size_t)mesh->vertex_count + 1, sizeof *move.vertices),
                .edges = malloc(3 * element_room * sizeof *move.edges),
                .elements = malloc(element_room * sizeof *move.elements)};
    dat_box_item *items = malloc(element_room * sizeof *items);
    const bool checked = move.vertices && move.edges && move.elements && items && check_pairs(&move, items, result);
    free(move.vertices);
    free(move.edges);
    free(move.elements);
    free(items);
    dat_check_tet_moves(mesh, before, after, result);
    dat_check_planes(mesh, after, result);
    return checked;
}
