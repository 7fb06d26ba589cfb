// The check of one straight move. Each vertex and edge belongs to the first triangle that has it, so the pairs of
// triangles whose swept boxes meet yield every vertex-triangle and edge-edge pair exactly once.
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
    dat_box swept;
    int32_t earlier_edge; // The next in that list, or -1.
    bool moves;
} leg_edge;

typedef struct {
    dat_box swept;
    int32_t first_edge;
    int32_t vertices[3];
    uint8_t edge_count, vertex_count; // Of those it owns.
    bool moves;
} leg_triangle;

typedef struct {
    const dat_mesh *mesh;
    const float *before, *after;
    leg_vertex *vertices;
    leg_edge *edges;
    leg_triangle *triangles;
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
    const leg_vertex *b = &move->vertices[at_high ? low : high];
    for (int32_t e = a->last_edge; e >= 0; e = move->edges[e].earlier_edge)
        if (move->edges[e].vertices[0] == low && move->edges[e].vertices[1] == high) return false;
    move->edges[move->edge_count] =
        (leg_edge){{low, high}, dat_box_join(a->swept, b->swept), a->last_edge, a->moves || b->moves};
    a->last_edge = move->edge_count++;
    return true;
}

static leg_triangle sweep_triangle(leg *move, const int32_t *corners) {
    leg_triangle swept = {.swept = move->vertices[corners[0]].swept, .first_edge = move->edge_count};
    for (int i = 0; i < 3; i++) {
        leg_vertex *vertex = &move->vertices[corners[i]];
        swept.swept = dat_box_join(swept.swept, vertex->swept);
        swept.moves |= vertex->moves;
        if (!vertex->owned) swept.vertices[swept.vertex_count++] = corners[i];
        vertex->owned = true;
        swept.edge_count += add_edge(move, corners[i], corners[(i + 1) % 3]);
    }
    return swept;
}

// In these three, `described` is NULL while counting, and takes the words for the first pair afterwards.
static int check_vertices(const leg *move, int32_t owner, int32_t triangle, dat_audit_result *described) {
    const leg_triangle *face = &move->triangles[triangle];
    const int32_t *corners = dat_corners(move->mesh, triangle);
    int violations = 0;
    for (int i = 0; i < move->triangles[owner].vertex_count; i++) {
        const int32_t v = move->triangles[owner].vertices[i];
        const leg_vertex *vertex = &move->vertices[v];
        if (!(vertex->moves || face->moves) || !dat_boxes_meet(&vertex->swept, &face->swept) ||
            dat_has_corner(corners, v))
            continue;
        if (dat_vertex_stays_off_triangle(move->before, move->after, v, corners)) continue;
        violations++;
        if (described)
            DAT_ADD_VIOLATIONS(described, 1, "%s meets %s on the way", dat_name_vertex(move->mesh, v).text,
                               dat_name_triangle(move->mesh, triangle).text);
    }
    return violations;
}

static int check_edges(const leg *move, const leg_triangle *first, const leg_triangle *second,
                       dat_audit_result *described) {
    int violations = 0;
    for (int i = 0; i < first->edge_count; i++) {
        const leg_edge *a = &move->edges[first->first_edge + i];
        for (int j = 0; j < second->edge_count; j++) {
            const leg_edge *b = &move->edges[second->first_edge + j];
            const int32_t *p = a->vertices, *q = b->vertices;
            const bool disjoint = (p[0] != q[0]) & (p[0] != q[1]) & (p[1] != q[0]) & (p[1] != q[1]);
            if (!(disjoint && (a->moves || b->moves) && dat_boxes_meet(&a->swept, &b->swept))) continue;
            if (dat_edges_stay_apart(move->before, move->after, p, q)) continue;
            violations++;
            if (described)
                DAT_ADD_VIOLATIONS(described, 1, "%s meets %s on the way", dat_name_edge(move->mesh, p[0], p[1]).text,
                                   dat_name_edge(move->mesh, q[0], q[1]).text);
        }
    }
    return violations;
}

static int check_triangles(const leg *move, int32_t a, int32_t b, dat_audit_result *described) {
    if (dat_are_of_joined_bodies(move->mesh, a, b)) return 0;
    int violations = check_vertices(move, a, b, described);
    violations += check_vertices(move, b, a, described);
    return violations + check_edges(move, &move->triangles[a], &move->triangles[b], described);
}

static int count_violations(const void *context, int32_t a, int32_t b) { return check_triangles(context, a, b, NULL); }

static bool check_pairs(leg *move, dat_box_item *items, dat_audit_result *result) {
    sweep_vertices(move);
    for (int32_t t = 0; t < move->mesh->triangle_count; t++) {
        move->triangles[t] = sweep_triangle(move, dat_corners(move->mesh, t));
        items[t] = (dat_box_item){move->triangles[t].swept, t, !move->triangles[t].moves,
                                  dat_group_of_body(move->mesh, dat_body_of_triangle(move->mesh, t))};
    }
    dat_pair_tally tally;
    if (!dat_check_box_pairs(items, move->mesh->triangle_count, count_violations, move, &tally)) return false;
    if (tally.violations > 0) check_triangles(move, tally.first[0], tally.first[1], result);
    result->violations = tally.violations;
    return true;
}

bool dat_audit_leg(const dat_mesh *mesh, const float *before, const float *after, dat_audit_result *result) {
    *result = (dat_audit_result){0};
    if (!dat_all_finite(mesh, after, result) || !dat_all_finite(mesh, before, result)) return true;
    const size_t triangle_room = (size_t)mesh->triangle_count + 1;
    leg move = {.mesh = mesh,
                .before = before,
                .after = after,
                .vertices = calloc((size_t)mesh->vertex_count + 1, sizeof *move.vertices),
                .edges = malloc(3 * triangle_room * sizeof *move.edges),
                .triangles = malloc(triangle_room * sizeof *move.triangles)};
    dat_box_item *items = malloc(triangle_room * sizeof *items);
    const bool checked = move.vertices && move.edges && move.triangles && items && check_pairs(&move, items, result);
    free(move.vertices);
    free(move.edges);
    free(move.triangles);
    free(items);
    dat_check_tet_moves(mesh, before, after, result);
    dat_check_planes(mesh, after, result);
    return checked;
}
