// The order of a step's work, and of the world's other jobs, as programs for a back end.
#include "world/world.h"

#include <stdlib.h>

// It runs twice: first with no room, to count.
typedef struct {
    const dat_world *world;
    const dat_sim *sim;
    dat_op *ops;
    int64_t count;
    const int32_t *gate; // Of the operations being written.
} writer;

static void emit(writer *w, dat_op op) {
    op.gate = w->gate;
    if (w->ops) w->ops[w->count] = op;
    w->count++;
}

static void launch(writer *w, dat_kernel kernel, int64_t limit, const int64_t *count, int32_t which) {
    emit(w, (dat_op){.type = DAT_OP_KERNEL, .kernel = kernel, .limit = limit, .count = count, .pass.which = which});
}

static void launch_on(writer *w, dat_kernel kernel, int32_t first, int32_t last) {
    emit(w, (dat_op){.type = DAT_OP_KERNEL, .kernel = kernel, .limit = last - first, .pass = {first, last, 0}});
}

static void launch_on_all(writer *w, dat_kernel kernel) { launch_on(w, kernel, 0, w->sim->moving_count); }

// Sums the counts, and takes the total as a list's length.
static void size_list(writer *w, int32_t list, dat_tally tally, int64_t limit, const int64_t *count) {
    emit(w, (dat_op){.type = DAT_OP_SCAN, .tally = tally, .limit = limit, .count = count});
    launch(w, DAT_KERNEL_size_list, 1, NULL, list);
}

static void find_candidates(writer *w) {
    const dat_sim *sim = w->sim;
    launch_on_all(w, DAT_KERNEL_survey);
    launch(w, DAT_KERNEL_bound_patch, sim->patch_count, NULL, 0);
    launch(w, DAT_KERNEL_key_patch, sim->patch_count, NULL, 0);
    emit(w, (dat_op){.type = DAT_OP_SORT, .limit = sim->patch_count});
    for (int32_t level = 0; level < sim->level_count; level++)
        launch(w, DAT_KERNEL_build_node, sim->level_first[level + 1] - sim->level_first[level], NULL, level);
    launch(w, DAT_KERNEL_count_patch_pairs, sim->moving_patch_count, NULL, 0);
    size_list(w, DAT_LIST_PATCH_PAIRS, sim->of_patch, sim->moving_patch_count, NULL);
    launch(w, DAT_KERNEL_list_patch_pairs, sim->moving_patch_count, NULL, 0);

    int64_t limit = sim->capacity[DAT_LIST_PATCH_PAIRS];
    const int64_t *count = &sim->control->length[DAT_LIST_PATCH_PAIRS];
    launch(w, DAT_KERNEL_hit_patch_pair, limit, count, 0);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++)
        size_list(w, DAT_LIST_CANDIDATES + kind, sim->lists[kind].of_patch_pair, limit, count);
    launch(w, DAT_KERNEL_list_candidates, limit, count, 0);
}

static void detect(writer *w) {
    const dat_sim *sim = w->sim;
    const int32_t *outer_gate = w->gate;
    // Every detection clears `stale`, so it stays clear behind a closed outer gate.
    launch_on_all(w, DAT_KERNEL_check_survey);
    w->gate = &sim->control->stale;
    find_candidates(w);
    w->gate = outer_gate;

    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        int64_t groups = groups_for(sim->capacity[DAT_LIST_CANDIDATES + kind]);
        launch(w, DAT_KERNEL_sift_candidates, groups, &sim->control->candidate_groups[kind], kind);
        size_list(w, DAT_LIST_PAIRS + kind, sim->lists[kind].of_listed, 2 * groups, &sim->control->listed_bytes[kind]);
        launch(w, DAT_KERNEL_list_pairs, groups, &sim->control->candidate_groups[kind], kind);
        emit(w, (dat_op){.type = DAT_OP_LIST_ITEMS,
                         .stencils = sim->lists[kind].pairs,
                         .limit = sim->capacity[DAT_LIST_PAIRS + kind],
                         .count = &sim->control->length[DAT_LIST_PAIRS + kind]});
    }
    launch_on_all(w, sim->method == DAT_METHOD_ISOTROPIC ? DAT_KERNEL_anchor_isotropic : DAT_KERNEL_anchor);
}

static void leg(writer *w, dat_kernel proposer, int32_t first, int32_t last) {
    launch_on(w, proposer, first, last);
    launch_on(w, DAT_KERNEL_truncate, first, last);
    launch_on(w, DAT_KERNEL_accept, first, last);
}

static void begin(writer *w, bool at_rest) {
    launch_on_all(w, DAT_KERNEL_begin);
    launch(w, DAT_KERNEL_note_angles, groups_for(w->sim->hinge_count), NULL, at_rest);
}

static void step(writer *w) {
    const dat_world *world = w->world;
    begin(w, false);
    for (int32_t i = 0; i < world->def.predict_legs; i++) {
        if (i > 0) {
            launch_on_all(w, DAT_KERNEL_check_prediction);
            w->gate = NULL;
            launch(w, DAT_KERNEL_decide_prediction, 1, NULL, 0);
            w->gate = &w->sim->control->predicting;
        }
        detect(w);
        leg(w, DAT_KERNEL_predict, 0, w->sim->moving_count);
    }
    w->gate = NULL;
    for (int32_t i = 0; i < world->def.iterations; i++) {
        if (i % world->def.detect_every == 0) detect(w);
        for (int32_t c = 0; c < world->colour_count; c++)
            leg(w, DAT_KERNEL_solve, world->colour_first[c], world->colour_first[c + 1]);
    }
    launch_on_all(w, DAT_KERNEL_finish);
}

static void measure(writer *w) {
    launch_on_all(w, DAT_KERNEL_weigh);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++)
        launch(w, DAT_KERNEL_least_distance, groups_for(w->sim->capacity[DAT_LIST_PAIRS + kind]),
               &w->sim->control->pair_groups[kind], kind);
    launch(w, DAT_KERNEL_total, dat_totals_count(w->sim), NULL, 0);
}

static void write_program(writer *w, dat_program_name name) {
    switch (name) {
    case DAT_PROGRAM_STEP:
        step(w);
        break;
    case DAT_PROGRAM_MOVE:
    case DAT_PROGRAM_REST:
    case DAT_PROGRAM_RESTART:
        begin(w, name == DAT_PROGRAM_REST);
        detect(w);
        if (name == DAT_PROGRAM_MOVE) leg(w, DAT_KERNEL_take_wish, 0, w->sim->moving_count);
        break;
    case DAT_PROGRAM_REWIND:
        launch_on_all(w, DAT_KERNEL_rewind);
        break;
    case DAT_PROGRAM_MEASURE:
        measure(w);
        break;
    case DAT_PROGRAM_COUNT:
        break;
    }
}

dat_status dat_program_build(dat_world *world, dat_program_name name) {
    if (world->programs[name].ops) return DAT_OK;
    writer counter = {.world = world, .sim = &world->sim}, w = counter;
    write_program(&counter, name);
    w.ops = malloc((size_t)(counter.count + 1) * sizeof *w.ops);
    if (!w.ops) return DAT_FAIL_MEMORY();
    write_program(&w, name);
    world->programs[name] = (dat_program){world->sim, w.ops, w.count, NULL};
    return DAT_OK;
}

void dat_programs_forget(dat_world *world) {
    for (int name = 0; name < DAT_PROGRAM_COUNT; name++) {
        if (world->device->forget) world->device->forget(world->device, &world->programs[name]);
        free(world->programs[name].ops);
        world->programs[name].ops = NULL;
    }
}
