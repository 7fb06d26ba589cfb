// The one table of dat_world_def's fields, behind --set, the scene file's keys, --help and the run file's `parameters`.
// Their ranges are the library's to check.
#ifndef DAT_HARNESS_WORLD_PARAMETERS_H
#define DAT_HARNESS_WORLD_PARAMETERS_H

#include "dat/world.h"
#include "values/value.h"

#define DAT_MAX_STEPS 1000000000   // Of a run, whether a flag or a scene file sets them.
#define DAT_USUAL_AIR_DENSITY 1.2F // [kg/m^3], of air that is given with no density.

typedef enum { DAT_SECTION_NONE, DAT_SECTION_TOP, DAT_SECTION_CONTACT, DAT_SECTION_AIR } dat_scene_section;

typedef struct {
    const char *name; // The field's.
    size_t offset;
    dat_value_type type;
    dat_scene_section section; // Where a scene file has it, and under which key.
    const char *scene_key;
    const char *help;
} dat_world_parameter;

extern const dat_world_parameter dat_world_parameters[];
extern const int dat_world_parameter_count;

// The key of a section's object in a scene file; NULL unless it has one.
const char *dat_scene_section_key(dat_scene_section section);

// By its name, or by its place in a scene file, such as "air.wind". NULL if there is none.
const dat_world_parameter *dat_world_parameter_find(const char *name);

// Refuses a value that the user gave, but that the library would take for none. Returns an exit status.
int dat_world_parameter_check_given(const dat_world_parameter *parameter, const dat_world_def *world);

// Adds every field to a JSON object. Returns false when out of memory.
bool dat_world_parameters_to_json(const dat_world_def *world, json_t *object);

#endif
