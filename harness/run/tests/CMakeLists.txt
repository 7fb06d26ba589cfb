dat_add_test(test_experiment_main dat_test_support dat_harness)
dat_add_test(test_run_loop dat_test_support dat_values)
add_dependencies(test_run_loop dat-run)

add_library(dat_same_run STATIC same_run.c)
target_link_libraries(dat_same_run PUBLIC dat_test_support PRIVATE HDF5::HDF5)
dat_add_test(test_resume dat_same_run HDF5::HDF5)
add_dependencies(test_resume dat-run)
dat_add_test(test_all_bodies dat_same_run dat_harness)
add_dependencies(test_all_bodies dat-audit)
dat_add_test(test_script_lag dat_test_support)
add_dependencies(test_script_lag dat-run)
add_test(NAME test_fallback COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_fallback" $<TARGET_FILE:dat-run>
  "${PROJECT_SOURCE_DIR}/data/scenes/drape.json" "${CMAKE_C_COMPILER}")
