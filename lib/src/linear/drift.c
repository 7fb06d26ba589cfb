#include "linear/drift.h"

#include "device/kernel.h"

DAT_THREAD_KERNEL(record_diagonal, DAT_STAGE_SOLVE, (dat_drift, drift), (dat_matrix, matrix)) {
    drift->factored[i] = matrix->blocks[i];
}

// L^-1 m, for the Cholesky factor L of `by`.
DAT_FN dmat divided_by_root(dmat m, dmat by) {
    double xx = sqrt(by.rows[0].x), yx = by.rows[1].x / xx, zx = by.rows[2].x / xx;
    double yy = sqrt(by.rows[1].y - yx * yx), zy = (by.rows[2].y - zx * yx) / yy;
    dvec x = dvec_scale(m.rows[0], 1 / xx), y = dvec_scale(dvec_add_scaled(m.rows[1], x, -yx), 1 / yy);
    dvec z = dvec_add_scaled(dvec_add_scaled(m.rows[2], x, -zx), y, -zy);
    return dmat_make(x, y, dvec_scale(z, 1 / sqrt(by.rows[2].z - zx * zx - zy * zy)));
}

DAT_THREAD_KERNEL(measure_drift, DAT_STAGE_SOLVE, (dat_drift, drift), (dat_matrix, matrix),
                  (dat_equations, equations)) {
    if (equations->held[i]) return;
    dmat old = drift->factored[i], change = dmat_add_scaled(matrix->blocks[i], old, -1);
    change = divided_by_root(dmat_transposed(divided_by_root(change, old)), old);
    double size =
        sqrt(dvec_length_sq(change.rows[0]) + dvec_length_sq(change.rows[1]) + dvec_length_sq(change.rows[2]));
    atomic_raise(drift->most, bits_of(lesser((float)size, FLT_MAX)));
}

#ifdef DAT_HOST_CODE

void dat_drift_launch_record(dat_program *program, const dat_drift *drift, const dat_matrix *matrix,
                             const dat_equations *equations) {
    launch_record_diagonal(program, dat_times(equations->node_count), drift, matrix);
}

void dat_drift_launch_measure(dat_program *program, const dat_drift *drift, const dat_matrix *matrix,
                              const dat_equations *equations) {
    launch_measure_drift(program, dat_times(equations->node_count), drift, matrix, equations);
}

#endif
