#include "collision/sieve.h"

#include "device/kernel.h"
#include "math/queue.h"

// Through a bundle's hits of one kind. A patch pair has few, so those of the whole bundle are packed into groups.
typedef struct {
    const dat_couple *pairs;
    dat_patch_hits *hits;
    int32_t pair, count; // Among those.
    uint64_t bytes_left; // Of that pair's words: bit 8 b + w stands for byte b of word w.
    float range;         // [m] of that pair

    int32_t length;
    wqueue sides[2], ranges, places; // A place is a bit among the bundle's hits, or -1 for padding.
} wsieve;

DAT_FN int32_t first_word_of(dat_pair_kind kind) { return kind == DAT_PAIR_EDGE_EDGE ? 2 : 0; }

DAT_FN uint64_t bytes_with_hits(const dat_patch_hits *hits, dat_pair_kind kind) {
    const uint64_t *words = (const uint64_t *)hits + first_word_of(kind), low = 0x7f7f7f7f7f7f7f7f;
    uint64_t bytes = 0;
    int count = kind == DAT_PAIR_EDGE_EDGE ? DAT_HIT_WORDS - 2 : 2;
    DAT_UNROLL
    for (int w = 0; w < count; w++) bytes |= ((((words[w] & low) + low) | words[w]) & ~low) >> (7 - w);
    return bytes;
}

// Until the queues hold a batch, or all that is left.
DAT_FN void fill_sieve(wsieve *s, const dat_patches *patches, dat_pair_kind kind, float radius) {
    int32_t length = s->length, pair = s->pair;
    uint64_t left = s->bytes_left;
    while (length < DAT_BATCH_LANES) {
        if (!left) {
            while (!left && pair + 1 < s->count) left = bytes_with_hits(&s->hits[++pair], kind);
            if (!left) break;
            s->range = range_between(patches, s->pairs[pair], radius);
        }
        const dat_patch *a = &patches->at[s->pairs[pair].a], *b = &patches->at[s->pairs[pair].b];
        for (; left && length < DAT_BATCH_LANES; left &= left - 1) {
            uint32_t w = lowest_wide_bit(left) % 8, byte = lowest_wide_bit(left) / 8;
            uint32_t word = (uint32_t)(pair * DAT_HIT_WORDS + first_word_of(kind)) + w;
            uint32_t ballot = (uint32_t)(((const uint64_t *)s->hits)[word] >> 8 * byte) & 0xff;
            bool edges = kind == DAT_PAIR_EDGE_EDGE;
            int32_t own =
                edges ? a->first_edge + (int32_t)(w / DAT_EDGE_GROUPS * DAT_LANES + byte) : (w ? b : a)->vertices[byte];
            int32_t first =
                edges ? b->first_edge + (int32_t)(w % DAT_EDGE_GROUPS * DAT_LANES) : (w ? a : b)->first_triangle;
            wpacking packing = wpacking_for(ballot, length);
            wpad_queue(&s->sides[0], length, own), wenqueue(&s->sides[1], packing, wlane() + first);
            wpad_queue(&s->ranges, length, (int32_t)bits_of(s->range));
            wenqueue(&s->places, packing, wlane() + (int32_t)(64 * word + 8 * byte));
            length += bit_count(ballot);
        }
    }
    if (length < DAT_BATCH_LANES) {
        wpad_queue(&s->sides[0], length, 0), wpad_queue(&s->sides[1], length, 0), wpad_queue(&s->places, length, -1);
        wpad_queue(&s->ranges, length, 0), length = (int32_t)groups_for(length) * DAT_LANES;
    }
    s->length = length, s->pair = pair, s->bytes_left = left;
}

// `moves` is read only if `swept`.
DAT_FN void sieve_bundle(const dat_patches *patches, const dat_patch_pairs *patch_pairs, const dat_float4 *x,
                         const dat_moves *moves, bool swept, float radius, dat_pair_kind kind, int64_t bundle) {
    int64_t first = bundle * DAT_BUNDLE, remaining = patch_pairs->buffer.size->length - first;
    int of_a = side_a_count(kind);
    wsieve s;
    DAT_OPEN(s), s.pairs = patch_pairs->at + first, s.hits = patch_pairs->hits + first;
    s.pair = -1, s.count = remaining < DAT_BUNDLE ? (int32_t)remaining : DAT_BUNDLE;
    s.bytes_left = 0, s.range = 0, s.length = 0;
    for (int32_t groups; (fill_sieve(&s, patches, kind, radius), groups = full_groups(s.length)) > 0;) {
        wcorners corners[DAT_BATCH];
        wint is_far[DAT_BATCH];
        for (int32_t g = 0; g < groups; g++) {
            wcouple couples = {wqueued(&s.sides[0], g), wqueued(&s.sides[1], g)};
            corners[g] = gather_pair_corners(&patches->primitives, kind, couples);
        }
        for (int32_t g = 0; g < groups; g++) {
            whull a = gather_hull(x, moves, swept, corners[g].at, of_a),
                  b = gather_hull(x, moves, swept, corners[g].at + of_a, 4 - of_a);
            is_far[g] = may_be_within(kind, swept, &a, &b, wfrom_bits(wqueued(&s.ranges, g))) == 0;
        }
        for (int32_t g = 0; g < groups; g++) {
            wint place = wqueued(&s.places, g);
            wflip_bits((uint64_t *)s.hits, place, is_far[g] & (place >= 0));
        }
        wdequeue(&s.sides[0], groups), wdequeue(&s.sides[1], groups);
        wdequeue(&s.ranges, groups), wdequeue(&s.places, groups), s.length -= groups * DAT_LANES;
    }
}

// These two take a group for each bundle of patch pairs.
DAT_GROUP_KERNEL(sieve_hits, DAT_STAGE_DETECT, (dat_references, references), (dat_patches, patches),
                 (dat_patch_pairs, patch_pairs)) {
    float radius = references->radius + references->control->widening;
    sieve_bundle(patches, patch_pairs, references->at, NULL, false, radius, DAT_PAIR_VERTEX_TRIANGLE, i);
    sieve_bundle(patches, patch_pairs, references->at, NULL, false, radius, DAT_PAIR_EDGE_EDGE, i);
}

DAT_GROUP_KERNEL(sieve_swept_hits, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references),
                 (dat_patches, patches), (dat_patch_pairs, patch_pairs), (dat_moves, moves)) {
    sieve_bundle(patches, patch_pairs, vertices->x, moves, true, references->radius, DAT_PAIR_VERTEX_TRIANGLE, i);
    sieve_bundle(patches, patch_pairs, vertices->x, moves, true, references->radius, DAT_PAIR_EDGE_EDGE, i);
}

#ifdef DAT_HOST_CODE

void dat_sieve_hits(dat_program *program, const dat_vertices *vertices, const dat_references *references,
                    const dat_patches *patches, const dat_patch_pairs *patch_pairs, const dat_swept_search *search) {
    dat_extent bundles = dat_buffer_units(&patch_pairs->buffer);
    if (search)
        launch_sieve_swept_hits(program, bundles, vertices, references, patches, patch_pairs, &search->moves);
    else
        launch_sieve_hits(program, bundles, references, patches, patch_pairs);
}

#endif
