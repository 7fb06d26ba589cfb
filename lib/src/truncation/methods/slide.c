// Against Planar-DAT's planes, cuts the part of a move that is normal to each.
#include "truncation/methods.h"
#include "truncation/projection.h"

static dat_status create(dat_truncation *t) { return dat_projection_create(t, 5); }

const dat_method_descriptor dat_slide_method = {.name = "slide",
                                                .bound = DAT_BOUND_BALL,
                                                .truncate = dat_projection_truncate,
                                                .counts_sweeps = true,
                                                .state_size = sizeof(dat_projection),
                                                .create = create,
                                                .after_detection = dat_projection_size};
