#include "linear/subdomains.h"

#include "linear/separator.h"

#define MOST_COPIES 4 // For each node, on average. Only a graph with no small separators comes near this.

typedef struct {
    dat_separating how;
    int32_t largest;
    int32_t *ends; // Of each subdomain's columns. Until the end, the tree has the nodes and not their copies.
    dat_subdomains *out;
} cutting;

static void add_whole_part(cutting *c, const dat_elimination *whole, int32_t first, int32_t last) {
    dat_elimination *tree = &c->out->tree;
    for (int32_t j = first, shift = tree->count - first; j < last; j++, tree->count++) {
        tree->nodes[j + shift] = whole->nodes[j], tree->below[j + shift] = whole->below[j];
        tree->parents[j + shift] = whole->parents[j] >= 0 ? whole->parents[j] + shift : -1;
    }
    c->ends[c->out->count++] = tree->count;
}

// Its subdomains get no more than `room` copies, which is at least `count`.
static dat_status cut(cutting *c, int32_t *nodes, int32_t count, int64_t room) {
    if (count <= c->largest) {
        for (int32_t i = 0; i < count; i++) c->out->owners[nodes[i]] = c->out->count;
        c->ends[c->out->count++] = c->out->tree.count + count;
        return dat_order_nodes(c->how.graph, nodes, count, false, c->how.scratch, &c->out->tree);
    }
    int32_t sizes[3], *first_side;
    DAT_TRY(dat_separate(&c->how, nodes, count, sizes));
    if (sizes[0] < 1 + count / 16 || sizes[1] < 1 + count / 16)
        sizes[0] = count / 2, sizes[1] = count - sizes[0], sizes[2] = 0;
    int32_t shared = count + sizes[2] <= room ? sizes[2] : 0, first_count = sizes[0] + shared;
    int64_t first_room = room * first_count / (count + shared);
    dat_pool pool = {0};
    DAT_TAKE(&pool, first_side, first_count);
    memcpy(first_side, nodes, (size_t)sizes[0] * sizeof *nodes);
    memcpy(first_side + sizes[0], nodes + count - shared, (size_t)shared * sizeof *nodes);
    dat_status status = cut(c, first_side, first_count, first_room);
    dat_pool_free(&pool);
    DAT_TRY(status);
    return cut(c, nodes + sizes[0], count - sizes[0], room - first_room);
}

static dat_status link_copies(const cutting *c, dat_pool *pool) {
    const dat_graph *graph = c->how.graph;
    dat_graph *out = &c->out->graph;
    const int32_t *originals = c->out->originals;
    int32_t *copy_of = c->how.scratch, kept = 0;
    int64_t most = 0;
    for (int32_t i = 0; i < c->out->tree.count; i++)
        most += graph->first[originals[i] + 1] - graph->first[originals[i]];
    if (most > INT32_MAX) return DAT_FAIL(DAT_ERR_MEMORY, "the linear system is too large to factor");
    out->count = c->out->tree.count;
    DAT_TAKE(pool, out->first, out->count + 1);
    DAT_TAKE(pool, out->to, most);
    DAT_TAKE(pool, out->codes, most);
    for (int32_t s = 0, first = 0; s < c->out->count; first = c->ends[s++]) {
        for (int32_t i = first; i < c->ends[s]; i++) copy_of[originals[i]] = i;
        for (int32_t i = first; i < c->ends[s]; out->first[++i] = kept)
            for (int32_t e = graph->first[originals[i]], end = graph->first[originals[i] + 1]; e < end; e++)
                if (copy_of[graph->to[e]] >= first)
                    out->to[kept] = copy_of[graph->to[e]], out->codes[kept++] = graph->codes[e];
    }
    return DAT_OK;
}

dat_status dat_subdomains_make(const dat_graph *graph, const dat_ordering *ordering, const dat_sets *parts,
                               const dat_elimination *whole, const uint8_t *is_cut, int32_t largest, dat_pool *pool,
                               dat_subdomains *out) {
    cutting c = {.how = {.graph = graph, .places = ordering->places}, .largest = largest, .out = out};
    int32_t *members;
    *out = (dat_subdomains){0};
    DAT_TAKE_UNSET(pool, c.how.scratch, graph->count);
    DAT_TAKE_UNSET(pool, out->owners, graph->count);
    DAT_TRY(dat_elimination_take(pool, (int64_t)MOST_COPIES * whole->count, &out->tree));
    DAT_TAKE(pool, c.ends, (int64_t)MOST_COPIES * whole->count);
    DAT_TAKE_COPY(pool, members, parts->members, whole->count);
    for (int32_t p = 0; p < parts->count; p++) {
        int32_t first = parts->first[p], count = parts->first[p + 1] - first;

        if (is_cut[p])
            DAT_TRY(cut(&c, members + first, count, (int64_t)MOST_COPIES * count));
        else
            add_whole_part(&c, whole, first, first + count);
    }
    DAT_TAKE_COPY(pool, out->originals, out->tree.nodes, out->tree.count);
    for (int32_t j = 0; j < out->tree.count; j++) out->tree.nodes[j] = j;
    return link_copies(&c, pool);
}
