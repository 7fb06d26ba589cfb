#include "base/number.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool dat_parse_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return errno == 0 && end != text && *end == '\0' && end == text + strspn(text, "+-0123456789");
}

bool dat_parse_reals(const char *text, double *values, int count) {
    for (int i = 0; i < count; ++i) {
        char *end;
        values[i] = strtod(text, &end);
        // strtod also takes leading space, hexadecimal, "inf" and "nan".
        bool decimal = end != text && end == text + strspn(text, "+-0123456789.eE");
        if (!decimal || !isfinite(values[i]) || *end != (i + 1 < count ? ',' : '\0')) return false;
        text = end + 1;
    }
    return true;
}
