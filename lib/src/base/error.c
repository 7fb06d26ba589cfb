#include "base/error.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[512];

const char *dat_last_error(void) { return last_error; }

const char *dat_version(void) { return DAT_VERSION; }

void dat_set_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
}

dat_status dat_check_range(const char *name, double value, double least, double most) {
    if (value >= least && value <= most) return DAT_OK;
    if (most >= FLT_MAX && value < least)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "%s is %g, expected >= %g", name, value, least);
    if (most >= FLT_MAX) return DAT_FAIL(DAT_ERR_ARGUMENT, "%s is %g, expected a finite number", name, value);
    return DAT_FAIL(DAT_ERR_ARGUMENT, "%s is %g, expected %g to %g", name, value, least, most);
}

dat_status dat_check_positive(const char *name, double value) {
    if (value <= 0) return DAT_FAIL(DAT_ERR_ARGUMENT, "%s is %g, expected > 0", name, value);
    return dat_check_range(name, value, FLT_MIN, FLT_MAX);
}

dat_status dat_check_vector(const char *name, const float vector[3]) {
    if (isfinite(vector[0]) && isfinite(vector[1]) && isfinite(vector[2])) return DAT_OK;
    return DAT_FAIL(DAT_ERR_ARGUMENT, "%s is (%g, %g, %g), expected finite numbers", name, vector[0], vector[1],
                    vector[2]);
}

void dat_export_struct(void *theirs, size_t size, const void *ours, size_t our_size) {
    if (size < sizeof size) return;
    memcpy(theirs, ours, size < our_size ? size : our_size);
    memcpy(theirs, &size, sizeof size);
}

dat_status dat_import_struct(const char *type, void *ours, size_t our_size, const void *theirs) {
    if (!theirs) return DAT_FAIL(DAT_ERR_ARGUMENT, "the %s is NULL", type);
    size_t size = *(const size_t *)theirs;
    if (size < sizeof size || size > our_size)
        return DAT_FAIL(DAT_ERR_ARGUMENT,
                        "the %s has size %zu, expected at most %zu: was it set up by %s_init of version %s or older?",
                        type, size, our_size, type, DAT_VERSION);
    memcpy((char *)ours + sizeof size, (const char *)theirs + sizeof size, size - sizeof size);
    return DAT_OK;
}
