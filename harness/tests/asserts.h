// cmocka, with comparisons of reals that NaN and infinity cannot pass.
#ifndef DAT_HARNESS_ASSERTS_H
#define DAT_HARNESS_ASSERTS_H

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdbool.h>

// First in a long test whose code a shorter one also runs, so that the sanitizers need not follow it again.
#ifdef __SANITIZE_ADDRESS__
#define skip_if_sanitized() skip()
#else
#define skip_if_sanitized() ((void)0)
#endif

// In place of cmocka's assert_float_equal, which passes on NaN and rounds to float.
#define assert_near(found, expected, tolerance) \
    dat_test_check_near(found, expected, tolerance, #found, __FILE__, __LINE__)
void dat_test_check_near(double found, double expected, double tolerance, const char *name, const char *file, int line);
bool dat_test_is_near(double found, double expected, double tolerance);

// In place of fmin and fmax, which drop a NaN: these give NaN unless both are finite.
double dat_test_least(double a, double b);
double dat_test_most(double a, double b);

// In place of !=, which holds for NaN.
bool dat_test_differ(double a, double b);

#endif
