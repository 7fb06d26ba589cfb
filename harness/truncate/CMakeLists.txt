add_executable(dat-truncate request.c truncate_main.c)
target_link_libraries(dat-truncate PRIVATE dat_harness dat_audit dat_run_file OpenMP::OpenMP_C)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
