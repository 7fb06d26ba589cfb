// Free rigid bodies that joints connect take their Newton step together. One by one, each would be held still by the
// rest.
#ifndef DAT_SOLVER_VBD_MECHANISMS_H
#define DAT_SOLVER_VBD_MECHANISMS_H

#include "solver/system.h"

// One body's: the upper triangle of the Hessian, with the force and torque as a seventh column.
typedef struct {
    double rows[6][7];
} dat_block_equations;

// The bodies' sums were made in float, so each pivot is kept above this share of its first value.
#define DAT_LEAST_PIVOT (64 * DAT_ROUNDOFF)

typedef struct {
    dat_range bodies, joints; // Into those of dat_mechanisms.
    int64_t first_entry;      // Of its matrix, which is laid out like a body's.
} dat_mechanism;

// With no joints the arrays are null.
typedef struct {
    int32_t count;
    dat_mechanism *at;
    int32_t *bodies, *joints;       // In order of mechanism.
    int32_t *places;                // By rigid body: its number in its mechanism, or -1.
    dat_block_equations *equations; // By rigid body. The caller fills those that have a place.
    double *entries;
} dat_mechanisms;

DAT_FN bool is_in_mechanism(const dat_mechanisms *mechanisms, int32_t rigid) {
    return mechanisms->places && rigid >= 0 && mechanisms->places[rigid] >= 0;
}

dat_status dat_mechanisms_create(dat_mechanisms *mechanisms, const dat_system *system, dat_pool *scratch);
// Finds the joints' loads. The first iteration of a step expects nothing of the motors.
void dat_mechanisms_load(dat_program *program, const dat_system *system, bool is_first);
// Likewise, and then proposes their bodies' motions.
void dat_mechanisms_solve(dat_program *program, const dat_mechanisms *mechanisms, const dat_system *system,
                          const dat_leg_data *leg, bool is_first);

#endif
