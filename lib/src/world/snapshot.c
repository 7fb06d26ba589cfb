// A snapshot is a header and then the arrays of a dat_state, in its order, little-endian. In format 2 the solver's
// history follows.
#include "forces/solid/plasticity.h"
#include "world/state.h"
#include "world/steering.h"

#define PARTS 5

enum { PLAIN_FORMAT = 1, FORMAT_WITH_HISTORY };

typedef struct {
    char magic[8];
    int32_t format, vertex_count, rigid_count, tet_count; // The tets count only if some can yield.
    int64_t step;
} header;

_Static_assert(sizeof(header) == 32 && sizeof(dat_rigid_state) == 13 * sizeof(double),
               "snapshots hold these as they are");

typedef struct {
    void *at[PARTS];
    size_t bytes[PARTS];
} parts;

static header header_of(const dat_world *world) {
    const dat_system *system = &world->system;
    return (header){"DATSNAP",
                    world->solver->history_size ? FORMAT_WITH_HISTORY : PLAIN_FORMAT,
                    system->model.vertices.count,
                    system->rigids.count,
                    dat_plastic_tet_count(&system->elements.solid),
                    world->step};
}

static parts parts_of(const dat_world *world, const dat_state *state) {
    const dat_system *system = &world->system;
    size_t vertex_bytes = (size_t)system->model.vertices.count * sizeof(float[3]);
    return (parts){{state->positions, state->velocities, state->rigids, state->elements, state->steering},
                   {vertex_bytes, vertex_bytes, (size_t)system->rigids.count * sizeof *state->rigids,
                    dat_elements_state_size(&system->elements), dat_steering_size(system)}};
}

static size_t plain_size(const dat_world *world) {
    parts all = parts_of(world, &(dat_state){0});
    size_t size = sizeof(header);
    for (int i = 0; i < PARTS; i++) size += all.bytes[i];
    return size;
}

static size_t history_size(const dat_world *world) {
    return world->solver->history_size ? world->solver->history_size(world->solver_state) : 0;
}

size_t dat_world_snapshot_size(const dat_world *world) { return plain_size(world) + history_size(world); }

// The solver gets aligned bytes, which the caller's need not be.
static dat_status save_history(const dat_world *world, dat_pool *pool, char *to) {
    char *history;
    DAT_TAKE(pool, history, (int64_t)history_size(world));
    DAT_TRY(world->solver->save(world->solver_state, &world->system, history));
    memcpy(to, history, history_size(world));
    return DAT_OK;
}

dat_status dat_world_snapshot(dat_world *world, void *snapshot) {
    dat_pool scratch = {0};
    dat_state now = {0};
    header head = header_of(world);
    dat_status status = dat_state_read(world, &scratch, &now);
    parts all = parts_of(world, &now);
    if (status == DAT_OK) memcpy(snapshot, &head, sizeof head);
    for (size_t i = 0, at = sizeof head; i < PARTS && status == DAT_OK; at += all.bytes[i++])
        memcpy((char *)snapshot + at, all.at[i], all.bytes[i]);
    if (status == DAT_OK && head.format == FORMAT_WITH_HISTORY)
        status = save_history(world, &scratch, (char *)snapshot + plain_size(world));
    dat_pool_free(&scratch);
    return status;
}

static dat_status check_header(const dat_world *world, const void *snapshot, size_t size) {
    header own = header_of(world), given;
    if (!snapshot || size < sizeof given || memcmp(snapshot, own.magic, sizeof own.magic) != 0)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "these bytes are not a snapshot");
    memcpy(&given, snapshot, sizeof given);
    if (given.format != PLAIN_FORMAT && given.format != FORMAT_WITH_HISTORY)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot has format %d, and this version reads %d and %d", given.format,
                        PLAIN_FORMAT, FORMAT_WITH_HISTORY);
    if (given.vertex_count != own.vertex_count || given.rigid_count != own.rigid_count ||
        given.tet_count != own.tet_count)
        return DAT_FAIL(DAT_ERR_ARGUMENT,
                        "the snapshot is of another scene, with %d vertices, %d rigid bodies and %d plastic tets, not "
                        "%d, %d and %d",
                        given.vertex_count, given.rigid_count, given.tet_count, own.vertex_count, own.rigid_count,
                        own.tet_count);
    // A solver with no history cannot know how long another's is.
    size_t expected = given.format == PLAIN_FORMAT ? plain_size(world) : dat_world_snapshot_size(world);
    if (given.format > own.format ? size < expected : size != expected)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot has %zu bytes, expected %zu", size, expected);
    return DAT_OK;
}

static dat_status check_state(const dat_system *system, const dat_state *old, const dat_state *state) {
    DAT_TRY(dat_model_check_finite(&system->model, "position", state->positions));
    DAT_TRY(dat_model_check_finite(&system->model, "velocity", state->velocities));
    for (int32_t i = 0; i < system->rigids.count; i++) {
        const dat_rigid_state *rigid = &state->rigids[i];
        double unit = dvec_length_sq(rigid->pose.rotation.v) + rigid->pose.rotation.w * rigid->pose.rotation.w;
        if (!(fabs(unit - 1) < 1e-9 && isfinite(dvec_length(rigid->velocity) + dvec_length(rigid->angular_momentum))))
            return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot is damaged at body %d", system->rigids.host[i].body);
    }
    DAT_TRY(dat_elements_check(&system->elements, old->elements, state->elements));
    DAT_TRY(dat_steering_check(system, state->steering));
    return system->truncation.def.method->is_unsafe ? DAT_OK : dat_model_check_planes(&system->model, state->positions);
}

static dat_status restore(dat_world *world, dat_pool *pool, const char *snapshot, size_t size) {
    DAT_TRY(check_header(world, snapshot, size));
    dat_state old, state = {0};
    DAT_TRY(dat_state_read(world, pool, &old));
    DAT_TRY(dat_state_take(world, pool, &state));
    memcpy(&state.step, snapshot + offsetof(header, step), sizeof state.step);
    parts all = parts_of(world, &state);
    for (size_t i = 0, at = sizeof(header); i < PARTS; at += all.bytes[i++])
        memcpy(all.at[i], snapshot + at, all.bytes[i]);
    DAT_TRY(check_state(&world->system, &old, &state));
    if (size > plain_size(world) && history_size(world) > 0) {
        char *history;
        DAT_TAKE_COPY(pool, history, snapshot + plain_size(world), (int64_t)history_size(world));
        state.history = history;
    }
    return dat_state_replace(world, &old, &state);
}

dat_status dat_world_restore(dat_world *world, const void *snapshot, size_t size) {
    dat_pool scratch = {0};
    dat_status status = restore(world, &scratch, snapshot, size);
    dat_pool_free(&scratch);
    return status;
}
