// For tests of the default solver against physics. A test gives physical values and a time step, and no other setting.
// With DAT_TEST_SOLVER=vbd in the environment they take that solver, which shows that they can fail.
#ifndef DAT_VALIDATION_TESTS_PHYSICS_H
#define DAT_VALIDATION_TESTS_PHYSICS_H

#include "tests/support.h"
#include "validation/cases.h"

// The test's state is an open dat_trial. The test fails if the trial does, as when an audit finds a crossing.
#define DAT_PHYSICS_TEST(test) cmocka_unit_test_setup_teardown(test, dat_physics_open, dat_physics_close)
int dat_physics_open(void **state);
int dat_physics_close(void **state);

void dat_physics_restart(dat_trial *trial); // With the defaults and an empty scene.

// Prints the figure, and fails unless it is from `least` to `most`.
#define assert_figure(found, least, most) dat_physics_check(found, least, most, #found, __FILE__, __LINE__)
#define assert_within(found, expected, share) \
    assert_figure(found, (1 - (share)) * (expected), (1 + (share)) * (expected))
void dat_physics_check(double found, double least, double most, const char *name, const char *file, int line);

dat_shape dat_physics_box(int32_t cells, vec3 size, vec3 center);
dat_shape dat_physics_sheet(int32_t cells, double side, vec3 center); // Level.

#endif
