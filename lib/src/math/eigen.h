// Eigenvalues and eigenvectors of small symmetric matrices.
#ifndef DAT_MATH_EIGEN_H
#define DAT_MATH_EIGEN_H

#include "math/matrix.h"

// (cosine, -sine) is the eigenvector of `first`, and (sine, cosine) that of `second`.
typedef struct {
    double first, second, cosine, sine;
} dat_eigen2;

DAT_FN dat_eigen2 eigen2_of(double xx, double yy, double xy) {
    double half = (yy - xx) / 2, root = sqrt(half * half + xy * xy) + DBL_MIN;
    double tangent = xy / (half < 0 ? half - root : half + root), cosine = 1 / sqrt(1 + tangent * tangent);
    dat_eigen2 eigen = {xx - tangent * xy, yy + tangent * xy, cosine, tangent * cosine};
    return eigen;
}

typedef struct {
    double values[3];
    dvec vectors[3]; // Right-handed.
} dat_eigen3;

// By Jacobi's method, until what is off the diagonal is 1e-12 of what was. What a projection leaves of a
// negative eigenvalue is about that share, and a stiff solid's inertia may be only 1e-10 of its stiffness.
DAT_FN dat_eigen3 eigen3_of(dmat m) {
    dat_eigen3 eigen = {{m.rows[0].x, m.rows[1].y, m.rows[2].z}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    double off[3] = {m.rows[1].z, m.rows[2].x, m.rows[0].y}; // By the axis that each leaves out.
    double negligible = 1e-12 * (fabs(off[0]) + fabs(off[1]) + fabs(off[2]));
    for (int sweep = 0; sweep < 8 && fabs(off[0]) + fabs(off[1]) + fabs(off[2]) > negligible; sweep++) {
        DAT_UNROLL
        for (int k = 0; k < 3; k++) {
            int p = (k + 1) % 3, q = (k + 2) % 3;
            if (fabs(off[k]) <= negligible / 4) continue;
            dat_eigen2 turn = eigen2_of(eigen.values[p], eigen.values[q], off[k]);
            double with_p = off[q], with_q = off[p];
            dvec first = eigen.vectors[p], second = eigen.vectors[q];
            eigen.values[p] = turn.first, eigen.values[q] = turn.second, off[k] = 0;
            off[q] = turn.cosine * with_p - turn.sine * with_q, off[p] = turn.sine * with_p + turn.cosine * with_q;
            eigen.vectors[p] = dvec_add_scaled(dvec_scale(first, turn.cosine), second, -turn.sine);
            eigen.vectors[q] = dvec_add_scaled(dvec_scale(first, turn.sine), second, turn.cosine);
        }
    }
    return eigen;
}

#endif
