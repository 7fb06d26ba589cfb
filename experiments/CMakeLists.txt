add_library(dat_shapes STATIC shapes.c)
target_link_libraries(dat_shapes PUBLIC dat m)

foreach(name cloth-layers cloth-twist)
  string(REPLACE "-" "_" source ${name})
  add_executable(dat-${name} ${source}.c)
  target_link_libraries(dat-${name} PRIVATE dat_harness dat_shapes)
endforeach()

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
