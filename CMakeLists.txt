cmake_minimum_required(VERSION 3.22)
project(planar-dat VERSION 0.1.0 LANGUAGES C)

option(DAT_HARNESS "Build the programs, which need HDF5, Jansson, Embree and libpng" ${PROJECT_IS_TOP_LEVEL})
option(DAT_TESTS "Build the tests, which need cmocka" OFF)
option(DAT_CUDA "Build the CUDA back end if nvcc is found" ON)
option(DAT_WERROR "Treat compiler warnings as errors" OFF)
option(DAT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Without contraction every back end rounds alike.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wstrict-prototypes;-Wvla;-ffp-contract=off>"
  "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${DAT_WERROR}>>:-Werror>")
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_DEFAULT_SOURCE>)
if(DAT_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=address,undefined)
endif()

if(DAT_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    # Machine code for Hopper, and PTX that the driver compiles for any other card from Turing on.
    set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "GPUs to build for")
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
  endif()
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
if(DAT_HARNESS OR DAT_TESTS)
  find_package(PkgConfig REQUIRED)
endif()

if(DAT_TESTS)
  enable_testing()
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  # dat_add_test(NAME LIBRARY...): NAME.c, a cmocka program, becomes build/tests/NAME.
  function(dat_add_test name)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA m ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME ${name} COMMAND ${name})
  endfunction()
endif()

add_subdirectory(lib)
if(DAT_HARNESS)
  add_subdirectory(harness)
  add_subdirectory(experiments)
  add_subdirectory(examples)
endif()
