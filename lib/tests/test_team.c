// A team covers every element once, and has finished when the call returns, however many threads share the cores.
#include "device/team.h"
#include "rig.h"

#define MOST_ELEMENTS 3000

typedef struct {
    int32_t visits[MOST_ELEMENTS], wrong;
    rig_random random;
} tally;

static void visit(const void *context, int64_t first, int64_t last) {
    for (int64_t i = first; i < last; i++) {
        for (volatile int spin = 0; spin < 20; spin++) continue;
        (*(tally *const *)context)->visits[i]++;
    }
}

static void share_many_jobs(dat_team *team, void *context) {
    tally *t = context;
    for (int job = 0; job < 1000; job++) {
        int64_t count = (int64_t)pow(MOST_ELEMENTS, rig_uniform(&t->random, 0, 1)) - 1;
        dat_team_share(team, count, 1 + job % 17, visit, &t);
        for (int64_t i = 0; i < MOST_ELEMENTS; i++) t->wrong += t->visits[i] != (i < count), t->visits[i] = 0;
    }
}

static void every_element_is_visited_once(void **state) {
    (void)state;
    static const int32_t threads[] = {1, 2, 3, 7, 70};
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++) {
        tally t = {.random = i};
        dat_team_lead(threads[i], share_many_jobs, &t);
        assert_int_equal(t.wrong, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_element_is_visited_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
