#include "collision/patches.h"

#include "device/kernel.h"

DAT_FN vec at_most_unit(vec a) { return vec_scale(a, 1 / sqrtf(vec_length_sq(a) + DAT_TINY)); }

// The mean normal makes bounds thin, and the others are square to the first triangle's sides, so that they fit a
// grid's.
DAT_FN void turn_axes(vec axes[DAT_DOP_AXES], const whull *hull, wint filled) {
    wvec normals = wvec_cross(wvec_sub(hull->at[1], hull->at[0]), wvec_sub(hull->at[2], hull->at[0]));
    axes[0] = at_most_unit(wvec_sum(wvec_scale(normals, wkeep(filled, wsplat(1)))));
    DAT_UNROLL
    for (int k = 0; k < 3; k++) {
        wvec sides = wvec_sub(hull->at[(k + 1) % 3], hull->at[k]);
        vec side = vec_make(wfirst(sides.x), wfirst(sides.y), wfirst(sides.z));
        axes[1 + k] = vec_cross(axes[0], at_most_unit(vec_add_scaled(side, axes[0], -vec_dot(side, axes[0]))));
    }
}

// So that the hull, and all within `range` of it, has bytes of its own.
DAT_FN void scale_axes(dat_dop_frame *frame, const whull *hull, int count, float range) {
    DAT_UNROLL
    for (int k = 0; k < DAT_DOP_AXES; k++) {
        wfloat farthest = wsplat(0);
        DAT_UNROLL
        for (int n = 0; n < count; n++)
            farthest = wmax(
                farthest, wabs(wvec_dot(wvec_sub(hull->at[n], wvec_splat(frame->origin)), wvec_splat(frame->axes[k]))));
        frame->scales[k] = DAT_DOP_UNITS / (wmost(farthest) + range);
        frame->axes[k] = vec_scale(frame->axes[k], frame->scales[k]);
    }
}

// `search` is read only if `swept`.
DAT_FN void bound_patch(const dat_references *references, const dat_patches *patches, const dat_float4 *x,
                        const dat_swept_search *search, bool swept, int64_t i) {
    const dat_patch *patch = &patches->at[i];
    wcorners corners =
        wgather_corners(patches->primitives.triangles + patch->first_triangle, wcount_up(patch->triangle_count));
    wint renewed = wsplat_int(swept);
    for (int k = 0; k < 3 && !swept; k++) renewed |= wgather_bytes(references->are_renewed, corners.at[k]);
    bool has_renewed = wany(renewed != 0);
    if (IS_FIRST_LANE) patches->are_renewed[i] = has_renewed;
    if (!has_renewed) return;

    whull hull = gather_hull(x, swept ? &search->moves : NULL, swept, corners.at, 3);
    wfloat bulges = wsplat(patch->radius);
    for (int k = 0; k < 3 && swept && patch->rigid >= 0; k++)
        bulges = wmax(bulges, wgather(references->at, corners.at[k]).at[3]);
    float bulge = wmost(bulges);
    wbox tight = box_of(&hull, points_in_hull(swept, 3));
    dat_box box = {vec_add_scaled(wvec_least(tight.low), vec_make(1, 1, 1), -bulge),
                   vec_add_scaled(wvec_most(tight.high), vec_make(1, 1, 1), bulge), (int32_t)i, clan_of(patch)};
    // No two points of near patches are much farther apart than both diagonals, which bounds the rounding of a gap.
    float slop = bulge + vec_length(vec_sub(box.high, box.low)) * (20 * DAT_ROUNDOFF);

    dat_dop_frame frame = {
        vec_scale(vec_add(box.low, box.high), 0.5f), {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}}, {0}};
    if (!patch->has_segments && !(swept && search->upright))
        turn_axes(frame.axes, &hull, wfilled(patch->triangle_count));
    scale_axes(&frame, &hull, points_in_hull(swept, 3), references->radius + references->control->widening + 2 * slop);
    if (IS_FIRST_LANE) patches->boxes[i] = box, patches->frames[i] = frame, patches->slops[i] = slop;
}

// These two take a group for each patch.
DAT_GROUP_KERNEL(bound_patch, DAT_STAGE_DETECT, (dat_references, references), (dat_patches, patches)) {
    bound_patch(references, patches, references->at, NULL, false, i);
}

DAT_GROUP_KERNEL(bound_swept_patch, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references),
                 (dat_patches, patches), (dat_swept_search, search)) {
    bound_patch(references, patches, vertices->x, search, true, i);
}

#ifdef DAT_HOST_CODE

// It may own both ends of each.
#define PATCH_SEGMENTS (DAT_PATCH_VERTICES - 1)

static dat_patch empty_patch(const dat_layout *layout, int32_t first_triangle, int32_t first_edge) {
    int32_t filler = layout->triangles[first_triangle].at[0], body = body_at(layout, filler);
    dat_patch patch = {.first_triangle = first_triangle,
                       .first_edge = first_edge,
                       .rigid = layout->mesh->vertex_rigids[layout->given_vertex[filler]],
                       .body = body,
                       .is_driven = layout->mesh->bodies[body].is_driven,
                       .has_segments = first_triangle >= layout->mesh->triangle_count,
                       .radius = layout->mesh->bodies[body].radius};
    for (int i = 0; i < DAT_PATCH_CORNERS; i++) patch.vertices[i] = filler;
    return patch;
}

// Returns their number.
static int32_t cut_chains(const dat_layout *layout, dat_patch *all) {
    const dat_chains *chains = &layout->topology.chains;
    int32_t count = 0;
    for (int32_t chain = 0; chain < chains->count; chain++) {
        for (int32_t s = chains->first[chain]; s < chains->first[chain + 1]; s++) {
            int32_t t = layout->mesh->triangle_count + s, edge = layout->topology.edge_count + s;
            if ((s - chains->first[chain]) % PATCH_SEGMENTS == 0) all[count++] = empty_patch(layout, t, edge);
            dat_patch *patch = &all[count - 1];
            patch->triangle_count++, patch->edge_count++;
            patch->vertices[patch->vertex_count++] = layout->edges[edge].a;
            if (owns_second_end(layout, s)) patch->vertices[patch->vertex_count++] = layout->edges[edge].b;
        }
    }
    return count;
}

// Adds it to the patch's vertices, of which there are `count` so far, unless it is one.
static void note_corner(dat_patch *patch, int32_t *count, int32_t lane, int corner, int32_t v) {
    int32_t at = 0;
    while (at < *count && patch->vertices[at] != v) at++;
    if (at == *count) patch->vertices[(*count)++] = v;
    patch->places[lane] |= (at < DAT_LANES ? at : at + DAT_LANES - DAT_LATE_CORNERS) << 4 * corner;
}

static void place_corners(dat_patch *patch, const dat_layout *layout) {
    int32_t count = patch->vertex_count;
    for (int32_t t = 0; t < patch->triangle_count; t++)
        for (int k = 0; k < 3; k++)
            note_corner(patch, &count, t, k, layout->triangles[patch->first_triangle + t].at[k]);
    for (int32_t edge = 0; edge < patch->edge_count; edge++) {
        dat_couple ends = layout->edges[patch->first_edge + edge];
        note_corner(patch, &count, edge % DAT_LANES, 3 + edge / DAT_LANES * 2, ends.a);
        note_corner(patch, &count, edge % DAT_LANES, 4 + edge / DAT_LANES * 2, ends.b);
    }
}

dat_status dat_patches_create(dat_patches *patches, dat_device *device, const dat_layout *layout,
                              const dat_primitives *primitives) {
    dat_patch *all;
    patches->primitives = *primitives;
    DAT_TAKE(layout->scratch, all,
             layout->partition.patch_count + layout->topology.chains.count +
                 layout->mesh->segment_count / PATCH_SEGMENTS);
    patches->count = cut_chains(layout, all),
    patches->moving_count = patches->count + layout->partition.moving_patch_count;
    for (int32_t p = 0, t = 0, edge = 0; p < layout->partition.patch_count; p++) {
        dat_patch *patch = &all[patches->count++];
        *patch = empty_patch(layout, t, edge);
        for (; t < layout->partition.patch_first[p + 1]; t++, patch->triangle_count++) {
            for (int k = 0; k < 3; k++) {
                if (owns_corner(layout, t, k)) patch->vertices[patch->vertex_count++] = layout->triangles[t].at[k];
                if (owns_edge(layout, t, k)) patch->edge_count++, edge++;
            }
        }
    }
    for (int32_t p = 0; p < patches->count; p++) place_corners(&all[p], layout);
    DAT_ALLOCATE_COPY(device, patches->at, all, patches->count);
    patches->joined_count = layout->mesh->joined_count;
    DAT_ALLOCATE_COPY(device, patches->joined, layout->mesh->joined, patches->joined_count);
    DAT_ALLOCATE(device, patches->are_renewed, patches->count);
    DAT_ALLOCATE(device, patches->boxes, patches->count);
    DAT_ALLOCATE(device, patches->frames, patches->count);
    DAT_ALLOCATE(device, patches->slops, patches->count);
    return DAT_OK;
}

void dat_patches_bound(dat_program *program, const dat_patches *patches, const dat_vertices *vertices,
                       const dat_references *references, const dat_swept_search *search) {
    if (search)
        launch_bound_swept_patch(program, dat_times(patches->count), vertices, references, patches, search);
    else
        launch_bound_patch(program, dat_times(patches->count), references, patches);
}

#endif
