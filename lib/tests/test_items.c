// DAT_OP_LIST_ITEMS by itself, against a plain loop.
#include "device/open.h"
#include "device/program.h"
#include "rig.h"

enum { VERTICES = 40, SLOTS = 1500 };

typedef struct {
    int64_t first[VERTICES + 1];
    int32_t items[4 * SLOTS];
} lists;

// Most stencils hold vertex 0, so its list is long. Some end with a vertex that has no list.
static void fill(dat_int4 *corners, rig_random *random) {
    for (int slot = 0; slot < SLOTS; slot++)
        for (int k = 0; k < 4; k++)
            corners[slot].at[k] = slot % 5 && k == 0 ? 0 : 11 * k + (int32_t)rig_uniform(random, 0, 10.5);
}

static void list_plainly(const dat_int4 *corners, int64_t stencil_count, lists *out) {
    int64_t count = 0;
    for (int32_t v = 0; v < VERTICES; v++) {
        out->first[v] = count;
        for (int32_t item = 0; item < 4 * stencil_count; item++)
            if (corners[item / 4].at[item % 4] == v) out->items[count++] = item;
    }
    out->first[VERTICES] = count;
}

static dat_status upload_stencils(dat_device *device, const dat_int4 *corners, dat_incidence *incidence) {
    DAT_ALLOCATE_COPY(device, incidence->corners, corners, SLOTS);
    DAT_ALLOCATE(device, incidence->first, VERTICES + 1);
    DAT_ALLOCATE(device, incidence->items, 4 * (int64_t)SLOTS + DAT_ITEM_PADDING);
    return DAT_OK;
}

static void the_live_stencils_items_come_in_order(void **state) {
    (void)state;
    static dat_int4 corners[SLOTS];
    static lists expected, found;
    rig r = rig_make();
    dat_device *device;
    dat_incidence incidence = {.vertex_count = VERTICES};
    dat_program program = {0};
    struct {
        int64_t count;
        int32_t gate;
    } *control = NULL, trials[] = {{SLOTS, 1}, {3, 0}, {0, 1}, {1, 1}, {517, 1}};
    const int64_t capacity = SLOTS;
    fill(corners, &r.random);
    assert_ok(dat_device_open(r.def.backend, 2, 1000, &device));
    assert_ok(upload_stencils(device, corners, &incidence));
    assert_ok(dat_memory_allocate(device, &control, sizeof *control));
    program.gate = &control->gate;
    dat_program_list_items(&program, (dat_extent){.count = &control->count, .bound = &capacity}, &incidence);
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        if (trials[i].gate) list_plainly(corners, trials[i].count, &expected);
        if (i == 0) assert_true(expected.first[1] > 256);
        assert_ok(dat_upload(device, control, &trials[i], 1, sizeof *control));
        assert_ok(dat_program_run(&program, device, NULL));
        assert_ok(dat_download_soon(device, found.first, incidence.first, VERTICES + 1, sizeof *found.first));
        assert_ok(dat_download(device, found.items, incidence.items, expected.first[VERTICES], sizeof *found.items));
        assert_memory_equal(found.first, expected.first, sizeof found.first);
        assert_memory_equal(found.items, expected.items, (size_t)expected.first[VERTICES] * sizeof *found.items);
    }
    dat_program_clear(&program, device);
    dat_device_close(device);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_live_stencils_items_come_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
