#include "linear/recurrence.h"

#include "device/kernel.h"

#define RUN 32

DAT_KERNEL(sum_runs, DAT_STAGE_SOLVE, 1, 16, 1, (dat_recurrence, recurrence)) {
    double sum = 0;
    for (int32_t k = recurrence->runs[i].first; k < recurrence->runs[i].last; k++)
        sum += recurrence->products[recurrence->parts.members[k]];
    recurrence->sums[i] = sum;
}

DAT_FN double sum_of_part(const dat_recurrence *recurrence, int64_t part) {
    double sum = 0;
    for (int32_t run = recurrence->first_run[part]; run < recurrence->first_run[part + 1]; run++)
        sum += recurrence->sums[run];
    return sum;
}

DAT_THREAD_KERNEL(start_parts, DAT_STAGE_SOLVE, (dat_recurrence, recurrence)) {
    double product = sum_of_part(recurrence, i);
    double energy = recurrence->control->refines ? recurrence->states[i].energy : 0;
    dat_part_state state = {0, 0, product, energy, 1, 0, product == 0};
    recurrence->states[i] = state;
}

// Where the matrix curves the wrong way, a first step is the preconditioner's own, and a later one is not taken.
DAT_THREAD_KERNEL(find_steps, DAT_STAGE_SOLVE, (dat_recurrence, recurrence)) {
    dat_part_state *state = &recurrence->states[i];
    if (state->is_done) return;
    double curvature = sum_of_part(recurrence, i);
    state->step = state->product / curvature + 0 * curvature;
    if (!(state->step > 0 && state->step < INFINITY)) {
        if (state->step == state->step) state->step = state->energy == 0;
        state->product = NAN;
    }
    state->energy += state->step * state->product, state->trace += state->step * state->length;
}

// Meurant and Tichy bound the error's energy by product / length, over the preconditioned matrix's least eigenvalue.
// `trace` is that of the inverse of the Lanczos matrix, so it bounds the inverse of each eigenvalue met so far.
DAT_THREAD_KERNEL(judge_parts, DAT_STAGE_SOLVE, (dat_recurrence, recurrence)) {
    dat_part_state *state = &recurrence->states[i];
    dat_linear_control *control = recurrence->control;
    if (state->is_done) return;
    double product = sum_of_part(recurrence, i),
           doubt = recurrence->is_cut[i] ? control->doubt_if_cut : control->doubt_if_whole;
    state->turn = product / state->product, state->product = product;
    state->length = 1 + state->turn * state->length;
    double error = fabs(product) / state->length * (state->trace > doubt ? state->trace : doubt);
    double allowed = control->accuracy * control->accuracy * state->energy;
    state->is_done = !(error > allowed);
    if (!(error < INFINITY)) raise_flag(&control->has_broken_down);
    if (!state->is_done) atomic_raise(&control->shortfall, bits_of(greater((float)(error / allowed), 1)));
}

#ifdef DAT_HOST_CODE

static dat_status plan(dat_recurrence *recurrence, dat_device *device, const dat_sets *parts, dat_pool *scratch) {
    dat_run *runs;
    int32_t *first_run, count = 0;
    DAT_TAKE(scratch, runs, parts->count + parts->first[parts->count] / RUN);
    DAT_TAKE(scratch, first_run, parts->count + 1);
    for (int32_t p = 0; p < parts->count; first_run[++p] = count)
        for (int32_t k = parts->first[p], end = parts->first[p + 1]; k < end; k += RUN)
            runs[count++] = (dat_run){k, k + RUN < end ? k + RUN : end};
    recurrence->run_count = count;
    DAT_RESERVE_COPY(device, recurrence->runs, runs, count);
    DAT_RESERVE_COPY(device, recurrence->first_run, first_run, parts->count + 1);
    DAT_RESERVE(device, recurrence->sums, count);
    DAT_RESERVE(device, recurrence->states, parts->count);
    return DAT_OK;
}

dat_status dat_recurrence_plan(dat_recurrence *recurrence, dat_device *device, const dat_sets *parts,
                               int32_t member_count, const uint8_t *is_cut) {
    DAT_TRY(dat_sets_upload(device, &recurrence->parts, parts, member_count));
    DAT_RESERVE_COPY(device, recurrence->is_cut, is_cut, parts->count);
    DAT_RESERVE(device, recurrence->products, member_count);
    dat_pool scratch = {0};
    dat_status status = plan(recurrence, device, parts, &scratch);
    dat_pool_free(&scratch);
    return status;
}

void dat_recurrence_launch_start(dat_program *program, const dat_recurrence *recurrence) {
    launch_sum_runs(program, dat_times(recurrence->run_count), recurrence);
    launch_start_parts(program, dat_times(recurrence->parts.count), recurrence);
}

void dat_recurrence_launch_step(dat_program *program, const dat_recurrence *recurrence) {
    launch_sum_runs(program, dat_times(recurrence->run_count), recurrence);
    launch_find_steps(program, dat_times(recurrence->parts.count), recurrence);
}

void dat_recurrence_launch_turn(dat_program *program, const dat_recurrence *recurrence) {
    launch_sum_runs(program, dat_times(recurrence->run_count), recurrence);
    launch_judge_parts(program, dat_times(recurrence->parts.count), recurrence);
}

#endif
