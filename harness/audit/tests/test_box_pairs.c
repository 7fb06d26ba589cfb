// Which pairs of boxes the audit looks at.
#include "audit/box_pairs.h"
#include "base/random.h"
#include "tests/asserts.h"

enum { MOST = 600 };

static bool is_left_out(const dat_box_item *a, const dat_box_item *b) {
    return (a->still && b->still) || (a->group != 0 && a->group == b->group);
}

// Such a pair counts for more than all the others could.
static int weigh_pair(const void *context, int32_t a, int32_t b) {
    const dat_box_item *items = context;
    return is_left_out(&items[a], &items[b]) ? MOST * MOST : 1;
}

static void every_pair_is_visited_unless_still_or_of_one_group(void **state) {
    (void)state;
    dat_random random = {3};
    static const int32_t COUNTS[] = {2, 7, 40, MOST};
    for (int trial = 0; trial < 44; trial++) {
        const int32_t count = COUNTS[trial % 4], tenths_still = trial / 4;
        dat_box_item items[MOST], reordered[MOST];
        int64_t expected = 0;
        for (int32_t i = 0; i < count; i++) {
            items[i] = (dat_box_item){.id = i,
                                      .still = dat_random_integer(&random, 0, 9) < tenths_still,
                                      .group = dat_random_integer(&random, 0, trial % 3 * 2)};
            for (int axis = 0; axis < 3; axis++) {
                items[i].box.low[axis] = (float)dat_random_integer(&random, 0, items[i].still ? 9 : 4);
                items[i].box.high[axis] = items[i].box.low[axis] + (float)dat_random_integer(&random, 0, 3);
            }
            reordered[i] = items[i];
            for (int32_t j = 0; j < i; j++)
                expected += dat_boxes_meet(&items[i].box, &items[j].box) && !is_left_out(&items[i], &items[j]);
        }
        dat_pair_tally tally;
        assert_true(dat_check_box_pairs(reordered, count, weigh_pair, items, &tally));
        assert_int_equal(tally.violations, expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pair_is_visited_unless_still_or_of_one_group)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
