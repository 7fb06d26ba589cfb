#include "audit/slabs.h"

#include <stdlib.h>

enum { SAMPLES = 1024, MOST_SLABS = 64 };

typedef struct {
    const dat_box_source *source;
    int axis;
    float low, high; // It ends just short of `high`.
} slab;

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Cuts the axis along which the middle half of a sample spreads the farthest, and returns it.
static int choose_cuts(const dat_box_source *source, int slab_count, float *cuts) {
    float lows[3][SAMPLES] = {{0}};
    int count = 0, widest = 0;
    for (int64_t i = 0; i < SAMPLES; i++) {
        dat_box_item item;
        if (!source->make(source->context, (int32_t)(i * source->count / SAMPLES), &item)) continue;
        for (int axis = 0; axis < 3; axis++) lows[axis][count] = item.box.low[axis];
        count++;
    }
    for (int axis = 0; axis < 3; axis++) {
        qsort(lows[axis], (size_t)count, sizeof(float), compare_floats);
        if (lows[axis][3 * count / 4] - lows[axis][count / 4] > lows[widest][3 * count / 4] - lows[widest][count / 4])
            widest = axis;
    }
    for (int i = 1; i < slab_count; i++) cuts[i] = lows[widest][i * count / slab_count];
    return widest;
}

// Counts the items that reach into it, and writes them out unless `items` is null.
static int32_t list_items(const slab *in, dat_box_item *items) {
    int32_t count = 0;
    for (int32_t id = 0; id < in->source->count; id++) {
        dat_box_item item;
        if (!in->source->make(in->source->context, id, &item) || item.box.high[in->axis] < in->low ||
            item.box.low[in->axis] >= in->high)
            continue;
        if (items) items[count] = item;
        count++;
    }
    return count;
}

// A pair belongs to the slab in which its overlap begins.
static int check_once(const void *context, int32_t a, int32_t b) {
    const slab *in = context;
    const dat_box_source *source = in->source;
    const int violations = source->check(source->context, a, b);
    dat_box_item first, second;
    if (violations == 0 || !source->make(source->context, a, &first) || !source->make(source->context, b, &second))
        return 0;
    return fmaxf(first.box.low[in->axis], second.box.low[in->axis]) >= in->low ? violations : 0;
}

static void add_tally(dat_pair_tally *to, dat_pair_tally more) {
    if (more.violations == 0) return;
    if (to->violations == 0 || more.first[0] < to->first[0] ||
        (more.first[0] == to->first[0] && more.first[1] < to->first[1]))
        to->first[0] = more.first[0], to->first[1] = more.first[1];
    to->violations += more.violations;
}

bool dat_check_slabs(const dat_box_source *source, int32_t slab_items, dat_pair_tally *tally) {
    const int slab_count = source->count / slab_items < MOST_SLABS ? 1 + source->count / slab_items : MOST_SLABS;
    float cuts[MOST_SLABS + 1];
    const int axis = slab_count > 1 ? choose_cuts(source, slab_count, cuts) : 0;
    cuts[0] = -INFINITY, cuts[slab_count] = INFINITY;
    *tally = (dat_pair_tally){0};
    for (int i = 0; i < slab_count; i++) {
        const slab in = {source, axis, cuts[i], cuts[i + 1]};
        const int32_t room = slab_count > 1 ? list_items(&in, NULL) : source->count;
        dat_box_item *items = malloc(((size_t)room + 1) * sizeof *items);
        dat_pair_tally own;
        const bool checked = items && dat_check_box_pairs(items, list_items(&in, items), check_once, &in, &own);
        free(items);
        if (!checked) return false;
        add_tally(tally, own);
    }
    return true;
}
