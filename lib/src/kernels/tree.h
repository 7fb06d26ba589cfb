// The broad phase's first half: an eight-way tree over the patches, in Hilbert order, finds those that are near.
// The tree only speeds the search. The patch pairs, and their order, do not depend on it.
#ifndef DAT_KERNELS_TREE_H
#define DAT_KERNELS_TREE_H

#include "kernels/hull.h"

DAT_FN vec at_most_unit(vec a) { return vec_scale(a, 1 / sqrtf(vec_length_sq(a) + DAT_TINY)); }

DAT_FN void bound_patch(const dat_sim *s, dat_pass pass, bool swept, int64_t i) {
    const dat_patch *patch = &s->patches[i];
    wint corners[3] = {wload_int(patch->corners[0]), wload_int(patch->corners[1]), wload_int(patch->corners[2])};
    whull hull = gather_hull(s, pass, swept, corners, 3);
    dat_slab slab;
    slab.origin = vec_of((swept ? s->x : s->surveyed)[patch->corners[0][0]]);

    // Any such frame is safe. The mean normal makes the slab thin, and a short edge lines it up with a grid.
    vec area = wvec_sum(wvec_cross(wvec_sub(hull.at[1], hull.at[0]), wvec_sub(hull.at[2], hull.at[0])));
    wvec side = wvec_sub(hull.at[1], hull.at[0]), other_side = wvec_sub(hull.at[2], hull.at[0]);
    side = wvec_select(wvec_length_sq(side) < wvec_length_sq(other_side), side, other_side);
    slab.axes[2] = at_most_unit(area);
    slab.axes[0] = vec_cross(
        at_most_unit(vec_cross(slab.axes[2], vec_make(wfirst(side.x), wfirst(side.y), wfirst(side.z)))), slab.axes[2]);
    slab.axes[1] = vec_cross(slab.axes[2], slab.axes[0]);
    wbox turned = turned_box_of(&hull, points_in_hull(swept, 3), &slab);
    slab.low = wvec_least(turned.low), slab.high = wvec_most(turned.high);

    wfloat bulge = wsplat(0);
    for (int k = 0; k < 3 && swept && patch->rigid >= 0; k++)
        bulge = wmax(bulge, wgather(s->surveyed, corners[k]).at[3]);
    slab.bulge = wmost(bulge);
    wbox tight = box_of(&hull, points_in_hull(swept, 3));
    dat_box box = {vec_add_scaled(wvec_least(tight.low), vec_make(1, 1, 1), -slab.bulge),
                   vec_add_scaled(wvec_most(tight.high), vec_make(1, 1, 1), slab.bulge), (int32_t)i};
    if (IS_FIRST_LANE) {
        s->boxes[i] = box;
        s->slabs[i] = slab;
    }
}

// A group for each patch.
DAT_FN void kernel_bound_patch(const dat_sim *s, dat_pass pass, int64_t i) {
    if (pass.last > pass.first) bound_patch(s, pass, true, i);
    if (pass.last == pass.first) bound_patch(s, pass, false, i);
}

// The grid wraps around, so it needs no bounds.
DAT_FN uint32_t key_coordinate(float low, float high, float cell) {
    float index = lesser(greater((low + high) * 0.5f / cell, -1e9f), 1e9f);
    return ((uint32_t)(int32_t)index + 0x5555u) & ((1u << DAT_KEY_AXIS_BITS) - 1);
}

// One element for each patch. Skilling's transform gives the place along a Hilbert curve.
DAT_FN void kernel_key_patch(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)pass;
    dat_box box = s->boxes[i];
    uint32_t at[3] = {key_coordinate(box.low.x, box.high.x, s->key_cell),
                      key_coordinate(box.low.y, box.high.y, s->key_cell),
                      key_coordinate(box.low.z, box.high.z, s->key_cell)};
    uint64_t key = 0;
    for (int level = DAT_KEY_AXIS_BITS - 1; level >= 0; level--) {
        DAT_UNROLL
        for (int k = 0; k < 3; k++) {
            uint32_t set = at[k] >> level & 1, below = (1u << level) - 1;
            uint32_t exchange = (at[0] ^ at[k]) & below & (set - 1);
            at[k] ^= exchange;
            at[0] ^= exchange ^ (below & (0 - set));
            key = key << 1 | ((key & 1) ^ set);
        }
    }
    s->keys[i] = key;
    s->patch_numbers[i] = (int32_t)i;
}

// A group for each node of level pass.which.
DAT_FN void kernel_build_node(const dat_sim *s, dat_pass pass, int64_t i) {
    int32_t level = pass.which, first_child = (int32_t)i * DAT_LANES;
    int32_t children = level == 0 ? s->patch_count : s->level_first[level] - s->level_first[level - 1];
    wvec low = wvec_splat(vec_make(INFINITY, INFINITY, INFINITY)), high = wvec_scale(low, wsplat(-1));
    wint last = wsplat_int(-1);
    FOR_EACH_LANE(lane, wfilled(children - first_child)) {
        int32_t child = first_child + (int32_t)lane;
        dat_box box =
            s->boxes[level == 0 ? s->sorted_patches[child] : s->patch_count + s->level_first[level - 1] + child];
        LANE(low.x, lane) = box.low.x, LANE(low.y, lane) = box.low.y, LANE(low.z, lane) = box.low.z;
        LANE(high.x, lane) = box.high.x, LANE(high.y, lane) = box.high.y, LANE(high.z, lane) = box.high.z;
        LANE(last, lane) = box.last_patch;
    }
    dat_node *node = &s->nodes[s->level_first[level] + i];
    wstore(node->low[0], low.x), wstore(node->low[1], low.y), wstore(node->low[2], low.z);
    wstore(node->high[0], high.x), wstore(node->high[1], high.y), wstore(node->high[2], high.z);
    wstore_int(node->last_patch, last);
    // Above the leaves an upper bound will do, so allow for the conversion's rounding.
    dat_box whole = {wvec_least(low), wvec_most(high), (int32_t)(wmost(wfrom_int(last)) * 1.0000005f)};
    if (IS_FIRST_LANE) s->boxes[s->patch_count + s->level_first[level] + i] = whole;
}

// A bit for each child of a node that is near the patch, and holds it or a later one.
DAT_FN uint32_t near_children(const dat_sim *s, int32_t patch, const dat_node *node) {
    wbox children = {wvec_make(wload(node->low[0]), wload(node->low[1]), wload(node->low[2])),
                     wvec_make(wload(node->high[0]), wload(node->high[1]), wload(node->high[2]))};
    wbox own = wbox_splat(s->boxes[patch].low, s->boxes[patch].high);
    return wballot(boxes_within(own, children, s->candidate_radius) & (wload_int(node->last_patch) >= patch));
}

// Counts the patches from `patch` on that are near it, itself too, and writes them out unless `out` is null.
DAT_FN int32_t find_near_patches(const dat_sim *s, int32_t patch, dat_couple *out) {
    uint64_t waiting = 0, waiting_above = 0; // A byte for each level down to this one: the children yet to visit.
    for (int32_t level = s->level_count - 1, index = 0, count = 0;;) {
        const dat_node *node = &s->nodes[s->level_first[level] + index];
        uint32_t near = near_children(s, patch, node);
        if (level == 0) {
            FOR_EACH_BIT(child, near) {
                if (out && IS_FIRST_LANE) out[count].a = patch, out[count].b = node->last_patch[child];
                count++;
            }
            near = 0;
        }
        for (; !near; level++, index /= DAT_LANES) {
            if (!(waiting | waiting_above)) return count;
            near = waiting & 0xff;
            waiting = waiting >> 8 | waiting_above << 56, waiting_above >>= 8;
        }
        waiting_above = waiting_above << 8 | waiting >> 56, waiting = waiting << 8 | (near & (near - 1));
        level--, index = index * DAT_LANES + (int32_t)lowest_bit(near);
    }
}

// These two take a group for each moving patch.
DAT_FN void kernel_count_patch_pairs(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)pass;
    int32_t count = find_near_patches(s, (int32_t)i, NULL);
    if (IS_FIRST_LANE) s->of_patch.counts[i] = count;
}

DAT_FN void kernel_list_patch_pairs(const dat_sim *s, dat_pass pass, int64_t i) {
    (void)pass;
    dat_couple *pairs = s->patch_pairs + s->of_patch.offsets[i];
    int32_t count = find_near_patches(s, (int32_t)i, pairs);
    if (!IS_FIRST_LANE) return;
    // Shell sort, so that the order owes nothing to the tree.
    for (int32_t stride = count / 5 | 1; stride > 0; stride = stride > 1 ? stride / 3 | 1 : 0) {
        for (int32_t next = stride; next < count; next++) {
            int32_t moved = pairs[next].b, at = next;
            for (; at >= stride && pairs[at - stride].b > moved; at -= stride) pairs[at].b = pairs[at - stride].b;
            pairs[at].b = moved;
        }
    }
}

#endif
