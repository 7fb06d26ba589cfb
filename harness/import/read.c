#include "import/read.h"

#include "import/guard.h"
#include "import/readers.h"
#include "mesh/check.h"
#include "mesh/format.h"
#include "mesh/mesh_file.h"
#include "mesh/obj.h"
#include "mesh/weld.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static dat_reader *const READERS[DAT_MESH_FORMAT_COUNT] = {
    [DAT_MESH_PLY] = dat_read_ply, [DAT_MESH_STL] = dat_read_stl,   [DAT_MESH_OFF] = dat_read_off,
    [DAT_MESH_MSH] = dat_read_msh, [DAT_MESH_VTK] = dat_read_vtk,   [DAT_MESH_MEDIT] = dat_read_medit,
    [DAT_MESH_VTU] = dat_read_vtu, [DAT_MESH_GLTF] = dat_read_gltf, [DAT_MESH_GLB] = dat_read_gltf};

static int read_bytes(const char *path, dat_reader *reader, dat_builder *builder) {
    int descriptor = open(path, O_RDONLY), status = DAT_EXIT_DONE;
    struct stat file = {0};
    char *bytes = descriptor >= 0 && fstat(descriptor, &file) == 0
                      ? mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : MAP_FAILED;
    if (bytes == MAP_FAILED) status = DAT_FAIL(DAT_EXIT_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (descriptor >= 0) close(descriptor);
    if (status) return status;

    dat_scanner scanner = dat_scanner_of(path, bytes, (size_t)file.st_size);
    builder->path = path;
    dat_guard_begin(path, "it is damaged, and cannot be read", 5 + 1e-6 * (double)file.st_size);
    status = reader(&scanner, builder);
    dat_guard_end();
    munmap(bytes, (size_t)file.st_size);
    return status;
}

// `path` names either file of the pair. The other's extension is in the same case.
static int read_tetgen_file(const char *path, dat_mesh_format format, dat_reader *reader, dat_builder *builder) {
    const char *given = strrchr(path, '.') + 1;
    char own[PATH_MAX + 8];
    snprintf(own, sizeof own, "%.*s%s", (int)(given - path), path, dat_mesh_extension(format));
    for (char *c = strrchr(own, '.'); *c && isupper((unsigned char)*given); ++c) *c = (char)toupper(*c);
    DAT_RETURN_IF_FAILED(dat_mesh_format_of(own, &format));
    const int status = read_bytes(own, reader, builder);
    builder->path = path;
    return status;
}

static int read_with_builder(const char *path, dat_mesh_format format, bool is_pose, dat_mesh_data *mesh) {
    dat_builder builder = {.path = path, .is_pose = is_pose};
    if (READERS[format]) return dat_builder_finish(&builder, read_bytes(path, READERS[format], &builder), mesh);
    int status = read_tetgen_file(path, DAT_MESH_TETGEN_NODES, dat_read_tetgen_nodes, &builder);
    if (!status) status = read_tetgen_file(path, DAT_MESH_TETGEN_ELEMENTS, dat_read_tetgen_elements, &builder);
    return dat_builder_finish(&builder, status, mesh);
}

static int read_file(const char *path, bool is_pose, dat_mesh_data *mesh) {
    *mesh = (dat_mesh_data){0};
    dat_mesh_format format;
    DAT_RETURN_IF_FAILED(dat_mesh_format_of(path, &format));
    DAT_RETURN_IF_FAILED(format == DAT_MESH_OBJ    ? (is_pose ? dat_obj_read_pose : dat_obj_read)(path, mesh)
                         : format == DAT_MESH_HDF5 ? dat_mesh_file_read(path, mesh)
                                                   : read_with_builder(path, format, is_pose, mesh));
    DAT_RETURN_IF_FAILED((is_pose ? dat_mesh_check_pose_numbers : dat_mesh_check_numbers)(mesh, path));
    // STL has no vertex numbers, and Assimp does not promise to keep glTF's.
    return format == DAT_MESH_STL || format == DAT_MESH_GLTF || format == DAT_MESH_GLB ? dat_mesh_weld_all(mesh)
                                                                                       : DAT_EXIT_DONE;
}

int dat_import_read(const char *path, dat_mesh_data *mesh) { return read_file(path, false, mesh); }
int dat_import_read_pose(const char *path, dat_mesh_data *pose) { return read_file(path, true, pose); }
