// Every kernel: X(name, lanes for each element, stage). Element i writes only its own outputs, and reads none of the
// others', so the order of elements cannot matter. What several share they only raise, lower, or set to one value.
#ifndef DAT_KERNELS_LIST_H
#define DAT_KERNELS_LIST_H

#include "kernels/sim.h"

typedef enum { DAT_STAGE_DETECT, DAT_STAGE_SOLVE, DAT_STAGE_TRUNCATE, DAT_STAGE_OTHER, DAT_STAGE_COUNT } dat_stage;

#define DAT_KERNELS(X)                                      \
    X(check_survey, 1, DAT_STAGE_DETECT)                    \
    X(survey, 1, DAT_STAGE_DETECT)                          \
    X(bound_patch, DAT_LANES, DAT_STAGE_DETECT)             \
    X(key_patch, 1, DAT_STAGE_DETECT)                       \
    X(build_node, DAT_LANES, DAT_STAGE_DETECT)              \
    X(count_patch_pairs, DAT_LANES, DAT_STAGE_DETECT)       \
    X(list_patch_pairs, DAT_LANES, DAT_STAGE_DETECT)        \
    X(hit_patch_pair, DAT_LANES, DAT_STAGE_DETECT)          \
    X(hit_swept_pair, DAT_LANES, DAT_STAGE_DETECT)          \
    X(list_candidates, 1, DAT_STAGE_DETECT)                 \
    X(size_list, 1, DAT_STAGE_DETECT)                       \
    X(list_pairs, DAT_LANES, DAT_STAGE_DETECT)              \
    X(count_pairs, 1, DAT_STAGE_DETECT)                     \
    X(anchor, 1, DAT_STAGE_TRUNCATE)                        \
    X(anchor_isotropic, DAT_LANES, DAT_STAGE_TRUNCATE)      \
    X(truncate, DAT_LANES, DAT_STAGE_TRUNCATE)              \
    X(project, DAT_LANES, DAT_STAGE_TRUNCATE)               \
    X(limit_rigid_by_ball, 1, DAT_STAGE_TRUNCATE)           \
    X(propose_rigid, 1, DAT_STAGE_TRUNCATE)                 \
    X(limit_rigid_by_planes, DAT_LANES, DAT_STAGE_TRUNCATE) \
    X(end_rigid, DAT_LANES, DAT_STAGE_TRUNCATE)             \
    X(check_sweep, 1, DAT_STAGE_DETECT)                     \
    X(open_sweep, 1, DAT_STAGE_TRUNCATE)                    \
    X(find_impacts, DAT_LANES, DAT_STAGE_TRUNCATE)          \
    X(report_touching, 1, DAT_STAGE_TRUNCATE)               \
    X(find_plane_impacts, 1, DAT_STAGE_TRUNCATE)            \
    X(end_sweep, DAT_LANES, DAT_STAGE_TRUNCATE)             \
    X(check_ends, DAT_LANES, DAT_STAGE_TRUNCATE)            \
    X(find_tet_impacts, DAT_LANES, DAT_STAGE_TRUNCATE)      \
    X(find_colour_impacts, DAT_LANES, DAT_STAGE_TRUNCATE)   \
    X(check_tet_ends, DAT_LANES, DAT_STAGE_TRUNCATE)        \
    X(open_locks, 1, DAT_STAGE_TRUNCATE)                    \
    X(open_swept, 1, DAT_STAGE_TRUNCATE)                    \
    X(lock_planes, 1, DAT_STAGE_TRUNCATE)                   \
    X(lock_pairs, DAT_LANES, DAT_STAGE_TRUNCATE)            \
    X(lock_tets, DAT_LANES, DAT_STAGE_TRUNCATE)             \
    X(shorten, DAT_LANES, DAT_STAGE_TRUNCATE)               \
    X(advance_rigid, 1, DAT_STAGE_TRUNCATE)                 \
    X(accept, DAT_LANES, DAT_STAGE_TRUNCATE)                \
    X(note_angles, DAT_LANES, DAT_STAGE_SOLVE)              \
    X(solve, DAT_LANES, DAT_STAGE_SOLVE)                    \
    X(weigh_member, DAT_LANES, DAT_STAGE_SOLVE)             \
    X(sum_chunk, DAT_LANES, DAT_STAGE_SOLVE)                \
    X(solve_whole, 1, DAT_STAGE_SOLVE)                      \
    X(propose_stiff, 1, DAT_STAGE_SOLVE)                    \
    X(yield, 1, DAT_STAGE_SOLVE)                            \
    X(spread_tet, 1, DAT_STAGE_OTHER)                       \
    X(check_tet, 1, DAT_STAGE_OTHER)                        \
    X(begin_rigid, 1, DAT_STAGE_OTHER)                      \
    X(rewind_rigid, 1, DAT_STAGE_OTHER)                     \
    X(aim_rigid, 1, DAT_STAGE_OTHER)                        \
    X(finish_rigid, 1, DAT_STAGE_OTHER)                     \
    X(begin, 1, DAT_STAGE_OTHER)                            \
    X(rewind, 1, DAT_STAGE_OTHER)                           \
    X(predict, 1, DAT_STAGE_OTHER)                          \
    X(check_prediction, 1, DAT_STAGE_OTHER)                 \
    X(latch, 1, DAT_STAGE_OTHER)                            \
    X(take_wish, 1, DAT_STAGE_OTHER)                        \
    X(import_vertex, 1, DAT_STAGE_OTHER)                    \
    X(import_rigid, 1, DAT_STAGE_OTHER)                     \
    X(export_vertex, 1, DAT_STAGE_OTHER)                    \
    X(export_rigid, 1, DAT_STAGE_OTHER)                     \
    X(note_shortfall, 1, DAT_STAGE_OTHER)                   \
    X(finish, 1, DAT_STAGE_OTHER)                           \
    X(weigh, DAT_LANES, DAT_STAGE_OTHER)                    \
    X(figure, DAT_LANES, DAT_STAGE_OTHER)                   \
    X(least_distance, DAT_LANES, DAT_STAGE_OTHER)           \
    X(total, 1, DAT_STAGE_OTHER)

#define DAT_KERNEL_ID(name, lanes, stage) DAT_KERNEL_##name,
typedef enum { DAT_KERNELS(DAT_KERNEL_ID) DAT_KERNEL_COUNT } dat_kernel;

// A kernel built for a CPU.
typedef struct {
    void (*run)(const dat_sim *sim, dat_pass pass, int64_t first, int64_t last);
    int lanes;
    int least_slice; // Elements worth handing to a thread.
    dat_stage stage;
} dat_host_kernel;

extern const dat_host_kernel dat_kernels_portable[DAT_KERNEL_COUNT], dat_kernels_avx2[DAT_KERNEL_COUNT];

#endif
