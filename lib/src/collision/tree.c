#include "collision/tree.h"

#include "device/kernel.h"

#define DAT_KEY_AXIS_BITS (DAT_SORT_KEY_BITS / 3)
#define DAT_MOST_RANKED 256

// The grid wraps around, so it needs no bounds.
DAT_FN uint32_t key_coordinate(float low, float high, float cell) {
    float index = lesser(greater((low + high) * 0.5f / cell, -1e9f), 1e9f);
    return ((uint32_t)(int32_t)index + 0x5555u) & ((1u << DAT_KEY_AXIS_BITS) - 1);
}

// One element for each patch. Skilling's transform gives the place along a Hilbert curve.
DAT_THREAD_KERNEL(key_patch, DAT_STAGE_DETECT, (dat_patches, patches), (dat_tree, tree)) {
    dat_box box = patches->boxes[i];
    uint32_t at[3] = {key_coordinate(box.low.x, box.high.x, tree->key_cell),
                      key_coordinate(box.low.y, box.high.y, tree->key_cell),
                      key_coordinate(box.low.z, box.high.z, tree->key_cell)};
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
    tree->order.keys[i] = key;
    tree->order.values[i] = (int32_t)i;
}

// A group for each node of the level.
DAT_GROUP_KERNEL(build_node, DAT_STAGE_DETECT, (dat_patches, patches), (dat_tree, tree), (int32_t, which_level)) {
    int32_t level = *which_level, first_child = (int32_t)i * DAT_LANES;
    int32_t children = level == 0 ? patches->count : tree->level_first[level] - tree->level_first[level - 1];
    wvec low = wvec_splat(vec_make(INFINITY, INFINITY, INFINITY)), high = wvec_scale(low, wsplat(-1));
    wint last = wsplat_int(-1), clans = wsplat_int(DAT_NO_CLAN), filled = wfilled(children - first_child);
    FOR_EACH_LANE(lane, filled) {
        int32_t child = first_child + (int32_t)lane;
        dat_box box = level == 0 ? patches->boxes[tree->order.sorted_values[child]]
                                 : tree->boxes[tree->level_first[level - 1] + child];
        LANE(low.x, lane) = box.low.x, LANE(low.y, lane) = box.low.y, LANE(low.z, lane) = box.low.z;
        LANE(high.x, lane) = box.high.x, LANE(high.y, lane) = box.high.y, LANE(high.z, lane) = box.high.z;
        LANE(last, lane) = box.last_patch, LANE(clans, lane) = box.clan;
    }
    dat_node *node = &tree->nodes[tree->level_first[level] + i];
    wstore(node->low[0], low.x), wstore(node->low[1], low.y), wstore(node->low[2], low.z);
    wstore(node->high[0], high.x), wstore(node->high[1], high.y), wstore(node->high[2], high.z);
    wstore_int(node->last_patch, last), wstore_int(node->clans, clans);
    int32_t clan = wat_int(clans, 0);
    // Above the leaves an upper bound will do, so allow for the conversion's rounding.
    dat_box all = {wvec_least(low), wvec_most(high), (int32_t)(wmost(wfrom_int(last)) * 1.0000005f),
                   wany(filled & (clans != clan)) ? DAT_NO_CLAN : clan};
    if (IS_FIRST_LANE) tree->boxes[tree->level_first[level] + i] = all;
}

// A bit for each child of a node that is near the patch, holds it or a later one, and is not all of its clan.
DAT_FN uint32_t near_children(const dat_patches *patches, const dat_tree *tree, int32_t patch, const dat_node *node) {
    wbox children = {wvec_make(wload(node->low[0]), wload(node->low[1]), wload(node->low[2])),
                     wvec_make(wload(node->high[0]), wload(node->high[1]), wload(node->high[2]))};
    wbox own = wbox_splat(patches->boxes[patch].low, patches->boxes[patch].high);
    wint clans = wload_int(node->clans);
    return wballot(boxes_within(own, children, tree->radius + *tree->widening) &
                   (wload_int(node->last_patch) >= patch) &
                   ((clans == DAT_NO_CLAN) | (clans != patches->boxes[patch].clan)));
}

// Counts the patches from `patch` on that are near it, itself too, and writes them out unless `out` is null.
DAT_FN int32_t find_near_patches(const dat_patches *patches, const dat_tree *tree, int32_t patch, int32_t *out) {
    uint64_t waiting = 0, waiting_above = 0; // A byte for each level down to this one: the children yet to visit.
    for (int32_t level = tree->level_count - 1, index = 0, count = 0;;) {
        const dat_node *node = &tree->nodes[tree->level_first[level] + index];
        uint32_t near = near_children(patches, tree, patch, node);
        if (level == 0) {
            FOR_EACH_BIT(child, near) {
                if (out && IS_FIRST_LANE) out[count] = node->last_patch[child];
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
DAT_GROUP_KERNEL(count_patch_pairs, DAT_STAGE_DETECT, (dat_patches, patches), (dat_tree, tree),
                 (dat_patch_pairs, patch_pairs)) {
    int32_t count = find_near_patches(patches, tree, (int32_t)i, NULL);
    if (IS_FIRST_LANE) patch_pairs->of_patch.counts[i] = count;
}

DAT_GROUP_KERNEL(list_patch_pairs, DAT_STAGE_DETECT, (dat_patches, patches), (dat_tree, tree),
                 (dat_patch_pairs, patch_pairs)) {
    int64_t first = patch_pairs->of_patch.offsets[i];
    int32_t *found = patch_pairs->by_later + first, count = find_near_patches(patches, tree, (int32_t)i, found);
    // They are put in order, so that it owes nothing to the tree. Counting those before each needs no branch.
    if (count > DAT_MOST_RANKED && IS_FIRST_LANE) sort_numbers(found, count);
    wsync();
    for (int32_t at = 0; at < count; at += DAT_LANES) {
        wint own = wgather_changing(found + at, wcount_up(count - at)), rank = wlane() + at;
        if (count <= DAT_MOST_RANKED) {
            rank = wsplat_int(0);
            for (int32_t other = 0; other < count; other++) rank -= (found[other] - own) >> 31;
        }
        FOR_EACH_LANE(lane, wfilled(count - at)) {
            dat_couple pair = {(int32_t)i, LANE(own, lane)};
            patch_pairs->at[first + LANE(rank, lane)] = pair;
        }
    }
}

DAT_THREAD_KERNEL(size_patch_pairs, DAT_STAGE_DETECT, (dat_patches, patches), (dat_patch_pairs, patch_pairs),
                  (dat_stop, stop)) {
    fit_buffer(&patch_pairs->buffer, stop, patch_pairs->of_patch.offsets[patches->moving_count]);
}

#ifdef DAT_HOST_CODE

dat_status dat_tree_create(dat_tree *tree, dat_device *device, const dat_layout *layout, int32_t patch_count,
                           float radius) {
    int32_t nodes = patch_count;
    do {
        nodes = (int32_t)groups_for(nodes);
        tree->level_first[tree->level_count + 1] = tree->level_first[tree->level_count] + nodes;
        tree->level_count++;
    } while (nodes > 1);
    tree->radius = radius, tree->key_cell = (float)(layout->topology.typical_edge / 4);
    DAT_ALLOCATE(device, tree->nodes, tree->level_first[tree->level_count]);
    DAT_ALLOCATE(device, tree->boxes, tree->level_first[tree->level_count]);
    DAT_ALLOCATE(device, tree->order.keys, patch_count);
    DAT_ALLOCATE(device, tree->order.sorted_keys, patch_count);
    DAT_ALLOCATE(device, tree->order.values, patch_count);
    DAT_ALLOCATE(device, tree->order.sorted_values, patch_count);
    return DAT_OK;
}

void dat_tree_find_patch_pairs(dat_program *program, const dat_tree *tree, const dat_patches *patches,
                               dat_patch_pairs *patch_pairs) {
    dat_extent moving = dat_times(patches->moving_count);
    launch_key_patch(program, dat_times(patches->count), patches, tree);
    dat_program_sort(program, dat_times(patches->count), &tree->order);
    for (int32_t level = 0; level < tree->level_count; level++)
        launch_build_node(program, dat_times(tree->level_first[level + 1] - tree->level_first[level]), patches, tree,
                          DAT_KEEP(program, int32_t, level));
    launch_count_patch_pairs(program, moving, patches, tree, patch_pairs);
    dat_program_scan(program, moving, &patch_pairs->of_patch);
    launch_size_patch_pairs(program, dat_times(1), patches, patch_pairs,
                            dat_buffer_stop(program, &patch_pairs->buffer));
    launch_list_patch_pairs(program, moving, patches, tree, patch_pairs);
}

#endif
