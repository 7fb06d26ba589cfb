// How a kernel is written, once for every back end:
//
//     DAT_GROUP_KERNEL(shorten, DAT_STAGE_TRUNCATE, (dat_vertices, vertices), (dat_leg_data, leg)) { ... }
//
// The body gets a pointer to each struct that is named, and `i`, its element. It writes only that element's outputs and
// reads none of the others', so their order cannot matter. What several share they only raise, lower, count up, or set
// to one value. Under DAT_HOST_CODE the same file then has launch_shorten(program, extent, vertices, leg).
//
// The file is compiled for its host code, and without that once for each instruction set and for CUDA. The files of a
// folder may then be compiled as one, so outside their host code they must not share a name. Nor may any two kernels.
#ifndef DAT_DEVICE_KERNEL_H
#define DAT_DEVICE_KERNEL_H

#include "device/program.h"
#include "math/lanes.h"

// An element is one lane's work, and may not talk to other lanes.
#define DAT_THREAD_KERNEL(name, stage, ...) DAT_KERNEL(name, stage, 1, 256, 1, __VA_ARGS__)
// Likewise, for elements of a hundred nanoseconds or more.
#define DAT_HEAVY_KERNEL(name, stage, ...) DAT_KERNEL(name, stage, 1, 16, 1, __VA_ARGS__)
// An element is the work of a group of lanes.
#define DAT_GROUP_KERNEL(name, stage, ...) DAT_KERNEL(name, stage, DAT_LANES, 16, 1, __VA_ARGS__)
// Likewise, for elements that mostly return at once.
#define DAT_LIGHT_GROUP_KERNEL(name, stage, ...) DAT_KERNEL(name, stage, DAT_LANES, 64, 1, __VA_ARGS__)
// Likewise, for elements so long that each is worth handing to a thread.
#define DAT_TASK_KERNEL(name, stage, ...) DAT_KERNEL(name, stage, DAT_LANES, 1, 1, __VA_ARGS__)
// A group takes `tile_size` elements from `i` on, at most DAT_BATCH.
#define DAT_TILE_KERNEL(name, stage, ...) DAT_KERNEL(name, stage, DAT_LANES, 16, DAT_BATCH, __VA_ARGS__)
// Likewise, for elements that mostly return at once.
#define DAT_LIGHT_TILE_KERNEL(name, stage, ...) DAT_KERNEL(name, stage, DAT_LANES, 256, DAT_BATCH, __VA_ARGS__)

#define DAT_KERNEL(name, stage, lanes, least_slice, tile, ...)           \
    DAT_KERNEL_BODY(name, __VA_ARGS__);                                  \
    DAT_KERNEL_ENTRY(name, stage, lanes, least_slice, tile, __VA_ARGS__) \
    DAT_KERNEL_BODY(name, __VA_ARGS__)

#define DAT_KERNEL_BODY(name, ...)                                                                      \
    DAT_FN void kernel_##name(DAT_EACH(DAT_AS_POINTER, __VA_ARGS__), __attribute__((unused)) int64_t i, \
                              __attribute__((unused)) int32_t tile_size)

// F(place, type, name) for each (type, name), with commas between.
#define DAT_EACH(F, ...)                                                                                       \
    DAT_NINTH(__VA_ARGS__, DAT_EACH_8, DAT_EACH_7, DAT_EACH_6, DAT_EACH_5, DAT_EACH_4, DAT_EACH_3, DAT_EACH_2, \
              DAT_EACH_1, )                                                                                    \
    (F, __VA_ARGS__)
#define DAT_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define DAT_UNWRAP(...) __VA_ARGS__
#define DAT_APPLY(F, ...) F(__VA_ARGS__)
#define DAT_EACH_1(F, a) DAT_APPLY(F, 0, DAT_UNWRAP a)
#define DAT_EACH_2(F, a, b) DAT_EACH_1(F, a), DAT_APPLY(F, 1, DAT_UNWRAP b)
#define DAT_EACH_3(F, a, b, c) DAT_EACH_2(F, a, b), DAT_APPLY(F, 2, DAT_UNWRAP c)
#define DAT_EACH_4(F, a, b, c, d) DAT_EACH_3(F, a, b, c), DAT_APPLY(F, 3, DAT_UNWRAP d)
#define DAT_EACH_5(F, a, b, c, d, e) DAT_EACH_4(F, a, b, c, d), DAT_APPLY(F, 4, DAT_UNWRAP e)
#define DAT_EACH_6(F, a, b, c, d, e, f) DAT_EACH_5(F, a, b, c, d, e), DAT_APPLY(F, 5, DAT_UNWRAP f)
#define DAT_EACH_7(F, a, b, c, d, e, f, g) DAT_EACH_6(F, a, b, c, d, e, f), DAT_APPLY(F, 6, DAT_UNWRAP g)
#define DAT_EACH_8(F, a, b, c, d, e, f, g, h) DAT_EACH_7(F, a, b, c, d, e, f, g), DAT_APPLY(F, 7, DAT_UNWRAP h)
#define DAT_AS_POINTER(place, type, name) const type *name
#define DAT_AS_RESTRICTED(place, type, name) const type *restrict name
#define DAT_AS_NAME(place, type, name) name
#define DAT_AS_SIZE(place, type, name) sizeof(type)
#define DAT_AS_ARGUMENT(place, type, name) arguments[place]

// `restrict` tells the compiler that no store changes the structs, which it would forget if the loop were inlined.
#define DAT_KERNEL_LOOP(loop, name, tile, ...)                                                                      \
    DAT_RARE_FN void run_##name(DAT_EACH(DAT_AS_RESTRICTED, __VA_ARGS__), int64_t first, int64_t last) {            \
        for (int64_t i = first; i < last; i += (tile))                                                              \
            kernel_##name(DAT_EACH(DAT_AS_NAME, __VA_ARGS__), i, last - i < (tile) ? (int32_t)(last - i) : (tile)); \
    }                                                                                                               \
    void loop(const void *const *arguments, int64_t first, int64_t last) {                                          \
        run_##name(DAT_EACH(DAT_AS_ARGUMENT, __VA_ARGS__), first, last);                                            \
    }

#if defined(DAT_FOR_CHAIN)
#include "device/cuda/link.h"

#define DAT_AS_LINKED(place, type, name) (const type *)(chain.bytes + link.arguments[place])
#define DAT_KERNEL_ENTRY(name, stage, lanes, least_slice, tile, ...)                              \
    template <> struct dat_chained<__COUNTER__> {                                                 \
        static constexpr const char *NAME = #name;                                                \
        DAT_FN void run(const dat_chain &chain, const dat_link &link, int64_t count) {            \
            for (int64_t i = thread_number() / (lanes); i < count; i += thread_count() / (lanes)) \
                kernel_##name(DAT_EACH(DAT_AS_LINKED, __VA_ARGS__), i, 1);                        \
        }                                                                                         \
    };

#elif defined(__CUDACC__)
#include "device/cuda/grid.h"

#define DAT_AS_CONSTANT(place, type, name) const __grid_constant__ type name
#define DAT_AS_ADDRESS(place, type, name) &name
#define DAT_KERNEL_ENTRY(name, stage, lanes, least_slice, tile, ...)                                 \
    static __global__ void __launch_bounds__(DAT_LARGEST_BLOCK, 1)                                   \
        grid_##name(dat_grid grid, DAT_EACH(DAT_AS_CONSTANT, __VA_ARGS__)) {                         \
        int64_t count = enter_grid(grid, stage);                                                     \
        for (int64_t i = thread_number() / (lanes); i < count; i += thread_count() / (lanes))        \
            kernel_##name(DAT_EACH(DAT_AS_ADDRESS, __VA_ARGS__), i, 1);                              \
    }                                                                                                \
    extern "C" int dat_cuda_kernel_##name(int blocks, int threads, void **arguments, void *stream) { \
        return cudaLaunchKernel<decltype(grid_##name)>(grid_##name, blocks, threads, arguments, 0,   \
                                                       (cudaStream_t)stream);                        \
    }

#elif defined(DAT_FOR_NO_CUDA)
#define DAT_KERNEL_ENTRY(name, ...)                                                       \
    int dat_cuda_kernel_##name(int blocks, int threads, void **arguments, void *stream) { \
        return (void)blocks, (void)threads, (void)arguments, (void)stream, -1;            \
    }

#elif defined(DAT_FOR_AVX512)
#define DAT_KERNEL_ENTRY(name, stage, lanes, least_slice, tile, ...) \
    DAT_KERNEL_LOOP(dat_avx512_kernel_##name, name, tile, __VA_ARGS__)

#elif defined(DAT_FOR_AVX2)
#define DAT_KERNEL_ENTRY(name, stage, lanes, least_slice, tile, ...) \
    DAT_KERNEL_LOOP(dat_avx2_kernel_##name, name, tile, __VA_ARGS__)

#elif defined(DAT_FOR_PORTABLE)
#define DAT_KERNEL_ENTRY(name, stage, lanes, least_slice, tile, ...) \
    DAT_KERNEL_LOOP(dat_portable_kernel_##name, name, tile, __VA_ARGS__)

#else
#define DAT_HOST_CODE

#ifdef DAT_HAS_AVX2
#define DAT_AVX2_LOOP(name) dat_avx2_kernel_##name
#else
#define DAT_AVX2_LOOP(name) NULL
#endif
#ifdef DAT_HAS_AVX512 // Only a few files do.
#define DAT_AVX512_LOOP(name) dat_avx512_kernel_##name
#else
#define DAT_AVX512_LOOP(name) DAT_AVX2_LOOP(name)
#endif
#define DAT_KERNEL_ENTRY(name, stage, lanes, least_slice, tile, ...)                                                \
    dat_loop dat_portable_kernel_##name, dat_avx2_kernel_##name, dat_avx512_kernel_##name;                          \
    dat_grid_launcher dat_cuda_kernel_##name;                                                                       \
    static void launch_##name(dat_program *program, dat_extent extent, DAT_EACH(DAT_AS_POINTER, __VA_ARGS__)) {     \
        static const dat_kernel kernel = {#name,                                                                    \
                                          {DAT_EACH(DAT_AS_SIZE, __VA_ARGS__)},                                     \
                                          stage,                                                                    \
                                          lanes,                                                                    \
                                          least_slice,                                                              \
                                          {dat_portable_kernel_##name, DAT_AVX2_LOOP(name), DAT_AVX512_LOOP(name)}, \
                                          dat_cuda_kernel_##name};                                                  \
        dat_program_launch(program, &kernel, extent,                                                                \
                           (const void *[DAT_MOST_ARGUMENTS]){DAT_EACH(DAT_AS_NAME, __VA_ARGS__)});                 \
    }
#endif

#endif
