// The CPU's large arrays, which share regions of huge pages.
#include "device/heap.h"
#include "rig.h"

enum { ARRAYS = 40, TURNS = 400 };

// From well under the least that shares a region, to well over a region.
static size_t any_size(rig_random *random) { return (size_t)pow(2, rig_uniform(random, 16, 26)); }

static void arrays_never_overlap_and_all_is_returned(void **state) {
    (void)state;
    rig_random random = 1;
    dat_heap heap = {0};
    char *at[ARRAYS] = {0};
    size_t sizes[ARRAYS] = {0};
    for (int turn = 0; turn < TURNS; turn++) {
        int own = (int)rig_uniform(&random, 0, ARRAYS - 0.5);
        dat_heap_release(&heap, at[own]);
        sizes[own] = turn % 16 ? any_size(&random) / 16 : any_size(&random);
        assert_non_null(at[own] = dat_heap_take(&heap, sizes[own]));
        at[own][0] = at[own][sizes[own] - 1] = -1;
        uintptr_t start = (uintptr_t)at[own];
        assert_int_equal(start % 64, 0);
        for (int other = 0; other < ARRAYS; other++)
            assert_true(other == own || start + sizes[own] <= (uintptr_t)at[other] ||
                        (uintptr_t)at[other] + sizes[other] <= start);
    }
    for (int own = 0; own < ARRAYS; own++) dat_heap_release(&heap, at[own]);
    assert_null(heap.regions);
}

static void a_gap_is_used_again(void **state) {
    (void)state;
    dat_heap heap = {0};
    void *first = dat_heap_take(&heap, 1 << 20), *second = dat_heap_take(&heap, 1 << 20);
    dat_heap_release(&heap, first);
    void *third = dat_heap_take(&heap, 1 << 19);
    assert_ptr_equal(third, first);
    assert_null(dat_heap_take(&heap, SIZE_MAX));
    dat_heap_release(&heap, second), dat_heap_release(&heap, third);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_never_overlap_and_all_is_returned),
        cmocka_unit_test(a_gap_is_used_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
