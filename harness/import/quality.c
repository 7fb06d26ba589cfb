#include "import/quality.h"

#include "base/vec3.h"

static vec3 corner(const dat_mesh_data *mesh, int32_t tet, int k) {
    return vec3_at(mesh->positions, mesh->tets[4 * (size_t)tet + k]);
}

static double tet_volume(const dat_mesh_data *mesh, int32_t t) {
    return fabs(volume_of(corner(mesh, t, 0), corner(mesh, t, 1), corner(mesh, t, 2), corner(mesh, t, 3)));
}

double dat_tet_quality(const dat_mesh_data *mesh, int32_t tet) {
    double mean_square = 0;
    for (int a = 0; a < 4; ++a)
        for (int b = 0; b < a; ++b) mean_square += distance_sq(corner(mesh, tet, a), corner(mesh, tet, b)) / 6;
    return 6 * M_SQRT2 * tet_volume(mesh, tet) / (mean_square * sqrt(mean_square));
}

dat_tet_summary dat_summarise_tets(const dat_mesh_data *mesh) {
    dat_tet_summary summary = {.shortest_edge = INFINITY, .least_quality = INFINITY};
    for (int32_t t = 0; t < mesh->tet_count; ++t) {
        for (int a = 0; a < 4; ++a) {
            for (int b = 0; b < a; ++b) {
                double edge = distance(corner(mesh, t, a), corner(mesh, t, b));
                summary.mean_edge += edge / 6 / mesh->tet_count;
                summary.shortest_edge = fmin(summary.shortest_edge, edge);
            }
        }
        double quality = dat_tet_quality(mesh, t);
        summary.volume += tet_volume(mesh, t);
        summary.mean_quality += quality / mesh->tet_count;
        summary.least_quality = fmin(summary.least_quality, quality);
    }
    return summary;
}
