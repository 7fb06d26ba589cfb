// What a world is built from and then lets go of, for tests of the converged solver's parts on their own.
#ifndef DAT_TESTS_INSIDES_H
#define DAT_TESTS_INSIDES_H

#include "rig.h"
#include "solver/converged/newton.h"
#include "world/parts.h"

// How a world's `solver_state` begins.
typedef struct {
    dat_problem problem;
    dat_newton newton;
} converged_state;

// It must stay where it is. The caller frees the pool.
typedef struct {
    dat_pool pool;
    dat_given_mesh mesh;
    dat_layout layout;
    dvec *rest; // In the layout's order.
} insides;

static inline void *insides_take(insides *in, int64_t count, size_t size) {
    void *memory = dat_pool_take(&in->pool, count, size);
    assert_non_null(memory);
    return memory;
}

// Starts the rig on the CPU, whose arrays the host can reach.
static inline void insides_open(insides *in, rig *r) {
    r->def.backend = DAT_BACKEND_CPU, r->def.solver = DAT_SOLVER_CONVERGED;
    rig_start(r);
    *in = (insides){0};
    assert_ok(dat_scene_as_mesh(&in->pool, r->scene, &in->mesh));
    assert_ok(dat_layout_build(&in->pool, &in->mesh, r->world->solver->needs_colours, &in->layout));
    in->rest = insides_take(in, r->vertex_count, sizeof *in->rest);
    for (int32_t v = 0; v < r->vertex_count; v++) in->rest[v] = rig_get(r->x, in->layout.given_vertex[v]);
}

#endif
