#include "audit/box_pairs.h"

#include <stdlib.h>

enum {
    LEAF_ITEMS = 8,
    PARALLEL_ITEMS = 512, // Fewer are not worth waking a thread for.
    MAX_DEPTH = 128,
    MAX_UNEVEN_DEPTH = MAX_DEPTH - 32, // Below it nodes are halved by count, which ends within 31 levels.
};

typedef struct {
    dat_box box;
    int32_t begin, end; // Its items.
    int32_t children;   // The first of two neighbouring nodes; 0 in a leaf.
    int32_t group;      // Of all its items, or else 0.
} node;

typedef struct {
    dat_box_item *items;
    node *nodes;
    int32_t node_count;
    int32_t first_still; // The still items come last, in a branch of their own.
} tree;

// A box is taken as a point in six dimensions: its low corner, then its high one. Splitting the widest of the six parts
// a huge triangle from the small ones near the root, where splitting centres would leave it to bloat a whole branch.
static float coordinate(const dat_box *box, int dimension) {
    return dimension < 3 ? box->low[dimension] : box->high[dimension - 3];
}

static void swap(dat_box_item *a, dat_box_item *b) {
    const dat_box_item item = *a;
    *a = *b;
    *b = item;
}

// Returns how many items have the coordinate below `limit`, and puts them first.
static int32_t partition(dat_box_item *items, int32_t count, int dimension, double limit) {
    int32_t below = 0;
    for (int32_t i = 0; i < count; i++) {
        const bool is_below = coordinate(&items[i].box, dimension) < limit;
        swap(&items[i], &items[below]);
        below += is_below;
    }
    return below;
}

// A group that is a large part of a node gets a branch of its own, which its items then skip as a whole. Returns how
// many items it has, which come first, or 0.
static int32_t split_off_group(dat_box_item *items, int32_t count) {
    const int32_t group = items[count / 2].group;
    if (group == 0) return 0;
    int32_t members = 0;
    for (int32_t i = 0; i < count; i++) members += items[i].group == group;
    if (members == count || members < count / 4) return 0;
    for (int32_t i = 0, next = 0; i < count; i++)
        if (items[i].group == group) swap(&items[i], &items[next++]);
    return members;
}

static int32_t split(dat_box_item *items, int32_t count, const dat_box *outer, int depth) {
    if (depth >= MAX_UNEVEN_DEPTH) return count / 2;
    const int32_t members = split_off_group(items, count);
    if (members > 0) return members;
    dat_box inner = items[0].box; // The highest low corner and the lowest high one.
    for (int32_t i = 1; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const float low = items[i].box.low[axis], high = items[i].box.high[axis];
            inner.low[axis] = inner.low[axis] > low ? inner.low[axis] : low;
            inner.high[axis] = inner.high[axis] < high ? inner.high[axis] : high;
        }
    }
    int widest = 0;
    double width = 0, middle = 0;
    for (int dimension = 0; dimension < 6; dimension++) {
        const double a = coordinate(outer, dimension), b = coordinate(&inner, dimension);
        if (fabs(a - b) <= width) continue;
        widest = dimension;
        width = fabs(a - b);
        middle = (a + b) / 2;
    }
    return width > 0 ? partition(items, count, widest, middle) : count / 2;
}

static void build(tree *built, int32_t index, int32_t begin, int32_t end, int depth) {
    dat_box box = built->items[begin].box;
    int32_t group = built->items[begin].group;
    for (int32_t i = begin + 1; i < end; i++) {
        box = dat_box_join(box, built->items[i].box);
        if (built->items[i].group != group) group = 0;
    }
    built->nodes[index] = (node){box, begin, end, 0, group};
    const bool mixed = begin < built->first_still && built->first_still < end;
    if (end - begin <= LEAF_ITEMS && !mixed) return;

    const int32_t middle = mixed ? built->first_still : begin + split(built->items + begin, end - begin, &box, depth);
    int32_t children;
#pragma omp atomic capture
    {
        children = built->node_count;
        built->node_count += 2;
    }
    built->nodes[index].children = children;
    if (middle - begin >= PARALLEL_ITEMS) {
#pragma omp task
        build(built, children, begin, middle, depth + 1);
    } else {
        build(built, children, begin, middle, depth + 1);
    }
    build(built, children + 1, middle, end, depth + 1);
}

typedef struct {
    dat_pair_check *check;
    const void *context;
    int64_t violations;
    int64_t first; // a << 32 | b
} visitor;

static int may_pair(int32_t group, int32_t other) { return (group == 0) | (group != other); }

// A leaf's items, laid out to be tested together.
typedef struct {
    dat_box_row boxes[LEAF_ITEMS / 4];
    dat_four_ints groups[LEAF_ITEMS / 4], bits[LEAF_ITEMS / 4]; // A lane with no item has no bit.
} leaf_rows;

static void visit_pair(int32_t id, int32_t other, visitor *visit) {
    const int32_t a = id < other ? id : other, b = id < other ? other : id;
    const int violations = visit->check(visit->context, a, b);
    if (violations == 0) return;
    visit->violations += violations;
    const int64_t pair = (int64_t)a << 32 | b;
    if (pair < visit->first) visit->first = pair;
}

static void visit_leaves(const dat_box_item *items, const node *near, const leaf_rows *rows, const node *far,
                         visitor *visit) {
    // Listing first keeps an unpredictable branch out of the box tests. There is a byte for each far item.
    uint64_t met = 0;
    const dat_box_item *others = items + far->begin;
    for (int j = 0, count = far->end - far->begin; j < count; j++) {
        dat_four_ints bits = {0};
        for (int r = 0; r < LEAF_ITEMS / 4; r++)
            bits |= dat_row_meets(&rows->boxes[r], &others[j].box) & rows->bits[r] &
                    ((rows->groups[r] == 0) | (rows->groups[r] != others[j].group));
        met |= (uint64_t)(dat_bits_of_lanes(bits) & (near == far ? (1u << j) - 1 : ~0u)) << LEAF_ITEMS * j;
    }
    for (; met; met &= met - 1) {
        const int bit = __builtin_ctzll(met);
        visit_pair(items[near->begin + bit % LEAF_ITEMS].id, others[bit / LEAF_ITEMS].id, visit);
    }
}

// Pairs a leaf with itself and the leaves after it.
static void visit_later_leaves(const tree *built, const node *leaf, visitor *visit) {
    leaf_rows rows = {0};
    for (int i = 0; i < leaf->end - leaf->begin; i++) {
        const dat_box_item *item = &built->items[leaf->begin + i];
        dat_row_put(&rows.boxes[i / 4], i % 4, &item->box);
        rows.groups[i / 4][i % 4] = item->group, rows.bits[i / 4][i % 4] = 1 << i;
    }
    int32_t waiting[MAX_DEPTH + 1];
    int waiting_count = 0;
    waiting[waiting_count++] = 0;
    while (waiting_count > 0) {
        const node *other = &built->nodes[waiting[--waiting_count]];
        if (other->end <= leaf->begin || !may_pair(leaf->group, other->group) ||
            !dat_boxes_meet(&leaf->box, &other->box))
            continue;
        if (other->children == 0) {
            visit_leaves(built->items, leaf, &rows, other, visit);
        } else {
            waiting[waiting_count++] = other->children + 1;
            waiting[waiting_count++] = other->children;
        }
    }
}

// Puts the moving items first, then the still ones that lie among them. Returns how many those are together.
static int32_t sort_out_still(dat_box_item *items, int32_t count, int32_t *first_still) {
    dat_box reach = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        if (items[i].still) continue;
        reach = dat_box_join(reach, items[i].box);
        swap(&items[i], &items[kept++]);
    }
    *first_still = kept;
    for (int32_t i = kept; i < count; i++)
        if (dat_boxes_meet(&items[i].box, &reach)) swap(&items[i], &items[kept++]);
    return kept;
}

bool dat_check_box_pairs(dat_box_item *items, int32_t count, dat_pair_check *check, const void *context,
                         dat_pair_tally *tally) {
    *tally = (dat_pair_tally){0};
    int32_t first_still;
    count = sort_out_still(items, count, &first_still);
    if (count == 0) return true;
    tree built = {items, malloc(2 * (size_t)count * sizeof(node)), 1, first_still};
    if (!built.nodes) return false;

    int64_t violations = 0, first = INT64_MAX;
#pragma omp parallel if (count >= PARALLEL_ITEMS) reduction(+ : violations) reduction(min : first)
    {
#pragma omp single
        build(&built, 0, 0, count, 0);

        visitor visit = {check, context, 0, INT64_MAX};
#pragma omp for schedule(dynamic, 16) nowait
        for (int32_t n = 0; n < built.node_count; n++)
            if (built.nodes[n].children == 0 && built.nodes[n].begin < first_still)
                visit_later_leaves(&built, &built.nodes[n], &visit);
        violations += visit.violations;
        if (visit.first < first) first = visit.first;
    }
    free(built.nodes);
    *tally = (dat_pair_tally){violations, {(int32_t)(first >> 32), (int32_t)(first & INT32_MAX)}};
    return true;
}
