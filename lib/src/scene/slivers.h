// A solid's tets, less those that are too flat for floats to keep from inverting.
#ifndef DAT_SCENE_SLIVERS_H
#define DAT_SCENE_SLIVERS_H

#include "dat/scene.h"

// `tets` are def's, wound to volumes that are not negative. It closes them up over the slivers, and sets def's count of
// them and its triangles, which still cover the slivers. The caller frees *surface, whatever happens.
dat_status dat_drop_slivers(dat_body_def *def, int32_t *tets, int32_t **surface);

#endif
