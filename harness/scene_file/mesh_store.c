#include "scene_file/mesh_store.h"

#include "base/failure.h"
#include "mesh/faces.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    double factors[3], element_size; // All 0 for a mesh as its file has it.
} filling;

typedef struct {
    char *path;
    filling filled;
    dat_mesh_data mesh;
} entry;

static const dat_mesh_data *find(const dat_mesh_store *store, const char *path, filling filled) {
    const entry *entries = store->entries.items;
    for (size_t i = 0; i < store->entries.count; ++i)
        if (memcmp(&entries[i].filled, &filled, sizeof filled) == 0 && strcmp(entries[i].path, path) == 0)
            return &entries[i].mesh;
    return NULL;
}

static int keep(dat_mesh_store *store, const char *path, filling filled, const dat_mesh_data *mesh) {
    entry added = {.path = strdup(path), .filled = filled};
    int status = added.path ? dat_mesh_copy(mesh, &added.mesh) : DAT_FAIL_MEMORY();
    if (!status && dat_list_append(&store->entries, &added, sizeof added)) return DAT_EXIT_DONE;
    free(added.path);
    dat_mesh_free(&added.mesh);
    return status ? status : DAT_FAIL_MEMORY();
}

int dat_mesh_store_load(dat_mesh_store *store, const char *path, dat_mesh_data *mesh) {
    const dat_mesh_data *known = find(store, path, (filling){0});
    if (known) return dat_mesh_copy(known, mesh);
    DAT_RETURN_IF_FAILED(dat_mesh_load(path, mesh));
    return keep(store, path, (filling){0}, mesh);
}

int dat_mesh_store_fill(dat_mesh_store *store, const char *path, const double factors[3], double element_size,
                        dat_mesh_data *mesh) {
    const filling filled = {{factors[0], factors[1], factors[2]}, element_size};
    const dat_mesh_data *known = find(store, path, filled);
    if (known) {
        dat_mesh_free(mesh);
        return dat_mesh_copy(known, mesh);
    }
    DAT_RETURN_IF_FAILED(dat_mesh_mend_in_place(mesh, path));
    DAT_RETURN_IF_FAILED(dat_mesh_make_solid(mesh, element_size, path));
    return keep(store, path, filled, mesh);
}

void dat_mesh_store_free(dat_mesh_store *store) {
    entry *entries = store->entries.items;
    for (size_t i = 0; i < store->entries.count; ++i) {
        free(entries[i].path);
        dat_mesh_free(&entries[i].mesh);
    }
    free(entries);
}
