add_library(dat_tool_fixture STATIC fixture.c)
target_link_libraries(dat_tool_fixture PUBLIC dat_test_support HDF5::HDF5)

dat_add_test(test_run_file dat_tool_fixture)
add_dependencies(test_run_file dat-table)

dat_add_test(test_damage dat_tool_fixture)
add_dependencies(test_damage dat-table)
