// Tets for a Newton solver. The Hessian is the exact one, with each eigenvalue that inertia might not outweigh raised.
#include "device/kernel.h"
#include "forces/solid/tet_energy.h"
#include "math/eigen.h"

typedef struct {
    dat_stencil_set set;
    dat_tet_shape *shapes;
    dat_tet_material *materials; // By body.

    // Null unless some can yield.
    const dat_tet_shape *rest_shapes;
    const dat_tet *states;
    int32_t *origins; // Into states.
    dmat *expected;   // The deviatoric stress over the yield stress, as the last linear solve had it.
} dat_tet_set;

// The metric is the slopes' Gram matrix, so its Cholesky factor will do for them. Scaling undoes its rounding's effect
// on the volume.
DAT_THREAD_KERNEL(begin_tets, DAT_STAGE_SOLVE, (dat_tet_set, self), (dat_iterate, iterate)) {
    const dat_tet *tet = &self->states[self->origins[i]];
    dat_tet_shape shape = self->rest_shapes[i];
    if (tet->plastic_strain > 0) {
        const float *m = tet->metric;
        double xx = sqrt((double)m[0]), yx = m[5] / xx, zx = m[4] / xx, yy = sqrt(m[1] - yx * yx),
               zy = (m[3] - zx * yx) / yy, zz = sqrt(m[2] - zx * zx - zy * zy);
        double scale = 1 / cube_root(6 * shape.volume * xx * yy * zz);
        shape.slopes[0] = dvec_make(scale * xx, 0, 0), shape.slopes[1] = dvec_make(scale * yx, scale * yy, 0);
        shape.slopes[2] = dvec_scale(dvec_make(zx, zy, zz), scale);
        shape.yield_stress +=
            self->materials[iterate->bodies[self->set.corners[i].at[0]]].hardening * tet->plastic_strain;
    }
    self->shapes[i] = shape;
}

DAT_FN const dat_tet_material *material_of(const dat_tet_set *self, const dat_iterate *iterate, int64_t t) {
    return &self->materials[iterate->bodies[self->set.corners[t].at[0]]];
}

DAT_FN dat_tet_state tet_at(const dat_tet_set *self, const dat_iterate *iterate, const dvec *x, int64_t t) {
    const dat_tet_material *m = material_of(self, iterate, t);
    dvec edges[3], was[3];
    load_edges(x, self->set.corners[t], 3, edges);
    load_edges(m->damping > 0 ? iterate->start : x, self->set.corners[t], 3, was);
    return tet_state_of(&self->shapes[t], m, edges, was, m->damping * iterate->timing->per_dt);
}

// A matrix, given by its columns, times a.
DAT_FN dvec combined(dmat columns, dvec a) {
    return dvec_add_scaled(dvec_add_scaled(dvec_scale(columns.rows[0], a.x), columns.rows[1], a.y), columns.rows[2],
                           a.z);
}

// Adds k times the square of a change of F, given by its columns.
DAT_RARE_FN void add_deformation(const dat_tet_set *self, const dat_assembly *assembly, int64_t t, dmat columns,
                                 double k) {
    dvec mode[4] = {dvec_zero(), dvec_zero(), dvec_zero(), dvec_zero()};
    DAT_UNROLL
    for (int a = 1; a < 4; a++)
        mode[a] = combined(columns, self->shapes[t].slopes[a - 1]), mode[0] = dvec_sub(mode[0], mode[a]);
    add_mode(&self->set, assembly, t, mode, k * self->shapes[t].volume);
}

DAT_FN bool is_positive_definite(dmat m) {
    dvec cofactors = dvec_cross(m.rows[0], m.rows[1]);
    return m.rows[0].x > 0 && cofactors.z > 0 && dvec_dot(cofactors, m.rows[2]) > 0;
}

// With F = U sigma V^T, the eigenvectors are a twist and a flip about each principal axis, and three stretchings.
DAT_RARE_FN void raise_eigenvalues(const dat_tet_set *self, const dat_assembly *assembly, int64_t t,
                                   const dat_tet_state *state, double least) {
    dat_eigen3 axes = eigen3_of(state->strain);
    const dvec *v = axes.vectors;
    dvec u[3];
    double sigma[3];
    DAT_UNROLL
    for (int k = 0; k < 3; k++) {
        u[k] = combined(state->columns, v[k]), sigma[k] = dvec_length(u[k]);
        u[k] = dvec_scale(u[k], 1 / sigma[k]);
    }
    DAT_UNROLL
    for (int k = 0; k < 3; k++) {
        int p = (k + 1) % 3, q = (k + 2) % 3;
        double value = state->shear - fabs(state->tension) * sigma[k];
        if (value >= least) continue;
        dmat turn = dmat_add_outer(dmat_isotropic(0), v[q], u[p]);
        add_deformation(self, assembly, t, dmat_add_outer(turn, v[p], dvec_scale(u[q], state->tension < 0 ? -1 : 1)),
                        (least - value) / 2);
    }
    dvec cofactors = dvec_make(sigma[1] * sigma[2], sigma[2] * sigma[0], sigma[0] * sigma[1]);
    dvec flow = dvec_add_scaled(dvec_at(sigma), cofactors, -state->per_root);
    dmat stretching = dmat_add_scaled(
        dmat_isotropic(state->shear - least),
        dmat_make(dvec_make(0, sigma[2], sigma[1]), dvec_make(sigma[2], 0, sigma[0]), dvec_make(sigma[1], sigma[0], 0)),
        state->tension);
    stretching = dmat_add_outer(stretching, cofactors, dvec_scale(cofactors, state->bulk));
    stretching = dmat_add_outer(stretching, flow, dvec_scale(flow, -state->softening));
    if (is_positive_definite(stretching)) return;
    dat_eigen3 modes = eigen3_of(stretching);
    DAT_UNROLL
    for (int k = 0; k < 3; k++) {
        if (modes.values[k] >= 0) continue;
        dmat mode = dmat_add_outer(dmat_isotropic(0), v[0], dvec_scale(u[0], modes.vectors[k].x));
        mode = dmat_add_outer(mode, v[1], dvec_scale(u[1], modes.vectors[k].y));
        mode = dmat_add_outer(mode, v[2], dvec_scale(u[2], modes.vectors[k].z));
        add_deformation(self, assembly, t, mode, -modes.values[k]);
    }
}

DAT_FN bool is_surely_convex(const dat_tet_state *state, double least) {
    double strain = sqrt(size_sq_of(state->strain)), twisting = fabs(state->tension) * sqrt(1 + 2 * strain);
    // At small strain the bulk outweighs the tension's second helping, in the mode that changes the volume.
    return state->per_root == 0 && state->shear - (strain < 0.05 ? 1 : 2) * twisting >= least;
}

// Damping's Hessian, less the part that its stress gives.
DAT_RARE_FN void add_viscosity_blocks(const dat_tet_set *self, const dat_assembly *assembly, int64_t t,
                                      const dmat *columns, const dvec slopes[4], double mu, double lambda) {
    dmat left = dmat_isotropic(0);
    DAT_UNROLL
    for (int k = 0; k < 3; k++) left = dmat_add_outer(left, columns->rows[k], columns->rows[k]);
    for (int b = 0; b < 4; b++) {
        for (int a = 0; a <= b; a++) {
            dvec own = combined(*columns, slopes[a]), other = combined(*columns, slopes[b]);
            dmat block = dmat_add_scaled(dmat_isotropic(0), left, mu * dvec_dot(slopes[a], slopes[b]));
            block = dmat_add_outer(dmat_add_outer(block, other, dvec_scale(own, mu)), own, dvec_scale(other, lambda));
            add_block(&self->set, assembly, t, a, b, block);
        }
    }
}

DAT_FN double inner(dmat a, dmat b) {
    return dvec_dot(a.rows[0], b.rows[0]) + dvec_dot(a.rows[1], b.rows[1]) + dvec_dot(a.rows[2], b.rows[2]);
}

// Flow is like friction's slip: the Hessian is soft along it only as far as the last solve expected that stress. With
// the whole of it, a tet that should unload would be thrown far into flowing the other way.
DAT_FN double trust_in_flow(const dat_tet_set *self, const dat_iterate *iterate, int64_t t, dmat deviator) {
    if (iterate->timing->iteration == 0) return 0;
    return dmin(dmax(inner(self->expected[t], deviator) / sqrt(size_sq_of(deviator)), 0), 1);
}

DAT_THREAD_KERNEL(expect_stress, DAT_STAGE_SOLVE, (dat_tet_set, self), (dat_iterate, iterate)) {
    const dat_tet_shape *shape = &self->shapes[i];
    if (shape->yield_stress > FLT_MAX) return;
    dvec edges[3], moves[3];
    load_edges(iterate->x, self->set.corners[i], 3, edges);
    load_edges(iterate->move, self->set.corners[i], 3, moves);
    dmat now = deformation_of(shape, edges), by = deformation_of(shape, moves), strain = deviator_of(strain_of(now));
    dmat change = deviator_of(
        dmat_add_scaled(strain_of(dmat_add_scaled(now, by, 0.5)), strain_of(dmat_add_scaled(now, by, -0.5)), -1));
    double size = sqrt(size_sq_of(strain)),
           yield = shape->yield_stress / (sqrt(6.0) * material_of(self, iterate, i)->mu);
    dmat expected = dmat_add(strain, change);
    bool turns_back = size > yield && inner(expected, strain) < 0;
    if (size > yield)
        expected = dmat_add_scaled(expected, strain,
                                   -trust_in_flow(self, iterate, i, strain) * inner(strain, change) / (size * size));
    self->expected[i] = dmat_add_scaled(dmat_isotropic(0), expected,
                                        turns_back ? 0 : 1 / dmax(sqrt(size_sq_of(expected)), dmax(size, yield)));
}

DAT_HEAVY_KERNEL(assemble_tets, DAT_STAGE_SOLVE, (dat_tet_set, self), (dat_iterate, iterate), (dat_assembly, assembly),
                 (dat_range, colour)) {
    int64_t t = colour->first + i;
    const dat_tet_shape *shape = &self->shapes[t];
    const dat_tet_material *m = material_of(self, iterate, t);
    dat_tet_state state = tet_at(self, iterate, iterate->x, t);
    double volume = shape->volume, steepness = 0;
    self->set.energies[t] = volume * state.energy;

    const dvec *f = state.columns.rows;
    dmat cofactors = dmat_make(dvec_cross(f[1], f[2]), dvec_cross(f[2], f[0]), dvec_cross(f[0], f[1]));
    // The second Piola stress is symmetric however it rounds, so the rounding of a stiff solid gives it no torque.
    dmat stress = dmat_add(dmat_isotropic(state.shear), state.viscous), by_rows = dmat_transposed(cofactors),
         adjugate = dmat_isotropic(0);
    DAT_UNROLL
    for (int k = 0; k < 3; k++) adjugate = dmat_add_outer(adjugate, by_rows.rows[k], by_rows.rows[k]);
    stress = dmat_add_scaled(stress, adjugate, state.tension / state.j);
    dvec slopes[4] = {dvec_scale(dvec_add(dvec_add(shape->slopes[0], shape->slopes[1]), shape->slopes[2]), -1),
                      shape->slopes[0], shape->slopes[1], shape->slopes[2]},
         growths[4];
    DAT_UNROLL
    for (int a = 0; a < 4; a++) {
        growths[a] = combined(cofactors, slopes[a]), steepness += dvec_length_sq(slopes[a]);
        add_gradient(assembly, self->set.corners[t].at[a],
                     dvec_scale(combined(state.columns, dmat_times(stress, slopes[a])), volume),
                     volume * state.stored / 4);
    }
    DAT_UNROLL
    for (int b = 0; b < 4; b++) {
        DAT_UNROLL
        for (int a = 0; a <= b; a++) {
            double k = volume * state.shear * dvec_dot(slopes[a], slopes[b]);
            dvec w =
                a == b ? dvec_zero()
                       : dvec_scale(combined(state.columns, dvec_cross(slopes[a], slopes[b])), volume * state.tension);
            dmat block = dmat_make(dvec_make(k, w.z, -w.y), dvec_make(-w.z, k, w.x), dvec_make(w.y, -w.x, k));
            add_block(&self->set, assembly, t, a, b,
                      dmat_add_outer(block, growths[a], dvec_scale(growths[b], volume * state.bulk)));
        }
    }
    if (state.softening > 0) state.softening *= trust_in_flow(self, iterate, t, deviator_of(state.strain));
    if (state.softening > 0)
        add_deformation(self, assembly, t, dmat_add_scaled(state.columns, cofactors, -state.per_root),
                        -state.softening);
    double least = -DAT_SPARE_INERTIA / 4 * m->density * iterate->timing->per_h_sq / steepness;
    if (!is_surely_convex(&state, least)) raise_eigenvalues(self, assembly, t, &state, least);
    double viscosity = volume * m->damping * iterate->timing->per_dt;
    if (viscosity > 0)
        add_viscosity_blocks(self, assembly, t, &state.columns, slopes, viscosity * m->mu, viscosity * m->lambda);
}

DAT_THREAD_KERNEL(try_tets, DAT_STAGE_SOLVE, (dat_tet_set, self), (dat_iterate, iterate)) {
    self->set.changes[i] =
        self->shapes[i].volume * tet_at(self, iterate, iterate->trial, i).energy - self->set.energies[i];
}

// The stored corners are the iterate's, rounded. Above this det, with room to spare, theirs is positive too.
DAT_FN double rounding_of_det(const dat_moving_tet *tet, double share) {
    const double shares[4] = {share, share, share, share};
    return moving_band(tet, shares, true) / 2;
}

DAT_FN bool keeps_det(const dat_moving_tet *tet, double share, double least) {
    const double shares[4] = {share, share, share, share};
    return least_along_leg(tet, shares) >= dmax(least, rounding_of_det(tet, share));
}

DAT_THREAD_KERNEL(limit_tets, DAT_STAGE_TRUNCATE, (dat_tet_set, self), (dat_iterate, iterate)) {
    dat_int4 corners = self->set.corners[i];
    dat_moving_tet tet;
    dvec changes[3];
    tet.at[0] = dvec_zero(), tet.from_origin = dvec_length(iterate->x[corners.at[0]]);
    load_edges(iterate->x, corners, 3, tet.at + 1);
    load_edges(iterate->move, corners, 3, changes);
    for (int k = 0; k < 4; k++) tet.step[k] = iterate->move[corners.at[k]];
    tet.det = det_of(tet.at[1], tet.at[2], tet.at[3]);
    double least = DAT_LEAST_KEPT * tet.det;
    if (iterate->timing->drives) least = dmax(least, dmin(tet.det, DAT_TIGHTEST_J * 6 * self->shapes[i].volume));
    double share = dmin(DAT_MOST_DEFORMATION / sqrt(size_sq_of(deformation_of(&self->shapes[i], changes))), 1);
    if (!keeps_det(&tet, share, least)) {
        double low = 0;
        for (int n = 0; n < 40 && low < 0.9 * share; n++) {
            double middle = (low + share) / 2;
            *(keeps_det(&tet, middle, least) ? &low : &share) = middle;
        }
        share = low;
    }
    limit_by_element(iterate, corners.at[0], share);
}

#ifdef DAT_HOST_CODE

static dat_tet_shape shape_of(const dvec *rest, dat_int4 corners, double yield_stress) {
    dvec edges[3];
    load_edges(rest, corners, 3, edges);
    double det = det_of(edges[0], edges[1], edges[2]);
    dat_tet_shape shape = {.volume = det / 6, .yield_stress = yield_stress};
    for (int k = 0; k < 3; k++)
        shape.slopes[k] = dvec_scale(dvec_cross(edges[(k + 1) % 3], edges[(k + 2) % 3]), 1 / det);
    return shape;
}

static dat_status create(void *state, const dat_potential_source *source) {
    dat_tet_set *self = state;
    const dat_layout *layout = source->layout;
    dat_device *device = source->model->device;
    int32_t count = layout->mesh->tet_count;
    dat_tet_shape *shapes;
    dat_tet_material *materials;
    DAT_TRY(dat_stencil_set_create(&self->set, source, layout->tets.corners, count, 4));
    DAT_TAKE(layout->scratch, shapes, count);
    DAT_TAKE(layout->scratch, materials, source->scene->body_count);
    for (int32_t t = 0; t < count; t++) {
        int32_t body = body_at(layout, self->set.host_corners[t].at[0]);
        const dat_body_def *def = &source->scene->bodies[body].def;
        shapes[t] = shape_of(source->rest, self->set.host_corners[t], def->yield_stress);
        materials[body] = (dat_tet_material){def->mu, def->lambda, def->damping, def->density, def->hardening};
    }
    DAT_ALLOCATE_COPY(device, self->shapes, shapes, count);
    DAT_ALLOCATE_COPY(device, self->materials, materials, source->scene->body_count);
    if (!source->elements->solid.can_yield) return DAT_OK;
    self->states = source->elements->solid.states;
    DAT_ALLOCATE_COPY(device, self->rest_shapes, shapes, count);
    DAT_ALLOCATE(device, self->expected, count);
    DAT_ALLOCATE_COPY(device, self->origins, self->set.origins, count);
    return DAT_OK;
}

static void begin(dat_program *program, const void *self, const dat_iterate *iterate) {
    if (((const dat_tet_set *)self)->states) launch_begin_tets(program, dat_each_stencil(self), self, iterate);
}

static void assemble(dat_program *program, const void *self, const dat_iterate *iterate, const dat_assembly *assembly,
                     const dat_range *colour) {
    launch_assemble_tets(program, dat_times(colour->last - colour->first), self, iterate, assembly, colour);
}

static void remember(dat_program *program, const void *self, const dat_iterate *iterate) {
    if (((const dat_tet_set *)self)->states) launch_expect_stress(program, dat_each_stencil(self), self, iterate);
}

static void limit(dat_program *program, const void *self, const dat_iterate *iterate) {
    launch_limit_tets(program, dat_each_stencil(self), self, iterate);
}

static void try_out(dat_program *program, const void *self, const dat_iterate *iterate) {
    launch_try_tets(program, dat_each_stencil(self), self, iterate);
}

const dat_potential_descriptor dat_tet_potential = {.size = sizeof(dat_tet_set),
                                                    .create = create,
                                                    .begin = begin,
                                                    .assemble = assemble,
                                                    .remember = remember,
                                                    .limit = limit,
                                                    .try_out = try_out};

#endif
