// Which format a mesh file is in. Only its extension decides, in either case.
#ifndef DAT_HARNESS_MESH_FORMAT_H
#define DAT_HARNESS_MESH_FORMAT_H

typedef enum {
    DAT_MESH_OBJ,
    DAT_MESH_PLY,
    DAT_MESH_STL,
    DAT_MESH_OFF,
    DAT_MESH_MSH,
    DAT_MESH_VTK,
    DAT_MESH_MEDIT,
    DAT_MESH_VTU,
    DAT_MESH_TETGEN_NODES,
    DAT_MESH_TETGEN_ELEMENTS,
    DAT_MESH_GLTF,
    DAT_MESH_GLB,
    DAT_MESH_HDF5,
    DAT_MESH_FORMAT_COUNT
} dat_mesh_format;

const char *dat_mesh_extension(dat_mesh_format format); // "obj", ...

// Refuses any other extension, and a file that is unreadable, empty or too large.
int dat_mesh_format_of(const char *path, dat_mesh_format *format);

#endif
