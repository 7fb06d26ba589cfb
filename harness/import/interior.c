#include "import/interior.h"

#include "base/failure.h"
#include "base/vec3.h"
#include "import/gmsh.h"

#include <stdlib.h>

static const double GMSH_SIZE = 0.85;       // Its inner edges come out longer than it is told.
static const double SLIVER_THRESHOLD = 0.4; // It tries to mend tets below this, by its own measure.
enum { MOST_SHELLS = 1000 };

// A connected part of the surface. Gmsh knows it by its place in the list, from 1.
typedef struct {
    int32_t vertex; // Its first.
    int depth;      // How many parts it is inside.
} shell;

typedef struct {
    const dat_mesh_data *surface;
    int32_t *shell_of; // [vertex_count]
    dat_list shells;
} shell_set;

static int32_t find_root(int32_t *parent, int32_t v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
}

static bool find_shells(shell_set *set) {
    const dat_mesh_data *mesh = set->surface;
    int32_t *parent = set->shell_of;
    for (int32_t v = 0; v < mesh->vertex_count; ++v) parent[v] = v;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; ++i) {
        int32_t a = find_root(parent, mesh->triangles[i]), b = find_root(parent, mesh->triangles[i - i % 3]);
        parent[a > b ? a : b] = a > b ? b : a;
    }
    for (int32_t v = 0; v < mesh->vertex_count; ++v) { // A parent comes before its child, so it has its shell by then.
        bool is_root = parent[v] == v;
        set->shell_of[v] = is_root ? (int32_t)set->shells.count : set->shell_of[parent[v]];
        if (is_root && !dat_list_append(&set->shells, &(shell){.vertex = v}, sizeof(shell))) return false;
    }
    return true;
}

// The solid angle that each shell fills, seen from shell `inner`: a whole sphere if it is inside, else none.
static void measure_angles(const shell_set *set, size_t inner, double *angles) {
    const dat_mesh_data *mesh = set->surface;
    const vec3 eye = vec3_at(mesh->positions, ((shell *)set->shells.items)[inner].vertex);
    for (size_t i = 0; i < set->shells.count; ++i) angles[i] = 0;
    for (const int32_t *t = mesh->triangles; t < mesh->triangles + 3 * (size_t)mesh->triangle_count; t += 3) {
        if ((size_t)set->shell_of[t[0]] == inner) continue;
        const vec3 a = between(eye, vec3_at(mesh->positions, t[0])), b = between(eye, vec3_at(mesh->positions, t[1])),
                   c = between(eye, vec3_at(mesh->positions, t[2]));
        angles[set->shell_of[t[0]]] += solid_angle(a, b, c);
    }
}

static bool is_around(double angle) { return fabs(angle) > 2 * M_PI; }

// Each shell at an even depth bounds a volume, with the shells just inside it.
static void add_volumes(shell_set *set, double *angles, int *owners, int *tags) {
    shell *shells = set->shells.items;
    const size_t count = set->shells.count;
    for (size_t i = 0; i < count; ++i) {
        measure_angles(set, i, angles);
        for (size_t j = 0; j < count; ++j) shells[i].depth += is_around(angles[j]);
    }
    for (size_t i = 0; i < count; ++i) {
        owners[i] = (int)i;
        if (shells[i].depth % 2 == 0) continue;
        measure_angles(set, i, angles);
        for (size_t j = 0; j < count; ++j)
            if (is_around(angles[j]) && shells[j].depth == shells[i].depth - 1) owners[i] = (int)j;
    }
    for (size_t outer = 0; outer < count; ++outer) {
        size_t used = 0;
        for (size_t i = 0; i < count; ++i)
            if (owners[i] == (int)outer) tags[used++] = (int)i + 1;
        if (used == 0) continue;
        int loop = gmshModelGeoAddSurfaceLoop(tags, used, -1, &(int){0});
        gmshModelGeoAddVolume(&loop, 1, -1, &(int){0});
    }
    gmshModelGeoSynchronize(&(int){0});
}

static void add_shell(const shell_set *set, int32_t number, size_t *tags, double *coordinates) {
    const dat_mesh_data *mesh = set->surface;
    gmshModelAddDiscreteEntity(2, number + 1, NULL, 0, &(int){0});
    size_t count = 0;
    for (int32_t v = 0; v < mesh->vertex_count; ++v) {
        if (set->shell_of[v] != number) continue;
        vec3_store_at(coordinates, (int32_t)count, vec3_at(mesh->positions, v));
        tags[count++] = (size_t)v + 1;
    }
    gmshModelMeshAddNodes(2, number + 1, tags, count, coordinates, 3 * count, NULL, 0, &(int){0});
    count = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; ++i)
        if (set->shell_of[mesh->triangles[i]] == number) tags[count++] = (size_t)mesh->triangles[i] + 1;
    gmshModelMeshAddElementsByType(number + 1, DAT_GMSH_TRIANGLE, NULL, 0, tags, count, &(int){0});
}

static int give_to_gmsh(const dat_mesh_data *surface, const char *name) {
    const size_t vertices = (size_t)surface->vertex_count;
    shell_set set = {.surface = surface, .shell_of = calloc(vertices, sizeof(int32_t))};
    size_t *tags = calloc((size_t)surface->triangle_count, sizeof(size_t[3]));
    double *numbers = calloc(vertices, sizeof(double[3]));
    int *owners = calloc(vertices, sizeof(int[2]));
    int status = set.shell_of && tags && numbers && owners && find_shells(&set) ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
    if (!status && set.shells.count > MOST_SHELLS)
        status = DAT_FAIL(DAT_EXIT_INPUT, "%s has %zu separate parts; a solid may have %d", name, set.shells.count,
                          MOST_SHELLS);
    for (size_t i = 0; !status && i < set.shells.count; ++i) add_shell(&set, (int32_t)i, tags, numbers);
    if (!status) add_volumes(&set, numbers, owners, owners + vertices);
    free(owners);
    free(numbers);
    free(tags);
    free(set.shells.items);
    free(set.shell_of);
    return status;
}

int dat_mesh_interior(const dat_mesh_data *surface, const char *name, dat_mesh_data *solid) {
    dat_gmsh_start();
    dat_gmsh_set("Mesh.MeshSizeMax", GMSH_SIZE);
    dat_gmsh_set("Mesh.OptimizeThreshold", SLIVER_THRESHOLD);
    int failed = 0, status = give_to_gmsh(surface, name);
    if (!status) gmshModelMeshGenerate(3, &failed);
    const char *error = dat_gmsh_error();
    if (!status && (failed || error))
        status = DAT_FAIL(DAT_EXIT_INPUT, "%s: Gmsh cannot fill it, so try another element size: %s", name,
                          error ? error : "it gave no cause");
    dat_builder builder = {.path = name};
    status = dat_builder_finish(&builder, status ? status : dat_gmsh_take_mesh(3, &builder), solid);
    dat_gmsh_stop();
    return status;
}
