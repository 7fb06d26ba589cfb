#include "linear/assembly.h"

#include "device/kernel.h"

#include <stdlib.h>

#define AHEAD 24 // A row fetches couplings this far ahead, so `owns` has as many more.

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

// See dat_matrix.
DAT_FN uint32_t coupling_of(uint32_t own) { return own >> 6; }
DAT_FN uint32_t later_nodes(uint32_t own) { return own >> 3 & 7; }
DAT_FN uint32_t block_of(uint32_t term) { return term >> 3; }
DAT_FN uint32_t place_of(uint32_t own_or_term) { return own_or_term & 7; }

DAT_FN dmat add_term(dmat sum, const dat_couplings *couplings, uint32_t own, uint32_t column) {
    const dat_coupling *coupling = &couplings->at[coupling_of(own)];
    const dvec *arms = couplings->arms[coupling_of(own)].at;
    uint32_t row = place_of(own);
    dmat stiffness = whole_of(coupling->stiffness);
    double levers = (double)coupling->levers[row] * coupling->levers[column];
    dvec axis = dvec_of(vec_at(coupling->axis, 0));
    if (levers != 0) sum = dmat_add_outer(sum, axis, dvec_scale(axis, levers));
    if (!coupling->has_arms || !(has_arm(&arms[row]) || has_arm(&arms[column])))
        return dmat_add_scaled(sum, stiffness, coupling->weights[row] * coupling->weights[column]);
    dmat left = dmat_transposed(times_jacobian(stiffness, coupling->weights[row], arms[row]));
    return dmat_add(sum, times_jacobian(left, coupling->weights[column], arms[column]));
}

DAT_KERNEL(sum_rows, DAT_STAGE_SOLVE, 1, 64, 1, (dat_matrix, matrix), (dat_equations, equations),
           (dat_couplings, couplings)) {
    dat_row_starts first = matrix->starts[i], last = matrix->starts[i + 1];
    dmat *blocks = matrix->blocks, diagonal = equations->blocks[i];
    const uint32_t *term = matrix->terms + first.term;
    for (int32_t b = first.fixed; b < last.fixed; b++) blocks[b] = equations->blocks[b];
    for (int32_t b = first.added; b < last.added; b++) blocks[b] = dmat_isotropic(0);
    for (const uint32_t *own = matrix->owns + first.own; own < matrix->owns + last.own; own++) {
        prefetch_ahead(&couplings->at[coupling_of(own[AHEAD])], sizeof(dat_coupling), 0);
        diagonal = add_term(diagonal, couplings, *own, place_of(*own));
        for (const uint32_t *end = term + later_nodes(*own); term < end; term++)
            blocks[block_of(*term)] = add_term(blocks[block_of(*term)], couplings, *own, place_of(*term));
    }
    blocks[i] = diagonal;
}

DAT_FN void round_block(const dat_matrix *matrix, int64_t block, dmat m) {
    const dvec *r = m.rows;
    dat_rounded_block rounded = {{(float)r[0].x, (float)r[1].y, (float)r[2].z, (float)((r[1].z + r[2].y) / 2),
                                  (float)((r[2].x + r[0].z) / 2), (float)((r[0].y + r[1].x) / 2),
                                  (float)((r[1].z - r[2].y) / 2), (float)((r[2].x - r[0].z) / 2)}};
    matrix->rounded[block] = rounded, matrix->ninths[block] = (float)((r[0].y - r[1].x) / 2);
}

// For a coupling that has arms.
DAT_FN void add_turning_terms(const dat_matrix *matrix, const dat_couplings *couplings, int32_t row, uint32_t own,
                              const uint32_t *terms) {
    wsync();
    for (uint32_t k = 0; k <= later_nodes(own) && IS_FIRST_LANE; k++) {
        int32_t block = k == 0 ? row : (int32_t)block_of(terms[k - 1]);
        round_block(matrix, block,
                    add_term(unrounded(matrix, block), couplings, own, place_of(k == 0 ? own : terms[k - 1])));
    }
    wsync();
}

DAT_FN wfloat rounded_stiffness(const dat_coupling *coupling) {
    wfloat numbers = wsplat(0);
    FOR_ALL_LANES(lane) LANE(numbers, lane) = (float)((const double *)coupling)[lane];
    return wkeep(wlane() < 6, numbers);
}

// For any other. Each lane has one number of a rounded block. Returns the diagonal, with its term added.
DAT_FN wfloat add_symmetric_terms(dat_rounded_block *blocks, const dat_coupling *coupling, wfloat diagonal,
                                  uint32_t own, const uint32_t *terms) {
    wint rows = wsplat_int(0x021210) >> 4 * wlane() & 3, columns = wsplat_int(0x102210) >> 4 * wlane() & 3;
    wfloat axis = wload((const float *)((const char *)coupling + offsetof(dat_coupling, axis)));
    wfloat weight = wsplat((float)coupling->weights[place_of(own)]), lever = wsplat(coupling->levers[place_of(own)]);
    wfloat stiffness = rounded_stiffness(coupling) * weight;
    wfloat rocking = wkeep(wlane() < 6, wfrom_lane(axis, rows) * wfrom_lane(axis, columns)) * lever;
    for (const uint32_t *term = terms; term < terms + later_nodes(own); term++) {
        float *sum = blocks[block_of(*term)].at;
        wfloat rocked = wfma(rocking, wsplat(coupling->levers[place_of(*term)]), wload(sum));
        wstore(sum, wfma(stiffness, wsplat((float)coupling->weights[place_of(*term)]), rocked));
    }
    return diagonal + wfma(stiffness, weight, rocking * lever);
}

DAT_FN dvec coupled_force(const dat_couplings *couplings, const uint32_t *own, const uint32_t *end) {
    dvec sum = dvec_make(0, 0, 0);
    for (; own < end; own++) {
        uint32_t c = coupling_of(*own), place = place_of(*own);
        prefetch(&couplings->forces[coupling_of(own[AHEAD])], 3);
        sum = dvec_add_scaled(sum, couplings->forces[c], couplings->at[c].weights[place]);
        if (couplings->at[c].has_arms)
            sum = dvec_add(sum, dvec_cross(couplings->arms[c].at[place], couplings->forces[c]));
    }
    return sum;
}

// A group for each node.
DAT_KERNEL(round_rows, DAT_STAGE_SOLVE, DAT_LANES, 64, 1, (dat_matrix, matrix), (dat_equations, equations),
           (dat_couplings, couplings), (dat_vector, forces)) {
    dat_row_starts first = matrix->starts[i], last = matrix->starts[i + 1];
    dat_rounded_block *rounded = matrix->rounded;
    const dat_coupling *at = couplings->at;
    const uint32_t *terms = matrix->terms + first.term;
    if (IS_FIRST_LANE) {
        round_block(matrix, i, equations->blocks[i]);
        for (int32_t b = first.fixed; b < last.fixed; b++) {
            prefetch_ahead(&equations->blocks[b], sizeof(dmat), 16);
            round_block(matrix, b, equations->blocks[b]);
        }
        for (int32_t b = first.added; b < last.added; b++) round_block(matrix, b, dmat_isotropic(0));
    }
    wsync();
    wfloat diagonal = wsplat(0);
    for (const uint32_t *own = matrix->owns + first.own, *end = matrix->owns + last.own; own < end; own++) {
        prefetch_ahead(&at[coupling_of(own[AHEAD])], sizeof *at, 0);
        if (at[coupling_of(*own)].has_arms)
            add_turning_terms(matrix, couplings, (int32_t)i, *own, terms);
        else
            diagonal = add_symmetric_terms(rounded, &at[coupling_of(*own)], diagonal, *own, terms);
        terms += later_nodes(*own);
    }
    wstore(rounded[i].at, wload(rounded[i].at) + diagonal);
    if (forces->at && IS_FIRST_LANE)
        forces->at[i] =
            dvec_add(forces->at[i], coupled_force(couplings, matrix->owns + first.own, matrix->owns + last.own));
}

#ifdef DAT_HOST_CODE

#define MOST_BLOCKS (1 << 29) // So that a term can name one.

void dat_assembly_launch(dat_program *program, const dat_assembly *assembly, const dat_equations *equations,
                         const dat_couplings *couplings) {
    launch_sum_rows(program, dat_times(assembly->fixed.count), &assembly->matrix, equations, couplings);
}

void dat_assembly_launch_rounded(dat_program *program, const dat_assembly *assembly, const dat_equations *equations,
                                 const dat_couplings *couplings, dvec *forces) {
    launch_round_rows(program, dat_times(assembly->fixed.count), &assembly->matrix, equations, couplings,
                      DAT_KEEP(program, dat_vector, forces));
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
    free(assembly->nodes), free(assembly->new_nodes), free(assembly->new_added), free(assembly->owns),
        free(assembly->terms);
}

DAT_FN void put_in_order(uint32_t *first, uint32_t *second) {
    uint32_t a = *first, b = *second;
    *first = a > b ? a : b, *second = a > b ? b : a;
}

// In place, from dat_coupled_nodes.
static void sort_nodes(dat_sorted_nodes *nodes, int64_t count) {
    for (dat_sorted_nodes *c = nodes; c < nodes + count; c++) {
        uint32_t at[DAT_COUPLING_NODES];
        DAT_UNROLL
        for (int k = 0; k < DAT_COUPLING_NODES; k++) {
            at[k] = (c->at[k] + 1) << 3 | k;
            DAT_UNROLL
            for (int j = k; j > 0; j--) put_in_order(&at[j - 1], &at[j]);
        }
        DAT_UNROLL
        for (int k = 0; k < DAT_COUPLING_NODES; k++) c->at[k] = at[k];
    }
}

DAT_FN int32_t node_of(uint32_t sorted) { return (int32_t)(sorted >> 3) - 1; }

// Sorts them by row, and then by their later nodes, whose loop is then easy to predict. `next` is zeros for both.
static dat_status list_owns(dat_assembly *assembly, int32_t count, int32_t (*next)[DAT_COUPLING_NODES]) {
    int32_t n = assembly->fixed.count, own_count = 0;
    int64_t term_count = 0;
    for (const dat_sorted_nodes *c = assembly->nodes; c < assembly->nodes + count; c++) {
        DAT_UNROLL
        for (int k = 0; k < DAT_COUPLING_NODES; k++)
            if (node_of(c->at[k]) >= 0) next[node_of(c->at[k])][k]++;
    }
    for (int32_t a = 0; a < n; a++) {
        for (int64_t k = 0; k < DAT_COUPLING_NODES; k++)
            term_count += k * next[a][k], own_count += next[a][k], next[a][k] = own_count - next[a][k];
        assembly->starts[a + 1].own = own_count, assembly->starts[a + 1].term = (int32_t)term_count;
    }
    DAT_TRY(check_blocks(assembly->fixed_blocks + term_count));
    if (!dat_resize(&assembly->owns, own_count + AHEAD, sizeof *assembly->owns)) return DAT_FAIL_MEMORY();
    uint32_t *owns = assembly->owns;
    memset(owns + own_count, 0, AHEAD * sizeof *owns);
    for (int32_t c = 0; c < count; c++) {
        dat_sorted_nodes nodes = assembly->nodes[c];
        DAT_UNROLL
        for (int k = 0; k < DAT_COUPLING_NODES; k++)
            if (node_of(nodes.at[k]) >= 0)
                owns[next[node_of(nodes.at[k])][k]++] = (uint32_t)c << 6 | k << 3 | place_of(nodes.at[k]);
    }
    return DAT_OK;
}

// As sorted nodes. It writes a few more.
static void list_terms(const dat_assembly *assembly, int32_t row, uint32_t *term) {
    const dat_sorted_nodes *nodes = assembly->nodes;
    const uint32_t *end = assembly->owns + assembly->starts[row + 1].own;
    for (const uint32_t *own = assembly->owns + assembly->starts[row].own; own < end; own++) {
        prefetch(&nodes[coupling_of(own[AHEAD])], 0);
        memcpy(term, &nodes[coupling_of(*own)], (DAT_COUPLING_NODES - 1) * sizeof *term), term += later_nodes(*own);
    }
}

// Lists the terms and the links that they add, and returns how many those are. `block_with` and `seen_by` are zeros for
// each node.
static int32_t find_blocks(dat_assembly *assembly, int32_t *block_with, int32_t *seen_by) {
    const dat_graph *fixed = &assembly->fixed;
    dat_row_starts *starts = assembly->starts;
    dat_couple *added = assembly->new_added;
    int32_t count = 0;
    for (int32_t a = 0; a < fixed->count; a++) {
        uint32_t *first = assembly->terms + starts[a].term, *last = assembly->terms + starts[a + 1].term;
        starts[a].added = assembly->fixed_blocks + count;
        if (first == last) continue;
        list_terms(assembly, a, first);
        for (int32_t e = fixed->first[a + 1] - 1; e >= fixed->first[a] && fixed->to[e] > a; e--)
            block_with[fixed->to[e]] = fixed->codes[e] / 2, seen_by[fixed->to[e]] = a + 1;
        int32_t before = count;
        for (const uint32_t *term = first; term < last; term++) {
            int32_t b = node_of(*term);
            added[count] = (dat_couple){a, b}, count += seen_by[b] <= a, seen_by[b] = a + 1;
        }
        for (int32_t l = before; l < count; l++) block_with[added[l].b] = assembly->fixed_blocks + l;
        for (uint32_t *term = first; term < last; term++)
            *term = (uint32_t)block_with[node_of(*term)] << 3 | place_of(*term);
    }
    starts[fixed->count].added = assembly->fixed_blocks + count;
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
    DAT_RESERVE(device, matrix->rounded, assembly->block_count);
    DAT_RESERVE(device, matrix->ninths, assembly->block_count);
    matrix->graph.count = graph->count;
    DAT_RESERVE_COPY(device, matrix->graph.first, graph->first, graph->count + 1);
    DAT_RESERVE_COPY(device, matrix->graph.to, graph->to, graph->first[graph->count]);
    DAT_RESERVE_COPY(device, matrix->graph.codes, graph->codes, graph->first[graph->count]);
    return DAT_OK;
}

static dat_status update(dat_assembly *assembly, dat_device *device, const dat_couplings *couplings, dat_pool *scratch,
                         bool *is_changed) {
    dat_buffer_size size;
    DAT_TRY(dat_buffer_read_size(&couplings->buffer, &size));
    if (!dat_resize(&assembly->new_nodes, couplings->buffer.capacity, sizeof *assembly->nodes))
        return DAT_FAIL_MEMORY();
    dat_sorted_nodes *nodes = assembly->new_nodes;
    DAT_TRY(dat_download(device, nodes, couplings->nodes, size.length, sizeof *nodes));
    sort_nodes(nodes, size.length);
    if (size.length == assembly->coupling_count && !memcmp(nodes, assembly->nodes, (size_t)size.length * sizeof *nodes))
        return DAT_OK;

    bool had_lists = assembly->coupling_count >= 0;
    assembly->coupling_count = -1, assembly->new_nodes = assembly->nodes, assembly->nodes = nodes;
    int32_t n = assembly->fixed.count, *marks, (*next)[DAT_COUPLING_NODES];
    DAT_TAKE(scratch, next, n);
    DAT_TAKE(scratch, marks, 2 * (int64_t)n);
    DAT_TRY(list_owns(assembly, (int32_t)size.length, next));
    int32_t term_count = assembly->starts[n].term;
    if (!dat_resize(&assembly->terms, term_count + DAT_COUPLING_NODES, sizeof *assembly->terms) ||
        !dat_resize(&assembly->new_added, term_count + 1, sizeof *assembly->new_added))
        return DAT_FAIL_MEMORY();
    int32_t count = find_blocks(assembly, marks, marks + n);
    const dat_couple *added = assembly->new_added;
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
