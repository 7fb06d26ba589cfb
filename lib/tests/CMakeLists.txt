# The harness's exact audit is the judge of these tests. Some of its folders have the names of ours, which go first.
add_library(dat_rig_objects OBJECT reference.c rig.c rig_bodies.c rig_features.c rig_rods.c)
target_link_libraries(dat_rig_objects PUBLIC dat_private_headers dat_audit PkgConfig::CMOCKA m)
add_library(dat_rig STATIC)
target_link_libraries(dat_rig PUBLIC dat_rig_objects dat_internal)

foreach(name arcs balance detection endurance fuzz guarantee impact interface model motion projection same_bits truncator
    beams inversion long_steps plasticity rigid_bodies scripts settings snapshots solids swept team drift
    barrier converged doubles impossible potentials touches)
  dat_add_test(test_${name} dat_rig)
endforeach()
foreach(name adaptation animation colliders contact_forces custom_method feature_bits garments global_dap items joints
    rod_contact rod_elasticity)
  dat_add_test(test_${name} dat_rig)
endforeach()
add_library(dat_linear_problem STATIC linear_problem.c)
target_link_libraries(dat_linear_problem PUBLIC dat_rig)
dat_add_test(test_linear dat_linear_problem)
dat_add_test(test_iterations dat_linear_problem)
add_library(dat_stiffness STATIC stiffness.c)
target_link_libraries(dat_stiffness PUBLIC dat_rig)
foreach(target dat_stiffness test_drift) # The kernels that they call take long to optimise.
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${DAT_SANITIZE}>,-Og,-O1> -DDAT_AS_FALLBACK
    $<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endforeach()
dat_add_test(test_forces dat_stiffness)
dat_add_test(test_hessians dat_stiffness)
set_tests_properties(test_beams test_endurance test_fuzz test_guarantee test_inversion test_swept PROPERTIES LABELS slow)
set_tests_properties(test_guarantee PROPERTIES COST 50) # So that it starts early.

if(DAT_SANITIZE)
  set_tests_properties(test_animation test_garments test_global_dap PROPERTIES COST 10)
  return() # The sanitizers cannot follow coroutines.
endif()

# dat_compile_for_stand_in(TARGET): its CUDA sources, wrapped as C++.
enable_language(CXX)
set(stand_in "${CMAKE_CURRENT_SOURCE_DIR}/cuda_stand_in")
function(dat_compile_for_stand_in target)
  target_include_directories(${target} PRIVATE "${stand_in}")
  target_link_libraries(${target} PUBLIC dat_private_headers)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  target_precompile_headers(${target} PRIVATE "${stand_in}/cuda_runtime.h") # It comes before every source.
  # The C++ compiler must round as it is told, and leave fmaf whole. Fortified, longjmp refuses to change stacks.
  target_compile_options(${target} PRIVATE -O1 -ffp-contract=off -fno-builtin-fmaf -U_FORTIFY_SOURCE
    -Wall -Wextra -Wno-unknown-pragmas $<$<BOOL:${DAT_WERROR}>:-Werror>)
  # Without the inlining that nvcc does, GCC cannot see that a hull has a point.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endfunction()

dat_wrap_sources(back_end cpp ${cuda_back_end})
dat_wrap_kernels(kernels cpp)
add_library(dat_on_stand_in STATIC cuda_stand_in/graphs.cpp cuda_stand_in/memory.cpp cuda_stand_in/runtime.cpp
  cuda_stand_in/threads.cpp ${back_end} ${kernels}
  $<TARGET_OBJECTS:dat> $<TARGET_OBJECTS:dat_portable> $<$<TARGET_EXISTS:dat_avx2>:$<TARGET_OBJECTS:dat_avx2>>
  $<$<TARGET_EXISTS:dat_avx512>:$<TARGET_OBJECTS:dat_avx512>>)
dat_compile_for_stand_in(dat_on_stand_in)
target_include_directories(dat_on_stand_in PRIVATE "${wrapper_folder}")
target_link_libraries(dat_on_stand_in PUBLIC OpenMP::OpenMP_C m)
add_dependencies(dat_on_stand_in dat)
dat_add_test(test_cuda dat_rig_objects dat_on_stand_in)
add_subdirectory(trial)
add_executable(test_cuda_items test_items.c)
target_link_libraries(test_cuda_items PRIVATE dat_rig_objects dat_on_stand_in)
add_test(NAME test_cuda_items COMMAND test_cuda_items)
add_test(NAME test_cuda_items_unguarded COMMAND test_cuda_items)
set_tests_properties(test_cuda_items PROPERTIES ENVIRONMENT DAT_TEST_BACKEND=cuda)
set_tests_properties(test_cuda_items_unguarded PROPERTIES ENVIRONMENT "DAT_TEST_BACKEND=cuda;DAT_CUDA_WITHOUT=conditions")

# Apart from the tests that go to a GPU in the bundle.
set_target_properties(test_cuda test_cuda_items test_trial_method
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/stand_in)
