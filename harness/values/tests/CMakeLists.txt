dat_add_test(test_json_size dat_test_support dat_values)
add_dependencies(test_json_size dat-run)
