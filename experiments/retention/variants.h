// The methods that the study compares, each with its settings.
#ifndef DAT_RETENTION_VARIANTS_H
#define DAT_RETENTION_VARIANTS_H

#include "dat/world.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    dat_method method;
    float gamma, radius_cap; // As in dat_truncator_def
    bool in_shrink_sweep;
} dat_variant;

enum {
    DAT_ISOTROPIC,
    DAT_PLANAR_AUTHORS,
    DAT_PLANAR,
    DAT_SLIDE,
    DAT_DAP,
    DAT_CCD,
    DAT_SWEPT,
    DAT_CONTROL,
    DAT_NAMED_VARIANTS,
    DAT_MAX_VARIANTS = 32
};

// After the named variants comes one for each other method of the library, with the settings of `planar`.
int dat_variant_count(void);
dat_variant dat_variant_at(int variant);

// The variants that the others are divided by.
enum { DAT_TO_ISOTROPIC, DAT_TO_CCD, DAT_REFERENCES };
extern const int dat_references[DAT_REFERENCES];

#endif
