// Divide and Project: the nearest move within Planar-DAT's planes, in the metric of the vertex's Hessian block.
#include "truncation/methods.h"
#include "truncation/projection.h"

static dat_status create(dat_truncation *t) {
    DAT_ALLOCATE(t->model->device, t->own_leg.metrics, t->model->vertices.moving_count);
    return dat_projection_create(t, 10);
}

const dat_method_descriptor dat_dap_method = {.name = "dap",
                                              .bound = DAT_BOUND_BALL,
                                              .truncate = dat_projection_truncate,
                                              .counts_sweeps = true,
                                              .state_size = sizeof(dat_projection),
                                              .create = create,
                                              .after_detection = dat_projection_size};
