// The flags of every simulation.
#ifndef DAT_HARNESS_OPTIONS_H
#define DAT_HARNESS_OPTIONS_H

#include "setup/experiment_def.h"

// One --set, or a flag that stands for one.
typedef struct {
    char *key;
    const char *value;
} dat_setting;

typedef struct {
    char *command;            // The command line, quoted for a shell.
    const char *scene;        // dat-run's argument.
    const char *out;          // NULL if not given.
    const char *mesh;         // NULL if not given.
    const char *start;        // NULL if not given.
    double start_time;        // [s]; NaN if not given.
    int64_t steps;            // -1 if not given.
    int64_t save_every;       // 0 if not given.
    int64_t checkpoint_every; // -1 if not given; 0 for never.
    int64_t seed;
    dat_size size;
    bool resume, force, audit_legs, list_meshes, quiet, help, version;
    bool any_set; // Whether --set itself was used, for more than memory_limit.
    dat_setting *settings;
    int setting_count;
} dat_options;

extern const char *const dat_size_names[DAT_SIZE_COUNT];

// A program takes either a scene file or --size. Call dat_options_free whatever this returns.
int dat_options_parse(int argc, char **argv, bool takes_scene, dat_options *options);
void dat_options_free(dat_options *options);

#endif
