add_test(NAME test_sweep COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_sweep" "${PROJECT_BINARY_DIR}")
set_tests_properties(test_sweep PROPERTIES LABELS slow COST 10)
add_test(NAME test_stale COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_stale" "${PROJECT_BINARY_DIR}")
set_tests_properties(test_stale PROPERTIES LABELS slow COST 10)
add_test(NAME test_missing_parts COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_missing_parts" "${PROJECT_BINARY_DIR}")
set_tests_properties(test_missing_parts PROPERTIES LABELS slow)
add_test(NAME test_bench COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_bench" "${PROJECT_BINARY_DIR}")
set_tests_properties(test_bench PROPERTIES LABELS slow COST 10)

# A program without the sanitizers cannot load a library that has them.
if(DAT_INSTALL AND NOT DAT_SANITIZE)
  add_test(NAME test_install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_install" "${PROJECT_BINARY_DIR}")
  set_tests_properties(test_install PROPERTIES COST 10) # So that the last to start are short.
endif()
add_test(NAME test_check_layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_check_layers")
add_test(NAME test_check_stacks COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_check_stacks")
add_test(NAME test_faulty_mechanism COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_faulty_mechanism")
