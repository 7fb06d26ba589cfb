// The bending of bending.h, with its damping, for a Newton solver. The Hessian leaves out the angle's own curvature.
#include "device/kernel.h"
#include "forces/cloth/stencil_pack.h"

typedef struct {
    double stiffness, damping; // [N m], [s]
    double rest_angle, start_angle;
} dat_hinge;

// A stencil is an edge's ends, and then its wings.
typedef struct {
    dat_stencil_set set;
    dat_hinge *at;
    bool is_damped;
} dat_hinges;

typedef struct {
    pvec edges[3], normals[2];
    pdouble length, angle;
} pfold;

DAT_FN pfold fold_of(const dvec *x, const pstencils *stencils) {
    pfold fold;
    pack_edges(x, stencils, 3, fold.edges);
    fold.normals[0] = pvec_cross(fold.edges[0], fold.edges[1]);
    fold.normals[1] = pvec_cross(fold.edges[2], fold.edges[0]);
    fold.length = pvec_length(fold.edges[0]);
    pdouble sine = fold.length * pvec_dot(fold.normals[0], fold.edges[2]),
            cosine = pvec_dot(fold.normals[0], fold.normals[1]);
    PACK(fold.angle, j, datan2(pat(sine, j), pat(cosine, j)));
    return fold;
}

typedef struct {
    pdouble stored, energy, moment, stiffness;
} pbending;

DAT_FN pbending bending_of(const dat_hinges *self, const pstencils *stencils, const dat_timing *timing, pdouble angle) {
    pdouble stiffness, rate, bend, turn;
    PACK(stiffness, j, self->at[stencils->at[j]].stiffness);
    PACK(rate, j, self->at[stencils->at[j]].damping);
    PACK(bend, j, self->at[stencils->at[j]].rest_angle);
    PACK(turn, j, self->at[stencils->at[j]].start_angle);
    rate *= timing->per_dt, bend = angle - bend, turn = angle - turn;
    pbending made = {stiffness / 2 * (bend * bend), stiffness / 2 * (bend * bend + rate * turn * turn),
                     stiffness * (bend + rate * turn), stiffness * (1 + rate)};
    return made;
}

DAT_PACK_KERNEL(begin_hinges, DAT_STAGE_SOLVE, (dat_hinges, self), (dat_iterate, iterate)) {
    pstencils stencils = pack_stencils(&self->set, i, tile_size);
    pdouble angle = fold_of(iterate->start, &stencils).angle;
    FOR_FILLED_PLACES(j, tile_size) self->at[i + j].start_angle = pat(angle, j);
}

DAT_PACK_KERNEL(assemble_hinges, DAT_STAGE_SOLVE, (dat_hinges, self), (dat_iterate, iterate), (dat_assembly, assembly),
                (dat_range, colour)) {
    pstencils stencils = pack_stencils(&self->set, colour->first + i, tile_size);
    fetch_links(&self->set, assembly, &stencils, 6);
    pfold fold = fold_of(iterate->x, &stencils);
    pbending bend = bending_of(self, &stencils, iterate->timing, fold.angle);
    note_energies(&self->set, &stencils, bend.energy);
    pdouble per_length_sq = 1 / (fold.length * fold.length);
    pvec turns[4] = {pvec_zero(), pvec_zero(), pvec_zero(), pvec_zero()};
    DAT_UNROLL
    for (int wing = 0; wing < 2; wing++) {
        pdouble foot = pvec_dot(fold.edges[1 + wing], fold.edges[0]) * per_length_sq;
        turns[2 + wing] = pvec_scale(fold.normals[wing], fold.length / pvec_length_sq(fold.normals[wing]));
        turns[0] = pvec_add_scaled(turns[0], turns[2 + wing], foot - 1);
        turns[1] = pvec_add_scaled(turns[1], turns[2 + wing], -foot);
    }
    DAT_UNROLL
    for (int b = 0; b < 4; b++) {
        add_gradients(assembly, &stencils, b, pvec_scale(turns[b], bend.moment), bend.stored / 4);
        DAT_UNROLL
        for (int a = 0; a <= b; a++)
            add_blocks(&self->set, assembly, &stencils, a, b,
                       pmat_outer(turns[a], pvec_scale(turns[b], bend.stiffness)));
    }
}

DAT_PACK_KERNEL(try_hinges, DAT_STAGE_SOLVE, (dat_hinges, self), (dat_iterate, iterate)) {
    pstencils stencils = pack_stencils(&self->set, i, tile_size);
    note_changes(&self->set, &stencils,
                 bending_of(self, &stencils, iterate->timing, fold_of(iterate->trial, &stencils).angle).energy);
}

#ifdef DAT_HOST_CODE

// The triangles at an edge are hinged each to the next.
static dat_status create(void *state, const dat_potential_source *source) {
    dat_hinges *self = state;
    const dat_layout *layout = source->layout;
    dat_int4 *corners;
    dat_hinge *hinges;
    int32_t count = 0;
    DAT_TAKE(layout->scratch, corners, 3 * (int64_t)layout->mesh->triangle_count - layout->topology.edge_count);
    for (int32_t edge = 0; edge < layout->topology.edge_count; edge++) {
        dat_couple ends = layout->edges[edge];
        const dat_body_def *def = &source->scene->bodies[body_at(layout, ends.a)].def;
        for (int64_t i = 1; def->type == DAT_BODY_CLOTH && def->bending > 0 && i < wings_at(layout, edge); i++)
            corners[count++] = (dat_int4){{ends.a, ends.b, wing_at(layout, edge, i - 1), wing_at(layout, edge, i)}};
    }
    DAT_TRY(dat_stencil_set_create(&self->set, source, corners, count, 4));
    DAT_TAKE(layout->scratch, hinges, count);
    for (int32_t i = 0; i < count; i++) {
        const dat_body_def *def = &source->scene->bodies[body_at(layout, self->set.host_corners[i].at[0])].def;
        pstencils one;
        FOR_EACH_PLACE(j) one.corners[j] = self->set.host_corners[i];
        pfold fold = fold_of(source->rest, &one);
        hinges[i] = (dat_hinge){def->bending * pat(fold.length, 0), def->bending_damping, pat(fold.angle, 0),
                                pat(fold.angle, 0)};
        self->is_damped |= def->bending_damping > 0;
    }
    DAT_ALLOCATE_COPY(source->model->device, self->at, hinges, count);
    return DAT_OK;
}

static void begin(dat_program *program, const void *self, const dat_iterate *iterate) {
    if (((const dat_hinges *)self)->is_damped) launch_begin_hinges(program, dat_each_stencil(self), self, iterate);
}

static void assemble(dat_program *program, const void *self, const dat_iterate *iterate, const dat_assembly *assembly,
                     const dat_range *colour) {
    launch_assemble_hinges(program, dat_times(colour->last - colour->first), self, iterate, assembly, colour);
}

static void try_out(dat_program *program, const void *self, const dat_iterate *iterate) {
    launch_try_hinges(program, dat_each_stencil(self), self, iterate);
}

const dat_potential_descriptor dat_hinge_potential = {
    .size = sizeof(dat_hinges), .create = create, .begin = begin, .assemble = assemble, .try_out = try_out};

#endif
