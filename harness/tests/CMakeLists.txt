# What the tests of the harness, the experiments and the examples share.
add_library(dat_test_support STATIC asserts.c support.c)
target_link_libraries(dat_test_support PUBLIC dat_run_file PkgConfig::CMOCKA)

# cmocka's comparisons of reals pass on NaN. Renamed to what nothing defines, they keep a test that uses one from linking.
foreach(comparison float_equal float_not_equal double_equal double_not_equal)
  set_property(TARGET PkgConfig::CMOCKA APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
               _assert_${comparison}=use_assert_near_not_assert_${comparison})
endforeach()

dat_add_test(test_asserts dat_test_support)
