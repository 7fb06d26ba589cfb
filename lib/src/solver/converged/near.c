#include "solver/converged/near.h"

#include "device/kernel.h"
#include "geometry/exact_offset.h"
#include "geometry/impact.h"

// In contact radii: how much farther than one the broad phase looks, and how far each side may then leave its path.
#define DAT_SEARCH_MARGIN 0.5f
#define DAT_SEARCH_DRIFT (0.49f * DAT_SEARCH_MARGIN)
// A move takes a pair from outside no deeper than this share of the radius.
#define DAT_LANDING 0.5
// Of the radius: a script squeezes no gap below the first, and a gentle one none of its own below the second.
#define DAT_TIGHTEST_GAP (1.0 / 16)
#define DAT_GENTLE_GAP 0.25
// After a move no longer than the first, in radii, the list gets slack for more: the lesser of the second times that
// move, and of that move and the third, in radii.
#define DAT_SHORT_MOVE 0.1f
#define DAT_SLACK_MOVES 3
#define DAT_SPARE_SLACK 0.02f

DAT_THREAD_KERNEL(forget_near, DAT_STAGE_DETECT, (dat_near, near)) { near->control->is_stale = 1; }

// One element for each moving vertex.
DAT_THREAD_KERNEL(check_slack, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_near, near), (dat_nodes, nodes)) {
    dat_float4 path = nodes->moves.proposals[i];
    vec x = vec_of(vertices->x[i]);
    float length = vec_length(vec_of(path)) + path.w + 8 * DAT_ROUNDOFF * vec_length(x);
    atomic_raise(&near->control->longest, bits_of(length));
    if (near->control->slack == 0 ||
        !(vec_length(vec_sub(x, vec_of(near->anchors[i]))) + length < near->control->slack))
        near->control->is_stale = 1;
}

DAT_THREAD_KERNEL(choose_slack, DAT_STAGE_DETECT, (dat_near, near)) {
    dat_near_control *control = near->control;
    float longest = float_of(control->longest), radius = (float)near->surfaces.radius;
    float slack = lesser(DAT_SLACK_MOVES * longest, longest + DAT_SPARE_SLACK * radius);
    if (control->is_stale) control->slack = longest <= DAT_SHORT_MOVE * radius ? slack : 0;
    control->lists = control->is_stale, control->is_stale = 0, control->longest = 0;
}

DAT_FN float distance_from_segment(vec from_start, vec segment) {
    float share = lesser(greater(vec_dot(from_start, segment) / vec_length_sq(segment), 0), 1);
    return vec_length(vec_add_scaled(from_start, segment, -share));
}

// These two have an element for each moving vertex.
DAT_THREAD_KERNEL(check_searched, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_near, near), (dat_nodes, nodes),
                  (dat_references, references)) {
    dat_float4 path = nodes->moves.proposals[i];
    near->anchors[i] = row_of(vec_add(vec_of(vertices->x[i]), vec_of(path)), 0);
    if (references->control->stale) return;
    dat_float4 old = near->searched[2 * i + 1];
    vec from_start = vec_sub(vec_of(vertices->x[i]), vec_of(near->searched[2 * i]));
    float off = greater(distance_from_segment(from_start, vec_of(old)),
                        distance_from_segment(vec_add(from_start, vec_of(path)), vec_of(old)));
    float rounding = 8 * DAT_ROUNDOFF * (vec_length(vec_of(vertices->x[i])) + vec_length(vec_of(path)));
    if (!(off + path.w + rounding + near->control->slack <= DAT_SEARCH_DRIFT * (float)near->surfaces.radius + old.w))
        references->control->stale = 1;
}

DAT_THREAD_KERNEL(note_searched, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_near, near), (dat_nodes, nodes)) {
    near->searched[2 * i] = vertices->x[i], near->searched[2 * i + 1] = nodes->moves.proposals[i];
}

// What a byte of the sifting is about.
typedef struct {
    int32_t kind, plane;
    int64_t group;
} dat_sifted;

DAT_FN int64_t plane_groups(const dat_near *near) {
    return near->contacts.planes.count * groups_for(near->surfaces.moving_count);
}

DAT_FN dat_sifted sifted_at(const dat_near *near, const dat_candidates *candidates, int64_t i) {
    int64_t of_plane = groups_for(near->surfaces.moving_count), of_planes = plane_groups(near);
    int64_t of_faces = candidates->kinds[DAT_PAIR_VERTEX_TRIANGLE].buffer.size->units;
    dat_sifted sifted = {DAT_PAIR_VERTEX_TRIANGLE, 0, i - of_planes};
    if (i < of_planes)
        sifted.kind = DAT_PAIR_VERTEX_PLANE, sifted.plane = (int32_t)(i / of_plane), sifted.group = i % of_plane;
    if (i >= of_planes + of_faces) sifted.kind = DAT_PAIR_EDGE_EDGE, sifted.group -= of_faces;
    return sifted;
}

DAT_THREAD_KERNEL(size_sifting, DAT_STAGE_DETECT, (dat_near, near), (dat_candidates, candidates), (dat_stop, stop)) {
    fit_buffer(&near->sifting.buffer, stop,
               plane_groups(near) + candidates->kinds[0].buffer.size->units + candidates->kinds[1].buffer.size->units);
}

DAT_FN wint nears_plane(const dat_vertices *vertices, const dat_near *near, const dat_nodes *nodes, dat_sifted sifted) {
    const dat_plane *plane = &near->contacts.planes.at[sifted.plane];
    int64_t first = sifted.group * DAT_LANES, remaining = vertices->moving_count - first;
    wvec x = wgather_xyz(vertices->x + first, wcount_up(remaining)), normal = wvec_splat(plane->normal);
    wrow path = wgather(nodes->moves.proposals + first, wcount_up(remaining));
    wvec size = wvec_add(wvec_add(wvec_abs(x), wvec_abs(wrow_xyz(path))), wvec_splat(vec_abs(plane->point)));
    wfloat least =
        wvec_dot(normal, wvec_sub(x, wvec_splat(plane->point))) + wmin(wvec_dot(normal, wrow_xyz(path)), wsplat(0));
    if (vertices->strands) least -= wgather((const dat_float4 *)vertices->strands + first, wcount_up(remaining)).at[0];
    wint is_near = wfilled(remaining) & (least - path.at[3] - (size.x + size.y + size.z) * (32 * DAT_ROUNDOFF) <
                                         (float)near->surfaces.radius + near->control->slack);
    FOR_EACH_LANE(lane, is_near) {
        if (near->contacts.planes.exempt[first + lane]) LANE(is_near, lane) = 0;
    }
    return is_near;
}

typedef struct {
    wint near, tight;
} wverdicts;

// A lower bound on the pair's distance all along a straight move. It is negative for an axis that is not finite.
DAT_FN wfloat gap_throughout(dat_pair_kind kind, const wpoints *start, const wpoints *end, wvec axis) {
    return wmin(wmax(gap_along(kind, start, axis), wsplat(-1)), wmax(gap_along(kind, end, axis), wsplat(-1)));
}

// Bodies that can meet take the same share of their moves, so only a pair's relative motion counts.
DAT_FN wverdicts judge_candidates(const dat_vertices *vertices, const dat_near *near, const dat_nodes *nodes,
                                  const dat_iterate *iterate, const wcandidates *loaded, dat_pair_kind kind) {
    wpoints start = gather_points(vertices->x, loaded->corners), end = start;
    wrow first = wgather(nodes->moves.proposals, loaded->corners.at[0]);
    wfloat bulges[2] = {first.at[3], wsplat(0)}, length_sq = wvec_length_sq(wrow_xyz(first));
    DAT_UNROLL
    for (int k = 1; k < 4; k++) {
        wrow path = wgather(nodes->moves.proposals, loaded->corners.at[k]);
        end.to[k] = wvec_add(end.to[k], wvec_sub(wrow_xyz(path), wrow_xyz(first)));
        bulges[k >= side_a_count(kind)] = wmax(bulges[k >= side_a_count(kind)], path.at[3]);
        length_sq = wmax(length_sq, wvec_length_sq(wrow_xyz(path)));
    }
    float radius = (float)near->surfaces.radius, slack = 2 * near->control->slack;
    wfloat least = band_all_along(2.0f * band_for_any_axis(&start), wsqrt(length_sq)) + bulges[0] + bulges[1] +
                   thickened(vertices, &loaded->corners, slack);
    wfloat gap = gap_throughout(kind, &start, &end, flat_axis(kind, &start, wvec_scale(start.to[2], wsplat(-1))));
    wverdicts verdicts = {wsplat_int(0), wsplat_int(0)};
    if (!wany((gap > least + radius) == 0)) return verdicts;
    wvec offset = closest_offset(kind, &start);
    wfloat distance = wsqrt(wvec_length_sq(offset));
    gap = wmax(gap, gap_throughout(kind, &start, &end, wvec_scale(offset, 1.0f / distance)));
    // No less than gap_to_keep.
    float share = iterate->timing->drives || slack > 0 ? 1 : (float)DAT_LANDING;
    wfloat kept = wmin((distance + slack) * share, wsplat((float)DAT_LANDING * radius));
    verdicts.near = loaded->filled & ((gap > least + radius) == 0), verdicts.tight = (gap > least + kept) == 0;
    return verdicts;
}

DAT_FN wverdicts judge_group(const dat_vertices *vertices, const dat_near *near, const dat_nodes *nodes,
                             const dat_iterate *iterate, const dat_candidates *candidates, dat_pair_kind kind,
                             int64_t group) {
    wcandidates loaded = load_candidates(candidates, kind, group);
    return judge_candidates(vertices, near, nodes, iterate, &loaded, kind);
}

// A group for each byte of the sifting.
DAT_GROUP_KERNEL(sift_near, DAT_STAGE_DETECT, (dat_vertices, vertices), (dat_near, near), (dat_nodes, nodes),
                 (dat_iterate, iterate), (dat_candidates, candidates)) {
    dat_sifted sifted = sifted_at(near, candidates, i);
    wverdicts verdicts;
    if (sifted.kind == DAT_PAIR_VERTEX_PLANE)
        verdicts.near = verdicts.tight = nears_plane(vertices, near, nodes, sifted);
    else if (sifted.kind == DAT_PAIR_EDGE_EDGE)
        verdicts = judge_group(vertices, near, nodes, iterate, candidates, DAT_PAIR_EDGE_EDGE, sifted.group);
    else
        verdicts = judge_group(vertices, near, nodes, iterate, candidates, DAT_PAIR_VERTEX_TRIANGLE, sifted.group);
    uint32_t bits = wballot(verdicts.near), tight_bits = wballot(verdicts.tight);
    if (!IS_FIRST_LANE) return;
    near->sifting.bits[i] = (uint8_t)bits, near->sifting.tight_bits[i] = (uint8_t)tight_bits;
    near->sifting.tally.counts[i] = bit_count(bits);
}

DAT_THREAD_KERNEL(size_near, DAT_STAGE_DETECT, (dat_near, near), (dat_stop, stop)) {
    fit_buffer(&near->pairs.buffer, stop, near->sifting.tally.offsets[near->sifting.buffer.size->length]);
}

// One element for each byte of the sifting.
DAT_THREAD_KERNEL(list_near, DAT_STAGE_DETECT, (dat_near, near), (dat_candidates, candidates)) {
    dat_near_pair *pair = near->pairs.at + near->sifting.tally.offsets[i];
    FOR_EACH_BIT(lane, near->sifting.bits[i]) {
        dat_sifted sifted = sifted_at(near, candidates, i);
        int64_t at = sifted.group * DAT_LANES + lane;
        dat_int4 corners = {{(int32_t)at, DAT_NO_CORNER, DAT_NO_CORNER, DAT_NO_CORNER}};
        if (sifted.kind != DAT_PAIR_VERTEX_PLANE)
            corners = corners_of(candidates, (dat_pair_kind)sifted.kind, candidates->kinds[sifted.kind].at[at]);
        pair->corners = corners, pair->kind = (uint8_t)sifted.kind, pair->plane = sifted.plane;
        pair->is_tight = near->sifting.tight_bits[i] >> lane & 1, pair->is_delicate = false;
        pair++;
    }
}

// The gap that a move must leave. Above `rounding` the stored floats are apart too.
DAT_FN double gap_to_keep(const dat_iterate *iterate, double radius, double gap, double rounding, bool is_gentle) {
    double kept = gap < radius ? DAT_KEPT_GAP * gap : DAT_LANDING * radius;
    if (iterate->timing->drives) kept = dmax(kept, dmin(gap, (is_gentle ? DAT_GENTLE_GAP : DAT_TIGHTEST_GAP) * radius));
    return dmax(kept, dmin(rounding, gap));
}

// What a move must leave between a pair's centre lines.
typedef struct {
    double thickness, gap;
} dat_kept;

// Rods that a caller has put within their thickness can only be kept from crossing.
DAT_FN dat_kept distance_to_keep(const dat_iterate *iterate, dat_barrier barrier, double distance, double rounding,
                                 bool is_gentle) {
    double gap = distance - barrier.thickness;
    if (barrier.thickness > 0 && gap < DAT_HARDEST_GAP * barrier.radius) {
        dat_kept bare = {0, gap_to_keep(iterate, INFINITY, distance, rounding, is_gentle)};
        return bare;
    }
    dat_kept kept = {barrier.thickness, gap_to_keep(iterate, barrier.radius, gap, rounding, is_gentle)};
    return kept;
}

DAT_FN double share_before_plane_pair(dat_near_pair *pair, dat_barrier barrier, const dat_near *near,
                                      const dat_iterate *iterate, const dat_arc *arc) {
    const dat_plane *plane = &near->contacts.planes.at[pair->plane];
    dvec x = iterate->x[pair->corners.at[0]], normal = unit_normal(plane), size = dvec_of(vec_abs(plane->normal));
    double gap = exact_height(plane, x);
    double rounding = 2 * DAT_ROUNDOFF * (size.x * fabs(x.x) + size.y * fabs(x.y) + size.z * fabs(x.z));
    pair->is_delicate = true;
    dat_kept kept = distance_to_keep(iterate, barrier, gap, rounding, false);
    return share_before_plane(arc, normal, gap - kept.thickness - kept.gap, 1);
}

DAT_FN double share_before_pair(dat_near_pair *pair, dat_barrier barrier, const dat_vertices *vertices,
                                const dat_nodes *nodes, const dat_iterate *iterate) {
    dat_pair_kind kind = (dat_pair_kind)pair->kind;
    dvec start[4], end[4], origin = iterate->x[pair->corners.at[0]];
    double bulge = 0, farthest = 0, size = 0;
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        int32_t v = pair->corners.at[k];
        start[k] = dvec_sub(iterate->x[v], origin), end[k] = dvec_add(start[k], iterate->move[v]);
        bulge = dmax(bulge, 2 * nodes->moves.proposals[v].w), size = dmax(size, taxicab_length(start[k]));
        if (v < vertices->moving_count)
            farthest = dmax(farthest, taxicab_length(iterate->x[v]) + taxicab_length(iterate->move[v]));
    }
    dvec offset = exact_offset(kind, start);
    double gap = dvec_length(offset), rounding = 3 * DAT_ROUNDOFF * (farthest + size);
    bool is_gentle = nodes->orders[vertices->bodies[pair->corners.at[0]]].is_gentle ||
                     nodes->orders[vertices->bodies[pair->corners.at[3]]].is_gentle;
    dat_kept kept = distance_to_keep(iterate, barrier, gap, rounding, is_gentle);
    pair->is_delicate = kept.thickness + kept.gap < rounding + bulge;
    dvec axis = dvec_scale(offset, 1 / gap);
    if (dmin(gap_between(kind, start, axis), gap_between(kind, end, axis)) - bulge >= kept.thickness + kept.gap)
        return 1;
    dat_arc arcs[4];
    for (int k = 0; k < 4; k++) arcs[k] = path_of(vertices, nodes, iterate, pair->corners.at[k]);
    return first_thick_impact(kind, start, arcs, kept.thickness, kept.gap, kept.gap, 1);
}

// One element for each near pair.
DAT_HEAVY_KERNEL(meet_near, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_near, near), (dat_nodes, nodes),
                 (dat_iterate, iterate)) {
    dat_near_pair *pair = &near->pairs.at[i];
    if (!pair->is_tight) return;
    dat_barrier barrier = barrier_of(&near->surfaces, pair);
    if (is_idle(&near->surfaces, pair)) barrier.thickness = 0;
    double share;
    if (pair->kind == DAT_PAIR_VERTEX_PLANE) {
        dat_arc arc = path_of(vertices, nodes, iterate, pair->corners.at[0]);
        share = share_before_plane_pair(pair, barrier, near, iterate, &arc);
    } else {
        share = share_before_pair(pair, barrier, vertices, nodes, iterate);
    }
    if (!(share >= 1))
        atomic_lower(&iterate->limits[moving_body_of(&near->surfaces, pair->corners)].by_contact,
                     bits_of(share > 0 ? share_as_float(share) : 0));
}

#ifdef DAT_HOST_CODE

static dat_status allocate_pairs(dat_buffer *buffer) {
    dat_near_pairs *pairs = (dat_near_pairs *)buffer;
    DAT_ALLOCATE(buffer->device, pairs->at, buffer->capacity);
    DAT_ALLOCATE(buffer->device, pairs->changes, buffer->capacity);
    DAT_ALLOCATE(buffer->device, pairs->lone, buffer->capacity);
    return dat_memory_allocate_tally(buffer->device, &pairs->touches, buffer->capacity);
}

static dat_status allocate_sifting(dat_buffer *buffer) {
    DAT_ALLOCATE(buffer->device, ((dat_sifting *)buffer)->bits, buffer->capacity);
    DAT_ALLOCATE(buffer->device, ((dat_sifting *)buffer)->tight_bits, buffer->capacity);
    return dat_memory_allocate_tally(buffer->device, &((dat_sifting *)buffer)->tally, buffer->capacity);
}

dat_status dat_near_create(dat_near *near, dat_collision *search, dat_system *system,
                           const dat_potential_source *source) {
    static const dat_buffer_kind of_pairs = {1, DAT_LONGEST_LIST, DAT_LIST_ADVICE, allocate_pairs},
                                 of_sifting = {1, DAT_LONGEST_LIST, DAT_LIST_ADVICE, allocate_sifting};
    const dat_world_def *def = &system->def;
    dat_device *device = system->model.device;
    int64_t capacity = def->list_capacity > 0 ? def->list_capacity : source->layout->moving_count;
    dat_collision_def reach = {.query_radius = def->contact_radius,
                               .contact_radius = def->contact_radius,
                               .candidate_margin = DAT_SEARCH_MARGIN,
                               .list_capacity = capacity,
                               .searches = true};
    near->contacts = system->contacts, near->rest = system->model.vertices.rest;
    DAT_TRY(dat_collision_create(search, &system->model, source->layout, &reach, false));
    DAT_TRY(dat_surfaces_create(&near->surfaces, source, def));
    DAT_TRY(dat_stars_create(&near->stars, device, source->layout, &system->contacts.features));
    DAT_ALLOCATE_CONTROL(device, near->control, (dat_near_control){0});
    DAT_ALLOCATE(device, near->anchors, source->layout->moving_count);
    DAT_ALLOCATE(device, near->searched, 2 * (int64_t)source->layout->moving_count);
    DAT_TRY(dat_buffer_create(&near->pairs.buffer, device, &of_pairs, capacity));
    return dat_buffer_create(&near->sifting.buffer, device, &of_sifting, capacity);
}

void dat_near_forget(dat_program *program, const dat_near *near) { launch_forget_near(program, dat_times(1), near); }

void dat_near_find(dat_program *program, dat_near *near, dat_collision *search, const dat_nodes *nodes,
                   const dat_iterate *iterate) {
    const dat_vertices *vertices = &search->model->vertices;
    dat_extent bytes = dat_each_entry(&near->sifting.buffer);
    launch_check_slack(program, dat_times(vertices->moving_count), vertices, near, nodes);
    launch_choose_slack(program, dat_times(1), near);
    program->gate = &near->control->lists;
    launch_check_searched(program, dat_times(vertices->moving_count), vertices, near, nodes, &search->references);
    program->gate = &search->references.control->stale;
    launch_note_searched(program, dat_times(vertices->moving_count), vertices, near, nodes);
    program->gate = &near->control->lists;
    dat_collision_search_if_stale(program, search, &nodes->moves);
    launch_size_sifting(program, dat_times(1), near, &search->candidates,
                        dat_buffer_stop(program, &near->sifting.buffer));
    launch_sift_near(program, bytes, vertices, near, nodes, iterate, &search->candidates);
    dat_program_scan(program, bytes, &near->sifting.tally);
    launch_size_near(program, dat_times(1), near, dat_buffer_stop(program, &near->pairs.buffer));
    launch_list_near(program, bytes, near, &search->candidates);
    program->gate = NULL;
    launch_meet_near(program, dat_each_entry(&near->pairs.buffer), vertices, near, nodes, iterate);
}

#endif
