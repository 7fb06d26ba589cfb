#include "mesh/format.h"

#include "base/failure.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *dat_mesh_extension(dat_mesh_format format) {
    static const char *const EXTENSIONS[DAT_MESH_FORMAT_COUNT] = {"obj", "ply",  "stl", "off",  "msh", "vtk", "mesh",
                                                                  "vtu", "node", "ele", "gltf", "glb", "h5"};
    return EXTENSIONS[format];
}

static int check_file(const char *path, dat_mesh_format format) {
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(file.st_mode)) return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: it is not a regular file", path);
    if (file.st_size == 0) return DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: it is empty", path);
    if (file.st_size > INT32_MAX && format != DAT_MESH_OBJ && format != DAT_MESH_HDF5)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s is too large: a file of this format may have 2 GiB", path);
    return DAT_EXIT_DONE;
}

int dat_mesh_format_of(const char *path, dat_mesh_format *format) {
    const char *dot = strrchr(path, '.');
    for (*format = 0; dot && *format < DAT_MESH_FORMAT_COUNT; ++*format)
        if (strcasecmp(dot + 1, dat_mesh_extension(*format)) == 0) return check_file(path, *format);
    return DAT_FAIL(DAT_EXIT_INPUT,
                    "%s: unknown kind of mesh, expected .obj, .ply, .stl, .off, .msh, .vtk, .vtu, .mesh, .node, .ele, "
                    ".gltf, .glb or .h5",
                    path);
}
