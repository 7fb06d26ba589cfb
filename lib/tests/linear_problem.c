#include "linear_problem.h"

#include "device/open.h"

#include <stdlib.h>

problem *make_problem(uint64_t seed) {
    problem *p = calloc(1, sizeof *p);
    assert_non_null(p);
    p->random = seed;
    return p;
}

static void close_solver(problem *p) {
    dat_linear_destroy(&p->linear, p->device);
    dat_device_close(p->device);
    p->device = NULL, p->linear = (dat_linear){0};
}

void free_problem(problem *p) { close_solver(p), free(p); }

static dat_status create_solver(problem *p) {
    return dat_linear_create(&p->linear, p->device, &(dat_pattern){p->node_count, p->link_count, p->links, p->places});
}

void open_solver(problem *p, dat_backend backend, int32_t threads) {
    close_solver(p);
    assert_ok(dat_device_open(backend, threads, MOST_NODES, &p->device));
    assert_ok(create_solver(p));
}

int32_t random_below(problem *p, int32_t count) { return (int32_t)rig_uniform(&p->random, 0, count) % count; }

int32_t add_node(problem *p, dvec place, double mass) {
    p->places[p->node_count] = place, p->diagonal[p->node_count] = dmat_isotropic(mass);
    p->right_side[p->node_count] = dvec_scale(rig_direction(&p->random), mass);
    p->masses[p->node_count] = mass;
    return p->node_count++;
}

// It resists u . x[a] - v . x[b]. Where u and v differ, its block is not symmetric.
static void add_spring(problem *p, int32_t a, int32_t b, dvec u, dvec v, double stiffness) {
    p->diagonal[a] = dmat_add_outer(p->diagonal[a], u, dvec_scale(u, stiffness));
    p->diagonal[b] = dmat_add_outer(p->diagonal[b], v, dvec_scale(v, stiffness));
    p->off_diagonal[p->link_count] = dmat_add_outer(dmat_isotropic(0), u, dvec_scale(v, -stiffness));
    p->links[p->link_count++] = (dat_couple){a, b};
}

int32_t add_body(problem *p, const int32_t size[3], double mass, double stiffness, double skew) {
    int32_t first = p->node_count, count = size[0] * size[1] * size[2];
    for (int32_t i = 0; i < count; i++) {
        int32_t x = i % size[0], y = i / size[0] % size[1], z = i / size[0] / size[1];
        add_node(p, dvec_make(x, y, z), mass);
    }
    for (int32_t a = first; a < first + count; a++)
        for (int32_t step = 1; step < 8; step++) {
            int32_t x = step & 1, y = step >> 1 & 1, z = step >> 2;
            dvec u = dvec_make(x, y, z), end = dvec_add(p->places[a], u);
            if (end.x < size[0] && end.y < size[1] && end.z < size[2])
                add_spring(p, a, a + x + size[0] * (y + size[1] * z), u,
                           dvec_add_scaled(u, rig_direction(&p->random), skew), mass * stiffness);
        }
    return first;
}

void add_coupling(problem *p, int32_t count, int32_t first, int32_t last, double stiffness) {
    dat_coupled_nodes *nodes = &p->nodes[p->coupling_count];
    dvec *arms = p->arms[p->coupling_count].at, normal = rig_direction(&p->random);
    dat_coupling *coupling = &p->couplings[p->coupling_count++];
    dmat across = dmat_isotropic(random_below(p, 2) * stiffness / 100);
    *coupling =
        (dat_coupling){symmetric_of(dmat_add_outer(across, normal, dvec_scale(normal, stiffness))), .has_arms = true};
    for (int32_t k = 0; k < DAT_COUPLING_NODES; k++) {
        bool is_new = false;
        while (k < count && !is_new) {
            nodes->at[k] = first + random_below(p, last - first), is_new = true;
            for (int32_t j = 0; j < k; j++) is_new &= nodes->at[j] != nodes->at[k];
        }
        coupling->weights[k] = is_new ? rig_uniform(&p->random, -1, 1) : NAN;
        arms[k] = dvec_scale(rig_direction(&p->random), is_new ? random_below(p, 3) == 0 : NAN);
        if (!is_new) nodes->at[k] = -1;
    }
}

void add_levers(problem *p, double longest) {
    dat_coupling *own = &p->couplings[p->coupling_count - 1];
    vec axis = vec_rounded(rig_direction(&p->random));
    memcpy(own->axis, &axis, sizeof own->axis);
    for (int32_t k = 0; k < DAT_COUPLING_NODES; k++) own->levers[k] = (float)rig_uniform(&p->random, -longest, longest);
}

void drop_arms(problem *p, int32_t coupling) {
    p->couplings[coupling].has_arms = false, p->arms[coupling] = (dat_arms){0};
}

dat_status try_to_solve(problem *p, double accuracy, dat_linear_report *report) {
    dat_equations *equations = &p->linear.equations;
    dat_couplings *couplings = &p->linear.couplings;
    dat_device *device = p->device;
    int32_t n = p->node_count, count = p->coupling_count;
    if (count > couplings->buffer.capacity) {
        couplings->buffer.capacity = couplings->buffer.unit_capacity = count;
        assert_ok(couplings->buffer.kind->allocate(&couplings->buffer));
    }
    assert_ok(dat_upload(device, couplings->buffer.size, &(dat_buffer_size){count, count}, 1, sizeof(dat_buffer_size)));
    assert_ok(dat_upload(device, couplings->nodes, p->nodes, count, sizeof *p->nodes));
    assert_ok(dat_upload(device, couplings->at, p->couplings, count, sizeof *p->couplings));
    assert_ok(dat_upload(device, couplings->arms, p->arms, count, sizeof *p->arms));
    assert_ok(dat_upload(device, equations->blocks, p->diagonal, n, sizeof(dmat)));
    assert_ok(dat_upload(device, equations->blocks + n, p->off_diagonal, p->link_count, sizeof(dmat)));
    assert_ok(dat_upload(device, equations->right_side, p->right_side, n, sizeof(dvec)));
    assert_ok(dat_upload(device, equations->held, p->held, n, 1));
    if (p->tells_masses) assert_ok(dat_upload(device, equations->inertias, p->masses, n, sizeof *p->masses));
    DAT_TRY(dat_linear_solve(&p->linear, (dat_accuracy){accuracy, accuracy}, NULL, report));
    return dat_download(device, p->solution, equations->solution, n, sizeof(dvec));
}

dat_linear_report solve(problem *p, double accuracy) {
    dat_linear_report report;
    assert_ok(try_to_solve(p, accuracy, &report));
    return report;
}

dvec coupled_sum(const problem *p, int32_t coupling, const dvec *x) {
    const dat_coupling *own = &p->couplings[coupling];
    const int32_t *at = p->nodes[coupling].at;
    dvec sum = {0, 0, 0};
    for (int32_t k = 0; k < DAT_COUPLING_NODES && at[k] >= 0; k++)
        sum = dvec_add(sum, dvec_add_scaled(dvec_cross(x[at[k]], p->arms[coupling].at[k]), x[at[k]], own->weights[k]));
    return sum;
}

void multiply(const problem *p, const dvec *x, dvec *y) {
    for (int32_t a = 0; a < p->node_count; a++) y[a] = dmat_times(p->diagonal[a], x[a]);
    for (int32_t l = 0; l < p->link_count; l++) {
        int32_t a = p->links[l].a, b = p->links[l].b;
        y[a] = dvec_add(y[a], dmat_times(p->off_diagonal[l], x[b]));
        y[b] = dvec_add(y[b], dmat_times(dmat_transposed(p->off_diagonal[l]), x[a]));
    }
    for (int32_t c = 0; c < p->coupling_count; c++) {
        const dat_coupling *own = &p->couplings[c];
        const int32_t *at = p->nodes[c].at;
        dvec force = dmat_times(whole_of(own->stiffness), coupled_sum(p, c, x));
        for (int32_t k = 0; k < DAT_COUPLING_NODES && at[k] >= 0; k++)
            y[at[k]] = dvec_add(y[at[k]], dvec_add_scaled(dvec_cross(p->arms[c].at[k], force), force, own->weights[k]));
        dvec along = {0, 0, 0}, axis = dvec_of(vec_at(own->axis, 0));
        for (int32_t k = 0; k < DAT_COUPLING_NODES && at[k] >= 0; k++)
            along = dvec_add_scaled(along, x[at[k]], own->levers[k]);
        for (int32_t k = 0; k < DAT_COUPLING_NODES && at[k] >= 0; k++)
            y[at[k]] = dvec_add_scaled(y[at[k]], axis, dvec_dot(axis, along) * own->levers[k]);
    }
}

static void solve_densely(const problem *p, dvec *solution) {
    int32_t n = 3 * p->node_count;
    double *a = calloc((size_t)n * (size_t)(n + 1), sizeof *a), *unit = a + n * n, *x = (double *)solution;
    const double *given = (const double *)p->right_side;
    assert_non_null(a);
    memcpy(x, given, (size_t)n * sizeof *x);
    for (int32_t j = 0; j < n; j++) unit[j] = 1, multiply(p, (dvec *)unit, (dvec *)(a + j * n)), unit[j] = 0;
    for (int32_t j = 0; j < n; j++)
        for (int32_t i = 0; i < n && p->held[j / 3]; i++) {
            if (!p->held[i / 3]) x[i] -= a[j * n + i] * given[j];
            a[j * n + i] = a[i * n + j] = i == j;
        }
    for (int32_t i = 0; i < n; i++) {
        for (int32_t j = 0; j <= i; j++) {
            double sum = a[i * n + j];
            for (int32_t k = 0; k < j; k++) sum -= a[i * n + k] * a[j * n + k];
            a[i * n + j] = j < i ? sum / a[j * n + j] : sqrt(sum);
        }
        for (int32_t k = 0; k < i; k++) x[i] -= a[i * n + k] * x[k];
        x[i] /= a[i * n + i];
    }
    for (int32_t i = n - 1; i >= 0; i--) {
        x[i] /= a[i * n + i];
        for (int32_t k = 0; k < i; k++) x[k] -= a[i * n + k] * x[i];
    }
    free(a);
}

double error_of(const problem *p, const dvec *truth, int32_t first, int32_t last) {
    static dvec x[MOST_NODES], y[MOST_NODES];
    double energies[2] = {0, 0};
    for (int is_error = 0; is_error < 2; is_error++) {
        for (int32_t a = 0; a < p->node_count; a++) {
            x[a] = dvec_make(0, 0, 0);
            if (a >= first && a < last && !p->held[a]) x[a] = dvec_add_scaled(truth[a], p->solution[a], -is_error);
            if (p->held[a]) assert_memory_equal(&p->solution[a], &p->right_side[a], sizeof(dvec));
        }
        multiply(p, x, y);
        for (int32_t a = first; a < last; a++) energies[is_error] += dvec_dot(x[a], y[a]);
    }
    return energies[1] == 0 ? 0 : sqrt(energies[1] / energies[0]);
}

double error_from_dense(const problem *p) {
    static dvec truth[MOST_NODES];
    solve_densely(p, truth);
    return error_of(p, truth, 0, p->node_count);
}

const dvec *plant_solution(problem *p) {
    static dvec truth[MOST_NODES];
    for (int32_t a = 0; a < p->node_count; a++) {
        dvec at = p->places[a], smooth = dvec_make(sin(at.y / 5), cos(at.z / 4 + at.x / 7), 1);
        truth[a] = dvec_add_scaled(smooth, rig_direction(&p->random), 0.01);
    }
    multiply(p, truth, p->right_side);
    for (int32_t a = 0; a < p->node_count; a++)
        if (p->held[a]) p->right_side[a] = truth[a];
    return truth;
}

dat_linear_report assert_solves(problem *p, double accuracy) {
    const dvec *truth = plant_solution(p);
    dat_linear_report report = solve(p, accuracy);
    assert_true(report.is_accurate);
    assert_between(error_of(p, truth, 0, p->node_count), 0, accuracy);
    return report;
}

void add_spokes(problem *p, int32_t hub, int32_t first, int32_t last, double stiffness) {
    for (int32_t a = first; a < last; a++) {
        add_coupling(p, 2, first, last, stiffness);
        p->nodes[p->coupling_count - 1].at[0] = a, p->nodes[p->coupling_count - 1].at[1] = hub;
    }
}

void force_cuts(problem *p, int32_t subdomain, double fill) {
    p->linear.limits.cost_per_node = 250, p->linear.limits.subdomain = subdomain, p->linear.limits.fill = fill;
}

void assert_descends(const problem *p) {
    double slope = 0;
    for (int32_t a = 0; a < p->node_count; a++) slope += dvec_dot(p->solution[a], p->right_side[a]);
    assert_between(slope, DBL_MIN, DBL_MAX);
}
