// The list of the contacts at the iterate. Each hands the next iteration what the linear solve expects of its push and
// grip.
#ifndef DAT_SOLVER_CONVERGED_CONTACTS_H
#define DAT_SOLVER_CONVERGED_CONTACTS_H

#include "linear/linear.h"
#include "solver/converged/near.h"

#define DAT_NO_KIND 3
// Of the radius. A contact that is no deeper has no part in the first move, so a pile that falls freely does so
// exactly.
#define DAT_GRAZING 1e-10

// For a count of one.
typedef struct {
    // [N] the push that friction takes. It goes a share of the way to the expected one, and that share is halved
    // whenever it turns round: friction can lift the very contact that it comes from, and both would flicker for ever.
    double load;
    float push, share, last_way;
    vec grip;
} dat_expectation;

// Eight contacts, by lane, so that packs load them whole. Their kernels are bound by memory, so what only steers
// the iteration is in floats, as are the slopes of their fading, whose forces are slight.
typedef struct {
    // As they are listed. A ghost has no barrier.
    dat_rounded_group by_offset, by_edges[2]; // As in pedge_touch; only two edges have these.
    double weights[4][DAT_LANES], gap[DAT_LANES], count[DAT_LANES];
    dat_vec_group normal;
    double radius[DAT_LANES], firmness[DAT_LANES],
        thickness[DAT_LANES]; // The barrier's radius, stiffness and thickness
    int32_t kind[DAT_LANES], plane[DAT_LANES];
    float friction[DAT_LANES];
    struct {
        double load[DAT_LANES];
        float push[DAT_LANES], share[DAT_LANES], last_way[DAT_LANES];
        dat_rounded_group grip;
    } expected;

    // What the linear system takes them to be.
    dat_rounded_group base;      // [m] the motion from the iterate about which that is so
    dat_vec_group gripped;       // The slip there. At first it is the one that the velocities foretell.
    double push[DAT_LANES];      // [N] there, for a count of one
    float stiffness[DAT_LANES];  // [N/m] along the normal, likewise
    double net_count[DAT_LANES]; // Less its part of its vertex's pulls.

    // What their energy needs.
    dat_vec_group slip;
    float stick[DAT_LANES];      // [m] the slip up to which friction is a spring
    double load[DAT_LANES];      // [N] friction's full force
    double viscosity[DAT_LANES]; // [N/m] against `closing`
    double closing[DAT_LANES];   // [m] of the gap in this step, inside the radius
    double stored[DAT_LANES];    // [J]
} dat_contact_group;

// What one corner has of a contact. Vertices gather these, so they are small, and apart from the rest.
typedef struct {
    dvec gradient;        // Of the barrier, friction and damping.
    double stored;        // [J]
    float lag, stiffness; // As in dat_contact_sum
} dat_corner_share;

typedef struct {
    dat_buffer buffer;
    dat_incidence incidence; // Of all vertices.
    dat_contact_group *groups;
    int64_t group_capacity;
    dat_corner_share *shares; // By item.
    dat_change *changes;
    uint8_t *is_pulled; // By vertex: one of its touches counts less than zero.
} dat_contact_list;

// What a contact of the last iteration left, in its place. It fills one cache line.
typedef struct {
    dat_expectation expected;
    double count;
    vec normal;
    float weights[3]; // Of all corners but the first.
} dat_memory;

typedef struct {
    dat_int4 corners;
    int32_t plane;
    uint8_t kind; // A pull has DAT_NO_KIND, and is never recalled.
    uint8_t is_ghost;
} dat_memory_label;

typedef struct {
    dat_buffer buffer;
    dat_memory *at;
    dat_memory_label *labels;
    uint8_t *is_taken; // By a contact of this iteration. If not, it lives on as one with no push, while it has a load.
    dat_tally ghosts;
    // To find them by their first corners. A key begins with 8 times the memory's place, plus 4 for a ghost, plus its
    // kind.
    dat_int4 *keys;
    dat_couple *keys_of; // By vertex: its first, and how many.
} dat_memories;

typedef struct {
    int64_t capacity; // Of the list, when its touches were written.
    int64_t group_count;
    int32_t has_grown;
} dat_listing;

typedef struct {
    dat_contact_list list;
    dat_memories memories;
    dat_listing *listing;
    int32_t later_couplings; // For which it leaves room after its own.
    double damping;
} dat_contact_points;

// What a moving vertex has of its contacts.
typedef struct {
    dvec gradient;
    double stored;    // [J]
    double lag;       // [N] how far friction is from what the pushes would give
    double stiffness; // [N/m] no less than that of them all
} dat_contact_sum;

DAT_FN dat_contact_sum contacts_at(const dat_contact_points *contacts, int32_t v) {
    const dat_incidence *incidence = &contacts->list.incidence;
    dat_contact_sum sum = {{0, 0, 0}, 0, 0, 0};
    for (int64_t at = incidence->first[v]; at < incidence->first[v + 1]; at++) {
        const dat_corner_share *share = &contacts->list.shares[(uint32_t)incidence->items[at]];
        prefetch(contacts->list.shares, (uint32_t)incidence->items[at + 16] * (uint32_t)(sizeof *share / 4) + 4);
        sum.gradient = dvec_add(sum.gradient, share->gradient), sum.stored += share->stored;
        sum.lag += share->lag, sum.stiffness += share->stiffness;
    }
    return sum;
}

DAT_FN int moving_corners(dat_int4 corners, int32_t moving_count) {
    int count = 0;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) count += corners.at[k] < moving_count;
    return count;
}

// [J] a moving vertex's share.
DAT_FN double friction_work_at(const dat_contact_points *contacts, int32_t moving_count, int32_t v) {
    const dat_incidence *incidence = &contacts->list.incidence;
    double work = 0;
    for (int64_t at = incidence->first[v]; at < incidence->first[v + 1]; at++) {
        uint32_t slot = (uint32_t)incidence->items[at] / 4;
        const dat_contact_group *group = &contacts->list.groups[slot / DAT_LANES];
        int lane = slot % DAT_LANES;
        pvec grip = friction_grip(pvec_splat(vec_of_lane(&group->gripped, lane)), psplat(group->stick[lane]));
        work += group->load[lane] * dvec_dot(pvec_at(grip, 0), vec_of_lane(&group->slip, lane)) /
                moving_corners(incidence->corners[slot], moving_count);
    }
    return work;
}

dat_status dat_contact_points_create(dat_contact_points *contacts, const dat_system *system, int32_t later_couplings);
// From the near pairs, which must hold all that are within the radius. It sizes the couplings too.
void dat_contact_points_find(dat_program *program, dat_contact_points *contacts, const dat_near *near,
                             const dat_iterate *iterate, const dat_vertices *vertices, dat_couplings *couplings);
// The first comes before the memories are written, and the second after.
void dat_memories_open(dat_program *program, dat_contact_points *contacts);
void dat_memories_index(dat_program *program, const dat_contact_points *contacts);

#endif
