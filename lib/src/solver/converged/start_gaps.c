#include "solver/converged/start_gaps.h"

#include <stdlib.h>

// Of the radius. Floats may not hold a thinner barrier at the next wall, so a body that starts nearer is lifted to
// this, unless it is wedged: then it would be squeezed.
#define LEAST_SHARE (1.0 / 256)
// Times a gap. What starts at rest then grazes, and a pile is not found one layer in each iteration.
#define JUST_OVER (1 + DAT_GRAZING / 2)

// How the contacts that are about that near push a body. It is wedged if one of them opposes their sum.
typedef struct {
    dvec sum;
    bool is_wedged;
} surroundings;

typedef struct {
    dat_own_radius radius;
    dvec normal;
    int32_t sides[2]; // Their bodies, or -1 for what never moves.
} start_gap;

// A vertex's barriers must all be alike. An edge that is no rod's may be long, so the rod gives way.
static void thin_rods(const dat_problem *problem, const int32_t *bodies, const dat_contact_group *group, int lane,
                      dat_int4 corners, double *shares) {
    const dat_model *model = &problem->system->model;
    bool edges = group->kind[lane] == DAT_PAIR_EDGE_EDGE;
    double thickness = group->thickness[lane];
    double share = dmax((group->gap[lane] + thickness) / (group->radius[lane] + thickness), LEAST_SHARE);
    for (int k = 0; k < (edges ? 4 : 1); k++) {
        int32_t v = corners.at[k];
        if (!edges || (v < model->vertices.moving_count && model->bodies[bodies[v]].radius > 0))
            shares[v] = dmin(shares[v], share);
    }
}

// Deals with those that have a thickness, and leaves the number of the others in *count.
static dat_status read_gaps(const dat_problem *problem, dat_pool *scratch, int64_t *count, start_gap *gaps) {
    const dat_contact_list *list = &problem->contacts.list;
    const dat_model *model = &problem->system->model;
    double *device_shares = problem->near.surfaces.thick_shares, *shares;
    int32_t moving_count = model->vertices.moving_count, share_count = device_shares ? model->vertices.count : 0,
            *bodies;
    dat_contact_group *groups;
    dat_int4 *corners;
    DAT_TAKE(scratch, groups, groups_for(*count));
    DAT_TAKE(scratch, corners, *count);
    DAT_TAKE(scratch, bodies, moving_count);
    DAT_TAKE(scratch, shares, share_count);
    DAT_TRY(dat_download(model->device, groups, list->groups, groups_for(*count), sizeof *groups));
    DAT_TRY(dat_download(model->device, corners, list->incidence.corners, *count, sizeof *corners));
    DAT_TRY(dat_download(model->device, bodies, model->vertices.bodies, moving_count, sizeof *bodies));
    DAT_TRY(dat_download(model->device, shares, device_shares, share_count, sizeof *shares));
    start_gap *gap = gaps;
    for (int64_t i = 0; i < *count; i++) {
        const dat_contact_group *group = &groups[i / DAT_LANES];
        int lane = (int)(i % DAT_LANES);
        if (group->thickness[lane] > 0) {
            thin_rods(problem, bodies, group, lane, corners[i], shares);
            continue;
        }
        gap->radius = (dat_own_radius){bodies_of(bodies, moving_count, corners[i]),
                                       dmin(JUST_OVER * group->gap[lane] / group->radius[lane], 1)};
        gap->normal = vec_of_lane(&group->normal, lane);
        for (int side = 0; side < 2; side++) {
            int32_t v = corners[i].at[side ? 3 : 0];
            gap->sides[side] = v < moving_count ? bodies[v] : -1;
        }
        gap++;
    }
    *count = gap - gaps;
    return dat_upload(model->device, device_shares, shares, share_count, sizeof *shares);
}

static void find_wedged(const start_gap *gaps, int64_t count, surroundings *bodies) {
    for (int pass = 0; pass < 2; pass++) {
        for (const start_gap *gap = gaps; gap < gaps + count; gap++) {
            for (int side = 0; side < 2 && gap->radius.share < 2 * LEAST_SHARE; side++) {
                if (gap->sides[side] < 0) continue;
                surroundings *body = &bodies[gap->sides[side]];
                dvec push = dvec_scale(gap->normal, side ? -1 : 1);
                if (pass == 0) body->sum = dvec_add(body->sum, push);
                if (pass == 1) body->is_wedged |= dvec_dot(push, body->sum) < 0.5;
            }
        }
    }
}

static int compare(const void *one, const void *other) {
    const dat_own_radius *a = &((const start_gap *)one)->radius, *b = &((const start_gap *)other)->radius;
    if (a->bodies != b->bodies) return a->bodies < b->bodies ? -1 : 1;
    return (a->share > b->share) - (a->share < b->share);
}

dat_status dat_keep_start_gaps(dat_problem *problem, dat_pool *scratch) {
    const dat_model *model = &problem->system->model;
    dat_surfaces *surfaces = &problem->near.surfaces;
    dat_buffer_size size;
    start_gap *gaps;
    surroundings *bodies;
    dat_own_radius *radii;
    int32_t count = 0, *first;
    problem->has_near_pairs = false;
    DAT_TRY(dat_buffer_read_size(&problem->contacts.list.buffer, &size));
    if (size.length == 0) return DAT_OK;
    DAT_TAKE(scratch, gaps, size.length);
    DAT_TAKE(scratch, radii, size.length);
    DAT_TAKE(scratch, bodies, model->body_count);
    DAT_TAKE(scratch, first, model->body_count + 2);
    DAT_TRY(read_gaps(problem, scratch, &size.length, gaps));
    find_wedged(gaps, size.length, bodies);
    qsort(gaps, (size_t)size.length, sizeof *gaps, compare);
    for (const start_gap *gap = gaps; gap < gaps + size.length; gap++) {
        if (count > 0 && gap->radius.bodies == radii[count - 1].bodies) continue;
        bool is_wedged = false;
        for (int side = 0; side < 2; side++) is_wedged |= gap->sides[side] >= 0 && bodies[gap->sides[side]].is_wedged;
        radii[count++] = (dat_own_radius){gap->radius.bodies, dmax(gap->radius.share, is_wedged ? 0 : LEAST_SHARE)};
        first[(gap->radius.bodies >> 32) + 1]++;
    }
    for (int32_t body = 0; body <= model->body_count; body++) first[body + 1] += first[body];
    DAT_ALLOCATE_COPY(model->device, surfaces->own_first, first, model->body_count + 2);
    DAT_ALLOCATE_COPY(model->device, surfaces->own, radii, count);
    return DAT_OK;
}
