// A first separator comes from a plane, or from a coarser graph, as in the multilevel methods of Hendrickson and Leland
// and of Karypis and Kumar. Moves of single nodes then improve it, as Fiduccia and Mattheyses's do a cut.
#include "linear/separator.h"

#define COARSEST 48
#define SEEDS 4
#define SLICES 256
#define MOST_PASSES 12
#define MOST_BAD_MOVES 200

typedef struct {
    dat_graph graph;
    int32_t *weights, *strengths; // Of nodes and of links; null for ones.
} weighted;

typedef struct {
    uint8_t *sides;
    int32_t sizes[3];
} split;

// Each array has room for the finest graph.
typedef struct {
    dat_pool *pool;
    int32_t *gains, *heap, *heap_places, heap_size;
    int32_t *changed; // Twice as long: a node may join the separator, and then leave it.
    uint8_t *trial;
} search;

static int32_t weight_of(const weighted *g, int32_t a) { return g->weights ? g->weights[a] : 1; }
static double score_of(const int32_t sizes[3]) { return (sizes[2] + 0.5) / ((sizes[0] + 0.01) * (sizes[1] + 0.01)); }

static void put(search *s, int32_t a, int32_t place) { s->heap[place] = a, s->heap_places[a] = place; }

static void sift_up(search *s, int32_t a, int32_t place) {
    for (; place > 0 && s->gains[s->heap[(place - 1) / 2]] <= s->gains[a]; place = (place - 1) / 2)
        put(s, s->heap[(place - 1) / 2], place);
    put(s, a, place);
}

static int32_t pop(search *s) {
    int32_t top = s->heap[0], a = s->heap[--s->heap_size], place = 0;
    for (int32_t child; (child = 2 * place + 1) < s->heap_size; place = child) {
        child += child + 1 < s->heap_size && s->gains[s->heap[child + 1]] > s->gains[s->heap[child]];
        if (s->gains[s->heap[child]] < s->gains[a]) break;
        put(s, s->heap[child], place);
    }
    put(s, a, place);
    return top;
}

// Its gain is what the separator would lose if it left, and pulled in its neighbours on the side `from`.
static void push(search *s, const weighted *g, const uint8_t *sides, int32_t a, int from, bool is_pulled) {
    int32_t own = weight_of(g, a), gain = own;
    for (int32_t e = g->graph.first[a], end = g->graph.first[a + 1]; e < end; e++) {
        int32_t b = g->graph.to[e];
        gain -= sides[b] == from ? weight_of(g, b) : 0;
        if (is_pulled && sides[b] == DAT_SEPARATOR) s->gains[b] += own, sift_up(s, b, s->heap_places[b]);
    }
    s->gains[a] = gain;
    sift_up(s, a, s->heap_size++);
}

// Pushes the separator into the side `from`, and goes back to where it was best. Returns whether that is better.
static bool advance(search *s, const weighted *g, split *cut, int from) {
    uint8_t *sides = cut->sides;
    int32_t sizes[3], count = 0, best_count = 0;
    memcpy(sizes, cut->sizes, sizeof sizes);
    s->heap_size = 0;
    for (int32_t a = 0; a < g->graph.count; a++)
        if (sides[a] == DAT_SEPARATOR) push(s, g, sides, a, from, false);
    int32_t patience = s->heap_size < MOST_BAD_MOVES ? s->heap_size : MOST_BAD_MOVES;
    double best = score_of(sizes);
    for (int32_t bad = 0; s->heap_size > 0 && bad <= patience; bad++) {
        int32_t a = s->changed[count++] = pop(s);
        sides[a] = (uint8_t)!from, sizes[!from] += weight_of(g, a), sizes[2] -= weight_of(g, a);
        for (int32_t e = g->graph.first[a], end = g->graph.first[a + 1]; e < end; e++) {
            int32_t b = g->graph.to[e];
            if (sides[b] != from) continue;
            sides[s->changed[count++] = b] = DAT_SEPARATOR, sizes[from] -= weight_of(g, b), sizes[2] += weight_of(g, b);
            push(s, g, sides, b, from, true);
        }
        if (score_of(sizes) < best)
            best = score_of(sizes), best_count = count, bad = 0, memcpy(cut->sizes, sizes, sizeof sizes);
    }
    while (count > best_count) {
        uint8_t *side = &sides[s->changed[--count]];
        *side = (uint8_t)(*side == DAT_SEPARATOR ? from : DAT_SEPARATOR);
    }
    return best_count > 0;
}

static void refine(search *s, const weighted *g, split *cut) {
    int from = cut->sizes[1] > cut->sizes[0];
    for (int pass = 0, failures = 0; pass < MOST_PASSES && failures < 2; pass++, from = !from)
        failures = advance(s, g, cut, from) ? 0 : failures + 1;
}

// Makes a separator of the nodes of side 1 that touch side 0.
static split split_at_border(const weighted *g, uint8_t *sides) {
    split cut = {.sides = sides};
    for (int32_t a = 0; a < g->graph.count; a++) {
        bool touches = false;
        if (sides[a] == 1)
            for (int32_t e = g->graph.first[a], end = g->graph.first[a + 1]; e < end; e++)
                touches |= sides[g->graph.to[e]] == 0;
        if (touches) sides[a] = DAT_SEPARATOR;
        cut.sizes[sides[a]] += weight_of(g, a);
    }
    return cut;
}

static void keep_better(split *best, const split *other, int32_t count) {
    if (score_of(other->sizes) >= score_of(best->sizes)) return;
    memcpy(best->sides, other->sides, (size_t)count), memcpy(best->sizes, other->sizes, sizeof best->sizes);
}

// Side 0 grows from the seed to half of the weight.
static void grow(search *s, const weighted *g, int32_t seed, int32_t total) {
    int32_t *queue = s->heap, weight = 0;
    memset(s->trial, 1, (size_t)g->graph.count);
    for (int32_t head = 0, tail = 0; 2 * weight < total; head++) {
        while (s->trial[seed] == 0) seed = (seed + 1) % g->graph.count;
        if (head == tail) s->trial[queue[tail++] = seed] = 0, weight += weight_of(g, seed);
        for (int32_t e = g->graph.first[queue[head]]; e < g->graph.first[queue[head] + 1] && 2 * weight < total; e++)
            if (s->trial[g->graph.to[e]])
                s->trial[queue[tail++] = g->graph.to[e]] = 0, weight += weight_of(g, g->graph.to[e]);
    }
}

// Each node takes the free neighbour that it is most strongly linked to, for that one's weight. Returns the pairs.
static int32_t match(const weighted *g, int32_t heaviest, int32_t *pair_of, dat_couple *pairs) {
    int32_t count = 0;
    for (int32_t a = 0; a < g->graph.count; a++) {
        if (pair_of[a] >= 0) continue;
        int32_t mate = a, room = heaviest - weight_of(g, a);
        int64_t strength = 0, weight = 1;
        for (int32_t e = g->graph.first[a], end = g->graph.first[a + 1]; e < end; e++) {
            int32_t b = g->graph.to[e], own = g->strengths ? g->strengths[e] : 1;
            if (pair_of[b] < 0 && own * weight > strength * weight_of(g, b) && weight_of(g, b) <= room)
                mate = b, strength = own, weight = weight_of(g, b);
        }
        pair_of[a] = pair_of[mate] = count, pairs[count++] = (dat_couple){a, mate};
    }
    return count;
}

static dat_status contract(search *s, const weighted *g, const int32_t *pair_of, const dat_couple *pairs,
                           weighted *out) {
    int32_t count = out->graph.count, *link_to = s->heap_places, kept = 0;
    DAT_TAKE(s->pool, out->graph.first, count + 1);
    DAT_TAKE(s->pool, out->weights, count);
    DAT_TAKE(s->pool, out->graph.to, g->graph.first[g->graph.count] + 1);
    DAT_TAKE(s->pool, out->strengths, g->graph.first[g->graph.count] + 1);
    memset(link_to, 0xff, (size_t)count * sizeof *link_to);
    for (int32_t p = 0; p < count; out->graph.first[++p] = kept)
        for (int32_t a = pairs[p].a, start = kept;; a = pairs[p].b) {
            out->weights[p] += weight_of(g, a);
            for (int32_t e = g->graph.first[a], end = g->graph.first[a + 1]; e < end; e++) {
                int32_t other = pair_of[g->graph.to[e]];
                if (other == p) continue;
                int32_t is_new = link_to[other] < start, link = link_to[other] = is_new ? kept : link_to[other];
                out->graph.to[link] = other, out->strengths[link] += g->strengths ? g->strengths[e] : 1, kept += is_new;
            }
            if (a == pairs[p].b) break;
        }
    return DAT_OK;
}

static dat_status separate_by_levels(search *s, const weighted *g, int32_t total, split *out) {
    int32_t n = g->graph.count, *pair_of;
    dat_couple *pairs;
    DAT_TAKE(s->pool, out->sides, n);
    DAT_TAKE_UNSET(s->pool, pair_of, n);
    DAT_TAKE(s->pool, pairs, n);
    weighted coarse = {.graph.count = n > COARSEST ? match(g, 2 + 2 * (total / COARSEST), pair_of, pairs) : n};
    if (coarse.graph.count >= n - n / 8) {
        out->sizes[0] = total, out->sizes[1] = out->sizes[2] = 0;
        for (int64_t seed = 0; seed < SEEDS; seed++) {
            grow(s, g, (int32_t)(seed * n / SEEDS), total);
            split cut = split_at_border(g, s->trial);
            refine(s, g, &cut), keep_better(out, &cut, n);
        }
        return DAT_OK;
    }
    split rough;
    DAT_TRY(contract(s, g, pair_of, pairs, &coarse));
    DAT_TRY(separate_by_levels(s, &coarse, total, &rough));
    for (int32_t a = 0; a < n; a++) out->sides[a] = rough.sides[pair_of[a]];
    memcpy(out->sizes, rough.sizes, sizeof out->sizes);
    refine(s, g, out);
    return DAT_OK;
}

// Side 0 is what lies before the median.
static void cut_by_plane(search *s, const dvec *places, const int32_t *nodes, int32_t count, dvec normal) {
    double low = INFINITY, high = -INFINITY;
    for (int32_t a = 0; a < count; a++) {
        double along = dvec_dot(places[nodes[a]], normal);
        low = along < low ? along : low, high = along > high ? along : high;
    }
    int32_t counts[SLICES] = {0}, median = 0;
    double scale = SLICES / (high - low);
    for (int32_t a = 0; a < count; a++) {
        double slice = (dvec_dot(places[nodes[a]], normal) - low) * scale;
        counts[s->trial[a] = slice < SLICES - 1 ? (uint8_t)slice : SLICES - 1]++;
    }
    for (int32_t before = counts[0]; 2 * before <= count; before += counts[median]) median++;
    for (int32_t a = 0; a < count; a++) s->trial[a] = s->trial[a] >= median;
}

static dat_status separate(const dat_separating *how, int32_t *nodes, int32_t count, dat_pool *pool, int32_t sizes[3]) {
    weighted g = {0};
    search s = {.pool = pool};
    split best = {.sizes = {count, 0, 0}};
    DAT_TRY(dat_graph_extract(how->graph, nodes, count, how->scratch, pool, &g.graph));
    DAT_TAKE(pool, s.gains, 5 * (int64_t)count);
    s.heap = s.gains + count, s.heap_places = s.heap + count, s.changed = s.heap_places + count;
    DAT_TAKE(pool, s.trial, count);
    DAT_TAKE(pool, best.sides, count);
    for (int axis = 0; axis < 3 && how->places; axis++) {
        cut_by_plane(&s, how->places, nodes, count, dvec_make(axis == 0, axis == 1, axis == 2));
        split cut = split_at_border(&g, s.trial);
        keep_better(&best, &cut, count);
    }
    refine(&s, &g, &best);
    if (how->coarsens || best.sizes[0] == 0 || best.sizes[1] == 0) {
        split cut;
        DAT_TRY(separate_by_levels(&s, &g, count, &cut));
        keep_better(&best, &cut, count);
    }
    int32_t next[3] = {0, best.sizes[0], best.sizes[0] + best.sizes[1]};
    for (int32_t a = 0; a < count; a++) s.heap[next[best.sides[a]]++] = nodes[a];
    memcpy(nodes, s.heap, (size_t)count * sizeof *nodes), memcpy(sizes, best.sizes, sizeof best.sizes);
    return DAT_OK;
}

dat_status dat_separate(const dat_separating *how, int32_t *nodes, int32_t count, int32_t sizes[3]) {
    dat_pool pool = {0};
    dat_status status = separate(how, nodes, count, &pool, sizes);
    dat_pool_free(&pool);
    return status;
}
