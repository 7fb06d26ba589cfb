# The harness's exact audit is the judge of these tests.
add_library(dat_rig STATIC reference.c rig.c rig_bodies.c)
target_link_libraries(dat_rig PUBLIC dat_internal dat_audit dat_private_headers PkgConfig::CMOCKA m)

foreach(name arcs detection endurance forces guarantee impact interface model motion projection same_bits truncator
    beams inversion plasticity rigid_bodies scripts snapshots solids swept team vicinity)
  dat_add_test(test_${name} dat_rig)
endforeach()
set_tests_properties(test_beams test_endurance test_guarantee test_inversion test_swept PROPERTIES LABELS slow)

# The sanitizers cannot follow coroutines.
if(NOT DAT_SANITIZE)
  dat_add_test(test_lanes_as_threads dat_rig)
  target_sources(test_lanes_as_threads PRIVATE ../src/device/host_kernels.c)
  target_compile_definitions(test_lanes_as_threads PRIVATE DAT_LANES_AS_THREADS DAT_KERNEL_TABLE=dat_kernels_threads)
endif()
