set(git_commit_source ${CMAKE_CURRENT_BINARY_DIR}/git_commit.c)
add_custom_target(dat_git_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${git_commit_source}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/git_commit.cmake
  BYPRODUCTS ${git_commit_source}
  COMMENT "Reading the git commit"
  VERBATIM)

add_library(dat_harness STATIC
  auditor.c experiment.c hardware.c help.c json_node.c interrupt.c list.c number.c options.c output_path.c progress.c run.c
  run_log.c settings.c start_frame.c suggestion.c summary.c text_file.c value.c warnings.c
  checkpoint.c earlier_run.c memory.c prepare.c resume.c world_parameters.c ${git_commit_source})
add_dependencies(dat_harness dat_git_commit)
target_include_directories(dat_harness PUBLIC ..)
target_link_libraries(dat_harness
  PUBLIC dat dat_headers PkgConfig::JANSSON m
  PRIVATE dat_audit dat_run_file dat_view HDF5::HDF5 PkgConfig::ZLIB OpenMP::OpenMP_C)

add_library(dat_scene_file STATIC scene_body.c scene_drivers.c scene_file.c)
target_link_libraries(dat_scene_file PUBLIC dat_harness dat_mesh)

add_executable(dat-run planar_link.c run_main.c)
target_link_libraries(dat-run PRIVATE dat_scene_file)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
