# What the tests of the harness, the experiments and the examples share.
add_library(dat_test_support STATIC support.c)
target_link_libraries(dat_test_support PUBLIC dat_run_file PkgConfig::CMOCKA)
