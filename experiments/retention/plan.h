// What the study compares, and the numbers that size it.
#ifndef DAT_RETENTION_PLAN_H
#define DAT_RETENTION_PLAN_H

#include "setup/options.h"

typedef enum { DAT_LINEAR, DAT_ROTATION, DAT_PROTOCOLS } dat_protocol;
extern const char *const dat_protocol_names[DAT_PROTOCOLS];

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
    DAT_VARIANTS
};
extern const dat_variant dat_variants[DAT_VARIANTS];

// The variants that the others are divided by.
enum { DAT_TO_ISOTROPIC, DAT_TO_CCD, DAT_REFERENCES };
extern const int dat_references[DAT_REFERENCES];

enum { DAT_SHRINKS = 4, DAT_MAX_SOUPS = 1000 };
extern const double dat_shrinks[DAT_SHRINKS];

typedef struct {
    bool protocols[DAT_PROTOCOLS];
    int32_t soups, proposals, shrink_proposals, triangles, arc_poses, lock_rounds;
    double side, sigma, shrink, move, shift, turn, query_radius;
    uint64_t seed;
    dat_backend backend;
    int32_t threads;
    char *parameters; // All of these as JSON.
} dat_plan;

// Returns an exit status. Free plan->parameters whatever it is.
int dat_plan_read(const dat_options *options, dat_plan *plan);

void dat_plan_print_help(dat_size size);

#endif
