// A kind of element as a Newton solver sees it: stencils of two to four soft vertices, each with an energy in double,
// its gradient, and a Hessian that inertia makes positive definite.
#ifndef DAT_FORCES_POTENTIAL_H
#define DAT_FORCES_POTENTIAL_H

#include "forces/elements.h"
#include "geometry/arc.h"
#include "math/matrix.h"
#include "math/precise.h"

// Of the step, or the part of one, that is being solved.
typedef struct {
    double dt, per_dt;
    double h, per_h_sq; // The time over which a force acts: dt, or 2/3 of it with BDF2.
    double past;        // 1 with BDF2, else 0.
    int32_t holds_friction;
    int32_t iteration;
    int32_t drives; // Scripts move in this iteration, so nothing may be squeezed past its limit.
} dat_timing;

// What a move of one body has met, as floats' bits.
typedef struct {
    uint32_t by_elements, by_contact; // The shares of it that are safe.
    uint32_t longest, longest_driven; // [m] of a free vertex, and of one that follows a script
    uint32_t longest_part;            // [m] of the solves whose sum is a vertex's move
} dat_body_limits;

// Its arrays are by vertex.
typedef struct {
    dvec *x, *start;
    dvec *move;                 // Proposed; of a rigid vertex, its chord.
    dvec *trial;                // Some share of the way along that.
    dat_rotation *trial_frames; // By segment of the rods.
    const int32_t *bodies;
    dat_body_limits *limits; // By body.
    dat_timing *timing;
} dat_iterate;

// By soft vertex, but for the blocks, which are as dat_equations has them.
typedef struct {
    dvec *gradient;
    double *stored; // [J] its share of the elastic energy
    dmat *blocks;
} dat_assembly;

typedef struct {
    int32_t at[6]; // The blocks between corners 0 and 1, 0 and 2, 1 and 2, 0 and 3, ...
} dat_links;

// They are in order of colour, and no two of a colour share a vertex.
typedef struct {
    int32_t count, corner_count;
    bool is_gathered; // Set before it is created: vertices gather from these, so they are all of one colour.
    dat_int4 *corners;
    dat_links *links;
    int32_t further_link_count; // Of each stencil: those that reach nodes which are not its corners.
    int32_t *further_links;
    double *energies; // [J] at the iterate
    double *changes;  // [J] from there to the trial

    // On the host; the last three only while the layout lasts.
    int32_t colour_count, *colour_first;
    dat_int4 *host_corners;
    dat_couple *host_further_links;
    int32_t *origins; // Each one's place before they were ordered.
} dat_stencil_set;

typedef struct {
    const dat_scene *scene;
    const dat_layout *layout;
    const dat_model *model;
    const dat_elements *elements;
    const dvec *rest, *origin; // By vertex, on the host, as dat_vertices has them.
    double dt;
    dat_pool *kept;     // Lasts as long as the model.
    int32_t first_spin; // The node of the rods' first segment.
} dat_potential_source;

// A kind's struct begins with its dat_stencil_set, and starts as all zeros.
typedef struct {
    size_t size;
    // Calls dat_stencil_set_create, and adds its own arrays.
    dat_status (*create)(void *self, const dat_potential_source *source);
    void (*begin)(dat_program *program, const void *self, const dat_iterate *iterate); // At a step's start; or null.
    // Adds one colour to the assembly, and notes its energies.
    void (*assemble)(dat_program *program, const void *self, const dat_iterate *iterate, const dat_assembly *assembly,
                     const dat_range *colour);
    // Once the iterate has the linear system's solution for its move; or null.
    void (*remember)(dat_program *program, const void *self, const dat_iterate *iterate);
    void (*limit)(dat_program *program, const void *self, const dat_iterate *iterate); // Lowers `by_elements`; or null.
    void (*try_out)(dat_program *program, const void *self, const dat_iterate *iterate); // Sets the changes.
} dat_potential_descriptor;

#define DAT_POTENTIALS 6
extern const dat_potential_descriptor dat_membrane_potential, dat_hinge_potential, dat_tet_potential,
    dat_stitch_potential, dat_stretch_potential, dat_flexure_potential;

// All but the links and `changes`, which are the solver's to fill in.
dat_status dat_stencil_set_create(dat_stencil_set *set, const dat_potential_source *source, const dat_int4 *corners,
                                  int32_t count, int32_t corner_count);

static inline dat_extent dat_each_stencil(const void *self) {
    return dat_times(((const dat_stencil_set *)self)->count);
}

// In a move, no element's deformation gradient may change by more than this, which is a turn of about 40 degrees.
#define DAT_MOST_DEFORMATION 1.0
// Nor may it keep less than this share of its volume or area.
#define DAT_LEAST_KEPT 0.2
// A script squeezes no element below this share of its size at rest.
#define DAT_TIGHTEST_J 0.01
// The share of an element's inertia that its Hessian may cancel, where it is not convex.
#define DAT_SPARE_INERTIA 0.5

DAT_FN void limit_by_element(const dat_iterate *iterate, int32_t v, double share) {
    if (!(share >= 1))
        atomic_lower(&iterate->limits[iterate->bodies[v]].by_elements, bits_of(share > 0 ? share_as_float(share) : 0));
}

// The others less the first.
DAT_FN void load_edges(const dvec *x, dat_int4 corners, int count, dvec *edges) {
    DAT_UNROLL
    for (int k = 0; k < count; k++) edges[k] = dvec_sub(x[corners.at[k + 1]], x[corners.at[0]]);
}

DAT_FN dvec exact_edge(const dvec *x, dat_couple ends) { return dvec_sub(x[ends.b], x[ends.a]); }

// The block at the row of corner a and the column of corner b, for a <= b.
DAT_FN void add_block(const dat_stencil_set *set, const dat_assembly *assembly, int64_t i, int a, int b, dmat block) {
    int32_t row = set->corners[i].at[a], column = set->corners[i].at[b];
    dmat *sum = &assembly->blocks[a == b ? row : set->links[i].at[b * (b - 1) / 2 + a]];
    *sum = dmat_add(*sum, row <= column ? block : dmat_transposed(block));
}

// Adds k mode mode^T, over four corners.
DAT_FN void add_mode(const dat_stencil_set *set, const dat_assembly *assembly, int64_t i, const dvec mode[4],
                     double k) {
    dat_int4 corners = set->corners[i];
    DAT_UNROLL
    for (int b = 0; b < 4; b++) {
        dvec scaled = dvec_scale(mode[b], k);
        DAT_UNROLL
        for (int a = 0; a <= b; a++) {
            dmat *sum = &assembly->blocks[a == b ? corners.at[a] : set->links[i].at[b * (b - 1) / 2 + a]];
            *sum = corners.at[a] <= corners.at[b] ? dmat_add_outer(*sum, mode[a], scaled)
                                                  : dmat_add_outer(*sum, scaled, mode[a]);
        }
    }
}

DAT_FN void add_gradient(const dat_assembly *assembly, int32_t v, dvec gradient, double stored) {
    assembly->gradient[v] = dvec_add(assembly->gradient[v], gradient), assembly->stored[v] += stored;
}

// For a stencil of two corners. `toward` is the unit vector from the first to the second, and the last two are its
// stiffnesses.
DAT_FN void add_spring(const dat_stencil_set *set, const dat_assembly *assembly, int64_t i, dvec toward, double tension,
                       double stored, double along, double across) {
    dmat block = dmat_add_outer(dmat_isotropic(across), toward, dvec_scale(toward, along - across));
    DAT_UNROLL
    for (int end = 0; end < 2; end++) {
        add_gradient(assembly, set->corners[i].at[end], dvec_scale(toward, end ? tension : -tension), stored / 2);
        add_block(set, assembly, i, end, end, block);
    }
    add_block(set, assembly, i, 0, 1, dmat_add_scaled(dmat_isotropic(0), block, -1));
}

// What resists a change of volume or area: per unit at rest, and its derivatives by the ratio J.
typedef struct {
    double energy, slope, curvature;
} dat_squeeze;

// bulk (J - 1)^2 / 2, and below DAT_BARRIER_J the pressure barrier (DAT_BARRIER_J / J - 1)^2.
DAT_FN dat_squeeze squeeze_of(double j, double bulk, double barrier) {
    dat_squeeze squeeze = {bulk / 2 * (j - 1) * (j - 1), bulk * (j - 1), bulk};
    if (j >= DAT_BARRIER_J) return squeeze;
    double ratio = DAT_BARRIER_J / j;
    squeeze.energy += j > 0 ? barrier * (DAT_BARRIER_J * (ratio - 2 * dlog(ratio)) - j) : INFINITY;
    squeeze.slope -= barrier * (ratio - 1) * (ratio - 1);
    squeeze.curvature += 2 * barrier * (ratio - 1) * ratio / j;
    return squeeze;
}

#endif
