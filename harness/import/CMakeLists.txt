if(NOT DAT_HAS_IMPORT)
  return()
endif()

# The readers that need no library.
add_library(dat_mesh_readers STATIC builder.c medit.c off.c ply.c scanner.c stl_text.c vtk.c)
target_link_libraries(dat_mesh_readers PUBLIC dat_mesh)

add_executable(dat-import
  crossings.c fill.c gmsh.c guard.c import_main.c interior.c msh.c quality.c read.c remesh.c shape.c slivers.c stl.c
  surface.c)
target_include_directories(dat-import SYSTEM PRIVATE ${GMSH_INCLUDE_DIR})
# Gmsh's own builds may export an HDF5 of another version, so ours must be loaded first.
add_library(dat_hdf5_then_gmsh INTERFACE)
target_link_libraries(dat_hdf5_then_gmsh INTERFACE HDF5::HDF5 ${GMSH_LIBRARY})
target_link_libraries(dat-import PRIVATE dat_mesh_readers dat_audit OpenMP::OpenMP_C PkgConfig::ASSIMP dat_hdf5_then_gmsh)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
