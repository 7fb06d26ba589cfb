// Where the converged solver's pairs push: the summed energy against its definition, with no jumps, and its gradient.
#include "forces/contact/barrier.h"
#include "forces/contact/edge_touches.h"
#include "insides.h"
#include "reference.h"

#define MOST_VERTICES 40

// Edges are about 1 long, so that several faces are within it at once.
static const dat_barrier BARRIER = {.radius = 0.75, .stiffness = 1};

static double energy_at(double gap) { return pat(barrier_energy(pbarrier_splat(BARRIER), psplat(gap)), 0); }
static double push_at(double gap) { return pat(barrier_push(pbarrier_splat(BARRIER), psplat(gap)), 0); }

// A mesh, and far from it a triangle whose first vertex is the probe.
typedef struct {
    rig r;
    insides in;
    dat_stars stars;
    int32_t probe;
    dvec *x;
} surface;

typedef enum { FLAT, RIDGE, VALLEY, PEAK, PIT, SADDLE, CRUMPLED, BOX, FINS, SHAPES } shape;

static double height_of(shape kind, rig_random *random, double x, double y) {
    const double heights[] = {[RIDGE] = -fabs(x),      [VALLEY] = 2 * fabs(x), [PEAK] = -hypot(x, y),
                              [PIT] = 2 * hypot(x, y), [SADDLE] = x * y,       [CRUMPLED] = rig_uniform(random, -1, 1)};
    return kind <= CRUMPLED ? heights[kind] : 0;
}

static void open_surface(surface *s, shape kind) {
    rig *r = &s->r;
    *s = (surface){.r = rig_make()};
    if (kind == BOX) {
        rig_add_block(r, 1, 1, 1, dvec_make(1, 1, 0.5), rig_at(0, 0, 0));
    } else if (kind == FINS) { // Three triangles share an edge, and a fourth has only a vertex of it.
        rig_add_mesh(r, (float[]){0, -1, 0, 0, 0, 0, 1, 0, 0, -1, -1, 0, 0, 0, 1, 1, 1, 0, -1, 1, 0}, 7,
                     (int32_t[]){0, 1, 2, 0, 1, 3, 1, 0, 4, 1, 5, 6}, 4);
    } else {
        rig_add_sheet(r, 5, 5, 1, rig_at(0, 0, 0));
    }
    int32_t probe = rig_add_sheet(r, 2, 2, 1, rig_at(0, 0, 20));
    insides_open(&s->in, r);
    const dat_system *system = &r->world->system;
    assert_ok(dat_stars_create(&s->stars, system->model.device, &s->in.layout, &system->contacts.features));
    s->x = s->in.rest, s->probe = s->in.layout.model_vertex[probe];
    for (dvec *x = s->x; x < s->x + r->vertex_count; x++) x->z += height_of(kind, &r->random, x->x, x->y);
}

static void close_surface(surface *s) {
    dat_pool_free(&s->in.pool);
    rig_free(&s->r);
}

static bool has_corner(const int32_t *corners, int32_t v) {
    return corners[0] == v || corners[1] == v || corners[2] == v;
}

// Of vertex v with every face. Adds to `gradient`, by vertex, unless that is null.
static double summed_energy(const surface *s, int32_t v, dvec *gradient) {
    double energy = 0;
    for (int32_t t = 0; t < s->in.mesh.triangle_count; t++) {
        const int32_t *face = s->in.layout.triangles[t].at;
        if (has_corner(face, v)) continue;
        dat_int4 corners = {{v, face[0], face[1], face[2]}};
        dat_touch touches[DAT_MOST_TOUCHES];
        for (int n = find_face_touches(&s->stars, s->x, corners, BARRIER.radius, touches); n-- > 0;) {
            const dat_touch *touch = &touches[n];
            energy += touch->count * energy_at(touch->gap);
            for (int k = 0; k < 4 && gradient; k++)
                gradient[corners.at[k]] = dvec_add_scaled(gradient[corners.at[k]], touch->normal,
                                                          -touch->count * push_at(touch->gap) * touch->weights[k]);
        }
    }
    return energy;
}

// With the triangle a, b, c, whose corners may repeat.
static double barrier_with(const surface *s, int32_t v, int32_t a, int32_t b, int32_t c, double *total) {
    if (v == a || v == b || v == c) return 0;
    double gap = reference_distance_between(DAT_PAIR_VERTEX_TRIANGLE, (dvec[]){s->x[v], s->x[a], s->x[b], s->x[c]});
    double energy = gap < BARRIER.radius ? energy_at(gap) : 0;
    *total += energy;
    return energy;
}

// Each face, less the edges and plus the vertices that those count too often. Distances are continuous, so this is too.
static double defined_energy(const surface *s, int32_t v, double *total) {
    const dat_layout *layout = &s->in.layout;
    int64_t counted[MOST_VERTICES] = {0};
    double energy = 0;
    for (int32_t t = 0; t < s->in.mesh.triangle_count; t++) {
        const int32_t *face = layout->triangles[t].at;
        energy += barrier_with(s, v, face[0], face[1], face[2], total);
        for (int k = 0; k < 3; k++) counted[face[k]]++;
    }
    for (int32_t e = 0; e < layout->topology.edge_count; e++) {
        dat_couple ends = layout->edges[e];
        int64_t extra = wings_at(layout, e) - 1;
        energy -= (double)extra * barrier_with(s, v, ends.a, ends.b, ends.b, total);
        counted[ends.a] -= extra, counted[ends.b] -= extra;
    }
    for (int32_t w = 0; w < s->r.vertex_count; w++)
        energy += (double)(1 - counted[w]) * barrier_with(s, v, w, w, w, total);
    return energy;
}

// Returns whether it is pushed at all.
static bool check_definition(const surface *s, int32_t v) {
    double total = 0, expected = defined_energy(s, v, &total);
    if (!(total < 1e9)) return false; // It is on the surface.
    assert_near(summed_energy(s, v, NULL), expected, 1e-9 * total + 1e-20);
    return expected > 1e-6;
}

static dvec near_the_middle(rig_random *random) {
    return dvec_scale(rig_direction(random), rig_uniform(random, 0.1, 1.2));
}

static void the_touches_add_up_to_faces_less_edges_plus_vertices(void **state) {
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        surface s;
        open_surface(&s, kind);
        int pushed = 0;
        for (int trial = 0; trial < 40; trial++) {
            dvec x = near_the_middle(&s.r.random);
            // On a lattice it is often just where a face's region meets an edge's or a vertex's.
            s.x[s.probe] = trial % 2 ? x : dvec_scale(dvec_make(round(4 * x.x), round(4 * x.y), round(4 * x.z)), 0.25);
            pushed += check_definition(&s, s.probe);
        }
        assert_in_range(pushed, 20, 40);
        close_surface(&s);
    }
}

static void so_they_do_for_a_vertex_of_the_same_mesh_and_a_flat_one_feels_nothing(void **state) {
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        if (kind != FLAT && kind < CRUMPLED) continue;
        surface s;
        open_surface(&s, kind);
        int pushed = 0;
        for (dvec *x = s.x; x < s.x + s.r.vertex_count; x++)
            *x = dvec_add_scaled(dvec_scale(*x, 0.3), rig_direction(&s.r.random), kind == FLAT ? 0 : 0.3);
        for (int32_t v = 0; v < s.r.vertex_count; v++) pushed += check_definition(&s, v);
        assert_int_equal(pushed > 0, kind != FLAT);
        close_surface(&s);
    }
}

typedef double energy_along(void *context, double t);

// Halving an interval toward its larger change ends at a jump, if it has one.
static void assert_no_jumps(energy_along *energy, void *context) {
    const int intervals = 24;
    double most = 0;
    for (int i = 0; i < intervals; i++) {
        double t[2] = {(double)i / intervals, (i + 1.0) / intervals};
        double at[2] = {energy(context, t[0]), energy(context, t[1])};
        most = fmax(most, at[0]);
        for (int halving = 0; halving < 36; halving++) {
            double middle = (t[0] + t[1]) / 2, there = energy(context, middle);
            int end = fabs(there - at[0]) > fabs(there - at[1]);
            t[end] = middle, at[end] = there;
        }
        assert_near(at[1], at[0], 1e-9 * (1 + fabs(at[0])));
    }
    assert_between(most, 1e-4, DBL_MAX);
}

typedef struct {
    surface *s;
    shape kind;
    dvec from, to;
} slide;

static double sliding_energy(void *context, double t) {
    const slide *path = context;
    dvec x = dvec_add_scaled(path->from, dvec_sub(path->to, path->from), t);
    x.z += height_of(path->kind, &path->s->r.random, x.x, x.y);
    path->s->x[path->s->probe] = x;
    return summed_energy(path->s, path->s->probe, NULL);
}

static void a_vertex_slides_over_edges_and_corners_with_no_jump(void **state) {
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        if (kind == CRUMPLED || kind == FINS) continue;
        surface s;
        open_surface(&s, kind);
        for (int trial = 0; trial < 4; trial++) {
            // Along an edge, along a diagonal, and then any way; each goes off the border.
            double angle = trial < 2 ? trial * M_PI / 4 : rig_uniform(&s.r.random, 0, M_PI), aside = 0.2 * (trial == 3);
            slide path = {
                &s, kind, {3 * cos(angle), 3 * sin(angle) + aside, 0.6}, {-3 * cos(angle), -3 * sin(angle), 0.6}};
            assert_no_jumps(sliding_energy, &path);
        }
        close_surface(&s);
    }
}

static void the_touches_push_down_the_energys_gradient(void **state) {
    (void)state;
    const double step = 1e-7;
    for (shape kind = 0; kind < SHAPES; kind++) {
        surface s;
        open_surface(&s, kind);
        for (int trial = 0; trial < 200; trial++) {
            dvec gradient[MOST_VERTICES] = {{0}}, ways[MOST_VERTICES];
            s.x[s.probe] = near_the_middle(&s.r.random);
            if (summed_energy(&s, s.probe, gradient) > 1e3) continue; // Too near for this step.
            double slope = 0, size = 0, change = 0;
            for (int32_t v = 0; v < s.r.vertex_count; v++) {
                ways[v] = rig_direction(&s.r.random);
                slope += dvec_dot(gradient[v], ways[v]), size += dvec_length(gradient[v]);
            }
            for (int leg = 0; leg < 3; leg++) { // Ahead, behind, and back.
                for (int32_t v = 0; v < s.r.vertex_count; v++)
                    s.x[v] = dvec_add_scaled(s.x[v], ways[v], leg == 1 ? -2 * step : step);
                if (leg < 2) change += (leg ? -1 : 1) * summed_energy(&s, s.probe, NULL);
            }
            assert_near(change / (2 * step), slope, 1e-6 * size + 1e-9);
        }
        close_surface(&s);
    }
}

static void a_flat_mesh_pushes_once_and_only_along_its_normal(void **state) {
    (void)state;
    for (int turn = 0; turn < 20; turn++) {
        surface s;
        open_surface(&s, FLAT);
        rig_random *random = &s.r.random;
        rig_frame frame = rig_turned(rig_at(0, 0, 0), rig_direction(random), turn);
        for (dvec *x = s.x; x < s.x + s.r.vertex_count; x++) {
            dvec at = dvec_add_scaled(*x, rig_direction(random), turn % 2 * 0.3);
            *x = rig_direction_in(&frame, at.x, at.y, x->z);
        }
        for (int trial = 0; trial < 200; trial++) {
            // Over a vertex, over an edge, or anywhere. Rounding decides which side of the first two it is on.
            int32_t i = (int32_t)rig_uniform(random, 1, 3), j = (int32_t)rig_uniform(random, 1, 3);
            const int32_t *at = s.in.layout.model_vertex + 5 * i + j;
            double along = trial % 3 ? rig_uniform(random, 0, 0.5) : 0, gap = rig_uniform(random, 0.05, 0.7);
            dvec foot = dvec_add_scaled(s.x[at[0]], dvec_sub(s.x[at[trial % 2 ? 1 : 6]], s.x[at[0]]), along);
            if (trial % 3 == 2) foot = dvec_add_scaled(foot, frame.axes[0], rig_uniform(random, -0.5, 0.5));
            dvec normal = dvec_scale(frame.axes[2], trial % 5 ? 1 : -1), gradient[MOST_VERTICES] = {{0}};
            s.x[s.probe] = dvec_add_scaled(foot, normal, gap);
            assert_near(summed_energy(&s, s.probe, gradient) / energy_at(gap), 1, 1e-12);
            dvec push = dvec_scale(gradient[s.probe], -1 / push_at(gap));
            assert_near(dvec_length(dvec_sub(push, normal)), 0, 1e-12);
        }
        close_surface(&s);
    }
}

// The first edge lies along x, about the origin.
typedef struct {
    double x, y, gap, angle;
} crossing;

static pedge_touch touch_of_edges(const dvec x[4]) {
    dat_int4 corners[DAT_PACK];
    FOR_EACH_PLACE(j) corners[j] = (dat_int4){{0, 1, 2, 3}};
    pcrossing lines = crossing_of(x, corners);
    return find_edge_touch(&lines, psplat(BARRIER.radius), (pdouble[]){psplat(0.2), psplat(0.5)});
}

static void place_edges(crossing c, dvec x[4]) {
    dvec middle = {c.x, c.y, c.gap}, half = {0.7 * cos(c.angle), 0.7 * sin(c.angle), 0};
    x[0] = dvec_make(-0.5, 0, 0), x[1] = dvec_make(0.5, 0, 0);
    x[2] = dvec_sub(middle, half), x[3] = dvec_add(middle, half);
}

static double edge_energy(const dvec x[4]) {
    pedge_touch touch = touch_of_edges(x);
    return touch.found ? pat(touch.count, 0) * energy_at(pat(touch.gap, 0)) : 0;
}

static double crossing_energy(void *context, double t) {
    const crossing *a = context, *b = a + 1;
    dvec x[4];
    place_edges((crossing){a->x + t * (b->x - a->x), a->y + t * (b->y - a->y), a->gap + t * (b->gap - a->gap),
                           a->angle + t * (b->angle - a->angle)},
                x);
    return edge_energy(x);
}

static void edges_fade_out_with_no_jump_at_their_ends_and_as_they_turn_parallel(void **state) {
    (void)state;
    crossing paths[][2] = {{{-1, 0, 0.3, 1}, {1, 0, 0.3, 1}},
                           {{0, -1, 0.3, 1.5}, {0, 1, 0.3, 1.5}},
                           {{0, 0, 0.3, 1}, {0, 0, 1, 1}},
                           {{0.1, 0, 0.3, -0.3}, {0.1, 0, 0.3, 0.31}},
                           {{0, 0, 0.3, 3}, {0, 0, 0.3, 3.3}},
                           {{0, 0.01, 0.3, -0.3}, {0, 0.01, 0.3, 0.3}},
                           {{0, -0.1, 0.3, 0.05}, {0, 0.1, 0.3, 0.05}}};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) assert_no_jumps(crossing_energy, paths[i]);
    dvec x[4];
    place_edges((crossing){0, 0, 0.3, 1}, x);
    assert_near(edge_energy(x), energy_at(0.3), 1e-12);
    place_edges((crossing){0, 0, 0.3, 0}, x);
    assert_true(edge_energy(x) == 0);
}

static void crossing_edges_push_down_their_energys_gradient(void **state) {
    (void)state;
    const double step = 1e-8;
    rig_random random = 1;
    int faded = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double angle = trial % 2 ? rig_uniform(&random, 0.02, M_PI - 0.02) : rig_uniform(&random, 0.02, 0.15);
        dvec x[4], ahead[4], behind[4];
        place_edges((crossing){rig_uniform(&random, -0.5, 0.5), rig_uniform(&random, -0.5, 0.5) * sin(angle),
                               rig_uniform(&random, 0.1, 0.7) * (trial % 3 ? 1 : -1), angle},
                    x);
        pedge_touch touches = touch_of_edges(x);
        if (!touches.found) continue;
        dat_touch touch = edge_touch_at(&touches, 0);
        assert_near(touch.gap, reference_distance_between(DAT_PAIR_EDGE_EDGE, x), 1e-12);
        double slope = 0, energy = energy_at(touch.gap), push = push_at(touch.gap);
        for (int k = 0; k < 4; k++) {
            dvec way = rig_direction(&random);
            dvec by_corner = dvec_add_scaled(dvec_scale(pvec_at(touches.by_offset, 0), touch.weights[k]),
                                             pvec_at(touches.by_edges[k / 2], 0), k % 2 ? 1 : -1);
            ahead[k] = dvec_add_scaled(x[k], way, step), behind[k] = dvec_add_scaled(x[k], way, -step);
            slope +=
                energy * dvec_dot(by_corner, way) - touch.count * push * touch.weights[k] * dvec_dot(touch.normal, way);
        }
        assert_near((edge_energy(ahead) - edge_energy(behind)) / (2 * step), slope, 1e-5 * (push + fabs(slope)));
        faded += touch.count < 0.9;
    }
    assert_in_range(faded, 500, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_touches_add_up_to_faces_less_edges_plus_vertices),
        cmocka_unit_test(so_they_do_for_a_vertex_of_the_same_mesh_and_a_flat_one_feels_nothing),
        cmocka_unit_test(a_vertex_slides_over_edges_and_corners_with_no_jump),
        cmocka_unit_test(the_touches_push_down_the_energys_gradient),
        cmocka_unit_test(a_flat_mesh_pushes_once_and_only_along_its_normal),
        cmocka_unit_test(edges_fade_out_with_no_jump_at_their_ends_and_as_they_turn_parallel),
        cmocka_unit_test(crossing_edges_push_down_their_energys_gradient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
