#include "collision/references.h"

#include "device/kernel.h"

// A vertex has its reference ahead of where it is, so that it may travel nearly twice as far. One too fast for that to
// last through the next step keeps its room for this step's iterations instead.
DAT_FN vec reference_ahead(const dat_vertices *vertices, const dat_references *references, int64_t v) {
    vec x = vec_of(vertices->x[v]), step = vec_scale(vec_of(references->velocity[v]), references->dt);
    float length = vec_length(step), most = 0.7f * drift_allowance(references);
    vec ahead = vec_add_scaled(x, step, lesser(most / length, 2));
    return length < most + drift_allowance(references) && is_near_reference(vertices, references, v, ahead) ? ahead : x;
}

// One that is far from the best would soon call for another search.
DAT_FN bool still_serves(const dat_vertices *vertices, const dat_references *references, int64_t v, vec best) {
    vec old = vec_of(references->at[v]);
    return vec_length(vec_sub(old, best)) <= 0.7f * drift_allowance(references) &&
           is_near_reference(vertices, references, v, old);
}

// How far a path may take a vertex from its reference, with no pair missing from the candidates.
DAT_FN float path_allowance(const dat_references *references) { return 0.45f * references->radius; }

// One element for each vertex.
DAT_THREAD_KERNEL(refer_to_positions, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references)) {
    bool looks_ahead = references->velocity && i < vertices->moving_count;
    vec best = looks_ahead ? reference_ahead(vertices, references, i) : vec_of(vertices->x[i]);
    bool stays = references->control->may_keep && still_serves(vertices, references, i, best);
    references->are_renewed[i] = !stays;
    if (!stays) references->at[i] = row_of(best, 0);
}

// One element for each vertex. The candidates will hold whatever the moves could meet. Those of a long path are too
// many to keep, so its vertex is left with no reference.
DAT_THREAD_KERNEL(refer_to_moves, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references),
                  (dat_moves, moves)) {
    dat_arc arc = arc_of(vertices, moves, (int32_t)i);
    references->at[i] = row_of(vec_of(vertices->x[i]), (float)arc_bulge(&arc));
    if (arc_length(&arc) > path_allowance(references)) references->at[i].x = INFINITY;
}

// One element for each vertex that moves.
DAT_THREAD_KERNEL(check_moves, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references),
                  (dat_moves, moves)) {
    int64_t v = moves->range.first + i;
    float farthest = vec_length(vec_sub(vec_of(vertices->x[v]), vec_of(references->at[v]))) + moves->proposals[v].w;
    if (!(farthest <= path_allowance(references))) references->control->stale = 1;
}

// One element for each moving vertex.
DAT_THREAD_KERNEL(check_positions, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references)) {
    check_position(vertices, references, i);
}

DAT_THREAD_KERNEL(mark_fresh, DAT_STAGE_DETECT, (dat_references, references), (bool, may_keep)) {
    references->control->stale = 0, references->control->unlisted = 1, references->control->may_keep = *may_keep;
}

DAT_THREAD_KERNEL(mark_listed, DAT_STAGE_DETECT, (dat_references, references)) { references->control->unlisted = 0; }

#ifdef DAT_HOST_CODE

dat_status dat_references_create(dat_references *references, const dat_model *model) {
    DAT_ALLOCATE(model->device, references->at, model->vertices.count);
    DAT_ALLOCATE(model->device, references->are_renewed, model->vertices.count);
    DAT_ALLOCATE_CONTROL(model->device, references->control, (dat_reference_control){.stale = 1});
    return DAT_OK;
}

void dat_references_check_moves(dat_program *program, const dat_references *references, const dat_vertices *vertices,
                                const dat_moves *moves) {
    launch_check_moves(program, dat_times(moves->range.last - moves->range.first), vertices, references, moves);
}

void dat_references_check_positions(dat_program *program, const dat_references *references,
                                    const dat_vertices *vertices) {
    launch_check_positions(program, dat_times(vertices->moving_count), vertices, references);
}

void dat_references_mark_listed(dat_program *program, const dat_references *references) {
    launch_mark_listed(program, dat_times(1), references);
}

void dat_references_renew(dat_program *program, const dat_references *references, const dat_vertices *vertices,
                          const dat_moves *moves) {
    if (moves)
        launch_refer_to_moves(program, dat_times(vertices->count), vertices, references, moves);
    else
        launch_refer_to_positions(program, dat_times(vertices->count), vertices, references);
}

void dat_references_mark_fresh(dat_program *program, const dat_references *references, bool may_keep) {
    launch_mark_fresh(program, dat_times(1), references, DAT_KEEP(program, bool, may_keep));
}

#endif
