add_library(dat_timings STATIC collect.c paired.c timings.c)
target_link_libraries(dat_timings PUBLIC dat_report dat_run_file)

add_executable(dat-timings timings_main.c)
target_link_libraries(dat-timings PRIVATE dat_timings)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
