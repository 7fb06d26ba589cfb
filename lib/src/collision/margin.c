#include "collision/margin.h"

#include "device/kernel.h"

// The work of a broad phase for a patch or a pair of them, over that of a detection for an item.
#define DAT_PATCH_WORK 40
#define DAT_WIDEST 2 // Times the query radius.

// A wider margin may well double the items, so it must be cheap even then.
DAT_THREAD_KERNEL(adapt_margin, DAT_STAGE_DETECT, (dat_references, references), (dat_patches, patches),
                  (dat_patch_pairs, patch_pairs), (dat_pairs, pairs)) {
    dat_reference_control *control = references->control;
    int64_t items = pairs->lists.buffer.size->length - (pairs->primitives.count - pairs->primitives.first_guard);
    int64_t of_search = DAT_PATCH_WORK * (patches->count + patch_pairs->buffer.size->length),
            of_items = (control->detections - 1) * items;
    float change = of_search > 8 * of_items ? 1.5f : of_search < 2 * of_items ? 0.5f : 1;
    float margin = lesser(change * (references->margin + control->widening), DAT_WIDEST * pairs->query_radius);
    float widening = greater(margin - references->margin, 0);
    if (control->detections > 1 && change != 1 && widening != control->widening) // The present one counts too.
        control->widening = widening, control->may_keep = 0;
    control->detections = 1;
}

#ifdef DAT_HOST_CODE

void dat_margin_adapt(dat_program *program, const dat_references *references, const dat_patches *patches,
                      const dat_patch_pairs *patch_pairs, const dat_pairs *pairs) {
    launch_adapt_margin(program, dat_times(1), references, patches, patch_pairs, pairs);
}

#endif
