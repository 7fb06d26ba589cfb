// The membrane of membrane.h, with its damping, for a Newton solver. Like a tet, a triangle has a barrier against going
// flat. Its Hessian is built along its principal stretches, where the eigenvalues are known and can be clamped.
#include "device/kernel.h"
#include "forces/cloth/stencil_pack.h"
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

// Some triangles, with their shapes.
typedef struct {
    pstencils stencils;
    pdouble along, skew, across, area;
} ptriangles;

DAT_FN ptriangles pack_triangles(const dat_membranes *self, int64_t first, int filled) {
    ptriangles t;
    t.stencils = pack_stencils(&self->set, first, filled);
    PACK(t.along, j, self->shapes[t.stencils.at[j]].along);
    PACK(t.skew, j, self->shapes[t.stencils.at[j]].skew);
    PACK(t.across, j, self->shapes[t.stencils.at[j]].across);
    PACK(t.area, j, self->shapes[t.stencils.at[j]].area);
    return t;
}

typedef struct {
    pvec f[2];          // The columns of the deformation gradient F.
    pdouble xx, yy, xy; // F^T F
} pstretch;

DAT_FN pstretch stretch_of(const ptriangles *t, const dvec *x) {
    pvec edges[2];
    pack_edges(x, &t->stencils, 2, edges);
    pstretch s;
    s.f[0] = pvec_scale(edges[0], t->along);
    s.f[1] = pvec_add_scaled(pvec_scale(edges[0], t->skew), edges[1], t->across);
    s.xx = pvec_length_sq(s.f[0]), s.yy = pvec_length_sq(s.f[1]), s.xy = pvec_dot(s.f[0], s.f[1]);
    return s;
}

// For each area at rest.
typedef struct {
    pdouble mu, lambda, rate, density;
    pstretch stretch;
    pdouble j, stored, energy;
    pdouble pressure, bulk; // The slope and the curvature of the squeeze.
    pdouble viscous[3];     // The second Piola stress of damping: xx, yy, xy.
} pmembrane;

DAT_FN pmembrane membrane_at(const dat_membranes *self, const ptriangles *t, const dat_iterate *iterate,
                             const dvec *x) {
    pmembrane m;
    const dat_membrane_material *own[DAT_PACK];
    dat_squeeze squeezes[DAT_PACK];
    pstretch s = m.stretch = stretch_of(t, x);
    m.j = pvec_length(pvec_cross(s.f[0], s.f[1]));
    FOR_EACH_PLACE(k) {
        own[k] = &self->materials[iterate->bodies[t->stencils.corners[k].at[0]]];
        squeezes[k] = squeeze_of(pat(m.j, k), own[k]->lambda + own[k]->mu, own[k]->barrier);
    }
    PACK(m.mu, k, own[k]->mu);
    PACK(m.lambda, k, own[k]->lambda);
    PACK(m.rate, k, own[k]->damping * iterate->timing->per_dt);
    PACK(m.density, k, own[k]->density);
    PACK(m.stored, k, squeezes[k].energy);
    PACK(m.pressure, k, squeezes[k].slope);
    PACK(m.bulk, k, squeezes[k].curvature);
    // The square of the stretches' difference, in a form that keeps its digits at small strain.
    pdouble shear = ((s.xx - s.yy) * (s.xx - s.yy) + 4 * s.xy * s.xy) / (s.xx + s.yy + 2 * m.j);
    m.energy = m.stored += m.mu / 2 * shear;
    m.viscous[0] = m.viscous[1] = m.viscous[2] = psplat(0);
    if (!pballot(m.rate > 0)) return m;
    pstretch was = stretch_of(t, iterate->start);
    pdouble xx = pkeep(m.rate > 0, s.xx - was.xx), yy = pkeep(m.rate > 0, s.yy - was.yy),
            xy = pkeep(m.rate > 0, s.xy - was.xy);
    pdouble mean = m.lambda / 2 * (xx + yy);
    m.viscous[0] = m.rate * (m.mu * xx + mean), m.viscous[1] = m.rate * (m.mu * yy + mean);
    m.viscous[2] = m.rate * m.mu * xy;
    m.energy += (m.viscous[0] * xx + m.viscous[1] * yy + 2 * m.viscous[2] * xy) / 4;
    return m;
}

// By F in the principal axes: stretching along them, shearing across, and tilting out of the plane.
typedef struct {
    pdouble along[2], coupled, across[2], swapped, tilt[2];
} pmembrane_stiffness;

DAT_FN pmembrane_stiffness stiffness_of(const pmembrane *m, const pdouble sigma[2], const pdouble viscous[3],
                                        pdouble least) {
    pdouble mu = m->mu, bulk = m->bulk, rate = m->rate, tension = m->pressure - mu;
    pdouble twist = pmax(mu + tension, least), flip = pmax(mu - tension, least);
    pmembrane_stiffness k;
    DAT_UNROLL
    for (int p = 0; p < 2; p++) {
        k.along[p] = mu + bulk * sigma[1 - p] * sigma[1 - p] + rate * (2 * mu + m->lambda) * sigma[p] * sigma[p];
        k.across[p] = (flip + twist) / 2 + rate * mu * sigma[p] * sigma[p];
        k.tilt[p] = pmax(mu + tension * sigma[1 - p] / sigma[p] + viscous[p], least);
    }
    k.swapped = (flip - twist) / 2 + rate * mu * m->j;
    pdouble most = psqrt((k.along[0] - least) * (k.along[1] - least));
    k.coupled = pmax(pmin((bulk + rate * m->lambda) * m->j + tension, most), -most);
    return k;
}

DAT_PACK_KERNEL(assemble_membranes, DAT_STAGE_SOLVE, (dat_membranes, self), (dat_iterate, iterate),
                (dat_assembly, assembly), (dat_range, colour)) {
    ptriangles t = pack_triangles(self, colour->first + i, tile_size);
    fetch_links(&self->set, assembly, &t.stencils);
    pmembrane m = membrane_at(self, &t, iterate, iterate->x);
    note_energies(&self->set, &t.stencils, t.area * m.energy);

    dat_eigen2 axes[DAT_PACK];
    pdouble c, s;
    FOR_EACH_PLACE(j) axes[j] = eigen2_of(pat(m.stretch.xx, j), pat(m.stretch.yy, j), pat(m.stretch.xy, j));
    PACK(c, j, axes[j].cosine);
    PACK(s, j, axes[j].sine);
    pvec u[2] = {pvec_add_scaled(pvec_scale(m.stretch.f[0], c), m.stretch.f[1], -s),
                 pvec_add_scaled(pvec_scale(m.stretch.f[0], s), m.stretch.f[1], c)};
    pdouble sigma[2] = {pvec_length(u[0]), pvec_length(u[1])};
    u[0] = pvec_scale(u[0], 1 / sigma[0]), u[1] = pvec_scale(u[1], 1 / sigma[1]);
    pvec normal = pvec_cross(u[0], u[1]);
    pdouble g[3][2] = {
        {psplat(0), psplat(0)}, {c * t.along - s * t.skew, s * t.along + c * t.skew}, {-s * t.across, c * t.across}};
    g[0][0] = -g[1][0] - g[2][0], g[0][1] = -g[1][1] - g[2][1];
    const pdouble *v = m.viscous;
    pdouble viscous[3] = {c * c * v[0] + s * s * v[1] - 2 * c * s * v[2],
                          s * s * v[0] + c * c * v[1] + 2 * c * s * v[2],
                          c * s * (v[0] - v[1]) + (c * c - s * s) * v[2]};

    pdouble steepness = psplat(0), pull[2];
    DAT_UNROLL
    for (int p = 0; p < 2; p++)
        pull[p] = m.mu * (sigma[p] - sigma[1 - p]) + m.pressure * sigma[1 - p] + viscous[p] * sigma[p];
    DAT_UNROLL
    for (int a = 0; a < 3; a++) {
        pvec gradient = pvec_add_scaled(pvec_scale(u[0], pull[0] * g[a][0] + sigma[0] * viscous[2] * g[a][1]), u[1],
                                        pull[1] * g[a][1] + sigma[1] * viscous[2] * g[a][0]);
        add_gradients(assembly, &t.stencils, a, pvec_scale(gradient, t.area), t.area * m.stored * (1.0 / 3));
        steepness += g[a][0] * g[a][0] + g[a][1] * g[a][1];
    }

    pdouble least = -DAT_SPARE_INERTIA / 3 * m.density * iterate->timing->per_h_sq / steepness;
    pmembrane_stiffness k = stiffness_of(&m, sigma, viscous, least);
    DAT_UNROLL
    for (int b = 0; b < 3; b++) {
        DAT_UNROLL
        for (int a = 0; a <= b; a++) {
            pdouble xx = t.area * g[a][0] * g[b][0], yy = t.area * g[a][1] * g[b][1];
            pdouble xy = t.area * g[a][0] * g[b][1], yx = t.area * g[a][1] * g[b][0];
            pmat block = pmat_outer(normal, pvec_scale(normal, k.tilt[0] * xx + k.tilt[1] * yy));
            block = pmat_add_outer(block, u[0],
                                   pvec_add_scaled(pvec_scale(u[0], k.along[0] * xx + k.across[0] * yy), u[1],
                                                   k.coupled * xy + k.swapped * yx));
            block = pmat_add_outer(block, u[1],
                                   pvec_add_scaled(pvec_scale(u[1], k.along[1] * yy + k.across[1] * xx), u[0],
                                                   k.coupled * yx + k.swapped * xy));
            add_blocks(&self->set, assembly, &t.stencils, a, b, block);
        }
    }
}

DAT_PACK_KERNEL(try_membranes, DAT_STAGE_SOLVE, (dat_membranes, self), (dat_iterate, iterate)) {
    ptriangles t = pack_triangles(self, i, tile_size);
    note_changes(&self->set, &t.stencils, t.area * membrane_at(self, &t, iterate, iterate->trial).energy);
}

// Seen along its normal, a triangle's area is a quadratic in the share.
DAT_PACK_KERNEL(limit_membranes, DAT_STAGE_TRUNCATE, (dat_membranes, self), (dat_iterate, iterate)) {
    ptriangles t = pack_triangles(self, i, tile_size);
    pstretch now = stretch_of(&t, iterate->x), change = stretch_of(&t, iterate->move);
    pvec normal = pvec_cross(now.f[0], now.f[1]);
    pdouble j_sq = pvec_length_sq(normal), size_sq = change.xx + change.yy;
    uint32_t are_safe = pballot((size_sq * (now.xx + now.yy) < 0.25 * j_sq) & (size_sq < 0.25) & (j_sq > 0.01));
    FOR_EACH_BIT(j, ~are_safe & ((1u << tile_size) - 1)) {
        pdouble linear =
            pvec_dot(normal, pvec_add(pvec_cross(now.f[0], change.f[1]), pvec_cross(change.f[0], now.f[1])));
        pdouble curve = 2 * ppositive(-pvec_dot(normal, pvec_cross(change.f[0], change.f[1])));
        pdouble room = (1 - DAT_LEAST_KEPT) * j_sq;
        if (iterate->timing->drives) room = pmin(room, j_sq - DAT_TIGHTEST_J * psqrt(j_sq));
        double share = safe_advance(pat(room, j), -pat(linear, j), pat(curve, j));
        limit_by_element(iterate, self->set.corners[i + j].at[0],
                         dmin(share, DAT_MOST_DEFORMATION / sqrt(pat(size_sq, j))));
    }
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
