// Sets of numbers that are merged. `leaders` starts with each number in its own place.
#ifndef DAT_BASE_GROUPS_H
#define DAT_BASE_GROUPS_H

#include <stdint.h>

// The least of its set.
static inline int32_t dat_leader_of(int32_t *leaders, int32_t member) {
    while (leaders[member] != member) {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    return member;
}

static inline void dat_join_groups(int32_t *leaders, int32_t a, int32_t b) {
    int32_t one = dat_leader_of(leaders, a), other = dat_leader_of(leaders, b);
    leaders[one > other ? one : other] = one > other ? other : one;
}

#endif
