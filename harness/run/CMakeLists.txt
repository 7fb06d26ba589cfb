# All that an experiment links.
add_library(dat_harness STATIC
  body_log.c experiment_main.c imbalance.c memory.c plan.c prepare.c resume.c run.c run_log.c run_state.c start_frame.c
  summary.c warnings.c)
target_link_libraries(dat_harness
  PUBLIC dat_audit dat_run_file dat_setup
  PRIVATE dat_view PkgConfig::ZLIB OpenMP::OpenMP_C)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
