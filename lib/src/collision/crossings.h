// Finding an edge that passes through a triangle. It counts only where rounding leaves no doubt. In any other case two
// primitives touch, which detection refuses.
#ifndef DAT_COLLISION_CROSSINGS_H
#define DAT_COLLISION_CROSSINGS_H

#include "collision/collision.h"

// After a detection. Halts at the first.
void dat_crossings_refuse(dat_program *program, dat_collision *collision);

#endif
