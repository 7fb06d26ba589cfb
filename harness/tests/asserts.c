#include "tests/asserts.h"

#include <math.h>

bool dat_test_is_near(double found, double expected, double tolerance) {
    return isfinite(found) && isfinite(expected) && isfinite(tolerance) && fabs(found - expected) <= tolerance;
}

void dat_test_check_near(double found, double expected, double tolerance, const char *name, const char *file,
                         int line) {
    if (dat_test_is_near(found, expected, tolerance)) return;
    print_error("%s is %.17g, expected %.17g within %g\n", name, found, expected, tolerance);
    _fail(file, line);
}

double dat_test_least(double a, double b) { return isfinite(a) && isfinite(b) ? fmin(a, b) : NAN; }
double dat_test_most(double a, double b) { return isfinite(a) && isfinite(b) ? fmax(a, b) : NAN; }

bool dat_test_differ(double a, double b) { return isfinite(a) && isfinite(b) && a != b; }
