#include "truncation/truncator.h"

#include "collision/crossings.h"
#include "device/kernel.h"
#include "truncation/pair_limits.h"
#include "truncation/rigid.h"

// One element for each moving vertex.
DAT_THREAD_KERNEL(begin, DAT_STAGE_OTHER, (dat_vertices, vertices), (dat_leg_data, leg)) {
    if (i == 0) leg->control->vetoed = leg->control->lock_rounds = leg->control->global_sweeps = 0;
    if (vertices->start) vertices->start[i] = vertices->x[i], vertices->moved[i] = row_of(vec_make(0, 0, 0), 0);
    DAT_CLEAR(&leg->travel[i]);
    if (leg->sweeps) DAT_CLEAR(&leg->sweeps[i]);
}

// A lane for each vertex of the leg.
DAT_LIGHT_GROUP_KERNEL(accept, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_pairs, pairs), (dat_leg_data, leg)) {
    int32_t first = leg->moves.range.first + (int32_t)i * DAT_LANES, count = leg->moves.range.last - first;
    wint v = wcount_up(count) + first, moves = wsplat_int(-1);
    if (i == 0 && IS_FIRST_LANE) leg->control->longest_bits = 0;
    if (leg->control->vetoed) return;
    FOR_EACH_LANE(lane, v >= vertices->soft_count)
        LANE(moves, lane) = -!leg->rigid_shares[vertices->rigids[LANE(v, lane)]].vetoed;
    wvec x = wgather_xyz(vertices->x, v), end = wvec_select(moves, wgather_xyz(leg->ends, v), x);
    wfloat length = wsqrt(wvec_length_sq(wvec_sub(end, x)));
    FOR_EACH_LANE(lane, wfilled(count)) leg->travel[LANE(v, lane)].accepted += LANE(length, lane);
    if (vertices->start)
        wscatter(vertices->moved, v, wfilled(count),
                 wrow_of(wvec_sub(end, wgather_xyz(vertices->start, v)), wsplat(0)));
    wint watched = wgather_int(pairs->lists.loads, v) > 0;
    wfloat drift = wsplat(0);
    if (pairs->control->are_sorted && wany(watched))
        drift = note_drifts(pairs, v, watched, end, leg->kind == DAT_LEG_COLOUR && pairs->holders.are_coloured);
    wscatter(vertices->x, v, wfilled(count), wrow_of(end, drift));
}

DAT_THREAD_KERNEL(refuse_not_finite, DAT_STAGE_OTHER, (dat_leg_data, leg), (dat_stop, stop)) {
    if (leg->control->not_finite != DAT_NO_ONE) *halt(stop) = leg->control->not_finite;
}

#ifdef DAT_HOST_CODE

#define DEFAULT_LOCK_ROUNDS 8

static dat_status add_leg_arrays(dat_leg_data *leg, const dat_model *model) {
    dat_device *device = model->device;
    int32_t moving_count = model->vertices.moving_count;
    DAT_ALLOCATE(device, leg->moves.proposals, moving_count);
    DAT_ALLOCATE(device, leg->moves.motions, model->vertices.rigid_count);
    DAT_ALLOCATE(device, leg->clearances, moving_count);
    if (model->tets.count > 0) DAT_ALLOCATE(device, leg->leeways, model->vertices.soft_count);
    DAT_ALLOCATE(device, leg->limits, moving_count);
    DAT_ALLOCATE(device, leg->ends, moving_count);
    DAT_ALLOCATE(device, leg->rigid_shares, model->vertices.rigid_count);
    DAT_ALLOCATE(device, leg->travel, moving_count);
    DAT_ALLOCATE_CONTROL(device, leg->control, (dat_leg_control){.not_finite = DAT_NO_ONE});
    return DAT_OK;
}

dat_status dat_truncation_create(dat_truncation *t, dat_model *model, const dat_layout *layout,
                                 const dat_truncation_def *def) {
    t->def = *def, t->model = model;
    DAT_TRY(dat_truncation_check_positions(t, layout->mesh->positions));
    t->def.collision.detects = true, t->def.collision.searches = def->method->bound != DAT_BOUND_BALL;
    DAT_TRY(dat_collision_create(&t->collision, model, layout, &t->def.collision, def->method->is_unsafe));
    t->collision.pairs.radius_cap = def->radius_cap;
    t->common_leg = (dat_leg_data){.gamma = def->gamma, .planes = model->planes};
    DAT_TRY(add_leg_arrays(&t->common_leg, model));
    if (def->method->counts_sweeps) DAT_ALLOCATE(model->device, t->common_leg.sweeps, model->vertices.moving_count);
    t->own_leg = t->common_leg;
    if (model->tets.count > 0) {
        DAT_TRY(dat_rounds_create(&t->round, model));
        DAT_TRY(dat_tet_check_create(&t->tet_check, model->device));
    }
    if (!(t->state = dat_pool_take(&model->pool, 1, def->method->state_size))) return DAT_FAIL_MEMORY();
    return def->method->create ? def->method->create(t) : DAT_OK;
}

dat_status dat_truncation_check_positions(const dat_truncation *t, const float *positions) {
    DAT_TRY(dat_model_check_spacing(t->model, positions, t->def.collision.contact_radius));
    return t->def.method->is_unsafe ? DAT_OK : dat_model_check_planes(t->model, positions);
}

dat_status dat_truncation_set_query_radius(dat_truncation *t, float query_radius) {
    dat_collision_def resized = t->def.collision;
    resized.query_radius = query_radius;
    DAT_TRY(dat_collision_resize(&t->collision, &resized));
    t->collision.pairs.radius_cap = t->def.radius_cap * (query_radius / t->def.collision.query_radius);
    return DAT_OK;
}

void dat_truncation_begin(dat_program *program, const dat_truncation *t) {
    launch_begin(program, dat_times(t->model->vertices.moving_count), &t->model->vertices, &t->common_leg);
}

void dat_truncation_check_tets(dat_program *program, dat_truncation *t, bool at_rest) {
    if (!t->def.method->is_unsafe) dat_inversion_check_tets(program, t->model, &t->tet_check, at_rest);
}

void dat_truncation_check_crossings(dat_program *program, dat_truncation *t) {
    if (!t->def.method->is_unsafe) dat_crossings_refuse(program, &t->collision);
}

void dat_truncation_detect(dat_program *program, dat_truncation *t, const dat_method_descriptor *method) {
    dat_collision_detect(program, &t->collision);
    if (method->after_detection) method->after_detection(program, t);
}

void dat_truncation_detect_for_leg(dat_program *program, dat_truncation *t, const dat_method_descriptor *method) {
    if (method->bound != DAT_BOUND_BALL) return;
    dat_collision_list(program, &t->collision);
    if (method->after_detection) method->after_detection(program, t);
}

static const dat_leg_data *open_leg(dat_program *program, const dat_truncation *t, const dat_method_descriptor *method,
                                    dat_leg_kind kind, dat_range range, const dat_hessian *hessian) {
    dat_leg_data leg = method == t->def.method ? t->own_leg : t->common_leg;
    leg.kind = kind, leg.bound = method->bound, leg.moves.range = range, leg.hessian = hessian;
    if (kind != DAT_LEG_FREE || leg.bound != DAT_BOUND_BALL || leg.reaches) leg.limits = NULL;
    const dat_leg_data *kept = dat_program_keep(program, &leg, sizeof leg);
    return kept ? kept : &t->common_leg; // That one is empty, and the program will not run.
}

const dat_leg_data *dat_truncation_open_leg(dat_program *program, const dat_truncation *t,
                                            const dat_method_descriptor *method, dat_leg_kind kind, dat_range range) {
    return open_leg(program, t, method, kind, range, NULL);
}

const dat_leg_data *dat_truncation_open_whole_leg(dat_program *program, const dat_truncation *t,
                                                  const dat_method_descriptor *method, const dat_hessian *hessian) {
    return open_leg(program, t, method, DAT_LEG_FREE, (dat_range){0, t->model->vertices.moving_count}, hessian);
}

void dat_truncation_end_leg(dat_program *program, dat_truncation *t, const dat_method_descriptor *method,
                            const dat_leg_data *leg) {
    const dat_pairs *pairs = &t->collision.pairs;
    dat_rigid_propose(program, &t->model->vertices, pairs, leg);
    if (leg->limits) dat_pair_limits_find(program, t->model, pairs, leg);
    method->truncate(program, t, leg);
    if (method->bound == DAT_BOUND_BALL) {
        dat_rigid_truncate(program, &t->model->vertices, pairs, leg);
        dat_rounds_guard_tets(program, t->model, pairs, leg, &t->round,
                              t->def.lock_rounds > 0 ? t->def.lock_rounds : DEFAULT_LOCK_ROUNDS);
    }
}

void dat_truncation_take_leg(dat_program *program, dat_truncation *t, const dat_method_descriptor *method,
                             const dat_leg_data *leg) {
    if (dat_each_vertex(leg).fixed == 0) return;
    dat_truncation_end_leg(program, t, method, leg);
    launch_accept(program, dat_times(groups_for(dat_each_vertex(leg).fixed)), &t->model->vertices, &t->collision.pairs,
                  leg);
}

static dat_status explain_not_finite(void *model, const int64_t details[4]) {
    dat_vertex_name at = dat_model_name_vertex(model, details[0]);
    return DAT_FAIL(DAT_ERR_NUMERIC,
                    "the move of vertex %d of body %d is not finite: a force or speed is past float's range", at.vertex,
                    at.body);
}

void dat_truncation_refuse_not_finite(dat_program *program, const dat_truncation *t) {
    launch_refuse_not_finite(program, dat_times(1), &t->common_leg,
                             dat_program_stop(program, t->model->device, explain_not_finite, t->model));
}

#endif
