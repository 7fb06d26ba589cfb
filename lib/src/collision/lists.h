// Each primitive's list of the others that may be near it. That is all that is stored of a pair: an item of four bytes
// in the list of each side. Items are in the order of the others' patches and then of their numbers, so those that
// matter keep their order whatever else is listed.
#ifndef DAT_COLLISION_LISTS_H
#define DAT_COLLISION_LISTS_H

#include "collision/patch_pairs.h"
#include "collision/patches.h"
#include "collision/primitives.h"

// An item's four lowest bits are its tier, which the narrow phase sets. Up to the top, that is a level of drift.h.
// An inert pair never pushes, and what is unlisted is no pair. A pair's two items always have the same tier.
enum { DAT_TOP_LEVEL = 13, DAT_INERT, DAT_UNLISTED, DAT_TIER_BITS = DAT_UNLISTED };
#define DAT_LEADS 16      // Set in one of a pair's two items. Of two edges, that one is side A.
#define DAT_OTHER_SHIFT 5 // The rest is the other primitive, numbered among its own sort.

typedef struct {
    dat_buffer buffer; // Of items.
    int32_t *items;
    dat_couple *spans;              // By primitive, and DAT_SPAN_PADDING more: its items run from a to b.
    uint8_t *first_tiers;           // Likewise: none of its items has a lower tier.
    int32_t *loads;                 // By vertex, and one more: how many items its holders have.
    bool are_static;                // They are those of the static primitives, and not of the moving ones.
    dat_tally of_patch, of_earlier; // By patch: its primitives' items, and its pairs with hits in which it is second.
} dat_lists;

#define DAT_SPAN_PADDING (2 * DAT_LANES)

// They start empty.
dat_status dat_lists_create(dat_lists *lists, dat_device *device, const dat_primitives *primitives,
                            const dat_patches *patches, bool are_static, int64_t capacity);

// From the hits of the last broad phase.
void dat_lists_fill(dat_program *program, dat_lists *lists, const dat_primitives *primitives,
                    const dat_holders *holders, const dat_patches *patches, const dat_patch_pairs *patch_pairs);

#endif
