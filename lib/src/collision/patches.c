#include "collision/patches.h"

#include "device/kernel.h"

DAT_FN vec at_most_unit(vec a) { return vec_scale(a, 1 / sqrtf(vec_length_sq(a) + DAT_TINY)); }

DAT_FN void bound_patch(const dat_references *references, const dat_patches *patches, const dat_float4 *x,
                        const dat_moves *moves, bool swept, int64_t i) {
    const dat_patch *patch = &patches->at[i];
    wcorners corners = triangles_of(patches, patch);
    wint renewed = wsplat_int(swept);
    DAT_UNROLL
    for (int k = 0; k < 3 && !swept; k++)
        renewed |= wgather_bytes(references->are_renewed, corners.at[k], wsplat_int(-1));
    bool has_renewed = wany(renewed != 0);
    if (IS_FIRST_LANE) patches->are_renewed[i] = has_renewed;
    if (!has_renewed) return;

    whull hull = gather_hull(x, moves, swept, corners.at, 3);
    dat_oriented_box frame;
    frame.origin = vec_of(x[wat_int(corners.at[0], 0)]);

    // Any such frame is safe. The mean normal makes the box thin, and a short edge lines it up with a grid.
    wvec side = wvec_sub(hull.at[1], hull.at[0]), other_side = wvec_sub(hull.at[2], hull.at[0]);
    vec area = wvec_sum(wvec_scale(wvec_cross(side, other_side), wkeep(wfilled(patch->triangle_count), wsplat(1))));
    side = wvec_select(wvec_length_sq(side) < wvec_length_sq(other_side), side, other_side);
    frame.axes[2] = at_most_unit(area);
    frame.axes[0] =
        vec_cross(at_most_unit(vec_cross(frame.axes[2], vec_make(wfirst(side.x), wfirst(side.y), wfirst(side.z)))),
                  frame.axes[2]);
    frame.axes[1] = vec_cross(frame.axes[2], frame.axes[0]);
    if (patch->has_segments)
        frame.axes[0] = vec_make(1, 0, 0), frame.axes[1] = vec_make(0, 1, 0), frame.axes[2] = vec_make(0, 0, 1);
    wbox turned = turned_box_of(&hull, points_in_hull(swept, 3), &frame);
    frame.low = wvec_least(turned.low), frame.high = wvec_most(turned.high);

    wfloat bulge = wsplat(patch->radius);
    for (int k = 0; k < 3 && swept && patch->rigid >= 0; k++)
        bulge = wmax(bulge, wgather(references->at, corners.at[k]).at[3]);
    frame.bulge = wmost(bulge);
    wbox tight = box_of(&hull, points_in_hull(swept, 3));
    dat_box box = {vec_add_scaled(wvec_least(tight.low), vec_make(1, 1, 1), -frame.bulge),
                   vec_add_scaled(wvec_most(tight.high), vec_make(1, 1, 1), frame.bulge), (int32_t)i, clan_of(patch)};
    if (IS_FIRST_LANE) {
        patches->boxes[i] = box;
        patches->oriented_boxes[i] = frame;
    }
}

// These two take a group for each patch.
DAT_GROUP_KERNEL(bound_patch, DAT_STAGE_DETECT, (dat_references, references), (dat_patches, patches)) {
    bound_patch(references, patches, references->at, NULL, false, i);
}

DAT_GROUP_KERNEL(bound_swept_patch, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_references, references),
                 (dat_patches, patches), (dat_moves, moves)) {
    bound_patch(references, patches, vertices->x, moves, true, i);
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
    for (int i = 0; i < DAT_PATCH_VERTICES; i++) patch.vertices[i] = filler;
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
    DAT_ALLOCATE_COPY(device, patches->at, all, patches->count);
    patches->joined_count = layout->mesh->joined_count;
    DAT_ALLOCATE_COPY(device, patches->joined, layout->mesh->joined, patches->joined_count);
    DAT_ALLOCATE(device, patches->are_renewed, patches->count);
    DAT_ALLOCATE(device, patches->boxes, patches->count);
    DAT_ALLOCATE(device, patches->oriented_boxes, patches->count);
    return DAT_OK;
}

void dat_patches_bound(dat_program *program, const dat_patches *patches, const dat_vertices *vertices,
                       const dat_references *references, const dat_moves *moves) {
    if (moves)
        launch_bound_swept_patch(program, dat_times(patches->count), vertices, references, patches, moves);
    else
        launch_bound_patch(program, dat_times(patches->count), references, patches);
}

#endif
