// Elimination on the quotient graph: an eliminated node stands for the clique of its neighbours. Degrees are bounded as
// by Amestoy, Davis and Duff, and the score is Rothberg and Eisenstat's approximate mean fill.
#include "linear/min_fill.h"

#include <math.h>
#include <stdlib.h>

#define BUCKETS_PER_DEGREE 2

typedef struct {
    int64_t start;           // Of its list: a node's cliques and then its neighbours, or a clique's nodes.
    int32_t length, cliques; // Of that list
    int32_t weight;          // The nodes that it stands for; 0 once gone, and negated while in the newest clique.
    int32_t degree;          // Of a node, a bound on its neighbours' weight. Of a clique, its weight; 0 once absorbed.
    int32_t seen, outside;   // Of a clique: the last pivot to meet it, and its weight outside that one's clique.
    int32_t bucket, previous, next;
    int32_t follower, last_follower; // The chain of the nodes that it stands for.
    uint32_t hash;
    int32_t same_hash;
    int64_t mark;
} vertex;

typedef struct {
    vertex *at;
    int32_t *lists, *buckets, *hashed, *order;
    int64_t used, capacity, mark;
    int32_t count, bucket_count, least, ordered, weight_left;
    uint32_t hash_mask;
} quotient;

static void enlist(quotient *q, int32_t i, int32_t in_clique) {
    if (i >= q->count) return;
    vertex *v = &q->at[i];
    double d = v->degree, c = in_clique, fill = d > c ? (d * (d - 1) - c * (c - 1)) / v->weight : 0;
    v->bucket = (int32_t)(BUCKETS_PER_DEGREE * sqrt(fill));
    v->previous = -1, v->next = q->buckets[v->bucket];
    if (v->next >= 0) q->at[v->next].previous = i;
    q->buckets[v->bucket] = i;
    if (v->bucket < q->least) q->least = v->bucket;
}

static void delist(quotient *q, int32_t i) {
    if (i >= q->count) return;
    const vertex *v = &q->at[i];
    if (v->next >= 0) q->at[v->next].previous = v->previous;
    *(v->previous >= 0 ? &q->at[v->previous].next : &q->buckets[v->bucket]) = v->next;
}

static void emit(quotient *q, int32_t i) {
    q->weight_left -= abs(q->at[i].weight), q->at[i].weight = 0;
    for (; i >= 0; i = q->at[i].follower) q->order[q->ordered++] = i;
}

static void join_clique(quotient *q, const int32_t *nodes, int32_t count) {
    for (int32_t k = 0; k < count; k++) {
        vertex *v = &q->at[nodes[k]];
        if (v->weight <= 0) continue;
        v->weight = -v->weight, q->lists[q->used++] = nodes[k];
        delist(q, nodes[k]);
    }
}

static void form_clique(quotient *q, vertex *pivot) {
    const int32_t *list = q->lists + pivot->start;
    pivot->start = q->used;
    for (int32_t k = 0; k < pivot->cliques; k++) {
        vertex *clique = &q->at[list[k]];
        if (clique->degree > 0) join_clique(q, q->lists + clique->start, clique->length);
        clique->degree = 0;
    }
    join_clique(q, list + pivot->cliques, pivot->length - pivot->cliques);
    pivot->length = (int32_t)(q->used - pivot->start);
}

static void weigh_other_cliques(quotient *q, int32_t pivot, const int32_t *nodes, int32_t count) {
    for (int32_t k = 0; k < count; k++) {
        const vertex *v = &q->at[nodes[k]];
        const int32_t *list = q->lists + v->start;
        for (int32_t e = 0, end = v->cliques, weight = v->weight; e < end; e++) {
            vertex *clique = &q->at[list[e]];
            clique->outside = (clique->seen == pivot ? clique->outside : clique->degree) + weight;
            clique->seen = pivot;
        }
    }
}

// Drops what the pivot's clique covers, which always makes room to list that. Returns the weight outside it.
static int64_t prune(quotient *q, vertex *v, int32_t pivot) {
    int32_t *list = q->lists + v->start, kept = 0;
    int64_t outside = 0;
    uint32_t hash = 0;
    for (int32_t e = 0, end = v->cliques; e < end; e++) {
        int32_t other = list[e];
        vertex *clique = &q->at[other];
        int32_t stays = -(clique->outside > 0);
        clique->degree &= stays;
        outside += clique->outside & stays, hash += (uint32_t)(other & stays), list[kept] = other, kept -= stays;
    }
    int32_t cliques = kept;
    for (int32_t e = v->cliques, end = v->length; e < end; e++) {
        int32_t other = list[e], weight = q->at[other].weight, stays = -(weight > 0);
        outside += weight & stays, hash += (uint32_t)(other & stays), list[kept] = other, kept -= stays;
    }
    list[kept] = list[cliques], list[cliques] = pivot;
    v->cliques = cliques + 1, v->length = kept + 1, v->hash = hash;
    return outside;
}

static bool are_alike(quotient *q, const vertex *a, const vertex *b) {
    if (a->hash != b->hash || a->length != b->length || a->cliques != b->cliques) return false;
    q->mark++;
    for (int32_t e = 0; e < a->length; e++) q->at[q->lists[a->start + e]].mark = q->mark;
    for (int32_t e = 0; e < b->length; e++)
        if (q->at[q->lists[b->start + e]].mark != q->mark) return false;
    return true;
}

// Nodes with the same neighbours become one.
static void merge_or_hash(quotient *q, int32_t i) {
    vertex *v = &q->at[i];
    int32_t *head = &q->hashed[v->hash & q->hash_mask];
    for (int32_t k = *head; k >= 0; k = q->at[k].same_hash) {
        vertex *twin = &q->at[k];
        if ((k < q->count) != (i < q->count) || !are_alike(q, twin, v)) continue;
        twin->weight += v->weight, v->weight = 0;
        q->at[twin->last_follower].follower = i, twin->last_follower = v->last_follower;
        return;
    }
    v->same_hash = *head, *head = i;
}

static void eliminate(quotient *q, int32_t p) {
    vertex *pivot = &q->at[p];
    delist(q, p), emit(q, p), form_clique(q, pivot);
    int32_t *nodes = q->lists + pivot->start, weight = 0, kept = 0;
    weigh_other_cliques(q, p, nodes, pivot->length);
    for (int32_t k = 0; k < pivot->length; k++) {
        vertex *v = &q->at[nodes[k]];
        int64_t outside = prune(q, v, p);
        if (outside < v->degree) v->degree = (int32_t)outside;
        if (outside == 0 && nodes[k] < q->count)
            emit(q, nodes[k]);
        else
            weight -= v->weight, merge_or_hash(q, nodes[k]);
    }
    for (int32_t k = 0; k < pivot->length; k++) {
        vertex *v = &q->at[nodes[k]];
        if (v->weight == 0) continue;
        q->hashed[v->hash & q->hash_mask] = -1;
        v->weight = -v->weight;
        v->degree = (v->degree + weight < q->weight_left ? v->degree + weight : q->weight_left) - v->weight;
        enlist(q, nodes[k], weight - v->weight);
        nodes[kept++] = nodes[k];
    }
    pivot->length = kept, pivot->degree = weight, q->used = pivot->start + kept;
}

static dat_status run(quotient *q, const dat_graph *graph, dat_pool *pool) {
    int32_t n = graph->count, crowded = 16 + (int32_t)(10 * sqrt(n)), last = q->count;
    while (q->hash_mask < (uint32_t)n) q->hash_mask = 2 * q->hash_mask + 1;
    q->least = q->bucket_count = BUCKETS_PER_DEGREE * n + 1;
    q->used = graph->first[n], q->capacity = 2 * q->used + n, q->weight_left = n;
    DAT_TAKE(pool, q->at, n);
    DAT_TAKE_UNSET(pool, q->buckets, q->bucket_count);
    DAT_TAKE_UNSET(pool, q->hashed, q->hash_mask + 1);
    if (!dat_resize(&q->lists, q->capacity, sizeof *q->lists)) return DAT_FAIL_MEMORY();
    memcpy(q->lists, graph->to, (size_t)q->used * sizeof *q->lists);
    for (int32_t i = n - 1; i >= 0; i--) {
        int32_t degree = graph->first[i + 1] - graph->first[i];
        q->at[i] = (vertex){.start = graph->first[i],
                            .length = degree,
                            .degree = degree,
                            .seen = -1,
                            .follower = -1,
                            .last_follower = i};
        // A node with very many neighbours would be read at most pivots, and come last anyway.
        if (degree <= crowded)
            q->at[i].weight = 1, enlist(q, i, 0);
        else if (i < q->count)
            q->order[--last] = i;
    }
    while (q->ordered < last) {
        if (q->used + n > q->capacity && !dat_resize(&q->lists, q->capacity *= 2, sizeof *q->lists))
            return DAT_FAIL_MEMORY();
        while (q->buckets[q->least] < 0) q->least++;
        eliminate(q, q->buckets[q->least]);
    }
    return DAT_OK;
}

dat_status dat_min_fill(const dat_graph *graph, int32_t count, int32_t *order) {
    dat_pool pool = {0};
    quotient q = {.count = count, .order = order};
    dat_status status = run(&q, graph, &pool);
    free(q.lists), dat_pool_free(&pool);
    return status;
}
