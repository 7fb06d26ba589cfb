// Which way each triangle of a closed surface faces, however it is wound. A shell is a closed part of the surface. One
// inside another is a hollow, and one inside that is solid again.
#ifndef DAT_SCENE_SHELLS_H
#define DAT_SCENE_SHELLS_H

#include "base/pool.h"
#include "dat/scene.h"

// Sets signs[t] to 1 where def's triangle is wound out of the space that the body fills, and to -1 where into it.
// Refuses a surface that is not closed.
dat_status dat_shells_orient(dat_pool *scratch, const dat_body_def *def, int8_t *signs);

#endif
