#include "models.h"

#include "base/failure.h"
#include "lattice.h"
#include "mesh/locate.h"

#include <math.h>

// Like the models, the stand-ins have y up and are 1 tall.
static const dat_capsule armadillo[] = {
    {{-0.04, -0.06, 0.03}, {-0.05, 0.17, 0}, 0.14},      // Trunk
    {{0.04, -0.06, 0.03}, {0.05, 0.17, 0}, 0.14},        //
    {{0, 0.36, -0.08}, {0, 0.36, -0.12}, 0.09},          // Head
    {{0, 0.34, -0.15}, {0, 0.31, -0.25}, 0.045},         // Snout
    {{-0.05, 0.4, -0.08}, {-0.11, 0.46, -0.08}, 0.04},   // Ears
    {{0.05, 0.4, -0.08}, {0.11, 0.46, -0.08}, 0.04},     //
    {{-0.15, 0.23, -0.02}, {-0.32, 0.2, -0.1}, 0.06},    // Arms
    {{-0.32, 0.2, -0.1}, {-0.36, 0.32, -0.28}, 0.05},    //
    {{0.15, 0.23, -0.02}, {0.32, 0.2, -0.1}, 0.06},      //
    {{0.32, 0.2, -0.1}, {0.36, 0.32, -0.28}, 0.05},      //
    {{-0.1, -0.12, 0.03}, {-0.2, -0.26, -0.02}, 0.08},   // Legs
    {{-0.2, -0.26, -0.02}, {-0.22, -0.43, 0.08}, 0.06},  //
    {{-0.22, -0.45, 0.08}, {-0.26, -0.45, -0.04}, 0.05}, //
    {{0.1, -0.12, 0.03}, {0.2, -0.26, -0.02}, 0.08},     //
    {{0.2, -0.26, -0.02}, {0.22, -0.43, 0.08}, 0.06},    //
    {{0.22, -0.45, 0.08}, {0.26, -0.45, -0.04}, 0.05},   //
    {{0, -0.12, 0.12}, {0, -0.25, 0.36}, 0.045},         // Tail
};

static const dat_capsule bunny[] = {
    {{-0.14, -0.2, 0.08}, {0.13, -0.2, 0.08}, 0.29},     // Trunk
    {{-0.26, 0.1, 0.12}, {-0.34, 0.06, 0.18}, 0.15},     // Head
    {{-0.24, 0.22, 0.03}, {-0.06, 0.43, -0.1}, 0.065},   // Ears
    {{-0.3, 0.22, 0.01}, {-0.34, 0.41, -0.28}, 0.065},   //
    {{0.41, -0.32, 0.1}, {0.41, -0.32, 0.1}, 0.09},      // Tail
    {{-0.28, -0.43, 0.24}, {0.15, -0.43, 0.24}, 0.07},   // Feet
    {{-0.28, -0.43, -0.08}, {0.15, -0.43, -0.08}, 0.07}, //
};

static const struct {
    const char *name;
    const dat_capsule *stand_in;
    int capsule_count;
} models[] = {
    [DAT_MODEL_ARMADILLO] = {"armadillo", armadillo, sizeof armadillo / sizeof *armadillo},
    [DAT_MODEL_BUNNY] = {"bunny", bunny, sizeof bunny / sizeof *bunny},
};

static void place(dat_mesh_data *mesh, const dat_model_def *model) {
    dat_mesh_rotate(mesh, (double[]){M_PI / 2, 0, 0});
    dat_mesh_rotate(mesh, (double[]){0, 0, model->turn});
    dat_mesh_fit(mesh, model->height, model->base);
}

static int load(const char *path, const dat_model_def *model, dat_mesh_data *mesh) {
    DAT_RETURN_IF_FAILED(dat_mesh_load(path, mesh));
    place(mesh, model);
    return dat_mesh_make_solid(mesh, model->element_size, path);
}

// NULL if Stanford's model is at `path`.
static const char *reason_for_stand_in(const dat_setup *setup, const char *name, char path[PATH_MAX]) {
    char importer[PATH_MAX];
    if (setup->size == DAT_SIZE_SMOKE) return "as always at smoke size";
    if (!dat_model_find(name, path)) return "since Stanford's model is not here; scripts/models obtains it";
    return dat_importer_find(importer) ? NULL : "since there is no dat-import to fill Stanford's model with tets";
}

static int obtain(const dat_setup *setup, const dat_model_def *model, dat_mesh_data *mesh) {
    const char *name = models[model->model].name;
    if (setup->mesh) {
        DAT_RETURN_IF_FAILED(load(setup->mesh, model, mesh));
        dat_build_remark(setup, "%s takes the place of the %s", setup->mesh, name);
        return DAT_EXIT_DONE;
    }
    char path[PATH_MAX];
    const char *reason = reason_for_stand_in(setup, name, path);
    if (!reason) {
        dat_build_remark(setup, "the %s is courtesy of the Stanford University Computer Graphics Laboratory", name);
        return load(path, model, mesh);
    }
    dat_build_remark(setup, "the %s is a generated stand-in, %s", name, reason);
    DAT_RETURN_IF_FAILED(dat_lattice_capsules(models[model->model].stand_in, models[model->model].capsule_count,
                                              model->element_size / model->height, mesh));
    place(mesh, model);
    return DAT_EXIT_DONE;
}

dat_status dat_add_model(const dat_setup *setup, dat_scene *scene, dat_body_def def, const dat_model_def *model) {
    dat_mesh_data mesh = {0};
    dat_status status = dat_build_status(setup, obtain(setup, model, &mesh));
    if (status == DAT_OK) status = dat_mesh_add_body(&mesh, def, scene);
    dat_mesh_free(&mesh);
    return status;
}
