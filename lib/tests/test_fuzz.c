// Violent scenes with no driver, from a millimetre to a kilometre, on the converged solver and physical values alone.
// With two arguments it runs the seeds from the first to before the second, and prints a line for each.
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

#define STEPS 20

static int first_seed = 0, last_seed = 16;
static bool talks;

static double log_uniform(rig *r, double least, double most) {
    return exp(rig_uniform(&r->random, log(least), log(most)));
}
static bool chance(rig *r, double probability) { return rig_uniform(&r->random, 0, 1) < probability; }
static int32_t whole(rig *r, int32_t least, int32_t most) { return (int32_t)rig_uniform(&r->random, least, most + 1); }

static void put(float xyz[3], dvec a) { rig_put(xyz, 0, a); }

// From barely stiff enough to keep a shape at this speed, to steel or a million times that.
static double choose_young(rig *r, double density, double speed) {
    double least = 0.3 * density * speed * speed;
    return log_uniform(r, least, fmin(1e7 * least, fmax(2e11, 10 * least)));
}

// It stays within half of `size` from `center`.
static void add_body(rig *r, double size, double speed, dvec center, dvec target) {
    double kind = rig_uniform(&r->random, 0, 1), density = log_uniform(r, 30, 1e4),
           poisson = rig_uniform(&r->random, 0, 0.48);
    double young = choose_young(r, density, speed), damping = chance(r, 0.3) ? r->def.dt * log_uniform(r, 0.1, 10) : 0;
    rig_frame frame = rig_turned(rig_at(center.x, center.y, center.z), rig_direction(&r->random),
                                 chance(r, 0.2) ? 0 : rig_uniform(&r->random, 0, M_PI));
    dvec aim = dvec_add_scaled(dvec_sub(target, center), rig_direction(&r->random), chance(r, 0.2) ? 0 : 0.2 * size);
    dat_body_def_init(&r->body, sizeof r->body);
    put(r->body.velocity, dvec_scale(aim, speed * rig_uniform(&r->random, 0.2, 1) / dvec_length(aim)));
    if (kind < 0.3) {
        double thickness = size * log_uniform(r, 1e-4, 1e-2);
        int32_t side = whole(r, 2, 6);
        r->body.density = (float)(density * thickness);
        r->body.mu = (float)(young * thickness / (2 + 2 * poisson));
        r->body.lambda = (float)(young * thickness * poisson / (1 - poisson * poisson));
        r->body.bending = chance(r, 0.2) ? 0 : (float)(young * pow(thickness, 3) / (12 * size));
        r->body.membrane_damping = r->body.bending_damping = (float)damping;
        rig_add_sheet(r, side, side, 0.7 * size / (side - 1), frame);
        return;
    }
    rig_use_solid(r, (float)density, (float)(young / (2 + 2 * poisson)),
                  (float)(young * poisson / ((1 + poisson) * (1 - 2 * poisson))));
    r->body.damping = (float)damping;
    if (chance(r, 0.25)) r->body.yield_stress = (float)(density * speed * speed * log_uniform(r, 0.5, 10));
    if (kind > 0.7) r->body.type = DAT_BODY_RIGID;
    if (chance(r, 0.5)) put(r->body.angular_velocity, dvec_scale(rig_direction(&r->random), speed / size));
    if (chance(r, 0.25))
        rig_add_ball(r, 2, size * rig_uniform(&r->random, 0.2, 0.45), frame);
    else
        rig_add_block(r, whole(r, 1, 2), whole(r, 1, 2), whole(r, 1, 2),
                      dvec_scale(dvec_make(log_uniform(r, 0.1, 1), log_uniform(r, 0.3, 1), 1), 0.55 * size), frame);
}

// Bodies at the corners of a cube fly at a point over a floor, and move up to half their size in a step.
static void build(rig *r, int seed) {
    r->random = 0x5eed + 7919 * (uint64_t)seed;
    double size = log_uniform(r, 1e-3, 1e3), speed = sqrt(9.81 * size) * log_uniform(r, 1, 30);
    dat_world_def def;
    dat_world_def_init(&def, sizeof def);
    def.backend = r->def.backend, def.threads = r->def.threads, def.method = DAT_METHOD_SWEPT;
    def.dt = size / speed * log_uniform(r, 0.05, 0.5);
    def.friction = chance(r, 0.25) ? 0 : (float)rig_uniform(&r->random, 0, 1);
    if (chance(r, 0.2)) def.gravity[2] = 0;
    r->def = def;
    for (int32_t i = 0, count = whole(r, 2, 5), first = whole(r, 0, 7); i < count; i++) {
        int corner = (first + 3 * i) % 8;
        dvec center = dvec_make(corner & 1 ? 0.51 : -0.51, corner & 2 ? 0.51 : -0.51, corner & 4 ? 1.73 : 0.71);
        add_body(r, size, speed, dvec_scale(center, size), dvec_make(0, 0, 0.3 * size));
    }
    dat_body_def_init(&r->body, sizeof r->body);
    r->body.type = DAT_BODY_STATIC;
    if (chance(r, 0.5)) rig_add_block(r, 1, 1, 1, dvec_scale(dvec_make(0.1, 2, 0.15), size), rig_at(0, 0, 0.1 * size));
    rig_add_plane(r, dvec_make(0, 0, 0), dvec_make(0, 0, 1));
}

static double energy_of(const dat_world_stats *stats) { return stats->kinetic_energy + stats->potential_energy; }

// Returns whether it converged.
static bool run_seed(int seed) {
    rig r = rig_make();
    build(&r, seed);
    rig_start(&r);
    assert_true(rig_is_clean(&r));
    rig_audit_legs(&r);
    dat_world_stats stats = rig_stats(&r);
    double start = energy_of(&stats), gain = -INFINITY, ms = 0;
    int64_t solves = 0, most = 0;
    dat_status status = DAT_OK;
    for (int step = 0; step < STEPS && (status = dat_world_step(r.world)) == DAT_OK; step++) {
        stats = rig_stats(&r);
        gain = fmax(gain, energy_of(&stats) / start - 1), ms += stats.step_ms;
        solves += stats.solves, most = stats.solves > most ? stats.solves : most;
    }
    if (status != DAT_OK) assert_int_equal(status, DAT_ERR_UNCONVERGED);
    if (talks)
        printf("seed %d steps %d solves %d most %d gain %.2g ms %.0f %s\n", seed, (int)stats.step, (int)solves,
               (int)most, gain, ms, status == DAT_OK ? "" : dat_last_error());
    assert_ok(dat_world_get_positions(r.world, r.x));
    if (!rig_is_clean(&r)) fail_msg("seed %d crosses", seed);
    if (gain > 1e-4) fail_msg("seed %d gains %g of its energy", seed, gain);
    rig_free(&r);
    return status == DAT_OK;
}

static void none_crosses_or_gains_energy_and_nearly_all_converge(void **state) {
    (void)state;
    int unconverged = 0;
    for (int seed = first_seed; seed < last_seed; seed++) unconverged += !run_seed(seed);
    assert_in_range(unconverged, 0, (last_seed - first_seed) / 100);
}

// Two rigid bodies, of which one ends a step beyond the other's corner.
static void a_step_that_gains_energy_is_halved(void **state) {
    (void)state;
    assert_true(run_seed(99));
}

// A spinning block that is all but rigid-plastic takes short steps at first, however far it is from its answer.
static void a_body_that_has_just_yielded_is_not_taken_for_solved(void **state) {
    (void)state;
    assert_true(run_seed(531));
}

int main(int argc, char **argv) {
    if ((talks = argc == 3)) first_seed = (int)strtol(argv[1], NULL, 10), last_seed = (int)strtol(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(none_crosses_or_gains_energy_and_nearly_all_converge),
                                       cmocka_unit_test(a_step_that_gains_energy_is_halved),
                                       cmocka_unit_test(a_body_that_has_just_yielded_is_not_taken_for_solved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
