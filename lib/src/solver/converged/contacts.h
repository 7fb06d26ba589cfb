// The contacts at the iterate: their forces, their couplings in the linear system, and their friction.
//
// Friction and damping are a potential only while the contacts' places, normals and loads stand still, so those are
// fixed for one line search. Each contact hands the next iteration what the linear solve expects of its push and grip.
#ifndef DAT_SOLVER_CONVERGED_CONTACTS_H
#define DAT_SOLVER_CONVERGED_CONTACTS_H

#include "linear/linear.h"
#include "solver/converged/near.h"

// For a count of one.
typedef struct {
    double push; // [N]
    dvec grip;
    // [N] the push that friction takes. It goes a share of the way to the expected one, and that share is halved
    // whenever it turns round: friction can lift the very contact that it comes from, and both would flicker for ever.
    double load, share, last_way;
} dat_expectation;

typedef struct {
    dat_touch touch;
    int32_t kind, plane;
    double friction;
    dat_barrier barrier;
    double push; // [N] for a count of one
    dat_expectation expected;
    dvec gradients[4]; // Of its barrier, friction and damping, by each corner.
    double stored;     // [J]
    dvec fading;       // Its square is about the stiffness that the fading of two edges gives.

    double stiffness; // [N/m] along the normal, for a count of one
    double load;      // [N] friction's full force
    double lag;       // [N] how far friction is from what the push would give
    double viscosity; // [N/m] against `closing`
    double closing;   // [m] of the gap in this step, inside the radius
    dvec slip, grip;  // The grip is the slip's, but at first that of the slip that the velocities foretell.
    dmat grip_slope;
} dat_contact_point;

typedef struct {
    dat_buffer buffer;       // A unit is a bin.
    dat_incidence incidence; // Of all vertices.
    dat_contact_point *at;
    dat_change *changes;
} dat_contact_list;

// What the last iteration left, in the places of its items. Only a contact's first corner has any.
typedef struct {
    dat_int4 corners;
    dat_touch touch;
    dat_expectation expected;
    double friction;
    int32_t kind; // Or -1.
    int32_t plane;
    uint8_t is_ghost;
    uint8_t is_taken; // By a contact of this iteration. If not, it lives on as one with no push, while it has a load.
} dat_memory;

typedef struct {
    dat_buffer buffer;
    dat_memory *at;
    int64_t *first;   // By vertex, and one more.
    dat_tally ghosts; // By vertex: those that live on.
} dat_memories;

typedef struct {
    dat_contact_list list;
    dat_memories memories;
    int32_t later_couplings; // For which it leaves room after its own.
    double damping;
    double stick_speed; // [m/s] below which friction is a spring
} dat_contact_points;

// What a moving vertex has of its contacts.
typedef struct {
    dvec gradient;
    double stored, friction_work; // [J]
    double lag;                   // [N]
    double stiffness;             // [N/m] no less than that of them all
} dat_contact_sum;

DAT_FN dat_contact_sum contacts_at(const dat_contact_points *contacts, int32_t moving_count, int32_t v) {
    const dat_incidence *incidence = &contacts->list.incidence;
    dat_contact_sum sum = {{0, 0, 0}, 0, 0, 0, 0};
    for (int64_t at = incidence->first[v]; at < incidence->first[v + 1]; at++) {
        uint32_t item = (uint32_t)incidence->items[at];
        const dat_contact_point *contact = &contacts->list.at[item / 4];
        const dvec *slope = contact->grip_slope.rows;
        int sharers = 0;
        for (int k = 0; k < 4; k++) sharers += incidence->corners[item / 4].at[k] < moving_count;
        sum.gradient = dvec_add(sum.gradient, contact->gradients[item % 4]);
        sum.stored += contact->stored / sharers;
        sum.friction_work += contact->load * dvec_dot(contact->grip, contact->slip) / sharers;
        sum.lag += contact->lag * fabs(contact->touch.weights[item % 4]);
        sum.stiffness += contact->stiffness + contact->load * (slope[0].x + slope[1].y + slope[2].z);
    }
    return sum;
}

dat_status dat_contact_points_create(dat_contact_points *contacts, const dat_system *system, int32_t later_couplings);
// From the near pairs, which must hold all that are within the radius.
void dat_contact_points_find(dat_program *program, dat_contact_points *contacts, const dat_near *near,
                             const dat_nodes *nodes, const dat_iterate *iterate, const dat_vertices *vertices,
                             dat_couplings *couplings);
// Once the nodes have been aimed at the linear system's solution.
void dat_contact_points_remember(dat_program *program, dat_contact_points *contacts, const dat_nodes *nodes,
                                 const dat_iterate *iterate, const dat_couplings *couplings);
void dat_contact_points_try(dat_program *program, const dat_contact_points *contacts, const dat_near *near,
                            const dat_iterate *iterate);

#endif
