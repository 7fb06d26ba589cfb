add_library(dat_shapes STATIC shapes.c twist.c)
target_link_libraries(dat_shapes PUBLIC dat_harness)

foreach(name cloth-collision cloth-layers cloth-twist convergence)
  string(REPLACE "-" "_" source ${name})
  add_executable(dat-${name} ${source}.c)
  target_link_libraries(dat-${name} PRIVATE dat_shapes)
endforeach()
target_sources(dat-convergence PRIVATE long_step.c)

add_subdirectory(retention)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
