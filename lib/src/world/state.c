// Taking a world's state out, and putting one in.
#include "kernels/pose.h"
#include "model/swarm.h"
#include "world/world.h"

// A snapshot is a header and then the arrays of a `state`, in its order, little-endian.
#define SNAPSHOT_FORMAT 1

// A float's spacing must be at most this share of the contact radius, or contact is mostly rounding.
#define COARSEST_SPACING (1.0f / 256)

dat_status dat_check_moving_finite(const dat_world *world, const char *what, const float *xyz) {
    if (!xyz) return DAT_FAIL(DAT_ERR_ARGUMENT, "the array of %ss is NULL", what);
    for (int32_t v = 0; v < world->sim.moving_count; v++) {
        if (isfinite(vec_length(vec_at(xyz, world->scene_vertex[v])))) continue;
        dat_vertex_name at = dat_name_vertex(world, v);
        return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d: the %s of vertex %d is not finite, or is past 1e19", at.body, what,
                        at.vertex);
    }
    return DAT_OK;
}

static dat_status check_planes(const dat_world *world, const float *positions) {
    for (int32_t v = 0; v < world->sim.moving_count; v++) {
        vec x = vec_at(positions, world->scene_vertex[v]);
        dat_vertex_name at = dat_name_vertex(world, v);
        for (int32_t i = 0; i < world->sim.plane_count && world->def.method != DAT_METHOD_NONE; i++) {
            if (dvec_dot(dvec_of(world->planes[i].normal), dvec_sub(dvec_of(x), dvec_of(world->planes[i].point))) <= 0)
                return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d: vertex %d is on or behind the plane, body %d", at.body,
                                at.vertex, world->planes[i].body);
        }
    }
    return DAT_OK;
}

dat_status dat_check_positions(const dat_world *world, const float *positions) {
    for (int32_t v = 0; v < world->sim.moving_count; v++) {
        vec x = vec_at(positions, world->scene_vertex[v]);
        dat_vertex_name at = dat_name_vertex(world, v);
        float farthest = greater(fabsf(x.x), greater(fabsf(x.y), fabsf(x.z))),
              spacing = nextafterf(farthest, INFINITY) - farthest;
        if (spacing > COARSEST_SPACING * world->def.contact_radius)
            return DAT_FAIL(DAT_ERR_ARGUMENT,
                            "body %d: vertex %d is %g m from the origin, where floats are %g m apart, too coarse "
                            "for contact_radius %g m: move the scene nearer to the origin",
                            at.body, at.vertex, farthest, spacing, world->def.contact_radius);
    }
    return check_planes(world, positions);
}

typedef struct {
    char magic[8];
    int32_t format, vertex_count, rigid_count, tet_count; // The tets count only if some can yield.
    int64_t step;
} header;

typedef struct {
    header head;
    float *positions, *velocities; // In the scene's order.
    dat_rigid_state *rigids;       // The free bodies, then the scripted ones.
    dat_tet *tets;
} state;

_Static_assert(sizeof(header) == 32 && sizeof(dat_rigid_state) == 13 * sizeof(double) && sizeof(dat_tet) == 32,
               "snapshots hold these as they are");

#define STATE_PARTS 5

typedef struct {
    void *at[STATE_PARTS];
    size_t bytes[STATE_PARTS];
} state_parts;

static header header_of(const dat_world *world) {
    const dat_sim *sim = &world->sim;
    return (header){
        "DATSNAP",  SNAPSHOT_FORMAT, sim->vertex_count, sim->rigid_count, world->has_plastic ? sim->tet_count : 0,
        world->step};
}

static state_parts parts_of(state *s) {
    size_t vertex_bytes = (size_t)s->head.vertex_count * sizeof(float[3]);
    return (state_parts){{&s->head, s->positions, s->velocities, s->rigids, s->tets},
                         {sizeof s->head, vertex_bytes, vertex_bytes, (size_t)s->head.rigid_count * sizeof *s->rigids,
                          (size_t)s->head.tet_count * sizeof *s->tets}};
}

static dat_status take_state(const dat_world *world, dat_pool *pool, state *s) {
    s->head = header_of(world);
    DAT_TAKE(pool, s->positions, 3 * (int64_t)s->head.vertex_count);
    DAT_TAKE(pool, s->velocities, 3 * (int64_t)s->head.vertex_count);
    DAT_TAKE(pool, s->rigids, s->head.rigid_count);
    DAT_TAKE(pool, s->tets, s->head.tet_count);
    return DAT_OK;
}

static dat_status read_state(dat_world *world, dat_pool *pool, state *s) {
    DAT_TRY(take_state(world, pool, s));
    DAT_TRY(dat_download_rigids(world));
    DAT_TRY(dat_download_tets(world));
    for (int32_t i = 0; i < s->head.rigid_count; i++) s->rigids[i] = world->rigids[i].state;
    for (int32_t t = 0; t < s->head.tet_count; t++) s->tets[t] = world->tets[t];
    DAT_TRY(dat_world_get_velocities(world, s->velocities));
    return dat_world_get_positions(world, s->positions);
}

static dat_status write_state(dat_world *world, const state *s) {
    const dat_sim *sim = &world->sim;
    world->step = s->head.step;
    for (int32_t i = 0; i < s->head.rigid_count; i++) world->rigids[i].state = s->rigids[i];
    DAT_TRY(dat_upload(world, sim->rigids, world->rigids, s->head.rigid_count, sizeof *sim->rigids));
    DAT_TRY(dat_upload(world, sim->tets, s->tets, s->head.tet_count, sizeof *sim->tets));
    DAT_TRY(dat_upload_vertices(world, sim->velocity, s->velocities));
    DAT_TRY(dat_upload_vertices(world, sim->x, s->positions));
    return dat_pose_scripts(world, world->step);
}

// Puts the rigid bodies' rest positions in world->staging, until the next copy of vertices.
static dat_status stage_rigid_rest(dat_world *world) {
    const dat_sim *sim = &world->sim;
    return dat_download(world, world->staging + sim->soft_count, sim->rest + sim->soft_count,
                        sim->moving_count - sim->soft_count, sizeof *sim->rest);
}

// After stage_rigid_rest.
static dat_status check_rigid_vertices(const dat_world *world, const state *s) {
    const dat_sim *sim = &world->sim;
    for (int32_t v = sim->soft_count, i = 0; v < sim->moving_count; v++) {
        if (i + 1 < sim->rigid_count && v == world->rigids[i + 1].first_vertex) i++;
        dvec due = placed(&world->rigids[i], &s->rigids[i].pose, vec_of(world->staging[v]));
        double off = dvec_length(dvec_sub(due, dvec_of(vec_at(s->positions, world->scene_vertex[v]))));
        if (off <= world->def.contact_radius + 1e-4 * dvec_length(due)) continue;
        dat_vertex_name at = dat_name_vertex(world, v);
        return DAT_FAIL(DAT_ERR_ARGUMENT, "body %d is rigid, but vertex %d is %g m out of its shape", at.body,
                        at.vertex, off);
    }
    return DAT_OK;
}

// After stage_rigid_rest. Detection has the last word on the positions, so a refusal may come with the new state
// already in place.
static dat_status replace_state(dat_world *world, const state *old, const state *new) {
    DAT_TRY(dat_check_range("step", (double)new->head.step, 0, 1e15));
    DAT_TRY(check_rigid_vertices(world, new));
    DAT_TRY(write_state(world, new));
    dat_status status = dat_execute(world, DAT_PROGRAM_RESTART, NULL);
    if (status == DAT_OK) return DAT_OK;
    (void)write_state(world, old); // The first failure is the one to report.
    return status;
}

// The turn from the standard axes to these. Each row is the quaternion times one of its parts; the longest is safest.
static dat_rotation rotation_to(const dvec a[3]) {
    dvec skew = {a[1].z - a[2].y, a[2].x - a[0].z, a[0].y - a[1].x};
    double xy = a[0].y + a[1].x, yz = a[1].z + a[2].y, zx = a[2].x + a[0].z, trace = a[0].x + a[1].y + a[2].z;
    dat_rotation best = {skew, 1 + trace}, rows[3] = {{{1 + 2 * a[0].x - trace, xy, zx}, skew.x},
                                                      {{xy, 1 + 2 * a[1].y - trace, yz}, skew.y},
                                                      {{zx, yz, 1 + 2 * a[2].z - trace}, skew.z}};
    for (int k = 0; k < 3; k++)
        if (dvec_length_sq(rows[k].v) + rows[k].w * rows[k].w > dvec_length_sq(best.v) + best.w * best.w)
            best = rows[k];
    return rotation_after(best, rotation_make(dvec_make(0, 0, 0), 1));
}

// After stage_rigid_rest.
static dat_rigid_state fit_rigid(const dat_world *world, int32_t i, const state *s) {
    const dat_rigid *rigid = &world->rigids[i];
    int32_t first = rigid->first_vertex,
            last = i + 1 < world->sim.rigid_count ? rigid[1].first_vertex : world->sim.moving_count;
    int32_t marks[3] = {first, first, first}; // A vertex, the farthest from it, and the farthest from their line.
    dvec rest[3], now[3], rest_axes[3], axes[3];
    for (int k = 0; k < 3; k++) {
        double farthest = 0;
        for (int32_t v = first; v < last && k > 0; v++) {
            dvec to = dvec_sub(dvec_of(vec_of(world->staging[v])), rest[0]);
            double far = dvec_length_sq(k == 1 ? to : dvec_cross(to, dvec_sub(rest[1], rest[0])));
            if (far > farthest) farthest = far, marks[k] = v;
        }
        rest[k] = dvec_of(vec_of(world->staging[marks[k]]));
        now[k] = dvec_of(vec_at(s->positions, world->scene_vertex[marks[k]]));
    }
    axes_of(rest[0], rest[1], rest[2], rest_axes);
    axes_of(now[0], now[1], now[2], axes);
    dat_rigid_state fit = {.pose.rotation =
                               rotation_after(rotation_to(axes), rotation_inverse(rotation_to(rest_axes)))};
    fit.pose.center = dvec_add(now[0], rotated(fit.pose.rotation, dvec_sub(rigid->rest_center, rest[0])));

    dat_swarm swarm = {0};
    for (int32_t v = first; v < last; v++)
        dat_swarm_add(&swarm, 1, dvec_of(vec_at(s->positions, world->scene_vertex[v])),
                      dvec_of(vec_at(s->velocities, world->scene_vertex[v])));
    dat_swarm_motion motion = dat_swarm_motion_of(&swarm);
    fit.velocity =
        dvec_add(motion.velocity, dvec_cross(motion.angular_velocity, dvec_sub(fit.pose.center, motion.center)));
    fit.angular_momentum = inertia_times(rigid, fit.pose.rotation, false, motion.angular_velocity);
    return fit;
}

static dat_status set_state(dat_world *world, dat_pool *pool, const float *positions, const float *velocities,
                            int64_t step) {
    DAT_TRY(dat_check_moving_finite(world, "position", positions));
    DAT_TRY(dat_check_moving_finite(world, "velocity", velocities));
    DAT_TRY(dat_check_positions(world, positions));
    state old;
    DAT_TRY(read_state(world, pool, &old));
    state new = {old.head, (float *)positions, (float *)velocities, NULL, old.tets};
    new.head.step = step;
    DAT_TAKE(pool, new.rigids, new.head.rigid_count);
    DAT_TRY(stage_rigid_rest(world));
    for (int32_t i = 0; i < new.head.rigid_count; i++) new.rigids[i] = fit_rigid(world, i, &new);
    return replace_state(world, &old, &new);
}

dat_status dat_world_set_state(dat_world *world, const float *positions, const float *velocities, int64_t step) {
    dat_pool scratch = {0};
    dat_status status = set_state(world, &scratch, positions, velocities, step);
    dat_pool_free(&scratch);
    return status;
}

size_t dat_world_snapshot_size(const dat_world *world) {
    state_parts parts = parts_of(&(state){.head = header_of(world)});
    size_t size = 0;
    for (int i = 0; i < STATE_PARTS; i++) size += parts.bytes[i];
    return size;
}

dat_status dat_world_snapshot(dat_world *world, void *snapshot) {
    dat_pool scratch = {0};
    state now = {0};
    dat_status status = read_state(world, &scratch, &now);
    state_parts parts = parts_of(&now);
    for (size_t i = 0, at = 0; i < STATE_PARTS && status == DAT_OK; at += parts.bytes[i++])
        memcpy((char *)snapshot + at, parts.at[i], parts.bytes[i]);
    dat_pool_free(&scratch);
    return status;
}

static dat_status check_header(const dat_world *world, const void *snapshot, size_t size) {
    header own = header_of(world), given;
    if (!snapshot || size < sizeof given || memcmp(snapshot, own.magic, sizeof own.magic) != 0)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "these bytes are not a snapshot");
    memcpy(&given, snapshot, sizeof given);
    if (given.format != own.format)
        return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot has format %d, and this version reads %d", given.format,
                        own.format);
    if (given.vertex_count != own.vertex_count || given.rigid_count != own.rigid_count ||
        given.tet_count != own.tet_count)
        return DAT_FAIL(DAT_ERR_ARGUMENT,
                        "the snapshot is of another scene, with %d vertices, %d rigid bodies and %d plastic tets, not "
                        "%d, %d and %d",
                        given.vertex_count, given.rigid_count, given.tet_count, own.vertex_count, own.rigid_count,
                        own.tet_count);
    if (size != dat_world_snapshot_size(world))
        return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot has %zu bytes, expected %zu", size,
                        dat_world_snapshot_size(world));
    return DAT_OK;
}

static bool could_become(const dat_tet *old, const dat_tet *tet) {
    double size = dvec_length(dvec_of(vec_at(tet->metric, 0))) + dvec_length(dvec_of(vec_at(tet->metric, 1)));
    return tet->volume == old->volume && isfinite(size + tet->plastic_strain) &&
           (tet->plastic_strain == 0 || (tet->plastic_strain > 0 && is_sound_tet(tet)));
}

static dat_status check_snapshot(const dat_world *world, const state *old, const state *new) {
    DAT_TRY(dat_check_moving_finite(world, "position", new->positions));
    DAT_TRY(dat_check_moving_finite(world, "velocity", new->velocities));
    for (int32_t i = 0; i < new->head.rigid_count; i++) {
        const dat_rigid_state *rigid = &new->rigids[i];
        double unit = dvec_length_sq(rigid->pose.rotation.v) + rigid->pose.rotation.w * rigid->pose.rotation.w;
        if (!(fabs(unit - 1) < 1e-9 && isfinite(dvec_length(rigid->velocity) + dvec_length(rigid->angular_momentum))))
            return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot is damaged at body %d", world->rigid_bodies[i]);
    }
    for (int32_t t = 0; t < new->head.tet_count; t++) {
        if (!could_become(&old->tets[t], &new->tets[t]))
            return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot is damaged at tet %d, or is of another scene", t);
    }
    return check_planes(world, new->positions);
}

static dat_status restore(dat_world *world, dat_pool *pool, const char *snapshot, size_t size) {
    DAT_TRY(check_header(world, snapshot, size));
    state old, new;
    DAT_TRY(read_state(world, pool, &old));
    DAT_TRY(take_state(world, pool, &new));
    state_parts parts = parts_of(&new);
    for (size_t i = 0, at = 0; i < STATE_PARTS; at += parts.bytes[i++])
        memcpy(parts.at[i], snapshot + at, parts.bytes[i]);
    DAT_TRY(check_snapshot(world, &old, &new));
    DAT_TRY(stage_rigid_rest(world));
    return replace_state(world, &old, &new);
}

dat_status dat_world_restore(dat_world *world, const void *snapshot, size_t size) {
    dat_pool scratch = {0};
    dat_status status = restore(world, &scratch, snapshot, size);
    dat_pool_free(&scratch);
    return status;
}
