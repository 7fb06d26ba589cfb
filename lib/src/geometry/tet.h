// The volume of a tet that moves. `det` is six times a volume. It is linear in each vertex's share of a leg, so over a
// box of shares it is least at a corner; along the leg it is a cubic, no less than its Bernstein coefficients.
#ifndef DAT_GEOMETRY_TET_H
#define DAT_GEOMETRY_TET_H

#include "geometry/points.h"
#include "geometry/simplex.h"

#define DAT_LEAST_DET 1e-30f // [m^3]: any band is at least this, or a tet shrunk to a point would underflow.
#define DAT_BISECTIONS 16

// The det that truncation leaves a tet. It outweighs the rounding of its stored corners, and of its det.
DAT_FN wfloat det_band(wfloat size_sq, wfloat from_origin) {
    return (from_origin + wsqrt(size_sq)) * size_sq * (16 * DAT_ROUNDOFF) + DAT_LEAST_DET;
}

typedef struct {
    dvec at[4], step[4]; // `at` is from its first corner.
    double det, from_origin;
} dat_moving_tet;

DAT_FN dat_moving_tet tet_at_start(const dat_float4 *x, dat_int4 corners) {
    dat_moving_tet tet;
    load_exactly(x, corners, tet.at);
    tet.det = det_of(tet.at[1], tet.at[2], tet.at[3]);
    tet.from_origin = dvec_length(dvec_of(vec_of(x[corners.at[0]])));
    for (int k = 0; k < 4; k++) tet.step[k] = dvec_make(0, 0, 0);
    return tet;
}

// As det_band, wherever these shares of its steps may take it: all `in_step`, or each on its own.
DAT_FN double moving_band(const dat_moving_tet *tet, const double shares[4], bool in_step) {
    double size = 0, farthest = 0;
    for (int k = 0; k < 4; k++) {
        dvec step = dvec_scale(tet->step[k], shares[k]);
        size += dvec_length_sq(tet->at[k]);
        size += dvec_length_sq(in_step ? dvec_add_scaled(step, tet->step[0], -shares[0]) : step);
        farthest += dvec_length_sq(step);
    }
    return (tet->from_origin + sqrt(size) + sqrt(farthest)) * size * (32 * DAT_ROUNDOFF) + 4 * DAT_LEAST_DET;
}

// A lower bound on its det along the leg, at these shares of its steps.
DAT_RARE_FN double least_along_leg(const dat_moving_tet *tet, const double shares[4]) {
    dvec end[4];
    for (int k = 1; k < 4; k++)
        end[k] = dvec_add_scaled(dvec_add_scaled(tet->at[k], tet->step[k], shares[k]), tet->step[0], -shares[0]);
    const dvec *at = tet->at;
    double early = det_of(end[1], at[2], at[3]) + det_of(at[1], end[2], at[3]) + det_of(at[1], at[2], end[3]);
    double late = det_of(at[1], end[2], end[3]) + det_of(end[1], at[2], end[3]) + det_of(end[1], end[2], at[3]);
    return fmin(fmin(early, late) / 3, det_of(end[1], end[2], end[3]));
}

DAT_RARE_FN double least_in_box(const dat_moving_tet *tet, const double shares[4]) {
    double least = tet->det;
    for (int corner = 1; corner < 16; corner++) {
        dvec at[4];
        for (int k = 0; k < 4; k++) at[k] = dvec_add_scaled(tet->at[k], tet->step[k], (corner >> k & 1) * shares[k]);
        least = fmin(least, det_of(dvec_sub(at[1], at[0]), dvec_sub(at[2], at[0]), dvec_sub(at[3], at[0])));
    }
    return least;
}

// Whether these shares use at most `most` of the det over the band: along the leg, or with any of them lowered too.
DAT_FN bool keeps_volume(const dat_moving_tet *tet, const double shares[4], double most, bool or_less) {
    double band = moving_band(tet, shares, !or_less);
    return tet->det > band &&
           (or_less ? least_in_box(tet, shares) : least_along_leg(tet, shares)) >= tet->det - most * (tet->det - band);
}

// Sets the shares of the vertices in `cut`, a bit for each, to the largest that keeps the volume, and the others to 1.
DAT_RARE_FN void bisect_shares(const dat_moving_tet *tet, uint32_t cut, double most, bool or_less, double shares[4]) {
    double low = 0, high = 1;
    for (int i = 0; i <= DAT_BISECTIONS; i++) {
        double tried = i < DAT_BISECTIONS ? (low + high) / 2 : low;
        for (int k = 0; k < 4; k++) shares[k] = cut >> k & 1 ? tried : 1;
        *(keeps_volume(tet, shares, most, or_less) ? &low : &high) = tried;
    }
}

// For stored ends, which need no band of their own. Deep in its band a tet may not shrink at all.
DAT_FN bool ends_keep_volume(const dat_moving_tet *tet, double most) {
    const double whole[4] = {1, 1, 1, 1};
    double band = moving_band(tet, whole, true), least = least_along_leg(tet, whole);
    return least >= fmax((1 - most) * tet->det, fmin(band / 4, tet->det)) && least > 1e-8 * band;
}

// The vertices whose own steps, at the start, shrink it.
DAT_FN uint32_t shrinkers_of(const dat_moving_tet *tet) {
    uint32_t shrinkers = 0;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        dvec first = tet->at[other_corner(k, 0)];
        if (det_of(dvec_sub(tet->at[other_corner(k, 1)], first), dvec_sub(tet->at[other_corner(k, 2)], first),
                   tet->step[k]) > 0)
            shrinkers |= 1u << k;
    }
    return shrinkers;
}

// Clears most tets, in float: those that keep over half of their det all along, and are far from their band.
DAT_FN wint stays_plump(const wpoints *start, const wpoints *end) {
    const wvec *a = start->to, *b = end->to;
    wvec starts = wvec_cross(a[1], a[2]), ends = wvec_cross(b[1], b[2]);
    wvec mixed = wvec_add(wvec_cross(a[1], b[2]), wvec_cross(b[1], a[2]));
    wfloat early = wvec_dot(starts, b[3]) + wvec_dot(mixed, a[3]), late = wvec_dot(ends, a[3]) + wvec_dot(mixed, b[3]);
    wfloat det = wvec_dot(starts, a[3]), size_sq = wsplat(0);
    DAT_UNROLL
    for (int k = 1; k < 4; k++) size_sq += wvec_length_sq(a[k]) + wvec_length_sq(b[k]);
    wfloat band = det_band(size_sq, wsqrt(wvec_length_sq(start->origin) + wvec_length_sq(end->origin)));
    return (det > band) & (wmin(wmin(early, late) * (1.0f / 3), wvec_dot(ends, b[3])) > 0.5f * det + 8.0f * band);
}

#endif
