# The same objects make the static and the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-semantic-interposition>)

add_library(dat_headers INTERFACE)
target_include_directories(dat_headers INTERFACE include)

add_library(dat_private_headers INTERFACE)
target_include_directories(dat_private_headers INTERFACE src)
target_link_libraries(dat_private_headers INTERFACE dat_headers)
# Kernels pass vectors only between functions of one file, so GCC's note on their calling convention is moot.
target_compile_options(dat_private_headers INTERFACE "$<$<COMPILE_LANGUAGE:C>:-Wno-psabi;-fno-math-errno>")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/no_cuda[.]c$")
add_library(dat ${sources})
target_link_libraries(dat PUBLIC dat_headers PRIVATE dat_private_headers OpenMP::OpenMP_C m)
target_compile_definitions(dat PRIVATE DAT_VERSION="${PROJECT_VERSION}")

# A file that includes device/kernel.h is compiled again for each kind of processor. Any file may come to do so.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(kernel_sources "")
foreach(source IN LISTS sources)
  file(STRINGS "${source}" has_kernels REGEX "^#include \"device/kernel[.]h\"")
  if(has_kernels)
    list(APPEND kernel_sources "${source}")
  endif()
endforeach()

# dat_wrap_sources(OUT EXTENSION SOURCE...): files that only include those, for the compiler of another language.
function(dat_wrap_sources out extension)
  set(wrappers "")
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
    string(MAKE_C_IDENTIFIER "${name}" name)
    list(APPEND wrappers "${CMAKE_CURRENT_BINARY_DIR}/wrappers/${name}.${extension}")
    file(CONFIGURE OUTPUT "wrappers/${name}.${extension}" CONTENT "#include \"@source@\"\n" @ONLY)
  endforeach()
  set(${out} "${wrappers}" PARENT_SCOPE)
endfunction()

# dat_wrap_kernels(OUT EXTENSION): likewise for the kernels, with one file for each folder or solver, so that the headers
# that they share are compiled once. A source keeps its macros to itself, and in C++ its names too.
function(dat_wrap_kernels out extension)
  set(folders "")
  foreach(source IN LISTS kernel_sources)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}/lib/src" "${source}")
    string(REGEX MATCH "^(solver/[^/]+/|[^/]+/)" folder "${path}")
    if(NOT extension STREQUAL "c" AND folder MATCHES "^(device|dynamics|solver|world)/$")
      set(folder small/) # Each would take less time than nvcc's own headers.
    endif()
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    string(MAKE_C_IDENTIFIER "${path}" name)
    file(READ "${source}" text)
    string(REGEX REPLACE "\n#ifdef DAT_HOST_CODE.*" "" text "\n${text}")
    string(REGEX MATCHALL "\n#include [^ \n]+" includes "${text}")
    string(REGEX MATCHALL "\n#define [A-Za-z0-9_]+" macros "${text}")
    list(TRANSFORM macros REPLACE "#define" "#undef")
    if(extension STREQUAL "c")
      string(CONCAT text "#include \"${source}\"" ${macros} "\n")
    else()
      string(CONCAT text ${includes} "\nnamespace ${name} {\n#include \"${source}\"\n}" ${macros} "\n")
    endif()
    string(APPEND text_of_${folder} "${text}")
    list(APPEND folders ${folder})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    file(CONFIGURE OUTPUT "wrappers/${folder}kernels.${extension}" CONTENT "@text_of_${folder}@" @ONLY)
  endforeach()
  list(TRANSFORM folders REPLACE ".+" "${CMAKE_CURRENT_BINARY_DIR}/wrappers/\\0kernels.${extension}")
  set(${out} "${folders}" PARENT_SCOPE)
endfunction()

# On CUDA the kernels of these files can share a launch: see device/cuda/chain.h. Each is compiled once more for that.
set(chained_sources dynamics/rigids.c device/latch.c truncation/inversion.c
  truncation/methods/planar.c truncation/projection.c truncation/rigid.c truncation/rounds.c truncation/truncator.c
  solver/vbd/body_blocks.c solver/vbd/spin_blocks.c solver/vbd/vertex_blocks.c)
list(TRANSFORM chained_sources REPLACE ".+" "#include \"\\0\"\n")
list(JOIN chained_sources "" chained_sources)
file(CONFIGURE OUTPUT wrappers/chained_sources.h CONTENT "@chained_sources@" @ONLY)
set(wrapper_folder "${CMAKE_CURRENT_BINARY_DIR}/wrappers")
file(GLOB cuda_back_end CONFIGURE_DEPENDS src/device/cuda/*.cu)
if(DAT_UNITY) # The chain changes how every kernel is read, and so stays apart.
  list(FILTER cuda_back_end EXCLUDE REGEX "/chain[.]cu$")
  list(TRANSFORM cuda_back_end REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN cuda_back_end "" text)
  file(CONFIGURE OUTPUT wrappers/back_end.cu CONTENT "@text@" @ONLY)
  set(cuda_back_end "${CMAKE_CURRENT_SOURCE_DIR}/src/device/cuda/chain.cu" "${wrapper_folder}/back_end.cu")
endif()

# dat_add_objects(NAME SOURCE...)
function(dat_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE dat_private_headers)
  target_sources(dat PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# dat_add_kernels(NAME OPTIONS SOURCE...)
function(dat_add_kernels name options)
  dat_add_objects(${name} ${ARGN})
  target_compile_options(${name} PRIVATE ${options})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # So that lint reads each file once.
endfunction()

dat_wrap_kernels(kernel_folders c)
set(cpu_sources ${kernel_sources})
if(DAT_UNITY)
  set(cpu_sources ${kernel_folders})
endif()

set(avx2_instructions -mavx2 -mfma -mpopcnt -mtune=haswell)
if((DAT_SANITIZE OR DAT_LOCAL) AND NOT CMAKE_CROSSCOMPILING)
  include(CheckCSourceRuns)
  check_c_source_runs([[int main(void) { return !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"); }]]
                      DAT_BUILDER_HAS_AVX2)
endif()

set(portable_options -DDAT_FOR_PORTABLE)
if(DAT_SANITIZE AND DAT_BUILDER_HAS_AVX2)
  # This build runs only where it is made, so one form of each kernel serves both `cpu` and `checked`.
  list(APPEND portable_options ${avx2_instructions})
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_options -DDAT_FOR_AVX2 ${avx2_instructions})
  dat_add_kernels(dat_avx2 "${avx2_options}" ${cpu_sources})
  target_compile_definitions(dat PRIVATE DAT_HAS_AVX2)
  # The kernels that run short of registers gain a tenth from those of AVX-512, at the same width and with the same bits.
  set(crowded_sources collision/hits.c collision/narrow_phase.c collision/sieve.c solver/vbd/vertex_blocks.c
    truncation/pair_limits.c)
  list(TRANSFORM crowded_sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/src/")
  set(avx512_options -DDAT_FOR_AVX512 -mavx512vl -mavx512dq -mavx512bw -mfma -mpopcnt -mprefer-vector-width=256
    -mtune=icelake-server)
  dat_add_kernels(dat_avx512 "${avx512_options}" ${crowded_sources})
  set_source_files_properties(${crowded_sources} PROPERTIES COMPILE_DEFINITIONS DAT_HAS_AVX512)
  # Here the portable form is a fallback. At -O3 it takes twice as long to compile, and runs no faster.
  # With little inlined, GCC cannot see how many points a hull has.
  list(APPEND portable_options $<$<CONFIG:Release>:-O2> -DDAT_AS_FALLBACK $<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
    $<$<C_COMPILER_ID:GNU>:-fno-inline-functions> $<$<C_COMPILER_ID:GNU>:-fno-inline-functions-called-once>)
  if(DAT_LOCAL AND DAT_BUILDER_HAS_AVX2)
    list(APPEND portable_options ${avx2_instructions}) # Splitting wide vectors is most of its time to compile.
  endif()
endif()
dat_add_kernels(dat_portable "${portable_options}" ${cpu_sources})

if(CMAKE_CUDA_COMPILER_LOADED)
  dat_wrap_kernels(cuda_sources cu)
  dat_add_objects(dat_cuda ${cuda_back_end} ${cuda_sources})
  target_include_directories(dat_cuda PRIVATE "${wrapper_folder}")
  # Without --fmad=false the GPU would round differently from the CPU.
  target_compile_options(dat_cuda PRIVATE --fmad=false -Xfatbin=-compress-all -Xcompiler=-Wall,-Wextra)
  if(DAT_WERROR)
    target_compile_options(dat_cuda PRIVATE --Werror=all-warnings)
    set(limits "${CMAKE_CURRENT_SOURCE_DIR}/stack_limits.txt")
    set_source_files_properties(${cuda_sources} src/device/cuda/chain.cu
      PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-spills OBJECT_DEPENDS "${limits}")
    set_property(TARGET dat_cuda PROPERTY CUDA_COMPILER_LAUNCHER
      "${PROJECT_SOURCE_DIR}/scripts/check-stacks" "${limits}" ${CMAKE_CUDA_COMPILER_LAUNCHER})
  endif()
  set_target_properties(dat_cuda PROPERTIES CUDA_STANDARD 17)
  target_link_libraries(dat PRIVATE CUDA::cudart_static stdc++)
else()
  dat_add_objects(dat_no_cuda_device src/device/no_cuda.c)
  dat_add_kernels(dat_no_cuda -DDAT_FOR_NO_CUDA ${kernel_folders})
endif()

dat_add_library_forms()

if(DAT_TESTS AND DAT_HARNESS)
  add_subdirectory(tests)
endif()
