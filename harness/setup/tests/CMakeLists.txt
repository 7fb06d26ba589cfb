dat_add_test(test_flags dat_test_support dat_values)
add_dependencies(test_flags dat-run)
