add_library(dat_physics_support STATIC physics.c)
target_link_libraries(dat_physics_support PUBLIC dat_validation dat_test_support)

foreach(name test_physics_friction test_physics_impacts test_physics_stiffness)
  dat_add_test(${name} dat_physics_support)
  set_tests_properties(${name} PROPERTIES LABELS slow)
endforeach()

dat_add_test(test_crossed_collider dat_test_support)
add_dependencies(test_crossed_collider dat-run)

dat_add_test(test_validation dat_test_support)
add_dependencies(test_validation dat-validation)

dat_add_test(test_distance dat_test_support)
add_dependencies(test_distance dat-distance dat-solid-pile)
