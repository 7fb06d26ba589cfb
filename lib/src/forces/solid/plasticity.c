#include "forces/solid/plasticity.h"

#include "device/kernel.h"

#include <stdlib.h>

// Gives each of the tet's vertices the weights of its edges.
DAT_FN void share_out_weights(const dat_solid *solid, int64_t t) {
    const dat_tet *tet = &solid->states[t];
    float weight[4][4];
    DAT_UNROLL
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        weight[1 + j][1 + k] = weight[1 + k][1 + j] = -tet->volume * tet->metric[3 + i];
        weight[0][1 + i] = weight[1 + i][0] =
            (float)(tet->volume * ((double)tet->metric[i] + tet->metric[3 + j] + tet->metric[3 + k]));
    }
    DAT_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        int32_t group = solid->slots[t].at[corner] / DAT_LANES, lane = solid->slots[t].at[corner] % DAT_LANES;
        DAT_UNROLL
        for (int k = 0; k < 3; k++) {
            solid->near_weights[group].weights[k][lane] = weight[corner][other_corner(corner, k)];
            solid->far_weights[group].weights[k][lane] =
                weight[other_corner(corner, (k + 1) % 3)][other_corner(corner, (k + 2) % 3)];
        }
    }
}

// These two have an element for each tet.
DAT_THREAD_KERNEL(spread_weights, DAT_STAGE_OTHER, (dat_solid, solid)) { share_out_weights(solid, i); }

DAT_THREAD_KERNEL(yield, DAT_STAGE_SOLVE, (dat_vertices, vertices), (dat_solid, solid)) {
    int64_t t = i;
    dat_tet *tet = &solid->states[t];
    const dat_solid_material *material = &solid->materials[vertices->bodies[solid->tets.corners[t].at[0]]];
    if (material->yield_stress > FLT_MAX) return;
    dvec to[4], b[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    load_exactly(vertices->x, solid->tets.corners[t], to);
    const dvec *edge = to + 1;
    DAT_UNROLL
    for (int n = 0; n < 3; n++) {
        int j = (n + 1) % 3, k = (n + 2) % 3;
        dvec dual = dvec_add_scaled(dvec_add_scaled(dvec_scale(edge[n], tet->metric[n]), edge[j], tet->metric[3 + k]),
                                    edge[k], tet->metric[3 + j]);
        b[0] = dvec_add_scaled(b[0], dual, edge[n].x), b[1] = dvec_add_scaled(b[1], dual, edge[n].y);
        b[2] = dvec_add_scaled(b[2], dual, edge[n].z);
    }
    double mean = (b[0].x + b[1].y + b[2].z) / 3, det = det_of(edge[0], edge[1], edge[2]);
    b[0].x -= mean, b[1].y -= mean, b[2].z -= mean;
    double j2 = (dvec_length_sq(b[0]) + dvec_length_sq(b[1]) + dvec_length_sq(b[2])) / 2;
    double stress = material->mu * sqrt(3 * j2), shear = 3 * material->mu * mean;
    double excess = stress - material->yield_stress - (double)material->hardening * tet->plastic_strain;
    if (!(excess > 0 && det > 0)) return;

    // The deviator shrinks by `kept`. Flow keeps volume, so the new mean is the one that makes det b equal J^2.
    double flow = excess / (shear + material->hardening), kept = 1 - shear * flow / stress;
    double j = det / (6.0 * tet->volume), linear = kept * kept * j2;
    double constant = kept * kept * kept * det_of(b[0], b[1], b[2]) - j * j, new_mean = mean;
    for (int n = 0; n < 64; n++) {
        double change = ((new_mean * new_mean - linear) * new_mean + constant) / (3 * new_mean * new_mean - linear);
        new_mean -= change;
        if (!(change > 1e-9 * new_mean)) break;
    }
    double isotropic = (new_mean - kept * mean) / (det * det);
    dvec normal[3] = {dvec_cross(edge[1], edge[2]), dvec_cross(edge[2], edge[0]), dvec_cross(edge[0], edge[1])};
    dat_tet flowed = *tet;
    DAT_UNROLL
    for (int n = 0; n < 3; n++) {
        flowed.metric[n] = (float)(kept * tet->metric[n] + isotropic * dvec_length_sq(normal[n]));
        flowed.metric[3 + n] =
            (float)(kept * tet->metric[3 + n] + isotropic * dvec_dot(normal[(n + 1) % 3], normal[(n + 2) % 3]));
    }
    flowed.plastic_strain += (float)flow;
    if (!is_sound_tet(&flowed)) return; // It has flowed as flat as floats can hold.
    *tet = flowed;
    share_out_weights(solid, t);
}

#ifdef DAT_HOST_CODE

void dat_plasticity_restart(dat_program *program, const void *self, const dat_vertices *vertices) {
    (void)vertices;
    const dat_solid *solid = self;
    launch_spread_weights(program, dat_times(solid->tets.count), solid);
}

void dat_plasticity_flow(dat_program *program, const void *self, const dat_vertices *vertices) {
    const dat_solid *solid = self;
    launch_yield(program, dat_times(dat_plastic_tet_count(solid)), vertices, solid);
}

size_t dat_plasticity_state_size(const void *self) {
    _Static_assert(sizeof(dat_tet) == 32, "snapshots hold these as they are");
    return (size_t)dat_plastic_tet_count(self) * sizeof(dat_tet);
}

dat_status dat_plasticity_save(const void *self, dat_device *device, void *state) {
    return dat_download(device, state, ((const dat_solid *)self)->states, dat_plastic_tet_count(self), sizeof(dat_tet));
}

dat_status dat_plasticity_load(const void *self, dat_device *device, const void *state) {
    return dat_upload(device, ((const dat_solid *)self)->states, state, dat_plastic_tet_count(self), sizeof(dat_tet));
}

static bool could_become(const dat_tet *old, const dat_tet *tet) {
    double size = dvec_length(dvec_of(vec_at(tet->metric, 0))) + dvec_length(dvec_of(vec_at(tet->metric, 1)));
    return tet->volume == old->volume && isfinite(size + tet->plastic_strain) &&
           (tet->plastic_strain == 0 || (tet->plastic_strain > 0 && is_sound_tet(tet)));
}

dat_status dat_plasticity_check(const void *self, const void *now, const void *state) {
    for (int32_t t = 0; t < dat_plastic_tet_count(self); t++) {
        if (!could_become((const dat_tet *)now + t, (const dat_tet *)state + t))
            return DAT_FAIL(DAT_ERR_ARGUMENT, "the snapshot is damaged at tet %d, or is of another scene", t);
    }
    return DAT_OK;
}

void dat_plasticity_measure(const void *state, const dat_body *body, dat_body_stats *stats) {
    if (body->def.type != DAT_BODY_SOLID || !isfinite(body->def.yield_stress)) return;
    const dat_tet *tets = state;
    double volume = 0;
    for (const dat_tet *tet = tets + body->first_tet; tet < tets + body->first_tet + body->def.tet_count; tet++) {
        double strain = tet->plastic_strain;
        volume += tet->volume;
        stats->mean_plastic_strain += tet->volume * strain;
        stats->most_plastic_strain = fmax(stats->most_plastic_strain, strain);
        stats->plastic_work += tet->volume * strain * (body->def.yield_stress + body->def.hardening * strain / 2);
    }
    stats->mean_plastic_strain /= volume;
}

dat_status dat_plasticity_read_strains(const dat_solid *solid, dat_device *device, float *strains) {
    dat_tet *tets = calloc((size_t)solid->tets.count + 1, sizeof *tets);
    dat_status status = tets ? dat_plasticity_save(solid, device, tets) : DAT_FAIL_MEMORY();
    for (int32_t t = 0; t < solid->tets.count && status == DAT_OK; t++) strains[t] = tets[t].plastic_strain;
    free(tets);
    return status;
}

#endif
