#include "solver/converged/history.h"

typedef struct {
    int32_t integrator, has_past;
} header;

// An array on the device, and where its rows go. A vertex that it leaves out has zeros.
typedef struct {
    char *device;
    size_t row_size, offset;
    int32_t vertex_rows, other_rows;
} part;

enum { POSITIONS, VELOCITIES, PASTS, PARTS };

static part part_of(const dat_problem *problem, int which) {
    const dat_vertices *vertices = &problem->system->model.vertices;
    const dat_nodes *nodes = &problem->nodes;
    size_t offset = sizeof(header) + (size_t)which * (size_t)vertices->count * sizeof(dvec);
    if (which != PASTS)
        return (part){(char *)(which == POSITIONS ? problem->iterate.x : nodes->velocities), sizeof(dvec), offset,
                      vertices->moving_count, 0};
    if (!nodes->pasts) return (part){.offset = offset};
    return (part){(char *)nodes->pasts, sizeof(dat_past), offset, nodes->soft_count, nodes->count - nodes->soft_count};
}

static size_t place_of(const dat_model *model, part p, int32_t row) {
    int64_t place =
        row < p.vertex_rows ? model->given_vertex[row] : (int64_t)model->vertices.count + row - p.vertex_rows;
    return p.offset + (size_t)place * p.row_size;
}

size_t dat_history_size(const dat_problem *problem) {
    part last = part_of(problem, PASTS);
    return place_of(&problem->system->model, last, last.vertex_rows + last.other_rows);
}

// From `from` to the device, or else from the device to `to`.
static dat_status copy_parts(const dat_problem *problem, dat_pool *scratch, const char *from, char *to) {
    const dat_model *model = &problem->system->model;
    for (int which = 0; which < PARTS; which++) {
        part p = part_of(problem, which);
        int32_t count = p.vertex_rows + p.other_rows;
        char *rows;
        DAT_TAKE(scratch, rows, count * (int64_t)p.row_size);
        if (to) DAT_TRY(dat_download(model->device, rows, p.device, count, p.row_size));
        for (int32_t row = 0; row < count; row++) {
            char *own = rows + (size_t)row * p.row_size;
            memcpy(to ? to + place_of(model, p, row) : own, to ? own : from + place_of(model, p, row), p.row_size);
        }
        if (!to) DAT_TRY(dat_upload(model->device, p.device, rows, count, p.row_size));
    }
    return DAT_OK;
}

static dat_status copy(const dat_problem *problem, const void *from, void *to) {
    dat_pool scratch = {0};
    dat_status status = copy_parts(problem, &scratch, from, to);
    dat_pool_free(&scratch);
    return status;
}

dat_status dat_history_save(const dat_problem *problem, bool has_past, void *history) {
    memset(history, 0, dat_history_size(problem));
    memcpy(history, &(header){(int32_t)problem->system->def.integrator, has_past}, sizeof(header));
    return copy(problem, NULL, history);
}

dat_status dat_history_check(const dat_problem *problem, const void *history) {
    const dat_system *system = problem->system;
    const dat_model *model = &system->model;
    header head;
    memcpy(&head, history, sizeof head);
    if (head.integrator != (int32_t)system->def.integrator)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot is of another integrator than %s",
                        dat_integrator_name(system->def.integrator));
    for (int which = 0; which < PARTS; which++) {
        part p = part_of(problem, which);
        if (which != PASTS)
            DAT_TRY(dat_download(model->device, model->staging,
                                 which == POSITIONS ? model->vertices.x : system->particles.velocity, p.vertex_rows,
                                 sizeof *model->staging));
        for (int32_t row = 0; row < p.vertex_rows + p.other_rows; row++) {
            dvec given[2] = {dvec_zero(), dvec_zero()};
            memcpy(given, (const char *)history + place_of(model, p, row), p.row_size);
            double off = which == PASTS ? 0 : vec_length(vec_sub(vec_rounded(given[0]), vec_of(model->staging[row])));
            if (off != 0 || !isfinite(dvec_length(given[0]) + dvec_length(given[1])))
                return DAT_FAIL(DAT_ERR_ARGUMENT,
                                "the snapshot is damaged: its exact state does not go with its floats");
        }
    }
    return DAT_OK;
}

dat_status dat_history_load(const dat_problem *problem, const void *history, bool *has_past) {
    header head;
    memcpy(&head, history, sizeof head);
    *has_past = head.has_past != 0;
    return copy(problem, history, NULL);
}
