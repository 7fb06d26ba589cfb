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

add_library(dat
  src/error.c src/truncator.c
  src/scene/bulk.c src/scene/drivers.c src/scene/scene.c src/scene/tets.c
  src/device/checked.c src/device/cpu.c src/device/host.c src/device/items.c src/device/team.c
  src/model/cloth.c src/model/colouring.c src/model/locality.c src/model/model.c src/model/motion.c src/model/swarm.c src/model/tets.c
  src/model/partition.c src/model/pool.c src/model/topology.c
  src/world/detection.c src/world/legs.c src/world/exchange.c src/world/execute.c src/world/inspect.c src/world/memory.c src/world/programs.c
  src/world/bodies.c src/world/scripts.c src/world/settings.c src/world/state.c src/world/world.c)
target_link_libraries(dat PUBLIC dat_headers PRIVATE dat_private_headers OpenMP::OpenMP_C m)
target_compile_definitions(dat PRIVATE DAT_VERSION="${PROJECT_VERSION}")

# The one kernel source, built for an instruction set that is chosen at run time.
function(dat_add_kernels name)
  add_library(dat_kernels_${name} OBJECT src/device/host_kernels.c)
  target_link_libraries(dat_kernels_${name} PRIVATE dat_private_headers)
  target_compile_definitions(dat_kernels_${name} PRIVATE DAT_KERNEL_TABLE=dat_kernels_${name})
  target_compile_options(dat_kernels_${name} PRIVATE ${ARGN})
  target_sources(dat PRIVATE $<TARGET_OBJECTS:dat_kernels_${name}>)
endfunction()

dat_add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  dat_add_kernels(avx2 -mavx2 -mfma -mpopcnt -mtune=haswell)
  target_compile_definitions(dat PRIVATE DAT_HAS_AVX2)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  # Without --fmad=false the GPU would round differently from the CPU.
  add_library(dat_cuda OBJECT src/device/cuda.cu)
  target_link_libraries(dat_cuda PRIVATE dat_private_headers)
  target_compile_options(dat_cuda PRIVATE --fmad=false -Xptxas=--warn-on-spills -Xcompiler=-Wall,-Wextra
    $<$<BOOL:${DAT_WERROR}>:--Werror=all-warnings>)
  set_target_properties(dat_cuda PROPERTIES CUDA_STANDARD 17)
  target_sources(dat PRIVATE $<TARGET_OBJECTS:dat_cuda>)
  target_link_libraries(dat PRIVATE CUDA::cudart_static stdc++)
else()
  target_sources(dat PRIVATE src/device/no_cuda.c)
endif()

dat_add_library_forms()

if(DAT_TESTS AND DAT_HARNESS)
  add_subdirectory(tests)
endif()
