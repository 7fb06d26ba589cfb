// For tests that run under both solvers, and of animation, garments and joints.
#ifndef DAT_TESTS_RIG_FEATURES_H
#define DAT_TESTS_RIG_FEATURES_H

#include "rig.h"

#define GRAVITY 9.81

// Two entries of a list of tests. The test gives its state to rig_make_for.
#define UNDER(solver, name, test)                                        \
    {                                                                    \
#test " under " name, test, NULL, NULL, &(dat_solver) { solver } \
    }
#define UNDER_BOTH_SOLVERS(test) UNDER(DAT_SOLVER_VBD, "vbd", test), UNDER(DAT_SOLVER_CONVERGED, "converged", test)

rig rig_make_for(void **state);
static inline bool rig_is_vbd(const rig *r) { return r->def.solver == DAT_SOLVER_VBD; }

void rig_step_for(rig *r, double seconds);
// Audits the end of every leg, and from now on takes whatever is not simulated for static.
void rig_audit_simulated(rig *r);

dat_joint_def rig_hinge(int32_t body, int32_t other, dvec anchor, dvec axis);
void rig_join(rig *r, dat_joint_def joint);
dat_joint_stats rig_joint_stats(rig *r, int32_t joint);
// Vertices first[0] + i of bodies[0] to first[1] + i of bodies[1].
void rig_stitch(rig *r, const int32_t bodies[2], const int32_t first[2], int32_t count);

// Sewn panels with a rest shape, in wind, on an animated body; pins of every kind; a hinge with a motor and a fixed
// joint; and bodies with their own friction. The second call steers it for a step, and does not take that.
void rig_add_feature_medley(rig *r);
void rig_steer_feature_medley(rig *r, int step);

// For the converged solver. Four damped sheets slide on each other under a rigid block, and one has a pin.
rig rig_make_pile(int cells, double gap);

#endif
