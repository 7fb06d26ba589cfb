// The pattern of a symmetric matrix of blocks, on the host.
#ifndef DAT_LINEAR_GRAPH_H
#define DAT_LINEAR_GRAPH_H

#include "device/program.h"

typedef struct {
    int32_t count;
    int32_t *first, *to; // Node a's neighbours are to[first[a]] up to to[first[a + 1]], without itself.
    int32_t *codes;      // Beside `to`: twice the number of the block, and 1 more if that is stored transposed.
} dat_graph;

// Nodes sorted into sets. Set s has members[first[s]] up to members[first[s + 1]].
typedef struct {
    int32_t count;
    int32_t *first, *members;
    int32_t *set_of; // By node; -1 for none.
} dat_sets;

// Sets `pointer` to `count` numbers of -1, or returns the failure.
#define DAT_TAKE_UNSET(pool, pointer, count)                        \
    do {                                                            \
        DAT_TAKE(pool, pointer, count);                             \
        memset(pointer, 0xff, (size_t)(count) * sizeof *(pointer)); \
    } while (0)

// Node i of `out` is nodes[i]. It has no codes. `scratch` has -1 for each node of the graph, and is left so.
dat_status dat_graph_extract(const dat_graph *graph, const int32_t *nodes, int32_t count, int32_t *scratch,
                             dat_pool *pool, dat_graph *out);

// Numbers the connected parts by their first nodes, and returns how many there are. A node that is `left_out`, which
// may be null, gets -1. `queue` has room for every node.
int32_t dat_graph_find_parts(const dat_graph *graph, const uint8_t *left_out, int32_t *queue, int32_t *part_of);

// Members ascend. It keeps `set_of`.
dat_status dat_sets_collect(int32_t *set_of, int32_t node_count, int32_t set_count, dat_pool *pool, dat_sets *out);
dat_status dat_sets_upload(dat_device *device, dat_sets *to, const dat_sets *from, int32_t node_count);

#endif
