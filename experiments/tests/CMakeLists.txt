dat_add_test(test_experiments dat_test_support)
add_dependencies(test_experiments dat-cloth-layers dat-cloth-twist dat-audit)
set_tests_properties(test_experiments PROPERTIES LABELS slow)

dat_add_test(test_studies dat_test_support)
add_dependencies(test_studies dat-cloth-collision dat-cloth-twist dat-convergence dat-audit)
