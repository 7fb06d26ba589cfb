// planar-dat: simulation in which surfaces never cross. SI units. The library never prints or exits.
#ifndef DAT_DAT_H
#define DAT_DAT_H

#include "dat/scene.h"
#include "dat/status.h"
#include "dat/truncate.h"
#include "dat/world.h"

#endif
