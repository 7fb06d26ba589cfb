// Each determinant is multiplied out into products of coordinates, which are summed without rounding as an expansion
// (Shewchuk, "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates", 1997).
#include "audit/predicates.h"

enum { MAX_TERMS = 48 }; // dat_exact_side adds 24 products of two doubles each.

// Non-zero doubles of rising size whose bits do not overlap, so that the last has the sign of their sum.
typedef struct {
    int count;
    double parts[MAX_TERMS];
} expansion;

static void add(expansion *sum, double term) {
    int kept = 0;
    for (int i = 0; i < sum->count; i++) {
        const double part = sum->parts[i], rounded = term + part;
        const double part_taken = rounded - term;
        const double lost = (term - (rounded - part_taken)) + (part - part_taken);
        if (lost != 0) sum->parts[kept++] = lost;
        term = rounded;
    }
    if (term != 0) sum->parts[kept++] = term;
    sum->count = kept;
}

static int sign(const expansion *sum) {
    if (sum->count == 0) return 0;
    return sum->parts[sum->count - 1] > 0 ? 1 : -1;
}

// A product of two floats fits a double; of three, two doubles.
static void add_product(expansion *sum, float a, float b, float c) {
    const double ab = (double)a * b, rounded = ab * c;
    add(sum, rounded);
    add(sum, fma(ab, c, -rounded));
}

static void add_determinant(expansion *sum, const float *a, const float *b, const float *c) {
    for (int axis = 0; axis < 3; axis++) {
        const int i = (axis + 1) % 3, j = (axis + 2) % 3;
        add_product(sum, a[axis], b[i], c[j]);
        add_product(sum, -a[axis], b[j], c[i]);
    }
}

int dat_exact_turn(const float *a, const float *b, const float *c, int axis) {
    const int i = (axis + 1) % 3, j = (axis + 2) % 3;
    const float *const loop[] = {a, b, c, a};
    expansion sum;
    sum.count = 0;
    for (int edge = 0; edge < 3; edge++) {
        add(&sum, (double)loop[edge][i] * loop[edge + 1][j]);
        add(&sum, -(double)loop[edge][j] * loop[edge + 1][i]);
    }
    return sign(&sum);
}

int dat_exact_side(const float *a, const float *b, const float *c, const float *point) {
    expansion sum;
    sum.count = 0;
    add_determinant(&sum, b, c, point);
    add_determinant(&sum, c, a, point);
    add_determinant(&sum, a, b, point);
    add_determinant(&sum, b, a, c);
    return sign(&sum);
}

int dat_exact_height(const float *origin, const float *normal, const float *point) {
    expansion sum;
    sum.count = 0;
    for (int axis = 0; axis < 3; axis++) {
        add(&sum, (double)normal[axis] * point[axis]);
        add(&sum, -(double)normal[axis] * origin[axis]);
    }
    return sign(&sum);
}
