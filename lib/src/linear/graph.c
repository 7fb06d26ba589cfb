#include "linear/graph.h"

dat_status dat_graph_extract(const dat_graph *graph, const int32_t *nodes, int32_t count, int32_t *scratch,
                             dat_pool *pool, dat_graph *out) {
    int64_t most = 1;
    for (int32_t i = 0; i < count; i++) most += graph->first[nodes[i] + 1] - graph->first[nodes[i]];
    *out = (dat_graph){.count = count};
    DAT_TAKE(pool, out->first, count + 1);
    DAT_TAKE(pool, out->to, most);
    for (int32_t i = 0; i < count; i++) scratch[nodes[i]] = i;
    for (int32_t i = 0, kept = 0; i < count; i++) {
        for (int32_t e = graph->first[nodes[i]], end = graph->first[nodes[i] + 1]; e < end; e++) {
            int32_t other = scratch[graph->to[e]];
            out->to[kept] = other, kept += other >= 0;
        }
        out->first[i + 1] = kept;
    }
    for (int32_t i = 0; i < count; i++) scratch[nodes[i]] = -1;
    return DAT_OK;
}

int32_t dat_graph_find_parts(const dat_graph *graph, const uint8_t *left_out, int32_t *queue, int32_t *part_of) {
    const int32_t unseen = -2;
    int32_t count = 0;
    for (int32_t a = 0; a < graph->count; a++) part_of[a] = left_out && left_out[a] ? -1 : unseen;
    for (int32_t seed = 0; seed < graph->count; seed++) {
        if (part_of[seed] != unseen) continue;
        queue[0] = seed, part_of[seed] = count;
        for (int32_t head = 0, tail = 1; head < tail; head++)
            for (int32_t e = graph->first[queue[head]], end = graph->first[queue[head] + 1]; e < end; e++)
                if (part_of[graph->to[e]] == unseen) part_of[graph->to[e]] = count, queue[tail++] = graph->to[e];
        count++;
    }
    return count;
}

dat_status dat_sets_collect(int32_t *set_of, int32_t node_count, int32_t set_count, dat_pool *pool, dat_sets *out) {
    out->count = set_count, out->set_of = set_of;
    DAT_TAKE(pool, out->first, set_count + 2);
    DAT_TAKE(pool, out->members, node_count);
    for (int32_t a = 0; a < node_count; a++)
        if (set_of[a] >= 0) out->first[set_of[a] + 2]++;
    for (int32_t s = 0; s < set_count; s++) out->first[s + 2] += out->first[s + 1];
    for (int32_t a = 0; a < node_count; a++)
        if (set_of[a] >= 0) out->members[out->first[set_of[a] + 1]++] = a;
    return DAT_OK;
}

dat_status dat_sets_upload(dat_device *device, dat_sets *to, const dat_sets *from, int32_t node_count) {
    to->count = from->count;
    DAT_RESERVE_COPY(device, to->first, from->first, from->count + 1);
    DAT_RESERVE_COPY(device, to->members, from->members, from->first[from->count]);
    DAT_RESERVE_COPY(device, to->set_of, from->set_of, node_count);
    return DAT_OK;
}
