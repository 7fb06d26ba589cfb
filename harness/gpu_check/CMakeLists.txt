add_library(dat_gpu_check STATIC check_bodies.c check_scene.c stages.c)
target_link_libraries(dat_gpu_check PUBLIC dat_values)

add_executable(dat-gpu-check gpu_check_main.c)
target_link_libraries(dat-gpu-check PRIVATE dat_gpu_check)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
