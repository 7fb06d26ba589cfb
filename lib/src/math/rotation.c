#include "math/rotation.h"

dat_rotation dat_rotation_of_spin(dvec spin, double time) {
    double rate = dvec_length(spin), half = rate * time / 2;
    return rotation_make(dvec_scale(spin, rate > 0 ? sin(half) / rate : 0), cos(half));
}

// Each row is the quaternion times one of its parts; the longest is safest.
dat_rotation dat_rotation_to_axes(const dvec axes[3]) {
    const dvec *a = axes;
    dvec skew = {a[1].z - a[2].y, a[2].x - a[0].z, a[0].y - a[1].x};
    double xy = a[0].y + a[1].x, yz = a[1].z + a[2].y, zx = a[2].x + a[0].z, trace = a[0].x + a[1].y + a[2].z;
    dat_rotation best = {skew, 1 + trace}, rows[3] = {{{1 + 2 * a[0].x - trace, xy, zx}, skew.x},
                                                      {{xy, 1 + 2 * a[1].y - trace, yz}, skew.y},
                                                      {{zx, yz, 1 + 2 * a[2].z - trace}, skew.z}};
    for (int k = 0; k < 3; k++)
        if (dvec_length_sq(rows[k].v) + rows[k].w * rows[k].w > dvec_length_sq(best.v) + best.w * best.w)
            best = rows[k];
    return rotation_after(best, rotation_make(dvec_make(0, 0, 0), 1));
}
