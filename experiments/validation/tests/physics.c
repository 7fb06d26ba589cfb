#include "validation/tests/physics.h"

#include "values/value.h"

#include <stdlib.h>

static void open_trial(dat_trial *trial) {
    const char *solver = getenv("DAT_TEST_SOLVER");
    dat_world_def def = dat_trial_defaults();
    assert_true(dat_value_from_text(DAT_VALUE_BACKEND, dat_test_backend(), &def.backend));
    assert_true(!solver || dat_value_from_text(DAT_VALUE_SOLVER, solver, &def.solver));
    def.threads = 1; // The scenes are too small to share out.
    dat_trial_open(trial, &def);
    trial->audit_every = 20;
}

int dat_physics_open(void **state) {
    static dat_trial trial;
    open_trial(&trial);
    *state = &trial;
    return 0;
}

int dat_physics_close(void **state) {
    dat_trial *trial = *state;
    dat_trial_clear(trial);
    if (trial->failure[0]) print_error("%s\n", trial->failure);
    return trial->failure[0] ? -1 : 0;
}

void dat_physics_restart(dat_trial *trial) {
    dat_trial_clear(trial);
    assert_string_equal(trial->failure, "");
    open_trial(trial);
}

void dat_physics_check(double found, double least, double most, const char *name, const char *file, int line) {
    print_message("%s = %.6g, expected %.6g to %.6g\n", name, found, least, most);
    if (!isfinite(found) || found < least || found > most) _fail(file, line);
}

dat_shape dat_physics_box(int32_t cells, vec3 size, vec3 center) {
    return (dat_shape){{cells, cells, cells}, size, .center = center};
}

dat_shape dat_physics_sheet(int32_t cells, double side, vec3 center) {
    return (dat_shape){{cells, cells, 0}, {side, side, 0}, .center = center};
}
