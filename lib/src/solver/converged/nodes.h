// The unknowns of a step, and their inertia. A node is a soft vertex, or a rigid body's shift, or its turn. The nodes
// of pins, and of scripted and animated bodies, are held: their moves are given.
#ifndef DAT_SOLVER_CONVERGED_NODES_H
#define DAT_SOLVER_CONVERGED_NODES_H

#include "forces/potential.h"
#include "solver/system.h"

// What a body does with the move that it is offered.
typedef struct {
    double share;
    int32_t drives;    // Its held nodes go for their script.
    int32_t is_gentle; // They stop well short of crushing anything, as an animated body's do at first.
    int32_t yields;    // It is animated, and its nodes are not held, but drawn to their targets by springs.
    double spin_lost;  // The share of a rigid body's angular momentum that it gives up as the step ends.
} dat_order;

// What BDF2 needs of the last step; for a turn, in the body's own frame.
typedef struct {
    dvec miss; // [m] or [rad] from where its velocity alone led
    dvec kick; // The change of that velocity.
} dat_past;

typedef struct {
    int32_t soft_count, count; // The rods' spins follow those, and have only steps.
    dvec *flights;             // From the step's start to where inertia, gravity and loads alone lead.
    dvec *steps;               // Proposed.
    dat_past *pasts;           // Null without BDF2.
    dvec *velocities;          // By moving vertex.
    dat_pose *trials;          // By rigid body.
    dvec *momenta;             // By rigid body: its angular momentum after a free flight, in its own frame.
    dat_order *orders;         // By body.
    double *changes;           // [J] by moving vertex: of inertia's energy, from the iterate to the trial

    // The steps in floats, for collisions. The w of a proposal, which every vertex has, is its arc's bulge.
    dat_moves moves;
} dat_nodes;

// All are by node. With null steps nothing moves; `only`, unless it is null, marks the nodes that do.
typedef struct {
    const dvec *steps;
    const uint8_t *only;
    const float *longest_parts; // As in dat_equations, or null.
} dat_offer;

// The body's turn is the next.
DAT_FN int32_t shift_node(const dat_nodes *nodes, int64_t rigid) { return nodes->soft_count + 2 * (int32_t)rigid; }

// A pin that a rigid body carries is a free node, on a spring.
DAT_FN bool follows_orders(const dat_pins *pins, int32_t v) { return is_pinned(pins, v) && carrier_of(pins, v) < 0; }

DAT_FN bool is_held(const dat_vertices *vertices, const dat_nodes *nodes, const dat_pins *pins, int32_t v) {
    return follows_orders(pins, v) && !nodes->orders[vertices->bodies[v]].yields;
}

DAT_FN dvec pull_on(const dat_particles *particles, int32_t soft_vertex) {
    dvec gravity = dvec_of(particles->gravity);
    return particles->loads ? dvec_add(gravity, dvec_of(vec_of(particles->loads[soft_vertex]))) : gravity;
}

// How far a soft vertex is from the end of its flight.
DAT_FN dvec deviation_of(const dat_nodes *nodes, const dat_iterate *iterate, int32_t v) {
    return dvec_sub(dvec_sub(iterate->x[v], iterate->start[v]), nodes->flights[v]);
}

// Likewise for a rigid body's attitude, in its own frame.
DAT_FN dvec twist_of(const dat_rigid *body, dat_rotation attitude) {
    return rotated(rotation_inverse(attitude), turn_between(body->flown.rotation, attitude));
}

// The part of a node's change of velocity that BDF2 carries on from the last step.
DAT_FN dvec kick_carried_on(const dat_nodes *nodes, const dat_timing *timing, int64_t node) {
    return timing->past ? dvec_scale(nodes->pasts[node].kick, 1.0 / 3) : dvec_zero();
}

// What is not finite is not taken, and is reported as an endless move.
DAT_FN dvec offered(const dat_offer *offer, const dat_iterate *iterate, int32_t body, int64_t node) {
    if (!offer->steps || (offer->only && !offer->only[node])) return dvec_zero();
    if (dvec_length_sq(offer->steps[node]) <= (double)DAT_LONGEST_MOVE * DAT_LONGEST_MOVE) return offer->steps[node];
    atomic_raise(&iterate->limits[body].longest, bits_of(INFINITY));
    return dvec_zero();
}

DAT_FN dat_arc path_of(const dat_vertices *vertices, const dat_nodes *nodes, const dat_iterate *iterate, int32_t v) {
    if (v < vertices->soft_count || v >= vertices->moving_count) return straight_arc(iterate->move[v]);
    int32_t rigid = vertices->rigids[v];
    dat_arc arc = straight_arc(nodes->steps[shift_node(nodes, rigid)]);
    dvec turn = nodes->steps[shift_node(nodes, rigid) + 1];
    arc.angle = dvec_length(turn);
    if (arc.angle == 0) return arc;
    dvec axis = dvec_scale(turn, 1 / arc.angle);
    arc.across = dvec_cross(axis, dvec_sub(iterate->x[v], vertices->placements[rigid].pose.center));
    arc.inward = dvec_cross(axis, arc.across);
    return arc;
}

dat_status dat_nodes_create(dat_nodes *nodes, dat_iterate *iterate, const dat_system *system,
                            const dat_potential_source *source);

// Takes the system's positions and velocities as they stand, with no past.
void dat_nodes_adopt(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate,
                     const dat_system *system);
void dat_nodes_begin(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate,
                     const dat_system *system);
// Proposes the offer, and opens the bodies' limits.
void dat_nodes_aim(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate, const dat_system *system,
                   dat_offer offer);
void dat_nodes_try(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate, const dat_system *system);
void dat_nodes_accept(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate,
                      const dat_system *system);
void dat_nodes_finish(dat_program *program, const dat_nodes *nodes, const dat_iterate *iterate,
                      const dat_system *system);
// Back to where it began.
void dat_nodes_rewind(dat_program *program, const dat_iterate *iterate, const dat_system *system);

#endif
