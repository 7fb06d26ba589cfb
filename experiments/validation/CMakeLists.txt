add_library(dat_validation STATIC dynamics.c shape.c sliding.c statics.c study.c trial.c)
target_include_directories(dat_validation PUBLIC ..)
target_link_libraries(dat_validation PUBLIC dat_harness OpenMP::OpenMP_C)

add_executable(dat-validation validation_main.c)
target_link_libraries(dat-validation PRIVATE dat_validation)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
