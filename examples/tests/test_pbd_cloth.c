// Runs the example itself, with an audit around each of its legs.
#include "dat/truncate.h"
#include "tests/support.h"

#include <stdlib.h>
#include <string.h>

static dat_status create_with_method(const dat_truncator_def *def, dat_truncator **out);
static dat_status truncate_and_audit(dat_truncator *truncator, const dat_leg *leg);

#define main example_main
#define dat_truncator_create create_with_method
#define dat_truncate truncate_and_audit
#include "../pbd_cloth.c"
#undef dat_truncate
#undef dat_truncator_create
#undef main

enum { CROSSED = 10 }; // The child's exit status.

static bool truncation_off;
static int legs_in_contact;

static dat_status create_with_method(const dat_truncator_def *def, dat_truncator **out) {
    dat_truncator_def chosen = *def;
    chosen.threads = 1;
    if (truncation_off) chosen.method = DAT_METHOD_NONE;
    while (strcmp(dat_backend_name(chosen.backend), dat_test_backend()) != 0) chosen.backend++;
    return dat_truncator_create(&chosen, out);
}

static dat_audit_result audit_way_to(const float *ends) {
    static const int32_t vertex_bodies[VERTICES];
    static const dat_body_info cloth = {.type = DAT_BODY_CLOTH};
    const dat_mesh mesh = {VERTICES, TRIANGLES, 1, (const int32_t *)triangles, vertex_bodies, &cloth, .tet_count = 0};
    dat_audit_result result;
    if (!dat_audit_frame(&mesh, ends, &result)) abort();
    if (result.violations == 0 && !dat_audit_leg(&mesh, (const float *)x, ends, &result)) abort();
    return result;
}

static dat_status truncate_and_audit(dat_truncator *truncator, const dat_leg *leg) {
    const dat_status status = dat_truncate(truncator, leg);
    if (status != DAT_OK) return status;
    const dat_audit_result accepted = audit_way_to(leg->ends);
    if (accepted.violations > 0) {
        fprintf(stderr, "%s\n", accepted.first);
        _Exit(CROSSED);
    }
    static float proposed[3 * VERTICES];
    for (int i = 0; i < 3 * VERTICES; i++) proposed[i] = leg->positions[i] + leg->displacements[i];
    legs_in_contact += audit_way_to(proposed).violations > 0;
    return DAT_OK;
}

static int run_example(int argc, char **argv) {
    (void)argc, (void)argv;
    const int status = example_main();
    double lowest = x[0][2], highest = x[0][2];
    for (int v = 0; v < CLOTH; v++) {
        lowest = dat_test_least(lowest, x[v][2]);
        highest = dat_test_most(highest, x[v][2]);
    }
    fprintf(stderr, "%d %g %g\n", legs_in_contact, lowest, highest);
    return status;
}

static void the_sheet_drapes_and_stays_clean(void **state) {
    (void)state;
    truncation_off = false;
    dat_test_start(run_example, "");
    const dat_test_result *result = dat_test_wait();
    dat_assert_exit(result, 0, "\nf 1 2 17\n");
    char *figures;
    assert_true(strtol(result->err, &figures, 10) > STEPS / 2); // Most proposals would have crossed.
    const double lowest = strtod(figures, &figures), highest = strtod(figures, NULL);
    assert_true(lowest < 0.05);                    // It hangs down the pyramid's sides,
    assert_true(highest > 0.38 && highest < 0.44); // from its tip.
}

static void without_truncation_it_crosses(void **state) {
    (void)state;
    truncation_off = true;
    dat_test_start(run_example, "");
    dat_assert_exit(dat_test_wait(), CROSSED, "meets");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DAT_TEST_IN_FOLDER(the_sheet_drapes_and_stays_clean),
        DAT_TEST_IN_FOLDER(without_truncation_it_crosses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
