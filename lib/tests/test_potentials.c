// The converged solver's elements, through their descriptors: energies against the textbook, gradients and Hessians
// against finite differences, and what projection and the limits on a move promise.
#include "forces/potential.h"
#include "insides.h"

#define MOST_VERTICES 9
#define SIZE (3 * MOST_VERTICES)
#define DT 0.01
#define DENSITY 1000
#define MU 1e4
// Inertia that outweighs any eigenvalue, so that none is raised.
#define UNPROJECTED 1e30

typedef enum { MEMBRANE, HINGE, TET } element;
typedef struct {
    element kind;
    double lambda, damping, yield_stress, hardening;
} material;

static const material MATERIALS[] = {{MEMBRANE, 2 * MU, 0, INFINITY, 0},
                                     {MEMBRANE, 0, 0, INFINITY, 0},
                                     {MEMBRANE, 100 * MU, 3 * DT, INFINITY, 0},
                                     {HINGE, 0, 0, INFINITY, 0},
                                     {HINGE, 0, 3 * DT, INFINITY, 0},
                                     {TET, 2 * MU, 0, INFINITY, 0},
                                     {TET, 0, 0, INFINITY, 0},
                                     {TET, 100 * MU, 3 * DT, INFINITY, 0},
                                     {TET, 2 * MU, 0, 1e-3 * MU, 0},
                                     {TET, 0, 0, 0.3 * MU, 0},
                                     {TET, 2 * MU, 3 * DT, 0.01 * MU, 0.2 * MU}};
#define FOR_EACH_MATERIAL(m) \
    for (const material *m = MATERIALS; (m) < MATERIALS + sizeof MATERIALS / sizeof *MATERIALS; (m)++)

// One kind of element of a small body, with a dense matrix of its own.
typedef struct {
    rig r;
    insides in;
    const dat_potential_descriptor *kind;
    dat_stencil_set *set;
    int32_t count; // Of vertices.
    dvec x[MOST_VERTICES], start[MOST_VERTICES], move[MOST_VERTICES], trial[MOST_VERTICES], gradient[MOST_VERTICES];
    double stored[MOST_VERTICES];
    dmat blocks[MOST_VERTICES * (MOST_VERTICES + 1)];
    dat_timing timing;
    dat_body_limits limits;
    dat_iterate iterate;
    dat_assembly assembly;
} bench;

static void add_body(rig *r, const material *m, bool alone) {
    r->roughness = 0.2;
    if (m->kind == TET) rig_use_solid(r, DENSITY, MU, (float)m->lambda);
    r->body.density = DENSITY, r->body.mu = r->body.bending = MU, r->body.lambda = (float)m->lambda;
    r->body.damping = r->body.membrane_damping = r->body.bending_damping = (float)m->damping;
    r->body.yield_stress = (float)m->yield_stress, r->body.hardening = (float)m->hardening;
    r->body.tets = (int32_t[]){0, 1, 2, 3}, r->body.tet_count = m->kind == TET;
    const float corners[] = {0, 0, 0, 1, 0.1f, 0, 0.3f, 0.8f, 0.1f, 0.6f, -0.2f, 0.9f};
    if (alone)
        rig_add_mesh(r, corners, m->kind == MEMBRANE ? 3 : 4, (int32_t[]){0, 1, 2, 1, 0, 3}, m->kind == HINGE ? 2 : 1);
    else if (m->kind == TET)
        rig_add_block(r, 1, 1, 1, dvec_make(1, 1, 1), rig_at(0, 0, 0));
    else
        rig_add_sheet(r, 3, 3, 1, rig_at(0, 0, 0));
}

static int block_at(int32_t a, int32_t b) { return a == b ? a : a < b ? MOST_VERTICES * (a + 1) + b : block_at(b, a); }

// With one element if `alone`, and else with several that share vertices.
static void open_bench(bench *b, const material *m, bool alone) {
    const dat_potential_descriptor *kinds[] = {&dat_membrane_potential, &dat_hinge_potential, &dat_tet_potential};
    *b = (bench){.r = rig_make(), .kind = kinds[m->kind]};
    b->r.def.dt = DT;
    add_body(&b->r, m, alone);
    insides_open(&b->in, &b->r);
    const dat_system *system = &b->r.world->system;
    dat_potential_source source = {.scene = b->r.scene,
                                   .layout = &b->in.layout,
                                   .model = &system->model,
                                   .elements = &system->elements,
                                   .rest = b->in.rest,
                                   .dt = DT,
                                   .kept = &b->in.pool};
    dat_stencil_set *set = b->set = insides_take(&b->in, 1, b->kind->size);
    assert_ok(b->kind->create(set, &source));
    assert_in_range(set->count, alone ? 1 : 6, alone ? 1 : 8);
    set->changes = insides_take(&b->in, set->count, sizeof *set->changes);
    set->links = insides_take(&b->in, set->count, sizeof *set->links);
    for (int32_t i = 0; i < set->count; i++)
        for (int high = 1, link = 0; high < set->corner_count; high++)
            for (int low = 0; low < high; low++)
                set->links[i].at[link++] = block_at(set->corners[i].at[low], set->corners[i].at[high]);
    b->count = b->r.vertex_count;
    b->timing = (dat_timing){.dt = DT, .per_dt = 1 / DT, .h = DT, .per_h_sq = UNPROJECTED, .iteration = 1};
    b->iterate = (dat_iterate){.x = b->x,
                               .start = b->start,
                               .move = b->move,
                               .trial = b->trial,
                               .bodies = system->model.vertices.bodies,
                               .limits = &b->limits,
                               .timing = &b->timing};
    b->assembly = (dat_assembly){.gradient = b->gradient, .stored = b->stored, .blocks = b->blocks};
}

static void close_bench(bench *b) {
    dat_pool_free(&b->in.pool);
    rig_free(&b->r);
}

static void run_and_clear(bench *b, dat_program *program) {
    dat_device *device = b->r.world->system.model.device;
    assert_ok(dat_program_run(program, device, NULL));
    dat_program_clear(program, device);
}

static void run(bench *b, void (*write)(dat_program *, const void *, const dat_iterate *)) {
    dat_program program = {0};
    if (write) write(&program, b->set, &b->iterate);
    run_and_clear(b, &program);
}

// Returns the energy.
static double assemble(bench *b) {
    memset(b->gradient, 0, sizeof b->gradient), memset(b->stored, 0, sizeof b->stored);
    memset(b->blocks, 0, sizeof b->blocks);
    dat_program program = {0};
    for (const int32_t *first = b->set->colour_first; first < b->set->colour_first + b->set->colour_count; first++)
        b->kind->assemble(&program, b->set, &b->iterate, &b->assembly,
                          DAT_KEEP(&program, dat_range, first[0], first[1]));
    run_and_clear(b, &program);
    double energy = 0;
    for (int32_t i = 0; i < b->set->count; i++) energy += b->set->energies[i];
    return energy;
}

static double uniform(bench *b, double least, double most) { return rig_uniform(&b->r.random, least, most); }
static rig_frame any_frame(bench *b) {
    return rig_turned(rig_at(0, 0, 0), rig_direction(&b->r.random), uniform(b, 0, 7));
}

// Stretches by up to e^strain along any axes, some of them alike, and turns.
static void deform(bench *b, dvec *x, double strain) {
    rig_frame from = any_frame(b), to = any_frame(b);
    double s[3];
    for (int k = 0; k < 3; k++) s[k] = k && uniform(b, 0, 1) < 0.25 ? s[k - 1] : exp(uniform(b, -strain, strain));
    for (int32_t v = 0; v < b->count; v++) {
        dvec at = b->in.rest[v];
        if (b->set->count > 1) at = dvec_add_scaled(at, rig_direction(&b->r.random), fmin(strain, 0.1));
        x[v] = rig_direction_in(&to, s[0] * dvec_dot(at, from.axes[0]), s[1] * dvec_dot(at, from.axes[1]),
                                s[2] * dvec_dot(at, from.axes[2]));
    }
}

// From a ten-thousandth to where the barrier against going flat acts.
static double any_strain(bench *b) { return uniform(b, 0, 1) < 0.5 ? pow(10, uniform(b, -4, 0)) : uniform(b, 0.5, 2); }

// After a move that would take its strain far on, a plastic tet expects to go on flowing, and has its true Hessian.
static void begin(bench *b) {
    for (int32_t v = 0; v < b->count; v++) b->move[v] = dvec_scale(b->x[v], 100);
    run(b, b->kind->begin);
    run(b, b->kind->remember);
}

static double size_of(const bench *b, const dvec *a) {
    double sum = 0;
    for (int32_t v = 0; v < b->count; v++) sum += dvec_length_sq(a[v]);
    return sqrt(sum);
}

static dmat block_of(const bench *b, int32_t row, int32_t column) {
    return row <= column ? b->blocks[block_at(row, column)] : dmat_transposed(b->blocks[block_at(row, column)]);
}

// Of the first element: its volume or area.
static double measure_of(const bench *b, const dvec *x) {
    const int32_t *at = b->set->corners[0].at;
    dvec normal = dvec_cross(dvec_sub(x[at[1]], x[at[0]]), dvec_sub(x[at[2]], x[at[0]]));
    return b->set->corner_count == 3 ? dvec_length(normal) / 2 : dvec_dot(normal, dvec_sub(x[at[3]], x[at[0]])) / 6;
}

static double stored_energy(const bench *b) {
    double sum = 0;
    for (int32_t v = 0; v < b->count; v++) sum += b->stored[v];
    return sum;
}

// mu/2 (tr F^T F - dimensions) - mu (J - 1) + (lambda + mu)/2 (J - 1)^2, less the square of the stress over yield.
static void a_stretched_element_has_the_textbooks_energy(void **state) {
    (void)state;
    FOR_EACH_MATERIAL(m) {
        if (m->kind == HINGE) continue;
        bench b;
        open_bench(&b, m, true);
        const dvec *rest = b.in.rest;
        dvec normal = dvec_cross(dvec_sub(rest[1], rest[0]), dvec_sub(rest[2], rest[0]));
        normal = dvec_scale(normal, 1 / dvec_length(normal));
        for (int trial = 0; trial < 100; trial++) {
            dvec first = dvec_cross(normal, rig_direction(&b.r.random));
            first = dvec_scale(first, 1 / dvec_length(first));
            double strain = trial % 2 ? 0.35 : 1e-3, s[3], j = 1, squares = 0, green_trace = 0, green_sq = 0;
            for (int k = 0; k < 3; k++) {
                s[k] = k == 2 && m->kind == MEMBRANE ? 1 : 1 + strain * uniform(&b, -0.5, 2);
                double green = (s[k] * s[k] - 1) / 2;
                j *= s[k], squares += s[k] * s[k], green_trace += green, green_sq += green * green;
            }
            rig_frame to = any_frame(&b);
            for (int32_t v = 0; v < b.count; v++) {
                b.start[v] = rest[v];
                b.x[v] = rig_direction_in(&to, s[0] * dvec_dot(rest[v], first),
                                          s[1] * dvec_dot(rest[v], dvec_cross(normal, first)),
                                          s[2] * dvec_dot(rest[v], normal));
            }
            double stored = MU / 2 * (squares - 3) - MU * (j - 1) + (m->lambda + MU) / 2 * (j - 1) * (j - 1);
            double viscous = m->damping / DT * (MU * green_sq + m->lambda / 2 * green_trace * green_trace);
            double excess = fmax(MU * sqrt(3 * (squares - 3 * cbrt(j * j))) - m->yield_stress, 0);
            double released = excess * excess / (2 * (3 * MU + m->hardening));
            begin(&b);
            assert_near(assemble(&b) / measure_of(&b, rest), stored - released + viscous, 1e-6 * (stored + viscous));
            assert_near(stored_energy(&b) / measure_of(&b, rest), stored - released, 1e-6 * stored);
        }
        close_bench(&b);
    }
}

static void a_folded_hinge_has_the_energy_of_its_angle(void **state) {
    (void)state;
    FOR_EACH_MATERIAL(m) {
        if (m->kind != HINGE) continue;
        bench b;
        open_bench(&b, m, true);
        const int32_t *at = b.set->corners[0].at;
        dvec edge = dvec_sub(b.in.rest[at[1]], b.in.rest[at[0]]), arm = dvec_sub(b.in.rest[at[3]], b.in.rest[at[0]]);
        for (int trial = 0; trial < 100; trial++) {
            double angle = uniform(&b, -1.2, 1.2);
            rig_frame turned = rig_turned(rig_at(0, 0, 0), dvec_scale(edge, 1 / dvec_length(edge)), angle);
            for (int32_t v = 0; v < b.count; v++) b.x[v] = b.start[v] = b.in.rest[v];
            b.x[at[3]] = dvec_add(b.x[at[0]], rig_direction_in(&turned, arm.x, arm.y, arm.z));
            begin(&b);
            double stored = MU * dvec_length(edge) * angle * angle / 2;
            assert_near(assemble(&b) / stored, 1 + m->damping / DT, 1e-6);
            assert_near(stored_energy(&b) / stored, 1, 1e-6);
        }
        close_bench(&b);
    }
}

// As in a solid that is all but rigid until it flows.
static void a_tet_yields_at_its_yield_stress_however_small_the_strain(void **state) {
    (void)state;
    for (int power = 2; power <= 8; power++) {
        double shear = pow(10, -power);
        bench b;
        open_bench(&b, &(material){TET, 2 * MU, 0, sqrt(3) * MU * shear / 2, 0}, true);
        rig_frame to = any_frame(&b);
        for (int32_t v = 0; v < b.count; v++) {
            dvec at = b.start[v] = b.in.rest[v];
            b.x[v] = rig_direction_in(&to, at.x + shear * at.y, at.y, at.z);
        }
        begin(&b);
        double energy = assemble(&b); // At twice the yield stress, flow releases a quarter.
        assert_near(energy / (MU * shear * shear / 2 * measure_of(&b, b.in.rest)), 0.75, 1e-6);
        close_bench(&b);
    }
}

static double change_along(bench *b, const dvec *way, double step) {
    for (int32_t v = 0; v < b->count; v++) b->trial[v] = dvec_add_scaled(b->x[v], way[v], step);
    run(b, b->kind->try_out);
    double change = 0;
    for (int32_t i = 0; i < b->set->count; i++) change += b->set->changes[i];
    return change;
}

static void the_gradient_is_the_slope_of_the_energy_that_is_tried(void **state) {
    (void)state;
    FOR_EACH_MATERIAL(m) {
        bench b;
        open_bench(&b, m, false);
        for (int trial = 0; trial < 200; trial++) {
            double strain = any_strain(&b), step = 1e-5 * fmin(strain, 0.01), slope = 0;
            deform(&b, b.x, strain), deform(&b, b.start, strain);
            begin(&b);
            assemble(&b);
            dvec way[MOST_VERTICES], force = dvec_zero(), torque = dvec_zero();
            for (int32_t v = 0; v < b.count; v++) {
                way[v] = rig_direction(&b.r.random), slope += dvec_dot(b.gradient[v], way[v]);
                force = dvec_add(force, b.gradient[v]), torque = dvec_add(torque, dvec_cross(b.x[v], b.gradient[v]));
            }
            double size = size_of(&b, b.gradient);
            assert_true(size > 0 && change_along(&b, way, 0) == 0);
            assert_near((change_along(&b, way, step) - change_along(&b, way, -step)) / (2 * step), slope, 1e-5 * size);
            assert_near(dvec_length(force) + dvec_length(torque), 0, 1e-10 * size);
        }
        close_bench(&b);
    }
}

// The Hessian leaves out what the stress of damping gives, and a hinge's moment. So those are zero here.
static void the_unprojected_hessian_is_the_slope_of_the_gradient(void **state) {
    (void)state;
    FOR_EACH_MATERIAL(m) {
        bench b;
        open_bench(&b, m, false);
        for (int trial = 0; trial < 200; trial++) {
            double strain = any_strain(&b), step = 1e-5 * fmin(strain, 0.01);
            deform(&b, b.start, m->kind == HINGE ? 0 : strain);
            memcpy(b.x, b.start, sizeof b.x);
            begin(&b);
            assemble(&b);
            dvec way[MOST_VERTICES], product[MOST_VERTICES] = {{0}};
            for (int32_t v = 0; v < b.count; v++) way[v] = rig_direction(&b.r.random);
            for (int32_t v = 0; v < b.count; v++)
                for (int32_t w = 0; w < b.count; w++)
                    product[v] = dvec_add(product[v], dmat_times(block_of(&b, v, w), way[w]));
            double size = size_of(&b, product);
            for (int side = -1; side <= 1; side += 2) {
                for (int32_t v = 0; v < b.count; v++) b.x[v] = dvec_add_scaled(b.start[v], way[v], side * step);
                assemble(&b);
                for (int32_t v = 0; v < b.count; v++)
                    product[v] = dvec_add_scaled(product[v], b.gradient[v], -side / (2 * step));
            }
            assert_between(size_of(&b, product) / size, 0, 1e-5);
        }
        close_bench(&b);
    }
}

typedef struct {
    double at[SIZE][SIZE];
} dense;

static void add_hessian(dense *sum, const bench *b, double sign) {
    for (int i = 0; i < 3 * b->count; i++) {
        for (int j = 0; j < 3 * b->count; j++) {
            dvec row = block_of(b, i / 3, j / 3).rows[i % 3];
            sum->at[i][j] += sign * (j % 3 == 0 ? row.x : j % 3 == 1 ? row.y : row.z);
        }
    }
}

static double trace_of_dense(const dense *m) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++) sum += fabs(m->at[i][i]);
    return sum;
}

// Whether it is positive definite with `shift` on its diagonal, by elimination.
static bool is_definite(dense m, int size, double shift) {
    for (int k = 0; k < size; k++) {
        double pivot = m.at[k][k] + shift;
        if (!(pivot > 0)) return false;
        for (int i = k + 1; i < size; i++)
            for (int j = k + 1; j < size; j++) m.at[i][j] -= m.at[i][k] * m.at[k][j] / pivot;
    }
    return true;
}

// Inertia goes down to 1e-10 of the stiffness: steel in millimetres has that at a sixtieth of a second.
static void projection_only_stiffens_and_then_inertia_makes_the_hessian_definite(void **state) {
    (void)state;
    FOR_EACH_MATERIAL(m) {
        bench b;
        open_bench(&b, m, true);
        double mass = DENSITY * fabs(measure_of(&b, b.in.rest)) / b.count;
        int needed = 0;
        for (int trial = 0; trial < 1500; trial++) {
            double strain = any_strain(&b);
            deform(&b, b.x, strain), deform(&b, b.start, strain);
            begin(&b);
            dense exact = {0}, projected = {0};
            b.timing.per_h_sq = UNPROJECTED;
            assemble(&b);
            add_hessian(&exact, &b, 1);
            double scale = trace_of_dense(&exact), inertia = scale * pow(10, uniform(&b, -10, -1));
            b.timing.per_h_sq = inertia / mass;
            assemble(&b);
            add_hessian(&projected, &b, 1);
            if (!is_definite(projected, 3 * b.count, inertia))
                fail_msg("material %d, strain %g, inertia %g", (int)(m - MATERIALS), strain, inertia / scale);
            needed += !is_definite(exact, 3 * b.count, inertia);
            for (int i = 0; i < SIZE; i++)
                for (int j = 0; j < SIZE; j++) projected.at[i][j] -= exact.at[i][j];
            // A membrane clamps the coupling of its stretches, which is no stiffening.
            if (m->kind == TET) assert_true(is_definite(projected, 3 * b.count, 1e-12 * scale));
        }
        assert_true(m->kind == HINGE || needed > 100);
        close_bench(&b);
    }
}

static void an_element_at_rest_is_not_projected(void **state) {
    (void)state;
    FOR_EACH_MATERIAL(m) {
        bench b;
        open_bench(&b, m, false);
        deform(&b, b.x, 0), deform(&b, b.start, 0);
        begin(&b);
        dense change = {0};
        assert_near(assemble(&b), 0, 1e-20);
        add_hessian(&change, &b, 1);
        double scale = trace_of_dense(&change);
        b.timing.per_h_sq = 0;
        assemble(&b);
        add_hessian(&change, &b, -1);
        assert_between(trace_of_dense(&change) / scale, 0, 1e-12);
        close_bench(&b);
    }
}

static void the_share_that_an_element_allows_keeps_it_from_going_flat(void **state) {
    (void)state;
    FOR_EACH_MATERIAL(m) {
        if (m->kind == HINGE || m->damping > 0) continue;
        bench b;
        open_bench(&b, m, true);
        for (int trial = 0; trial < 1000; trial++) {
            deform(&b, b.x, any_strain(&b));
            double length = pow(10, uniform(&b, -2, 1)), before = measure_of(&b, b.x), least = DAT_LEAST_KEPT * before;
            if ((b.timing.drives = trial % 2))
                least = fmax(least, fmin(before, DAT_TIGHTEST_J * measure_of(&b, b.in.rest)));
            for (int32_t v = 0; v < b.count; v++) b.move[v] = dvec_scale(rig_direction(&b.r.random), length);
            b.limits.by_elements = bits_of(1);
            run(&b, b.kind->limit);
            double share = float_of(b.limits.by_elements);
            assert_between(share, b.timing.drives ? 0 : 1e-4, 1);
            for (int part = 1; part <= 16; part++) {
                for (int32_t v = 0; v < b.count; v++)
                    b.trial[v] = dvec_add_scaled(b.x[v], b.move[v], share * part / 16);
                assert_between(measure_of(&b, b.trial) / least, 1 - 1e-9, DBL_MAX);
            }
        }
        close_bench(&b);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stretched_element_has_the_textbooks_energy),
        cmocka_unit_test(a_folded_hinge_has_the_energy_of_its_angle),
        cmocka_unit_test(a_tet_yields_at_its_yield_stress_however_small_the_strain),
        cmocka_unit_test(the_gradient_is_the_slope_of_the_energy_that_is_tried),
        cmocka_unit_test(the_unprojected_hessian_is_the_slope_of_the_gradient),
        cmocka_unit_test(projection_only_stiffens_and_then_inertia_makes_the_hessian_definite),
        cmocka_unit_test(an_element_at_rest_is_not_projected),
        cmocka_unit_test(the_share_that_an_element_allows_keeps_it_from_going_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
