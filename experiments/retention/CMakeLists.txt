add_library(dat_retention STATIC
  datasets.c plan.c printout.c sample.c soup.c statistics.c study.c tally.c variants.c)
target_include_directories(dat_retention PUBLIC ..)
target_link_libraries(dat_retention PUBLIC dat_harness dat_audit dat_run_file OpenMP::OpenMP_C)

add_executable(dat-retention retention_main.c)
target_link_libraries(dat-retention PRIVATE dat_retention)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
