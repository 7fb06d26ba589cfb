// A kernel here has an element for each segment, unless it sums.
#include "solver/converged/spins.h"

#include "device/kernel.h"
#include "dynamics/clamps.h"

// One that a free body carries is a free node, on a spring.
DAT_FN bool is_held_spin(const dat_pins *pins, dat_couple ends) {
    return is_clamped(pins, ends) && follows_orders(pins, ends.a);
}

DAT_THREAD_KERNEL(aim_spins, DAT_STAGE_OTHER, (dat_rods, rods), (dat_nodes, nodes), (dat_iterate, iterate),
                  (dat_pins, pins), (dat_offer, offer)) {
    const dat_segment *segment = &rods->segments[i];
    int32_t body = iterate->bodies[segment->ends.a];
    nodes->steps[nodes->count + i] = offered(offer, iterate, body, nodes->count + i);
    double length = fabs(nodes->steps[nodes->count + i].x), most = DAT_MOST_SPIN * segment->radius;
    if (length > most) limit_by_element(iterate, segment->ends.a, most / length);
    dat_body_limits *limits = &iterate->limits[body];
    atomic_raise(is_held_spin(pins, segment->ends) ? &limits->longest_driven : &limits->longest,
                 bits_of((float)length));
}

DAT_THREAD_KERNEL(try_spins, DAT_STAGE_SOLVE, (dat_rods, rods), (dat_nodes, nodes), (dat_iterate, iterate)) {
    const dat_segment *segment = &rods->segments[i];
    double share = nodes->orders[iterate->bodies[segment->ends.a]].share;
    iterate->trial_frames[i] = spun(aligned(rods->frames[i], exact_edge(iterate->trial, segment->ends)),
                                    share * nodes->steps[nodes->count + i].x / segment->radius);
}

DAT_THREAD_KERNEL(accept_spins, DAT_STAGE_TRUNCATE, (dat_rods, rods), (dat_iterate, iterate)) {
    rods->frames[i] = iterate->trial_frames[i];
}

// A lone segment has no joint to stiffen it. A carried one's right side already has its spring's pull.
DAT_THREAD_KERNEL(balance_spins, DAT_STAGE_SOLVE, (dat_rods, rods), (dat_nodes, nodes), (dat_iterate, iterate),
                  (dat_pins, pins), (dat_assembly, assembly), (dat_equations, equations)) {
    const dat_segment *segment = &rods->segments[i];
    int64_t node = nodes->count + i;
    double stiffness = equations->blocks[node].rows[0].x, right_side = -assembly->gradient[node].x;
    equations->blocks[node] = dmat_isotropic(stiffness > 0 ? stiffness : segment->stretching);
    equations->held[node] = is_held_spin(pins, segment->ends);
    if (carried_segment(rods, pins, segment->ends.a) == i) right_side += equations->right_side[node].x;
    if (equations->held[node])
        right_side = nodes->orders[iterate->bodies[segment->ends.a]].drives * segment->radius *
                     spin_to_script(pins, segment, aligned(rods->frames[i], exact_edge(iterate->x, segment->ends)));
    equations->right_side[node] = dvec_make(right_side, 0, 0);
}

// The segment that begins at a term of a chunk.
DAT_FN int32_t segment_of_term(const dat_rods *rods, const dat_nodes *nodes, const dat_equilibrium *equilibrium,
                               int32_t at) {
    int32_t v = equilibrium->chunks.terms[at];
    return v < nodes->soft_count ? rods->sides[v].b : DAT_NO_SEGMENT;
}

// These two have an element for each chunk. A torque that is out of balance counts as a force at the rod's surface.
DAT_HEAVY_KERNEL(sum_spin_imbalance, DAT_STAGE_SOLVE, (dat_rods, rods), (dat_nodes, nodes), (dat_iterate, iterate),
                 (dat_particles, particles), (dat_equilibrium, equilibrium), (dat_equations, equations)) {
    double worst = 0;
    for (int32_t at = equilibrium->chunks.at[i].first; at < equilibrium->chunks.at[i].last; at++) {
        int32_t s = segment_of_term(rods, nodes, equilibrium, at);
        if (s == DAT_NO_SEGMENT || equations->held[nodes->count + s]) continue;
        worst =
            dmax(worst, fabs(equations->right_side[nodes->count + s].x) / particles->masses[rods->segments[s].ends.a]);
    }
    equilibrium->sums[i].worst = dmax(worst / iterate->timing->per_h_sq, equilibrium->sums[i].worst);
}

DAT_HEAVY_KERNEL(sum_spin_promises, DAT_STAGE_SOLVE, (dat_rods, rods), (dat_nodes, nodes),
                 (dat_equilibrium, equilibrium), (dat_equations, equations)) {
    for (int32_t at = equilibrium->chunks.at[i].first; at < equilibrium->chunks.at[i].last; at++) {
        int32_t s = segment_of_term(rods, nodes, equilibrium, at);
        if (s != DAT_NO_SEGMENT)
            equilibrium->promises[i] += equations->right_side[nodes->count + s].x * nodes->steps[nodes->count + s].x;
    }
}

#ifdef DAT_HOST_CODE

static const dat_rods *rods_of(const dat_equilibrium_source *s) { return &s->system->elements.rods; }
static dat_extent each_segment(const dat_equilibrium_source *s) { return dat_times(rods_of(s)->count); }

static dat_extent each_chunk(const dat_equilibrium *equilibrium, const dat_equilibrium_source *s) {
    return dat_times(rods_of(s)->count > 0 ? equilibrium->chunks.count : 0);
}

void dat_spins_aim(dat_program *program, const dat_equilibrium_source *s, dat_offer offer) {
    launch_aim_spins(program, each_segment(s), rods_of(s), s->nodes, s->iterate, &s->system->pins,
                     DAT_KEEP(program, dat_offer, offer.steps, offer.only, NULL));
}

void dat_spins_try(dat_program *program, const dat_equilibrium_source *s) {
    launch_try_spins(program, each_segment(s), rods_of(s), s->nodes, s->iterate);
}

void dat_spins_accept(dat_program *program, const dat_equilibrium_source *s) {
    launch_accept_spins(program, each_segment(s), rods_of(s), s->iterate);
}

void dat_spins_write(dat_program *program, const dat_equilibrium *equilibrium, const dat_equilibrium_source *s) {
    launch_balance_spins(program, each_segment(s), rods_of(s), s->nodes, s->iterate, &s->system->pins, s->assembly,
                         s->equations);
    launch_sum_spin_imbalance(program, each_chunk(equilibrium, s), rods_of(s), s->nodes, s->iterate,
                              &s->system->particles, equilibrium, s->equations);
}

void dat_spins_promise(dat_program *program, const dat_equilibrium *equilibrium, const dat_equilibrium_source *s) {
    launch_sum_spin_promises(program, each_chunk(equilibrium, s), rods_of(s), s->nodes, equilibrium, s->equations);
}

#endif
