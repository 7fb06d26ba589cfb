// The checks of tets: exact in a frame, and by proof along a straight move.
#include "audit/predicates.h"
#include "audit/violations.h"
#include "base/vec3.h"

enum { MAX_DEPTH = 32 };

// Of a Bernstein coefficient, as a share of volume_size. Forming one rounds at most 11 times along any path, and each
// halving 3 times more, each time by at most DBL_EPSILON / 2.
static const double ROUNDING = (11 + 3 * MAX_DEPTH) * DBL_EPSILON;

// 0 if the tet is flat or not finite.
static int orientation(const int32_t *tet, const float *positions) {
    const float *x[4];
    for (int i = 0; i < 4; i++) {
        x[i] = dat_point(positions, tet[i]);
        if (!isfinite(x[i][0]) || !isfinite(x[i][1]) || !isfinite(x[i][2])) return 0;
    }
    return dat_side(x[0], x[1], x[2], x[3]);
}

void dat_audit_tets(const dat_mesh *mesh, const float *first, const float *positions, dat_audit_result *result) {
    for (int32_t t = 0; t < mesh->tet_count; t++) {
        const int32_t *tet = dat_tet_corners(mesh, t);
        if (orientation(tet, first) * orientation(tet, positions) > 0) continue;
        DAT_ADD_VIOLATIONS(result, 1, "%s is flat or inverted", dat_name_tet(mesh, t).text);
    }
}

// At least the sum of the sizes of a determinant's terms, for any choice of each edge from either end of the move.
static double volume_size(double edges[2][3][3]) {
    double most[3][3], size = 0;
    for (int i = 0; i < 9; i++) most[i / 3][i % 3] = fmax(fabs(edges[0][i / 3][i % 3]), fabs(edges[1][i / 3][i % 3]));
    for (int axis = 0; axis < 3; axis++) {
        const int i = (axis + 1) % 3, j = (axis + 2) % 3;
        size += most[0][axis] * (most[1][i] * most[2][j] + most[1][j] * most[2][i]);
    }
    return size;
}

typedef struct {
    double at[4]; // Bernstein coefficients: the cubic lies between the least and the greatest.
    int depth;
} cubic;

static bool stays_above(cubic whole, double error) {
    cubic waiting[MAX_DEPTH + 1] = {whole};
    for (int count = 1; count > 0;) {
        const cubic part = waiting[--count];
        const double *b = part.at;
        if (!(b[0] > error && b[3] > error)) return false;
        if (b[1] > error && b[2] > error) continue;
        if (part.depth == MAX_DEPTH) return false;
        const double first = (b[0] + b[1]) / 2, second = (b[1] + b[2]) / 2, third = (b[2] + b[3]) / 2;
        const double early = (first + second) / 2, late = (second + third) / 2, middle = (early + late) / 2;
        waiting[count++] = (cubic){{middle, late, third, b[3]}, part.depth + 1};
        waiting[count++] = (cubic){{b[0], first, early, middle}, part.depth + 1};
    }
    return true;
}

// Each edge is linear in time, so the volume is a cubic. Its coefficient k is the mean of the determinants that take k
// of their edges from the end of the move.
static bool keeps_its_sign(const int32_t *tet, const float *before, const float *after) {
    double edges[2][3][3];
    bool moves = false;
    for (int i = 0; i < 9; i++) {
        const int edge = i / 3, axis = i % 3;
        const float *from[] = {dat_point(before, tet[0]), dat_point(after, tet[0])};
        const float *to[] = {dat_point(before, tet[edge + 1]), dat_point(after, tet[edge + 1])};
        for (int end = 0; end < 2; end++) edges[end][edge][axis] = (double)to[end][axis] - from[end][axis];
        moves |= from[0][axis] != from[1][axis] || to[0][axis] != to[1][axis];
    }
    if (!moves) return true;
    cubic volume = {0};
    const int sign = orientation(tet, before);
    for (int choice = 0; choice < 8; choice++) {
        const int a = choice & 1, b = choice >> 1 & 1, c = choice >> 2;
        volume.at[a + b + c] += sign * determinant(vec3_of(edges[a][0]), vec3_of(edges[b][1]), vec3_of(edges[c][2]));
    }
    volume.at[1] /= 3;
    volume.at[2] /= 3;
    return stays_above(volume, ROUNDING * volume_size(edges));
}

void dat_check_tet_moves(const dat_mesh *mesh, const float *before, const float *after, dat_audit_result *result) {
    for (int32_t t = 0; t < mesh->tet_count; t++) {
        if (keeps_its_sign(dat_tet_corners(mesh, t), before, after)) continue;
        DAT_ADD_VIOLATIONS(result, 1, "%s goes flat on the way", dat_name_tet(mesh, t).text);
    }
}
