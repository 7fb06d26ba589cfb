// The bending of bending.h, with its damping, for a Newton solver. The Hessian leaves out the angle's own curvature.
#include "device/kernel.h"
#include "forces/cloth/stencil_pack.h"
#include "math/pack_angles.h"

typedef struct {
    double stiffness, damping; // [N m], [s]
    double rest_angle, start_angle;
} dat_hinge;

// At the iterate. It fills two cache lines.
typedef struct {
    dvec turns[4];                           // The angle's gradient, by corner
    double stiffness, moment, stored, spare; // The third is a corner's share.
} dat_crease;

// What a hinge adds to the row of one corner, in the column of the same or a later vertex.
typedef struct {
    int32_t hinge;
    uint8_t row, column, link; // As in its corners and its dat_links
} dat_hinge_term;

// A stencil is an edge's ends, and then its wings. Its Hessian is of rank one, so vertices gather their rows from
// little, and each block is fetched once and not once for each colour.
typedef struct {
    dat_stencil_set set;
    dat_hinge *at;
    dat_crease *creases;
    int32_t vertex_count;
    int64_t *first; // Into `terms`, and one more. By vertex: those of its diagonal, and then of its links.
    dat_hinge_term *terms;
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
    fold.angle = patan2(sine, cosine);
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

DAT_PACK_KERNEL(crease_hinges, DAT_STAGE_SOLVE, (dat_hinges, self), (dat_iterate, iterate)) {
    pstencils stencils = pack_stencils(&self->set, i, tile_size);
    prefetch_ahead(&self->creases[i], DAT_PACK * sizeof(dat_crease), 2);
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
    const pdouble numbers[4][4] = {{turns[0].x, turns[0].y, turns[0].z, turns[1].x},
                                   {turns[1].y, turns[1].z, turns[2].x, turns[2].y},
                                   {turns[2].z, turns[3].x, turns[3].y, turns[3].z},
                                   {bend.stiffness, bend.moment, bend.stored / 4, psplat(0)}};
    double *places[DAT_PACK];
    FOR_EACH_PLACE(j) places[j] = (double *)&self->creases[stencils.at[j]];
    DAT_UNROLL
    for (int k = 0; k < 4; k++) pscatter_four(places, tile_size, 4 * k, numbers[k], false);
}

// One element for each soft vertex.
DAT_KERNEL(gather_hinges, DAT_STAGE_SOLVE, 1, 64, 1, (dat_hinges, self), (dat_assembly, assembly)) {
    const int64_t *first = self->first + 2 * i;
    dmat diagonal = assembly->blocks[i];
    dvec gradient = dvec_zero();
    double stored = 0;
    for (const dat_hinge_term *term = self->terms + first[0]; term < self->terms + first[1]; term++) {
        const dat_crease *crease = &self->creases[term->hinge];
        dvec turn = crease->turns[term->row];
        prefetch_ahead(crease, sizeof *crease, 16);
        diagonal = dmat_add_outer(diagonal, turn, dvec_scale(turn, crease->stiffness));
        gradient = dvec_add_scaled(gradient, turn, crease->moment), stored += crease->stored;
    }
    assembly->blocks[i] = diagonal, add_gradient(assembly, (int32_t)i, gradient, stored);
    for (const dat_hinge_term *term = self->terms + first[1]; term < self->terms + first[2]; term++) {
        const dat_crease *crease = &self->creases[term->hinge];
        dmat *sum = &assembly->blocks[self->set.links[term->hinge].at[term->link]];
        prefetch_ahead(sum, sizeof *sum, 16);
        *sum =
            dmat_add_outer(*sum, crease->turns[term->row], dvec_scale(crease->turns[term->column], crease->stiffness));
    }
}

DAT_PACK_KERNEL(try_hinges, DAT_STAGE_SOLVE, (dat_hinges, self), (dat_iterate, iterate)) {
    pstencils stencils = pack_stencils(&self->set, i, tile_size);
    note_changes(&self->set, &stencils,
                 bending_of(self, &stencils, iterate->timing, fold_of(iterate->trial, &stencils).angle).energy);
}

#ifdef DAT_HOST_CODE

// Moves the cursors of its terms' lists on, and writes them there unless `terms` is null.
static void list_terms(const dat_stencil_set *set, int32_t hinge, int64_t *next, dat_hinge_term *terms) {
    const int32_t *corners = set->host_corners[hinge].at;
    for (uint8_t b = 0; b < 4; b++)
        for (uint8_t a = 0; a <= b; a++) {
            uint8_t row = corners[a] < corners[b] ? a : b;
            int64_t place = next[2 * (int64_t)corners[row] + (a != b)]++;
            if (terms)
                terms[place] = (dat_hinge_term){hinge, row, (uint8_t)(a + b - row), (uint8_t)(b * (b - 1) / 2 + a)};
        }
}

static dat_status add_terms(dat_hinges *self, const dat_potential_source *source) {
    const dat_stencil_set *set = &self->set;
    dat_device *device = source->model->device;
    self->vertex_count = set->count > 0 ? source->layout->soft_count : 0;
    int64_t list_count = 2 * (int64_t)self->vertex_count, term_count = 10 * (int64_t)set->count, *first;
    dat_hinge_term *terms;
    DAT_TAKE(source->layout->scratch, first, list_count + 1);
    DAT_TAKE(source->layout->scratch, terms, term_count);
    for (int32_t hinge = 0; hinge < set->count; hinge++) list_terms(set, hinge, first + 1, NULL);
    for (int64_t list = 0; list < list_count; list++) first[list + 1] += first[list];
    DAT_ALLOCATE_COPY(device, self->first, first, list_count + 1);
    for (int32_t hinge = 0; hinge < set->count; hinge++) list_terms(set, hinge, first, terms);
    DAT_ALLOCATE_COPY(device, self->terms, terms, term_count);
    DAT_ALLOCATE(device, self->creases, set->count);
    return DAT_OK;
}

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
    self->set.is_gathered = true;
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
    return add_terms(self, source);
}

static void begin(dat_program *program, const void *self, const dat_iterate *iterate) {
    if (((const dat_hinges *)self)->is_damped) launch_begin_hinges(program, dat_each_stencil(self), self, iterate);
}

static void assemble(dat_program *program, const void *self, const dat_iterate *iterate, const dat_assembly *assembly,
                     const dat_range *colour) {
    (void)colour;
    launch_crease_hinges(program, dat_each_stencil(self), self, iterate);
    launch_gather_hinges(program, dat_times(((const dat_hinges *)self)->vertex_count), self, assembly);
}

static void try_out(dat_program *program, const void *self, const dat_iterate *iterate) {
    launch_try_hinges(program, dat_each_stencil(self), self, iterate);
}

const dat_potential_descriptor dat_hinge_potential = {
    .size = sizeof(dat_hinges), .create = create, .begin = begin, .assemble = assemble, .try_out = try_out};

#endif
