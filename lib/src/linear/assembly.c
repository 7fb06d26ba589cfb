#include "linear/assembly.h"

#include "device/kernel.h"
#include "linear/strip.h"

#include <stdlib.h>

#define AHEAD 8 // A row fetches couplings this far ahead, so `owns` has as many more.

DAT_FN bool has_arm(const dvec *arm) {
    uint64_t bits[3];
    memcpy(bits, arm, sizeof bits);
    return (bits[0] | bits[1] | bits[2]) << 1 != 0;
}

// m J, for the J that takes x to weight x + x cross arm.
DAT_FN dmat times_jacobian(dmat m, double weight, dvec arm) {
    return dmat_make(dvec_add_scaled(dvec_cross(arm, m.rows[0]), m.rows[0], weight),
                     dvec_add_scaled(dvec_cross(arm, m.rows[1]), m.rows[1], weight),
                     dvec_add_scaled(dvec_cross(arm, m.rows[2]), m.rows[2], weight));
}

// A block that registers can hold.
typedef struct {
    quad early, late;
    double last;
} dat_held_block;

DAT_FN dat_held_block hold(const dmat *block) {
    const double *own = (const double *)block;
    dat_held_block held = {quad_load(own), quad_load(own + 4), own[8]};
    return held;
}

DAT_FN void release(dmat *block, dat_held_block held) {
    double *own = (double *)block;
    quad_store(own, held.early), quad_store(own + 4, held.late), own[8] = held.last;
}

DAT_FN dat_held_block add_scaled_block(dat_held_block sum, const dmat *block, double k) {
    dat_held_block own = hold(block),
                   made = {quad_add(sum.early, quad_mul(own.early, quad_splat(k))),
                           quad_add(sum.late, quad_mul(own.late, quad_splat(k))), sum.last + own.last * k};
    return made;
}

DAT_FN dmat term_with_arms(const dat_coupling *coupling, uint32_t row, uint32_t column) {
    dmat left = dmat_transposed(times_jacobian(coupling->stiffness, coupling->weights[row], coupling->arms[row]));
    return times_jacobian(left, coupling->weights[column], coupling->arms[column]);
}

DAT_FN dat_held_block add_term(dat_held_block sum, const dat_coupling *coupling, uint32_t row, uint32_t column) {
    if (coupling->has_levers)
        sum = add_scaled_block(sum, &coupling->rocking, (double)coupling->levers[row] * coupling->levers[column]);
    if (!coupling->has_arms || !(has_arm(&coupling->arms[row]) || has_arm(&coupling->arms[column])))
        return add_scaled_block(sum, &coupling->stiffness, coupling->weights[row] * coupling->weights[column]);
    dmat term = term_with_arms(coupling, row, column);
    return add_scaled_block(sum, &term, 1);
}

DAT_FN void round_blocks(const dat_matrix *matrix, int32_t first, int32_t last) {
    for (int64_t b = first; b < last; b++) {
        const double *own = (const double *)&matrix->blocks[b];
        DAT_UNROLL
        for (int k = 0; k < 8; k += 4) {
            dat_float4 row = {(float)own[k], (float)own[k + 1], (float)own[k + 2], (float)own[k + 3]};
            matrix->rounded[2 * b + k / 4] = row;
        }
        matrix->ninths[b] = (float)own[8];
    }
}

DAT_FN dvec add_force(dvec sum, const dat_coupling *coupling, uint32_t place) {
    sum = dvec_add_scaled(sum, coupling->force, coupling->weights[place]);
    return coupling->has_arms ? dvec_add(sum, dvec_cross(coupling->arms[place], coupling->force)) : sum;
}

DAT_KERNEL(sum_rows, DAT_STAGE_SOLVE, 1, 64, 1, (dat_matrix, matrix), (dat_equations, equations),
           (dat_couplings, couplings), (dat_assembly_extras, extras)) {
    dat_row_starts first = matrix->starts[i], last = matrix->starts[i + 1];
    dmat *blocks = matrix->blocks;
    dvec force = dvec_make(0, 0, 0);
    dat_held_block diagonal = hold(&equations->blocks[i]);
    for (int32_t b = first.fixed; b < last.fixed; b++) blocks[b] = equations->blocks[b];
    for (int32_t b = first.added; b < last.added; b++) blocks[b] = dmat_isotropic(0);
    for (const uint32_t *own = matrix->owns + first.own; own < matrix->owns + last.own; own++) {
        prefetch_ahead(&couplings->at[own[AHEAD] >> 6], offsetof(dat_coupling, arms), 0);
        diagonal = add_term(diagonal, &couplings->at[*own >> 6], *own & 7, *own & 7);
        if (extras->forces) force = add_force(force, &couplings->at[*own >> 6], *own & 7);
    }
    release(&blocks[i], diagonal);
    for (const dat_term *term = matrix->terms + first.term; term < matrix->terms + last.term; term++)
        release(&blocks[term->block], add_term(hold(&blocks[term->block]), &couplings->at[term->source >> 6],
                                               term->source >> 3 & 7, term->source & 7));
    if (extras->forces) extras->forces[i] = dvec_add(extras->forces[i], force);
    if (extras->rounds) round_blocks(matrix, first.fixed, last.fixed), round_blocks(matrix, first.added, last.added);
}

#ifdef DAT_HOST_CODE

#define MOST_BLOCKS (1 << 30) // Twice a block's number is a code.

void dat_assembly_launch(dat_program *program, const dat_assembly *assembly, const dat_equations *equations,
                         const dat_couplings *couplings, dat_assembly_extras extras) {
    launch_sum_rows(program, dat_times(assembly->fixed.count), &assembly->matrix, equations, couplings,
                    DAT_KEEP(program, dat_assembly_extras, extras.rounds, extras.forces));
}

static dat_status check_blocks(int64_t count) {
    if (count < MOST_BLOCKS) return DAT_OK;
    return DAT_FAIL(DAT_ERR_MEMORY, "the linear system has %lld blocks, and the limit is %d", (long long)count,
                    MOST_BLOCKS);
}

// Each node has its neighbours in `base`, and then those of the links, whose blocks are numbered from `block` on.
static dat_status add_links(const dat_graph *base, const dat_couple *links, int32_t count, int32_t block,
                            dat_pool *pool, dat_graph *out) {
    int32_t n = out->count = base->count, *next;
    DAT_TAKE(pool, next, n);
    DAT_TAKE(pool, out->first, n + 1);
    DAT_TAKE(pool, out->to, base->first[n] + 2 * count);
    DAT_TAKE(pool, out->codes, base->first[n] + 2 * count);
    for (int32_t l = 0; l < count; l++) next[links[l].a]++, next[links[l].b]++;
    for (int32_t a = 0; a < n; a++) {
        int32_t own = base->first[a + 1] - base->first[a], start = out->first[a];
        out->first[a + 1] = start + own + next[a], next[a] = start + own;
        if (own == 0) continue;
        memcpy(out->to + start, base->to + base->first[a], (size_t)own * sizeof *out->to);
        memcpy(out->codes + start, base->codes + base->first[a], (size_t)own * sizeof *out->codes);
    }
    for (int32_t l = 0; l < count; l++) {
        int32_t at_a = next[links[l].a]++, at_b = next[links[l].b]++;
        out->to[at_a] = links[l].b, out->codes[at_a] = 2 * (block + l);
        out->to[at_b] = links[l].a, out->codes[at_b] = 2 * (block + l) + 1;
    }
    return DAT_OK;
}

dat_status dat_assembly_create(dat_assembly *assembly, const dat_pattern *pattern) {
    int32_t n = pattern->node_count;
    dat_graph unlinked = {.count = n};
    DAT_TRY(check_blocks(n + pattern->link_count));
    assembly->coupling_count = -1, assembly->fixed_blocks = n + (int32_t)pattern->link_count;
    DAT_TAKE(&assembly->pool, unlinked.first, n + 1);
    DAT_TRY(
        add_links(&unlinked, pattern->links, (int32_t)pattern->link_count, n, &assembly->fixed_pool, &assembly->fixed));
    DAT_TAKE(&assembly->fixed_pool, assembly->starts, n + 1);
    for (int32_t a = 0, l = 0; a <= n; a++) {
        while (l < pattern->link_count && pattern->links[l].a < a) l++;
        assembly->starts[a].fixed = n + l;
    }
    return DAT_OK;
}

void dat_assembly_destroy(dat_assembly *assembly) {
    dat_pool_free(&assembly->fixed_pool), dat_pool_free(&assembly->pool);
    free(assembly->nodes), free(assembly->owns), free(assembly->terms);
}

DAT_FN int32_t later_nodes(const dat_coupled_nodes *nodes, int place) {
    int32_t count = 0;
    DAT_UNROLL
    for (int k = 0; k < DAT_COUPLING_NODES; k++) count += nodes->at[k] > nodes->at[place];
    return count;
}

// Sorts them by row, and leaves each term's column in its `block`. `next` is zeros for each node.
static dat_status list_terms(dat_assembly *assembly, int32_t count, dat_couple *next) {
    int32_t n = assembly->fixed.count;
    dat_row_starts *starts = assembly->starts;
    for (const dat_coupled_nodes *c = assembly->nodes; c < assembly->nodes + count; c++) {
        DAT_UNROLL
        for (int k = 0; k < DAT_COUPLING_NODES; k++)
            if (c->at[k] >= 0)
                next[c->at[k]] = (dat_couple){next[c->at[k]].a + 1, next[c->at[k]].b + later_nodes(c, k)};
    }
    for (int32_t a = 0; a < n; a++) {
        starts[a + 1].own = starts[a].own + next[a].a, starts[a + 1].term = starts[a].term + next[a].b;
        next[a] = (dat_couple){starts[a].own, starts[a].term};
    }
    if (!dat_resize(&assembly->owns, starts[n].own + AHEAD, sizeof *assembly->owns) ||
        !dat_resize(&assembly->terms, starts[n].term + 1, sizeof *assembly->terms))
        return DAT_FAIL_MEMORY();
    uint32_t *owns = assembly->owns;
    dat_term *terms = assembly->terms;
    int32_t spare = starts[n].term;
    memset(owns + starts[n].own, 0, AHEAD * sizeof *owns);
    for (int32_t c = 0; c < count; c++) {
        dat_coupled_nodes nodes = assembly->nodes[c];
        DAT_UNROLL
        for (int k = 0; k < DAT_COUPLING_NODES; k++) {
            if (nodes.at[k] < 0) break;
            dat_couple at = next[nodes.at[k]];
            owns[at.a++] = term_source(c, k, k);
            DAT_UNROLL
            for (int j = 0; j < DAT_COUPLING_NODES; j++) { // With no branch to mispredict.
                if (j == k) continue;
                bool is_later = nodes.at[j] > nodes.at[k];
                terms[spare + ((at.b - spare) & -is_later)] = (dat_term){term_source(c, k, j), nodes.at[j]};
                at.b += is_later;
            }
            next[nodes.at[k]] = at;
        }
    }
    return DAT_OK;
}

static int compare_links(const void *a, const void *b) {
    return ((const dat_couple *)a)->b - ((const dat_couple *)b)->b;
}

static void sort_row(dat_couple *links, int32_t count) {
    if (count > 32) qsort(links, (size_t)count, sizeof *links, compare_links);
    for (int32_t i = 1; i < count; i++) {
        int32_t own = links[i].b, k = i;
        for (; k > 0 && links[k - 1].b > own; k--) links[k].b = links[k - 1].b;
        links[k].b = own;
    }
}

// Turns the terms' columns into blocks, and returns how many links that adds. `block_with` and `seen_by` are zeros for
// each node. `added` has room for one more than the terms.
static int32_t find_blocks(dat_assembly *assembly, int32_t *block_with, int32_t *seen_by, dat_couple *added) {
    const dat_graph *fixed = &assembly->fixed;
    int32_t count = 0;
    for (int32_t a = 0; a < fixed->count; a++) {
        dat_term *first = assembly->terms + assembly->starts[a].term;
        dat_term *last = assembly->terms + assembly->starts[a + 1].term;
        assembly->starts[a].added = assembly->fixed_blocks + count;
        if (first == last) continue;
        for (int32_t e = fixed->first[a + 1] - 1; e >= fixed->first[a] && fixed->to[e] > a; e--)
            block_with[fixed->to[e]] = fixed->codes[e] / 2, seen_by[fixed->to[e]] = a + 1;
        int32_t before = count;
        for (const dat_term *term = first; term < last; term++) {
            int32_t b = term->block;
            added[count] = (dat_couple){a, b}, count += seen_by[b] <= a, seen_by[b] = a + 1;
        }
        sort_row(added + before, count - before);
        for (int32_t l = before; l < count; l++) block_with[added[l].b] = assembly->fixed_blocks + l;
        for (dat_term *term = first; term < last; term++) term->block = block_with[term->block];
    }
    assembly->starts[fixed->count].added = assembly->fixed_blocks + count;
    return count;
}

static dat_status replace_graph(dat_assembly *assembly, dat_device *device, const dat_couple *added, int32_t count) {
    const dat_graph *graph = &assembly->graph;
    dat_matrix *matrix = &assembly->matrix;
    dat_pool_free(&assembly->pool);
    assembly->added_count = count, assembly->block_count = assembly->fixed_blocks + count;
    DAT_TAKE_COPY(&assembly->pool, assembly->added, added, count);
    DAT_TRY(add_links(&assembly->fixed, added, count, assembly->fixed_blocks, &assembly->pool, &assembly->graph));
    DAT_RESERVE(device, matrix->blocks, assembly->block_count);
    DAT_RESERVE(device, matrix->rounded, 2 * (int64_t)assembly->block_count);
    DAT_RESERVE(device, matrix->ninths, assembly->block_count);
    DAT_RESERVE_COPY(device, matrix->graph.first, graph->first, graph->count + 1);
    DAT_RESERVE_COPY(device, matrix->graph.to, graph->to, graph->first[graph->count]);
    DAT_RESERVE_COPY(device, matrix->graph.codes, graph->codes, graph->first[graph->count]);
    return DAT_OK;
}

static dat_status update(dat_assembly *assembly, dat_device *device, const dat_couplings *couplings, dat_pool *scratch,
                         bool *is_changed) {
    dat_buffer_size size;
    dat_coupled_nodes *nodes;
    DAT_TRY(dat_buffer_read_size(&couplings->buffer, &size));
    DAT_TAKE(scratch, nodes, size.length);
    DAT_TRY(dat_download(device, nodes, couplings->nodes, size.length, sizeof *nodes));
    size_t bytes = (size_t)size.length * sizeof *nodes;
    if (size.length == assembly->coupling_count && !memcmp(nodes, assembly->nodes, bytes)) return DAT_OK;

    bool had_lists = assembly->coupling_count >= 0;
    assembly->coupling_count = -1;
    if (!dat_resize(&assembly->nodes, size.length, sizeof *nodes)) return DAT_FAIL_MEMORY();
    memcpy(assembly->nodes, nodes, bytes);
    int32_t n = assembly->fixed.count, *marks;
    dat_couple *next, *added;
    DAT_TAKE(scratch, next, n);
    DAT_TRY(list_terms(assembly, (int32_t)size.length, next));
    int32_t term_count = assembly->starts[n].term;
    DAT_TRY(check_blocks((int64_t)assembly->fixed_blocks + term_count));
    DAT_TAKE(scratch, added, term_count + 1);
    DAT_TAKE(scratch, marks, 2 * (int64_t)n);
    int32_t count = find_blocks(assembly, marks, marks + n, added);
    if (!had_lists || count != assembly->added_count ||
        memcmp(added, assembly->added, (size_t)count * sizeof *added) != 0) {
        *is_changed = true;
        DAT_TRY(replace_graph(assembly, device, added, count));
    }
    DAT_RESERVE_COPY(device, assembly->matrix.starts, assembly->starts, n + 1);
    DAT_RESERVE_COPY(device, assembly->matrix.owns, assembly->owns, assembly->starts[n].own + AHEAD);
    DAT_RESERVE_COPY(device, assembly->matrix.terms, assembly->terms, term_count);
    assembly->coupling_count = size.length;
    return DAT_OK;
}

dat_status dat_assembly_update(dat_assembly *assembly, dat_device *device, const dat_couplings *couplings,
                               bool *is_changed) {
    dat_pool scratch = {0};
    dat_status status = update(assembly, device, couplings, &scratch, is_changed);
    dat_pool_free(&scratch);
    return status;
}

#endif
