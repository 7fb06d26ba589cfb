// Typed values, to and from text and JSON. `value` points to a C object of the type named.
#ifndef DAT_HARNESS_VALUE_H
#define DAT_HARNESS_VALUE_H

#include <jansson.h>
#include <stdbool.h>

typedef enum {
    DAT_VALUE_INT32,
    DAT_VALUE_INT64,
    DAT_VALUE_FLOAT,
    DAT_VALUE_DOUBLE,
    DAT_VALUE_FLOAT3,
    DAT_VALUE_DOUBLE3,
    DAT_VALUE_METHOD, // From here on, each is an enum that is given by name.
    DAT_VALUE_SOLVER,
    DAT_VALUE_INTEGRATOR,
    DAT_VALUE_CONTACT,
    DAT_VALUE_BACKEND,
    DAT_VALUE_BODY_TYPE,
    DAT_VALUE_JOINT_TYPE
} dat_value_type;

typedef struct {
    char text[224];
} dat_phrase;

// Both return false, and change nothing, unless the input is of the type and fits it.
bool dat_value_from_text(dat_value_type type, const char *text, void *value);
bool dat_value_from_json(dat_value_type type, const json_t *json, void *value);
// The value of --FLAG. Returns an exit status.
int dat_value_from_flag(const char *flag, const char *text, dat_value_type type, void *value);

json_t *dat_value_to_json(dat_value_type type, const void *value);
dat_phrase dat_value_to_text(dat_value_type type, const void *value); // Rounded, for people.

// What the type takes, e.g. "one of planar, isotropic, none".
dat_phrase dat_value_expected(dat_value_type type);
// The same, then the choice that is nearest to `given`, if any is near. `given` may be NULL.
dat_phrase dat_value_expected_for(dat_value_type type, const char *given);

#endif
