#include "linear/relaxation.h"

#include "device/kernel.h"

typedef struct {
    dat_stiffness_ratios *at;
} dat_ratios_place;

typedef struct {
    int32_t first_group;
} dat_colour;

// One element for each node.
DAT_THREAD_KERNEL(weigh_nodes, DAT_STAGE_SOLVE, (dat_matrix, matrix), (dat_equations, equations),
                  (dat_ratios_place, ratios)) {
    if (equations->held[i]) return;
    double per_inertia = 1 / (3 * equations->inertias[i]);
    atomic_raise(&ratios->at->fixed,
                 bits_of(lesser((float)(dmat_trace(&equations->blocks[i]) * per_inertia), FLT_MAX)));
    const float *whole = matrix->rounded[i].at;
    atomic_raise(&ratios->at->whole,
                 bits_of(lesser((float)(((double)whole[0] + whole[1] + whole[2]) * per_inertia), FLT_MAX)));
}

// One element for each node.
DAT_THREAD_KERNEL(subtract_rounded_held, DAT_STAGE_SOLVE, (dat_matrix, matrix), (dat_equations, equations),
                  (dat_vector, residual)) {
    const dat_graph *graph = &matrix->graph;
    dvec sum = dvec_make(0, 0, 0);
    for (int32_t e = graph->first[i]; e < graph->first[i + 1]; e++) {
        if (!equations->held[graph->to[e]]) continue;
        dmat block = unrounded(matrix, graph->codes[e] >> 1);
        sum = add_block_times(sum, &block, graph->codes[e] & 1, equations->right_side[graph->to[e]]);
    }
    residual->at[i] = dvec_sub(residual->at[i], sum);
}

// Lanes outside the mask get the identity.
DAT_FN void store_roots(dat_row_group *group, const dat_matrix *matrix, wint nodes, wint mask) {
    const dat_float4 *halves = (const dat_float4 *)matrix->rounded;
    wint even = wselect_int(mask, nodes + nodes, wsplat_int(0));
    wrow early = wgather(halves, even), late = wgather(halves + 1, even);
    wfloat x = 1.0f / wsqrt(early.at[0]), yx = late.at[1] * x, zx = late.at[0] * x;
    wfloat y = 1.0f / wsqrt(wfma(-yx, yx, early.at[1])), zy = wfma(-zx, yx, early.at[3]) * y;
    wfloat z = 1.0f / wsqrt(wfma(-zy, zy, wfma(-zx, zx, early.at[2])));
    const wfloat root[6] = {x, -yx * x * y, y, wfma(zy * y, yx, -zx) * x * z, -zy * y * z, z};
    DAT_UNROLL
    for (int k = 0; k < 6; k++) wstore(group->root[k], wselect(mask, root[k], wsplat(k == 0 || k == 2 || k == 5)));
}

DAT_FN void store_lane(float three[3][DAT_LANES], int lane, dvec a) {
    three[0][lane] = (float)a.x, three[1][lane] = (float)a.y, three[2][lane] = (float)a.z;
}

DAT_FN void set_column(const dat_rows *rows, int64_t block, int lane, int32_t column, int32_t code) {
    rows->columns[DAT_LANES * block + lane] = column, rows->codes[DAT_LANES * block + lane] = code;
}

// One element for each row.
DAT_KERNEL(list_columns, DAT_STAGE_SOLVE, 1, 64, 1, (dat_rows, rows), (dat_matrix, matrix)) {
    const dat_graph *graph = &matrix->graph;
    int32_t lane = (int32_t)(i % DAT_LANES), group = rows->by_place[i / DAT_LANES], row = DAT_LANES * group + lane;
    const int32_t *lowers = rows->first[DAT_LOWER] + group, *uppers = rows->first[DAT_UPPER] + group;
    int32_t node = rows->nodes[row], spare = rows->row_count, lower = lowers[0], upper = uppers[0];
    int32_t later = rows->nodes[row + 4 < spare ? row + 4 : row];
    if (later >= 0) // Rows come in no order that the processor could foresee.
        prefetch_ahead(graph->codes + graph->first[later], 192, 0),
            prefetch_ahead(graph->to + graph->first[later], 192, 0);
    if (i == 0) rows->swept[spare] = row_of(vec_make(0, 0, 0), 0);
    for (int32_t e = node < 0 ? 0 : graph->first[node], end = node < 0 ? 0 : graph->first[node + 1]; e < end; e++) {
        int32_t column = rows->row_of[graph->to[e]], is_lower = column < row;
        if (column == spare) continue;
        set_column(rows, upper + ((lower - upper) & -is_lower), lane, column, graph->codes[e]);
        lower += is_lower, upper += !is_lower;
    }
    while (lower < lowers[1]) set_column(rows, lower++, lane, spare, -1);
    while (upper < uppers[1]) set_column(rows, upper++, lane, spare, -1);
}

DAT_FN void fill_block(const dat_rows *rows, const dat_matrix *matrix, int64_t block) {
    wint codes = wload_int(rows->codes + DAT_LANES * block), is_used = codes >= 0,
         even = wselect_int(is_used, codes & ~1, wsplat_int(0));
    const dat_float4 *halves = (const dat_float4 *)matrix->rounded;
    wrow early = wgather(halves, even), late = wgather(halves + 1, even);
    wfloat sign = wfrom_bits(wshift_up(codes, 31)); // A transpose has the opposite skew part.
    wfloat yz = wtimes_sign(late.at[2], sign), zx = wtimes_sign(late.at[3], sign);
    wfloat xy = wtimes_sign(wfrom_bits(wgather_int((const int32_t *)matrix->ninths, even >> 1)), sign);
    const wfloat own[9] = {early.at[0],      late.at[1] + xy, late.at[0] - zx,  late.at[1] - xy, early.at[1],
                           early.at[3] + yz, late.at[0] + zx, early.at[3] - yz, early.at[2]};
    DAT_UNROLL
    for (int k = 0; k < 9; k++) wstore(rows->blocks[block].at[k], wkeep(is_used, own[k]));
}

DAT_FN void fetch_blocks(const dat_matrix *matrix, int32_t first, int32_t last) {
    for (int32_t b = first; b < last; b += 2) prefetch(&matrix->rounded[b], 0);
    for (int32_t b = first; b < last; b += 16) prefetch(&matrix->ninths[b], 0);
}

// One element for each group.
DAT_GROUP_KERNEL(fill_rows, DAT_STAGE_SOLVE, (dat_rows, rows), (dat_matrix, matrix), (dat_vector, right_side)) {
    int64_t group = rows->by_place[i], later = (DAT_LANES * i + DAT_ROW_WINDOW) * matrix->graph.count / rows->row_count;
    if (later + DAT_LANES < matrix->graph.count) { // Its share of the next window's links.
        const dat_row_starts *starts = matrix->starts + later;
        fetch_blocks(matrix, starts[0].fixed, starts[DAT_LANES].fixed);
        fetch_blocks(matrix, starts[0].added, starts[DAT_LANES].added);
    }
    for (int triangle = 0; triangle < DAT_TRIANGLES; triangle++)
        for (int32_t block = rows->first[triangle][group]; block < rows->first[triangle][group + 1]; block++) {
            prefetch_ahead(&rows->blocks[block], sizeof *rows->blocks, 4);
            fill_block(rows, matrix, block);
        }
    wint nodes = wload_int(rows->nodes + DAT_LANES * group);
    store_roots(&rows->groups[group], matrix, nodes, nodes >= 0);
    FOR_ALL_LANES(lane) {
        int32_t node = LANE(nodes, lane);
        store_lane(rows->groups[group].residual, lane, node < 0 ? dvec_make(0, 0, 0) : right_side->at[node]);
    }
}

DAT_FN wvec load_three(float three[3][DAT_LANES]) {
    return wvec_make(wload(three[0]), wload(three[1]), wload(three[2]));
}

DAT_FN void store_three(float three[3][DAT_LANES], wvec a) {
    wstore(three[0], a.x), wstore(three[1], a.y), wstore(three[2], a.z);
}

DAT_FN wvec times_root(dat_row_group *group, wvec a) {
    return wvec_make(wload(group->root[0]) * a.x, wfma(wload(group->root[2]), a.y, wload(group->root[1]) * a.x),
                     wvec_dot(load_three(group->root + 3), a));
}

DAT_FN wvec times_transposed_root(dat_row_group *group, wvec a) {
    wvec first = wvec_make(wload(group->root[0]), wload(group->root[1]), wload(group->root[3]));
    return wvec_make(wvec_dot(first, a), wfma(wload(group->root[2]), a.y, wload(group->root[4]) * a.z),
                     wload(group->root[5]) * a.z);
}

DAT_FN wvec over_root(dat_row_group *group, wvec a) {
    wfloat x = a.x / wload(group->root[0]), y = (a.y - wload(group->root[1]) * x) / wload(group->root[2]);
    return wvec_make(x, y, (a.z - wload(group->root[3]) * x - wload(group->root[4]) * y) / wload(group->root[5]));
}

// A group's rows of a triangle, unscaled, times what has been swept.
DAT_FN wvec times_swept(const dat_rows *rows, int triangle, int64_t group) {
    const int32_t *first = rows->first[triangle] + group;
    wvec sum = wvec_splat(vec_make(0, 0, 0));
    for (int64_t at = first[0]; at < first[1]; at++) {
        dat_block_group *block = &rows->blocks[at];
        const int32_t *columns = rows->columns + DAT_LANES * at;
        prefetch_ahead(block, sizeof *block, 8), prefetch(columns, 16 * DAT_LANES);
        wvec known = wgather_xyz(rows->swept, wload_int(columns));
        sum =
            wvec_add(sum, wvec_make(wvec_dot(load_three(block->at), known), wvec_dot(load_three(block->at + 3), known),
                                    wvec_dot(load_three(block->at + 6), known)));
    }
    return sum;
}

DAT_FN void set_swept(const dat_rows *rows, int64_t group, wvec scaled) {
    wscatter(rows->swept + DAT_LANES * group, wlane(), wsplat_int(-1),
             wrow_of(times_transposed_root(&rows->groups[group], scaled), wsplat(0)));
}

// Solves with I and a triangle.
DAT_FN wvec sweep(const dat_rows *rows, int triangle, int64_t group, wvec given) {
    wvec own = wvec_sub(given, times_root(&rows->groups[group], times_swept(rows, triangle, group)));
    set_swept(rows, group, own);
    return own;
}

DAT_FN void set_product(const dat_recurrence *recurrence, int64_t group, wvec a, wvec b) {
    float product = wsum(wvec_dot(a, b));
    if (IS_FIRST_LANE) recurrence->products[group] = product;
}

// These three have an element for each group of a colour.
DAT_GROUP_KERNEL(sweep_right_side, DAT_STAGE_SOLVE, (dat_rows, rows), (dat_recurrence, recurrence),
                 (dat_colour, colour)) {
    int64_t number = colour->first_group + i;
    dat_row_group *group = &rows->groups[number];
    wvec residual = sweep(rows, DAT_LOWER, number, times_root(group, load_three(group->residual)));
    store_three(group->residual, residual), set_product(recurrence, number, residual, residual);
    store_three(group->direction, wvec_splat(vec_make(0, 0, 0)));
    store_three(group->solution, wvec_splat(vec_make(0, 0, 0)));
}

DAT_GROUP_KERNEL(sweep_upper, DAT_STAGE_SOLVE, (dat_rows, rows), (dat_recurrence, recurrence), (dat_colour, colour)) {
    int64_t number = colour->first_group + i;
    dat_row_group *group = &rows->groups[number];
    const dat_part_state *state = active_state(recurrence, number);
    if (!state) return;
    wvec direction =
        wvec_add_scaled(load_three(group->residual), load_three(group->direction), wsplat((float)state->turn));
    store_three(group->direction, direction), store_three(group->way, sweep(rows, DAT_UPPER, number, direction));
}

DAT_GROUP_KERNEL(sweep_lower, DAT_STAGE_SOLVE, (dat_rows, rows), (dat_recurrence, recurrence), (dat_colour, colour)) {
    int64_t number = colour->first_group + i;
    dat_row_group *group = &rows->groups[number];
    if (!active_state(recurrence, number)) return;
    wvec direction = load_three(group->direction), way = load_three(group->way);
    wvec image = wvec_add(way, sweep(rows, DAT_LOWER, number, wvec_sub(direction, way)));
    store_three(group->image, image), set_product(recurrence, number, direction, image);
}

// The rest have one for each group.
DAT_GROUP_KERNEL(step_rows, DAT_STAGE_SOLVE, (dat_rows, rows), (dat_recurrence, recurrence)) {
    dat_row_group *group = &rows->groups[i];
    const dat_part_state *state = active_state(recurrence, i);
    if (!state) return;
    wfloat step = wsplat((float)state->step);
    wvec residual = wvec_add_scaled(load_three(group->residual), load_three(group->image), -step);
    store_three(group->solution, wvec_add_scaled(load_three(group->solution), load_three(group->way), step));
    store_three(group->residual, residual), set_product(recurrence, i, residual, residual);
}

DAT_GROUP_KERNEL(add_rows, DAT_STAGE_SOLVE, (dat_rows, rows), (dat_recurrence, recurrence),
                 (dat_equations, equations)) {
    dat_row_group *group = &rows->groups[i];
    wvec own = times_transposed_root(group, load_three(group->solution));
    wint nodes = wload_int(rows->nodes + DAT_LANES * i);
    FOR_EACH_LANE(lane, nodes >= 0) {
        dvec *sum = &equations->solution[LANE(nodes, lane)];
        float *longest_part = &equations->longest_parts[LANE(nodes, lane)];
        *sum = dvec_add(*sum, dvec_of(WVEC_LANE(own, lane)));
        *longest_part = greater(*longest_part, vec_length(WVEC_LANE(own, lane)));
        atomic_raise(&recurrence->control->longest, bits_of(vec_length(vec_rounded(*sum))));
    }
    set_swept(rows, i, load_three(group->residual));
}

DAT_GROUP_KERNEL(give_residual, DAT_STAGE_SOLVE, (dat_rows, rows), (dat_vector, residual)) {
    dat_row_group *group = &rows->groups[i];
    wvec own = wvec_add(over_root(group, load_three(group->residual)), times_swept(rows, DAT_LOWER, i));
    wint nodes = wload_int(rows->nodes + DAT_LANES * i);
    FOR_EACH_LANE(lane, nodes >= 0) residual->at[LANE(nodes, lane)] = dvec_of(WVEC_LANE(own, lane));
}

#ifdef DAT_HOST_CODE

void dat_relaxation_launch_listing(dat_program *program, const dat_relaxation *relaxation, const dat_matrix *matrix) {
    launch_list_columns(program, dat_times(relaxation->rows.row_count), &relaxation->rows, matrix);
}

void dat_relaxation_launch_weighing(dat_program *program, const dat_matrix *matrix, const dat_equations *equations,
                                    dat_stiffness_ratios *ratios) {
    launch_weigh_nodes(program, dat_times(equations->node_count), matrix, equations,
                       DAT_KEEP(program, dat_ratios_place, ratios));
}

void dat_relaxation_launch_holding(dat_program *program, const dat_matrix *matrix, const dat_equations *equations,
                                   dvec *right_side) {
    launch_subtract_rounded_held(program, dat_times(equations->node_count), matrix, equations,
                                 DAT_KEEP(program, dat_vector, right_side));
}

typedef void sweep_launcher(dat_program *program, dat_extent extent, const dat_rows *rows,
                            const dat_recurrence *recurrence, const dat_colour *colour);

static void launch_colours(dat_program *program, const dat_relaxation *relaxation, int triangle,
                           sweep_launcher *launch) {
    for (int32_t k = 0; k < relaxation->colour_count; k++) {
        const int32_t *first = &relaxation->first_group[triangle == DAT_LOWER ? k : relaxation->colour_count - 1 - k];
        launch(program, dat_times(first[1] - first[0]), &relaxation->rows, &relaxation->recurrence,
               DAT_KEEP(program, dat_colour, first[0]));
    }
}

static dat_extent each_group(const dat_relaxation *relaxation) {
    return dat_times(relaxation->rows.row_count / DAT_LANES);
}

void dat_relaxation_launch_start(dat_program *program, const dat_relaxation *relaxation, const dat_matrix *matrix,
                                 dvec *right_side) {
    launch_fill_rows(program, each_group(relaxation), &relaxation->rows, matrix,
                     DAT_KEEP(program, dat_vector, right_side));
    launch_colours(program, relaxation, DAT_LOWER, launch_sweep_right_side);
    dat_recurrence_launch_start(program, &relaxation->recurrence);
}

void dat_relaxation_launch_iteration(dat_program *program, const dat_relaxation *relaxation) {
    launch_colours(program, relaxation, DAT_UPPER, launch_sweep_upper);
    launch_colours(program, relaxation, DAT_LOWER, launch_sweep_lower);
    dat_recurrence_launch_step(program, &relaxation->recurrence);
    launch_step_rows(program, each_group(relaxation), &relaxation->rows, &relaxation->recurrence);
    dat_recurrence_launch_turn(program, &relaxation->recurrence);
}

void dat_relaxation_launch_adding(dat_program *program, const dat_relaxation *relaxation,
                                  const dat_equations *equations) {
    launch_add_rows(program, each_group(relaxation), &relaxation->rows, &relaxation->recurrence, equations);
}

void dat_relaxation_launch_residual(dat_program *program, const dat_relaxation *relaxation, dvec *residual) {
    launch_give_residual(program, each_group(relaxation), &relaxation->rows, DAT_KEEP(program, dat_vector, residual));
}

#endif
