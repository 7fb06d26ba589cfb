#include "collision/kept_hits.h"

#include "device/kernel.h"

// Counts those of a patch, and writes them from `to` on if it `writes`.
DAT_FN int32_t take_kept(const dat_kept_hits *kept, const dat_patches *patches, const dat_patch_pairs *patch_pairs,
                         int64_t patch, bool writes, int64_t to) {
    if (patches->are_renewed[patch]) return 0;
    int32_t count = 0;
    for (int64_t at = patch_pairs->of_patch.offsets[patch]; at < patch_pairs->of_patch.offsets[patch + 1]; at++) {
        if (is_renewed(patches, patch_pairs->at[at]) || hit_count(&patch_pairs->hits[at]) == 0) continue;
        if (writes) kept->seconds[to + count] = patch_pairs->at[at].b, kept->hits[to + count] = patch_pairs->hits[at];
        count++;
    }
    return count;
}

// These three take an element for each moving patch.
DAT_HEAVY_KERNEL(count_kept_hits, DAT_STAGE_DETECT, (dat_kept_hits, kept), (dat_patches, patches),
                 (dat_patch_pairs, patch_pairs)) {
    kept->of_patch.counts[i] = take_kept(kept, patches, patch_pairs, i, false, 0);
}

DAT_HEAVY_KERNEL(save_hits, DAT_STAGE_DETECT, (dat_kept_hits, kept), (dat_patches, patches),
                 (dat_patch_pairs, patch_pairs)) {
    if (kept->of_patch.counts[i] > 0) take_kept(kept, patches, patch_pairs, i, true, kept->of_patch.offsets[i]);
}

// Their patches' boxes are as they were, so each pair has been found again.
DAT_HEAVY_KERNEL(restore_hits, DAT_STAGE_DETECT, (dat_kept_hits, kept), (dat_patch_pairs, patch_pairs)) {
    int64_t from = kept->of_patch.offsets[i], end = kept->of_patch.offsets[i + 1];
    for (int64_t at = patch_pairs->of_patch.offsets[i]; from < end && at < patch_pairs->of_patch.offsets[i + 1]; at++)
        if (patch_pairs->at[at].b == kept->seconds[from]) patch_pairs->hits[at] = kept->hits[from++];
}

DAT_THREAD_KERNEL(size_kept_hits, DAT_STAGE_DETECT, (dat_kept_hits, kept), (dat_patches, patches), (dat_stop, stop)) {
    fit_buffer(&kept->buffer, stop, kept->of_patch.offsets[patches->moving_count]);
}

#ifdef DAT_HOST_CODE

static dat_status allocate(dat_buffer *buffer) {
    DAT_ALLOCATE(buffer->device, ((dat_kept_hits *)buffer)->seconds, buffer->capacity);
    DAT_ALLOCATE(buffer->device, ((dat_kept_hits *)buffer)->hits, buffer->capacity);
    return DAT_OK;
}

dat_status dat_kept_hits_create(dat_kept_hits *kept, dat_device *device, const dat_patches *patches, int64_t capacity) {
    static const dat_buffer_kind kind = {1, DAT_LONGEST_LIST, DAT_LIST_ADVICE, allocate};
    DAT_TRY(dat_memory_allocate_tally(device, &kept->of_patch, patches->moving_count));
    return dat_buffer_create(&kept->buffer, device, &kind, capacity > 0 ? capacity : patches->count);
}

void dat_kept_hits_save(dat_program *program, dat_kept_hits *kept, const dat_patches *patches,
                        const dat_patch_pairs *patch_pairs) {
    dat_extent moving = dat_times(patches->moving_count);
    launch_count_kept_hits(program, moving, kept, patches, patch_pairs);
    dat_program_scan(program, moving, &kept->of_patch);
    launch_size_kept_hits(program, dat_times(1), kept, patches, dat_buffer_stop(program, &kept->buffer));
    launch_save_hits(program, moving, kept, patches, patch_pairs);
}

void dat_kept_hits_restore(dat_program *program, const dat_kept_hits *kept, const dat_patches *patches,
                           const dat_patch_pairs *patch_pairs) {
    launch_restore_hits(program, dat_times(patches->moving_count), kept, patch_pairs);
}

#endif
