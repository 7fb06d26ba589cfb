// The membrane of membrane.h, with its damping, for a Newton solver. Like a tet, a triangle has a barrier against going
// flat. Its Hessian is built along its principal stretches, where the eigenvalues are known and can be clamped.
#include "device/kernel.h"
#include "forces/potential.h"
#include "math/eigen.h"

// In the plane of a triangle at rest its first edge lies along x. The gradients of the shape functions of corners 1 and
// 2 are (along, skew) and (0, across).
typedef struct {
    double along, skew, across, area;
} dat_flat_shape;

typedef struct {
    double mu, lambda, damping, density, barrier;
} dat_membrane_material;

typedef struct {
    dat_stencil_set set;
    dat_flat_shape *shapes;
    dat_membrane_material *materials; // By body.
} dat_membranes;

typedef struct {
    dvec f[2];         // The columns of the deformation gradient F.
    double xx, yy, xy; // F^T F
} dat_stretch;

DAT_FN dat_stretch stretch_of(const dat_membranes *self, const dvec *x, int64_t i) {
    const dat_flat_shape *shape = &self->shapes[i];
    dvec edges[2];
    load_edges(x, self->set.corners[i], 2, edges);
    dat_stretch s;
    s.f[0] = dvec_scale(edges[0], shape->along);
    s.f[1] = dvec_add_scaled(dvec_scale(edges[0], shape->skew), edges[1], shape->across);
    s.xx = dvec_length_sq(s.f[0]), s.yy = dvec_length_sq(s.f[1]), s.xy = dvec_dot(s.f[0], s.f[1]);
    return s;
}

// For each area at rest.
typedef struct {
    dat_stretch stretch;
    dvec normal; // j long.
    double j, stored, energy;
    dat_squeeze squeeze;
    double viscous[3]; // The second Piola stress of damping: xx, yy, xy.
} dat_membrane_state;

DAT_FN dat_membrane_state membrane_at(const dat_membranes *self, const dat_membrane_material *m,
                                      const dat_iterate *iterate, const dvec *x, int64_t i) {
    dat_membrane_state state;
    dat_stretch s = state.stretch = stretch_of(self, x, i);
    state.normal = dvec_cross(s.f[0], s.f[1]), state.j = dvec_length(state.normal);
    state.squeeze = squeeze_of(state.j, m->lambda + m->mu, m->barrier);
    // The square of the stretches' difference, in a form that keeps its digits at small strain.
    double shear = ((s.xx - s.yy) * (s.xx - s.yy) + 4 * s.xy * s.xy) / (s.xx + s.yy + 2 * state.j);
    state.energy = state.stored = m->mu / 2 * shear + state.squeeze.energy;
    state.viscous[0] = state.viscous[1] = state.viscous[2] = 0;
    if (m->damping == 0) return state;
    dat_stretch was = stretch_of(self, iterate->start, i);
    double xx = s.xx - was.xx, yy = s.yy - was.yy, xy = s.xy - was.xy, rate = m->damping * iterate->timing->per_dt;
    double mean = m->lambda / 2 * (xx + yy);
    state.viscous[0] = rate * (m->mu * xx + mean), state.viscous[1] = rate * (m->mu * yy + mean);
    state.viscous[2] = rate * m->mu * xy;
    state.energy += (state.viscous[0] * xx + state.viscous[1] * yy + 2 * state.viscous[2] * xy) / 4;
    return state;
}

DAT_FN const dat_membrane_material *membrane_material_of(const dat_membranes *self, const dat_iterate *iterate,
                                                         int64_t i) {
    return &self->materials[iterate->bodies[self->set.corners[i].at[0]]];
}

// By F in the principal axes: stretching along them, shearing across, and tilting out of the plane.
typedef struct {
    double along[2], coupled, across[2], swapped, tilt[2];
} dat_membrane_stiffness;

DAT_FN dat_membrane_stiffness stiffness_of(const dat_membrane_state *state, const dat_membrane_material *m,
                                           const double sigma[2], const double viscous[3], double rate, double least) {
    double mu = m->mu, bulk = state->squeeze.curvature, tension = state->squeeze.slope - mu;
    double twist = dmax(mu + tension, least), flip = dmax(mu - tension, least);
    dat_membrane_stiffness k;
    DAT_UNROLL
    for (int p = 0; p < 2; p++) {
        k.along[p] = mu + bulk * sigma[1 - p] * sigma[1 - p] + rate * (2 * mu + m->lambda) * sigma[p] * sigma[p];
        k.across[p] = (flip + twist) / 2 + rate * mu * sigma[p] * sigma[p];
        k.tilt[p] = dmax(mu + tension * sigma[1 - p] / sigma[p] + viscous[p], least);
    }
    k.swapped = (flip - twist) / 2 + rate * mu * state->j;
    double most = sqrt((k.along[0] - least) * (k.along[1] - least));
    k.coupled = dmax(dmin((bulk + rate * m->lambda) * state->j + tension, most), -most);
    return k;
}

DAT_HEAVY_KERNEL(assemble_membranes, DAT_STAGE_SOLVE, (dat_membranes, self), (dat_iterate, iterate),
                 (dat_assembly, assembly), (dat_range, colour)) {
    int64_t t = colour->first + i;
    fetch_blocks(&self->set, assembly, t, 3);
    const dat_membrane_material *m = membrane_material_of(self, iterate, t);
    dat_flat_shape shape = self->shapes[t];
    dat_membrane_state state = membrane_at(self, m, iterate, iterate->x, t);
    self->set.energies[t] = shape.area * state.energy;

    dat_eigen2 axes = eigen2_of(state.stretch.xx, state.stretch.yy, state.stretch.xy);
    double c = axes.cosine, s = axes.sine;
    dvec u[2] = {dvec_add_scaled(dvec_scale(state.stretch.f[0], c), state.stretch.f[1], -s),
                 dvec_add_scaled(dvec_scale(state.stretch.f[0], s), state.stretch.f[1], c)};
    double sigma[2] = {dvec_length(u[0]), dvec_length(u[1])};
    u[0] = dvec_scale(u[0], 1 / sigma[0]), u[1] = dvec_scale(u[1], 1 / sigma[1]);
    dvec normal = dvec_cross(u[0], u[1]);
    double g[3][2] = {{0, 0},
                      {c * shape.along - s * shape.skew, s * shape.along + c * shape.skew},
                      {-s * shape.across, c * shape.across}};
    g[0][0] = -g[1][0] - g[2][0], g[0][1] = -g[1][1] - g[2][1];
    const double *v = state.viscous;
    double viscous[3] = {c * c * v[0] + s * s * v[1] - 2 * c * s * v[2], s * s * v[0] + c * c * v[1] + 2 * c * s * v[2],
                         c * s * (v[0] - v[1]) + (c * c - s * s) * v[2]};

    double steepness = 0, pull[2];
    DAT_UNROLL
    for (int p = 0; p < 2; p++)
        pull[p] = m->mu * (sigma[p] - sigma[1 - p]) + state.squeeze.slope * sigma[1 - p] + viscous[p] * sigma[p];
    DAT_UNROLL
    for (int a = 0; a < 3; a++) {
        dvec gradient = dvec_add_scaled(dvec_scale(u[0], pull[0] * g[a][0] + sigma[0] * viscous[2] * g[a][1]), u[1],
                                        pull[1] * g[a][1] + sigma[1] * viscous[2] * g[a][0]);
        add_gradient(assembly, self->set.corners[t].at[a], dvec_scale(gradient, shape.area),
                     shape.area * state.stored * (1.0 / 3));
        steepness += g[a][0] * g[a][0] + g[a][1] * g[a][1];
    }

    double least = -DAT_SPARE_INERTIA / 3 * m->density * iterate->timing->per_h_sq / steepness;
    dat_membrane_stiffness k = stiffness_of(&state, m, sigma, viscous, m->damping * iterate->timing->per_dt, least);
    DAT_UNROLL
    for (int b = 0; b < 3; b++) {
        DAT_UNROLL
        for (int a = 0; a <= b; a++) {
            double xx = shape.area * g[a][0] * g[b][0], yy = shape.area * g[a][1] * g[b][1];
            double xy = shape.area * g[a][0] * g[b][1], yx = shape.area * g[a][1] * g[b][0];
            dmat block = dmat_add_outer(dmat_isotropic(0), normal, dvec_scale(normal, k.tilt[0] * xx + k.tilt[1] * yy));
            block = dmat_add_outer(block, u[0],
                                   dvec_add_scaled(dvec_scale(u[0], k.along[0] * xx + k.across[0] * yy), u[1],
                                                   k.coupled * xy + k.swapped * yx));
            block = dmat_add_outer(block, u[1],
                                   dvec_add_scaled(dvec_scale(u[1], k.along[1] * yy + k.across[1] * xx), u[0],
                                                   k.coupled * yx + k.swapped * xy));
            add_block(&self->set, assembly, t, a, b, block);
        }
    }
}

DAT_THREAD_KERNEL(try_membranes, DAT_STAGE_SOLVE, (dat_membranes, self), (dat_iterate, iterate)) {
    self->set.changes[i] =
        self->shapes[i].area *
            membrane_at(self, membrane_material_of(self, iterate, i), iterate, iterate->trial, i).energy -
        self->set.energies[i];
}

// Seen along its normal, a triangle's area is a quadratic in the share.
DAT_THREAD_KERNEL(limit_membranes, DAT_STAGE_TRUNCATE, (dat_membranes, self), (dat_iterate, iterate)) {
    dat_stretch now = stretch_of(self, iterate->x, i), change = stretch_of(self, iterate->move, i);
    dvec normal = dvec_cross(now.f[0], now.f[1]);
    double j_sq = dvec_length_sq(normal), size_sq = change.xx + change.yy;
    if (size_sq * (now.xx + now.yy) < 0.25 * j_sq && size_sq < 0.25 && j_sq > 0.01) return;
    double linear = dvec_dot(normal, dvec_add(dvec_cross(now.f[0], change.f[1]), dvec_cross(change.f[0], now.f[1])));
    double room = (1 - DAT_LEAST_KEPT) * j_sq;
    if (iterate->timing->drives) room = dmin(room, j_sq - DAT_TIGHTEST_J * sqrt(j_sq));
    double share = safe_advance(room, -linear, 2 * dmax(-dvec_dot(normal, dvec_cross(change.f[0], change.f[1])), 0));
    limit_by_element(iterate, self->set.corners[i].at[0], dmin(share, DAT_MOST_DEFORMATION / sqrt(size_sq)));
}

#ifdef DAT_HOST_CODE

static dat_flat_shape shape_of(const dvec *rest, dat_int4 corners) {
    dvec edges[2];
    load_edges(rest, corners, 2, edges);
    double length = dvec_length(edges[0]), height = dvec_length(dvec_cross(edges[0], edges[1])) / length;
    return (dat_flat_shape){1 / length, -dvec_dot(edges[0], edges[1]) / (length * length * height), 1 / height,
                            length * height / 2};
}

static dat_status create(void *state, const dat_potential_source *source) {
    dat_membranes *self = state;
    const dat_layout *layout = source->layout;
    dat_int4 *corners;
    dat_flat_shape *shapes;
    dat_membrane_material *materials;
    int32_t count = 0;
    DAT_TAKE(layout->scratch, corners, layout->mesh->triangle_count);
    for (int32_t t = 0; t < layout->mesh->triangle_count; t++)
        if (is_sheet_vertex(&layout->topology, layout->given_vertex[layout->triangles[t].at[0]]))
            corners[count++] = layout->triangles[t];
    DAT_TRY(dat_stencil_set_create(&self->set, source, corners, count, 3));
    DAT_TAKE(layout->scratch, shapes, count);
    DAT_TAKE(layout->scratch, materials, source->scene->body_count);
    for (int32_t t = 0; t < count; t++) {
        int32_t body = body_at(layout, self->set.host_corners[t].at[0]);
        const dat_body_def *def = &source->scene->bodies[body].def;
        shapes[t] = shape_of(source->rest, self->set.host_corners[t]);
        // Cloth with no stiffness of its own still needs its barrier.
        double barrier = dmax(def->density * shapes[t].area / (source->dt * source->dt), (double)def->mu + def->lambda);
        materials[body] = (dat_membrane_material){def->mu, def->lambda, def->membrane_damping, def->density,
                                                  dmax(barrier, materials[body].barrier)};
    }
    DAT_ALLOCATE_COPY(source->model->device, self->shapes, shapes, count);
    DAT_ALLOCATE_COPY(source->model->device, self->materials, materials, source->scene->body_count);
    return DAT_OK;
}

static void assemble(dat_program *program, const void *self, const dat_iterate *iterate, const dat_assembly *assembly,
                     const dat_range *colour) {
    launch_assemble_membranes(program, dat_times(colour->last - colour->first), self, iterate, assembly, colour);
}

static void limit(dat_program *program, const void *self, const dat_iterate *iterate) {
    launch_limit_membranes(program, dat_each_stencil(self), self, iterate);
}

static void try_out(dat_program *program, const void *self, const dat_iterate *iterate) {
    launch_try_membranes(program, dat_each_stencil(self), self, iterate);
}

const dat_potential_descriptor dat_membrane_potential = {
    .size = sizeof(dat_membranes), .create = create, .assemble = assemble, .limit = limit, .try_out = try_out};

#endif
