// A kernel here has a group for each eight contacts.
#include "solver/converged/responses.h"

#include "device/kernel.h"

// Friction takes the expected push at once for this many iterations. Then its share grows by this, unless it is halved.
#define DAT_EAGER_ITERATIONS 4
#define DAT_REGAIN 1.2
#define DAT_STICK_SPEED 1e-3 // [1/s] times the contact radius

typedef struct {
    dat_contact_group *group;
    int lane, filled;
    int64_t first;
    dat_int4 corners[DAT_PACK];
} pcontacts;

// False if the list ends before it.
DAT_FN bool open_pack(pcontacts *c, const dat_contact_list *list, int64_t group, int lane) {
    c->group = &list->groups[group], c->lane = lane, c->first = DAT_LANES * group + lane;
    c->filled = places_for(list->buffer.size->length - c->first);
    if (c->filled <= 0) return false;
    FOR_EACH_PLACE(j) c->corners[j] = list->incidence.corners[c->first + filled_place(j, c->filled)];
    return true;
}

// Each pack fetches its share of what comes after these bytes.
DAT_FN void fetch_next_group(const pcontacts *c, uint32_t skipped) {
    uint32_t share = ((uint32_t)sizeof *c->group - skipped) / DAT_LANES;
    prefetch_ahead((const char *)(c->group + 1) + skipped + (size_t)c->lane * share, DAT_PACK * share, 0);
}

#define PLACE(field) (c->group->field + c->lane)
#define OWN(field) pload_sized(PLACE(field), sizeof *PLACE(field))
#define OWN_VEC(field) pvec_make(OWN(field.x), OWN(field.y), OWN(field.z))
#define SET(field, value) pstore_sized(PLACE(field), sizeof *PLACE(field), value)
#define SET_VEC(field, value) \
    pvec_store_sized(PLACE(field.x), PLACE(field.y), PLACE(field.z), sizeof *PLACE(field.x), value)

DAT_FN pbarrier barriers_of(const pcontacts *c) {
    pbarrier barrier = {OWN(radius), OWN(firmness), OWN(thickness)};
    return barrier;
}

// Side A's less side B's, of what the vertices before `count` have in `a`, less what they have in `b`.
DAT_FN pvec relative(const pcontacts *c, int32_t count, const dvec *a, const dvec *b) {
    pvec sum = pvec_zero();
    dat_int4 corners[DAT_PACK];
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        pdouble weight = OWN(weights[k]);
        bool has_all = true;
        FOR_EACH_PLACE(j) corners[j].at[k] = c->corners[j].at[k], has_all &= corners[j].at[k] < count;
        if (!has_all) {
            PACK(weight, j, corners[j].at[k] < count ? pat(weight, j) : 0);
            FOR_EACH_PLACE(j) corners[j].at[k] *= corners[j].at[k] < count;
        }
        pvec own = pgather_corner(a, corners, k);
        sum = pvec_add_scaled(sum, b ? pvec_sub(own, pgather_corner(b, corners, k)) : own, weight);
    }
    return sum;
}

DAT_FN pvec tangential(pvec a, pvec normal) { return pvec_add_scaled(a, normal, -pvec_dot(a, normal)); }

DAT_FN bool has_rigid_side(const dat_vertices *vertices, dat_int4 corners) {
    return (corners.at[0] >= vertices->soft_count && corners.at[0] < vertices->moving_count) ||
           (corners.at[3] >= vertices->soft_count && corners.at[3] < vertices->moving_count);
}

DAT_FN pmat grip_slope_of(const pcontacts *c) {
    pvec normal = OWN_VEC(normal);
    return friction_slope(normal, OWN_VEC(gripped), OWN(stick), tangential(OWN_VEC(expected.grip), normal));
}

// Of the barrier and friction, with `more` along the normal.
DAT_FN pmat stiffness_of(const pcontacts *c, pmat grip_slope, pdouble more) {
    return pmat_add_outer(pmat_scale(grip_slope, OWN(load)), OWN_VEC(normal),
                          pvec_scale(OWN_VEC(normal), OWN(net_count) * OWN(stiffness) + more));
}

typedef struct {
    dvec normal;
    double count, push; // The second is 0 unless it is with a face, and is of the vertex that was asked for.
} dat_sibling;

DAT_FN dat_sibling sibling_at(const dat_contact_list *list, uint32_t item) {
    const dat_contact_group *group = &list->groups[item / 4 / DAT_LANES];
    int lane = item / 4 % DAT_LANES;
    dat_sibling sibling = {vec_of_lane(&group->normal, lane), group->count[lane], 0};
    if (item % 4 != 0 || group->kind[lane] != DAT_PAIR_VERTEX_TRIANGLE) return sibling;
    dat_barrier barrier = {group->radius[lane], group->firmness[lane], group->thickness[lane]};
    sibling.push = pat(barrier_push(pbarrier_splat(barrier), psplat(group->gap[lane])), 0);
    return sibling;
}

DAT_FN double likeness(dat_sibling a, dat_sibling b) {
    return 1 / (dvec_length_sq(dvec_sub(a.normal, b.normal)) + 1e-20);
}

// In a crease two faces push and their edge pulls. Friction and stiffness cannot be negative, so each pull is taken
// from the pushes, and most from the one that is most like it.
DAT_RARE_FN double count_less_pulls(const dat_contact_list *list, int64_t slot) {
    dat_sibling own = sibling_at(list, 4 * (uint32_t)slot);
    if (own.count < 0 || !(own.push > 0)) return own.count;
    const int64_t *first = &list->incidence.first[list->incidence.corners[slot].at[0]];
    double count = own.count;
    for (int64_t at = first[0]; at < first[1]; at++) {
        dat_sibling pull = sibling_at(list, (uint32_t)list->incidence.items[at]);
        if (!(pull.push > 0) || pull.count > 0) continue;
        double total = 0;
        for (int64_t other = first[0]; other < first[1]; other++) {
            dat_sibling push = sibling_at(list, (uint32_t)list->incidence.items[other]);
            if (push.push > 0 && push.count > 0) total += likeness(push, pull);
        }
        count += pull.count * pull.push / own.push * likeness(own, pull) / total;
    }
    return count;
}

DAT_FN pdouble net_counts(const pcontacts *c, const dat_contact_list *list) {
    double counts[DAT_PACK];
    FOR_EACH_PLACE(j) {
        bool is_pulled = j < c->filled && list->is_pulled[c->corners[j].at[0]];
        counts[j] = is_pulled ? count_less_pulls(list, c->first + j) : c->group->count[c->lane + j];
    }
    return ppositive(pmake(counts));
}

// A side of a rigid body has its shift and its turn for nodes.
DAT_FN void couple_nodes(const dat_couplings *couplings, int64_t slot, const dat_vertices *vertices,
                         const dat_nodes *nodes, const dat_iterate *iterate, const dat_contact_group *group, int lane,
                         dat_int4 corners) {
    dat_coupling *coupling = &couplings->at[slot];
    int32_t *coupled = couplings->nodes[slot].at;
    dvec *arms = couplings->arms[slot].at;
    int count = 0;
    coupling->has_arms = has_rigid_side(vertices, corners);
    DAT_UNROLL
    for (int k = 0; k < DAT_COUPLING_NODES; k++) coupled[k] = -1, coupling->weights[k] = 0;
    for (int k = 0; k < DAT_COUPLING_NODES && coupling->has_arms; k++) arms[k] = dvec_zero();
    if (group->firmness[lane] == 0 && group->load[lane] == 0) return;
    for (int k = 0; k < 4; k++) {
        int32_t v = corners.at[k];
        if (k == 3 && v == corners.at[2]) continue; // A segment's second end.
        if (v < vertices->soft_count) coupled[count] = v, coupling->weights[count++] = group->weights[k][lane];
        if (v < vertices->soft_count || v >= vertices->moving_count) continue;
        int32_t rigid = vertices->rigids[v], node = shift_node(nodes, rigid);
        if (count == 0 || coupled[count - 1] != node + 1) coupled[count++] = node, coupled[count++] = node + 1;
        coupling->weights[count - 2] += group->weights[k][lane];
        arms[count - 1] = dvec_add_scaled(
            arms[count - 1], dvec_sub(iterate->x[v], vertices->placements[rigid].pose.center), group->weights[k][lane]);
    }
}

// The gradient of the count by each corner.
DAT_FN pvec count_slope(const pcontacts *c, int corner) {
    pvec by_edge = OWN_VEC(by_edges[corner / 2]), by_offset = pvec_scale(OWN_VEC(by_offset), OWN(weights[corner]));
    return corner % 2 ? pvec_add(by_offset, by_edge) : pvec_sub(by_offset, by_edge);
}

// The squares of `root` times the count's slopes are about the stiffness that the fading of two edges gives. Part of it
// is as each edge's second end rises over its first, which makes their crossing race. Without that, a vertex among
// edges that are nearly parallel overshoots along their normal, to and fro. A rigid side has other contacts to hold it.
DAT_FN void couple_rocking(const pcontacts *c, dat_coupling *couplings, int32_t soft_count, pdouble root) {
    pvec normal = OWN_VEC(normal);
    pdouble first = root * pvec_dot(count_slope(c, 1), normal), second = root * pvec_dot(count_slope(c, 3), normal);
    FOR_FILLED_PLACES(j, c->filled) {
        float *axis = couplings[j].axis, *levers = couplings[j].levers;
        float of_first = (float)pat(first, j), of_second = (float)pat(second, j);
        if (couplings[j].has_arms) of_first = of_second = 0;
        axis[0] = (float)pat(normal.x, j), axis[1] = (float)pat(normal.y, j), axis[2] = (float)pat(normal.z, j);
        levers[1] = c->corners[j].at[0] < soft_count ? of_first : of_second, levers[0] = -levers[1];
        levers[3] = of_second, levers[2] = -of_second, levers[4] = 0;
    }
}

// What is expected before any solve.
DAT_FN void foretell(const pcontacts *c, const dat_vertices *vertices, const dat_nodes *nodes, double dt) {
    pvec velocity = relative(c, vertices->moving_count, nodes->velocities, NULL), slip = OWN_VEC(slip);
    pvec foretold = tangential(pvec_scale(velocity, psplat(dt)), OWN_VEC(normal));
    slip = pvec_choose((pvec_length(foretold) > OWN(stick)) & (pvec_length_sq(slip) == 0), foretold, slip);
    SET(expected.push, OWN(push)), SET(expected.load, OWN(push));
    SET_VEC(gripped, slip), SET_VEC(expected.grip, friction_grip(slip, OWN(stick)));
}

// Sets all that the listing has left.
DAT_FN void load_contacts(const pcontacts *c, const dat_contact_points *contacts, const dat_vertices *vertices,
                          const dat_surfaces *surfaces, const dat_nodes *nodes, const dat_iterate *iterate) {
    const dat_timing *timing = iterate->timing;
    if (timing->iteration == 0) SET(firmness, pkeep(OWN(gap) < (1 - DAT_GRAZING) * OWN(radius), OWN(firmness)));
    pbarrier barrier = barriers_of(c);
    pdouble gap = OWN(gap), count = net_counts(c, &contacts->list), radius;
    pvec motion = relative(c, vertices->moving_count, iterate->x, iterate->start), normal = OWN_VEC(normal);
    PACK(radius, j, usual_radius(surfaces, c->corners[j]));
    SET(stick, DAT_STICK_SPEED * radius * timing->dt), SET(net_count, count), SET(push, barrier_push(barrier, gap));
    SET_VEC(slip, tangential(motion, normal)), SET_VEC(gripped, OWN_VEC(slip)), SET_VEC(base, pvec_zero());
    if (timing->iteration == 0) foretell(c, vertices, nodes, timing->dt);
    SET(stiffness, pkeep(barrier.stiffness > 0, barrier_secant(barrier, gap, OWN(expected.push))));
    SET(viscosity, count * barrier.stiffness * contacts->damping * timing->per_dt);
    SET(closing, pmin(-pvec_dot(motion, normal), barrier.radius - gap));
    pdouble damped = timing->holds_friction ? psplat(0) : OWN(viscosity) * ppositive(OWN(closing));
    SET(load, OWN(friction) * (count * OWN(expected.load) + damped));
}

DAT_FN void share_out(const pcontacts *c, dat_corner_share *shares, int32_t moving_count, bool holds_friction,
                      pdouble energy, pvec grip, const pmat *grip_slope) {
    pdouble gripping = pvec_length(grip), excess = OWN(expected.load) * gripping - OWN(push), moving;
    pdouble lag = holds_friction
                      ? psplat(0)
                      : OWN(friction) * OWN(net_count) * pchoose(gripping > 1 - 1e-9, pabs(excess), ppositive(excess));
    PACK(moving, j, moving_corners(c->corners[j], moving_count));
    pdouble stored = OWN(stored) / moving;
    pdouble stiffness =
        OWN(stiffness) + OWN(load) * (grip_slope->rows[0].x + grip_slope->rows[1].y + grip_slope->rows[2].z);
    pvec gradient = pvec_add_scaled(pvec_scale(grip, OWN(load)), OWN_VEC(normal),
                                    -OWN(viscosity) * ppositive(OWN(closing)) - OWN(count) * OWN(push));
    DAT_UNROLL
    for (int k = 0; k < 4; k++) {
        pvec own = pvec_add_scaled(pvec_scale(count_slope(c, k), energy), gradient, OWN(weights[k]));
        const pdouble four[4] = {own.x, own.y, own.z, stored};
        pdouble own_lag = lag * pabs(OWN(weights[k]));
        double *places[DAT_PACK];
        FOR_EACH_PLACE(j) places[j] = (double *)&shares[4 * filled_place(j, c->filled) + k];
        pscatter_four(places, c->filled, 0, four, false);
        FOR_FILLED_PLACES(j, c->filled)
            shares[4 * j + k].lag = (float)pat(own_lag, j), shares[4 * j + k].stiffness = (float)pat(stiffness, j);
    }
}

DAT_FN void scatter_stiffness(const pcontacts *c, dat_coupling *couplings, pmat stiffness, bool adds) {
    const pvec *rows = stiffness.rows;
    const pdouble four[4] = {rows[0].x, rows[1].y, rows[2].z, rows[1].z};
    double *places[DAT_PACK];
    FOR_EACH_PLACE(j) places[j] = (double *)&couplings[filled_place(j, c->filled)].stiffness;
    pscatter_four(places, c->filled, 0, four, adds);
    FOR_FILLED_PLACES(j, c->filled) {
        dat_symmetric *own = &couplings[j].stiffness;
        own->zx = (adds ? own->zx : 0) + pat(rows[2].x, j), own->xy = (adds ? own->xy : 0) + pat(rows[0].y, j);
    }
}

DAT_GROUP_KERNEL(couple_contacts, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_surfaces, surfaces),
                 (dat_contact_points, contacts), (dat_nodes, nodes), (dat_iterate, iterate),
                 (dat_couplings, couplings)) {
    FOR_EACH_PACK(lane) {
        pcontacts pack, *c = &pack;
        if (!open_pack(c, &contacts->list, i, lane)) return;
        dat_coupling *own = couplings->at + c->first;
        dat_corner_share *shares = contacts->list.shares + 4 * c->first;
        fetch_next_group(c, 0);
        load_contacts(c, contacts, vertices, surfaces, nodes, iterate);
        prefetch_ahead(shares, 4 * DAT_PACK * sizeof *shares, 2);
        pdouble energy = barrier_energy(barriers_of(c), OWN(gap)), root = psqrt(energy / (2 * pabs(OWN(count))));
        SET(stored, OWN(count) * energy);
        pmat grip_slope = grip_slope_of(c);
        share_out(c, shares, vertices->moving_count, iterate->timing->holds_friction, energy,
                  friction_grip(OWN_VEC(gripped), OWN(stick)), &grip_slope);
        FOR_EACH_PLACE(j) prefetch_ahead(own + DAT_LANES + j, sizeof *own, 0);
        pvec fading = pvec_scale(OWN_VEC(by_offset), root);
        pmat stiffness = stiffness_of(c, grip_slope, pkeep(OWN(closing) >= 0, OWN(viscosity)));
        scatter_stiffness(c, own, pmat_add_outer(stiffness, fading, fading), false);
        for (int j = 0; j < c->filled; j++)
            couple_nodes(couplings, c->first + j, vertices, nodes, iterate, c->group, lane + j,
                         contacts->list.incidence.corners[c->first + j]);
        couple_rocking(c, own, vertices->soft_count, root);
    }
}

DAT_RARE_FN dvec coupled_motion(const dat_couplings *couplings, int64_t i, const dvec *steps) {
    const dat_coupling *coupling = &couplings->at[i];
    dvec motion = dvec_zero();
    for (int k = 0; k < DAT_COUPLING_NODES && couplings->nodes[i].at[k] >= 0; k++) {
        dvec step = steps[couplings->nodes[i].at[k]];
        motion =
            dvec_add(dvec_add_scaled(motion, step, coupling->weights[k]), dvec_cross(step, couplings->arms[i].at[k]));
    }
    return motion;
}

// As the linear system has it, for steps that are by node.
DAT_FN pvec linear_motion(const pcontacts *c, const dat_vertices *vertices, const dat_couplings *couplings,
                          const dvec *steps) {
    pvec motion = relative(c, vertices->soft_count, steps, NULL);
    if (vertices->rigid_count == 0) return motion;
    dvec motions[DAT_PACK];
    FOR_EACH_PLACE(j)
        motions[j] = j < c->filled && has_rigid_side(vertices, c->corners[j])
                         ? coupled_motion(couplings, c->first + j, steps)
                         : pvec_at(motion, j);
    PACK_VEC(motion, j, motions[j]);
    return motion;
}

typedef struct {
    pdouble push, load, share, last_way;
    pvec grip;
} pexpectation;

// After a motion from the iterate. A slip that would turn back has passed through sticking, and what it expects is then
// unknown.
DAT_FN pexpectation expectation_of(const pcontacts *c, pvec motion, pmat grip_slope, const dat_timing *timing) {
    pvec since = pvec_sub(motion, OWN_VEC(base)), own = friction_grip(OWN_VEC(gripped), OWN(stick));
    pvec grip = pvec_add(own, pmat_times(grip_slope, since));
    pmask turns_back = (pvec_length_sq(own) > 1 - 1e-9) & (pvec_dot(own, pvec_add(OWN_VEC(slip), motion)) < 0);
    pexpectation expected = {ppositive(OWN(push) - OWN(stiffness) * pvec_dot(OWN_VEC(normal), since)),
                             OWN(expected.load), OWN(expected.share), OWN(expected.last_way),
                             pvec_scale(grip, pchoose(turns_back, psplat(0), 1 / pmax(pvec_length(grip), psplat(1))))};
    if (timing->holds_friction) return expected;
    pdouble way = expected.push - expected.load;
    if (timing->iteration >= DAT_EAGER_ITERATIONS)
        expected.share =
            pchoose(way * expected.last_way < 0, expected.share / 2, pmin(expected.share * DAT_REGAIN, psplat(1)));
    expected.load += expected.share * way, expected.last_way = way;
    return expected;
}

// Of the barrier and friction at the base.
DAT_FN pvec force_of(const pcontacts *c) {
    return pvec_add_scaled(pvec_scale(friction_grip(OWN_VEC(gripped), OWN(stick)), -OWN(load)), OWN_VEC(normal),
                           OWN(net_count) * OWN(push));
}

// Their places and normals stay, so damping and fading are as linear as they were.
DAT_GROUP_KERNEL(advance_contacts, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_contact_points, contacts),
                 (dat_iterate, iterate), (dat_equations, equations), (dat_couplings, couplings)) {
    FOR_EACH_PACK(lane) {
        pcontacts pack, *c = &pack;
        if (!open_pack(c, &contacts->list, i, lane)) return;
        dat_coupling *own = couplings->at + c->first;
        fetch_next_group(c, offsetof(dat_contact_group, weights));
        FOR_EACH_PLACE(j) prefetch_ahead(own + DAT_LANES + j, sizeof(dat_symmetric), 0);
        pvec motion = linear_motion(c, vertices, couplings, equations->solution), normal = OWN_VEC(normal);
        pmat grip_slope = grip_slope_of(c), before = stiffness_of(c, grip_slope, psplat(0));
        pvec taken = pvec_sub(force_of(c), pmat_times(before, pvec_sub(motion, OWN_VEC(base))));
        pexpectation expected = expectation_of(c, motion, grip_slope, iterate->timing);
        SET(load, ppositive(OWN(load) + OWN(friction) * OWN(net_count) * (expected.load - OWN(expected.load))));
        SET(expected.push, expected.push), SET(expected.load, expected.load), SET_VEC(expected.grip, expected.grip);
        SET(expected.share, expected.share), SET(expected.last_way, expected.last_way);

        pbarrier barrier = barriers_of(c);
        pdouble gap = pmax(OWN(gap) + pvec_dot(motion, normal), DAT_KEPT_GAP * OWN(gap));
        pmask pushes = gap < barrier.radius;
        SET(push, pkeep(pushes, barrier_push(barrier, gap)));
        SET(stiffness, pkeep(pushes, barrier_secant(barrier, gap, expected.push)));
        SET_VEC(base, motion), SET_VEC(gripped, pvec_add(OWN_VEC(slip), tangential(motion, normal)));
        scatter_stiffness(c, own, pmat_sub(stiffness_of(c, grip_slope_of(c), psplat(0)), before), true);
        pvec force = pvec_sub(force_of(c), taken);
        FOR_FILLED_PLACES(j, c->filled) couplings->forces[c->first + j] = pvec_at(force, j);
    }
}

DAT_GROUP_KERNEL(remember_contacts, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_contact_points, contacts),
                 (dat_nodes, nodes), (dat_iterate, iterate), (dat_couplings, couplings)) {
    const dat_memories *memories = &contacts->memories;
    FOR_EACH_PACK(lane) {
        pcontacts pack, *c = &pack;
        if (!open_pack(c, &contacts->list, i, lane)) return;
        const dat_contact_group *group = c->group;
        fetch_next_group(c, offsetof(dat_contact_group, weights));
        prefetch_ahead(memories->at + c->first, DAT_PACK * sizeof(dat_memory), 4);
        pexpectation e =
            expectation_of(c, linear_motion(c, vertices, couplings, nodes->steps), grip_slope_of(c), iterate->timing);
        FOR_FILLED_PLACES(j, c->filled) {
            int own = lane + j;
            dat_memory memory = {
                {pat(e.load, j), (float)pat(e.push, j), (float)pat(e.share, j), (float)pat(e.last_way, j),
                 vec_rounded(pvec_at(e.grip, j))},
                group->count[own],
                vec_rounded(vec_of_lane(&group->normal, own)),
                {(float)group->weights[1][own], (float)group->weights[2][own], (float)group->weights[3][own]}};
            dat_memory_label label = {c->corners[j], group->plane[own],
                                      (uint8_t)(group->count[own] > 0 ? group->kind[own] : DAT_NO_KIND),
                                      group->firmness[own] == 0};
            memories->at[c->first + j] = memory, memories->labels[c->first + j] = label;
            memories->is_taken[c->first + j] = 0;
        }
    }
}

// A contact's near pair has the barrier's energy at the trial. Damping resists only closing, so it never pulls.
DAT_GROUP_KERNEL(try_contacts, DAT_STAGE_SOLVE, (dat_surfaces, surfaces), (dat_contact_points, contacts),
                 (dat_iterate, iterate)) {
    const dat_contact_group *later = &contacts->list.groups[i] + 2;
    prefetch_ahead(later->weights, offsetof(dat_contact_group, radius) - offsetof(dat_contact_group, weights), 0);
    prefetch_ahead(&later->slip, sizeof *later - offsetof(dat_contact_group, slip), 0);
    FOR_EACH_PACK(lane) {
        pcontacts pack, *c = &pack;
        if (!open_pack(c, &contacts->list, i, lane)) return;
        pvec motion = relative(c, surfaces->moving_count, iterate->trial, iterate->x), normal = OWN_VEC(normal);
        pdouble closed = ppositive(OWN(closing)), closes = ppositive(OWN(closing) - pvec_dot(motion, normal));
        pdouble rubbed = friction_energy(pvec_add(OWN_VEC(slip), tangential(motion, normal)), OWN(stick)) -
                         friction_energy(OWN_VEC(slip), OWN(stick));
        pdouble energy = OWN(load) * rubbed + OWN(viscosity) / 2 * (closes - closed) * (closes + closed) - OWN(stored);
        FOR_FILLED_PLACES(j, c->filled) {
            dat_change change = {pat(energy, j), moving_body_of(surfaces, c->corners[j]), 0};
            contacts->list.changes[c->first + j] = change;
        }
    }
}

#ifdef DAT_HOST_CODE

static dat_extent each_group(const dat_contact_points *contacts) {
    return (dat_extent){0, &contacts->listing->group_count, &contacts->list.group_capacity};
}

void dat_responses_couple(dat_program *program, const dat_contact_points *contacts, const dat_vertices *vertices,
                          const dat_near *near, const dat_nodes *nodes, const dat_iterate *iterate,
                          const dat_couplings *couplings) {
    launch_couple_contacts(program, each_group(contacts), vertices, &near->surfaces, contacts, nodes, iterate,
                           couplings);
}

void dat_responses_advance(dat_program *program, const dat_contact_points *contacts, const dat_vertices *vertices,
                           const dat_iterate *iterate, const dat_linear *linear) {
    launch_advance_contacts(program, each_group(contacts), vertices, contacts, iterate, &linear->equations,
                            &linear->couplings);
}

void dat_responses_remember(dat_program *program, dat_contact_points *contacts, const dat_vertices *vertices,
                            const dat_nodes *nodes, const dat_iterate *iterate, const dat_couplings *couplings) {
    dat_memories_open(program, contacts);
    launch_remember_contacts(program, each_group(contacts), vertices, contacts, nodes, iterate, couplings);
    dat_memories_index(program, contacts);
}

void dat_responses_try(dat_program *program, const dat_contact_points *contacts, const dat_near *near,
                       const dat_iterate *iterate) {
    launch_try_contacts(program, each_group(contacts), &near->surfaces, contacts, iterate);
}

#endif
