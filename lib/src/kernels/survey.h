// Where the broad phase takes each vertex to be, and when that no longer holds.
#ifndef DAT_KERNELS_SURVEY_H
#define DAT_KERNELS_SURVEY_H

#include "kernels/arc.h"
#include "kernels/vicinity.h"

// Unlisted pairs stay farther apart than the query radius until some vertex has used half of the margin; a little is
// kept back for rounding.
DAT_FN float survey_allowance(const dat_sim *s) { return 0.49f * s->candidate_margin; }

DAT_FN bool is_within_survey(const dat_sim *s, int64_t v, vec surveyed) {
    return vec_length_sq(vec_sub(vec_of(s->x[v]), surveyed)) <= survey_allowance(s) * survey_allowance(s);
}

// One element for each moving vertex, as a detection begins.
DAT_FN void kernel_check_survey(const dat_sim *s, dat_pass pass, int64_t v) {
    (void)pass;
    open_vicinity(s, v);
    if (!is_within_survey(s, v, vec_of(s->surveyed[v]))) s->control->stale = 1;
}

// A vertex is surveyed ahead of where it is, so that it may travel nearly twice as far. One too fast for that to last
// through the next step keeps its room for this step's sweeps instead.
DAT_FN vec place_to_survey(const dat_sim *s, int64_t v) {
    vec x = vec_of(s->x[v]), step = vec_scale(vec_of(s->velocity[v]), s->dt);
    float length = vec_length(step), most = 0.7f * survey_allowance(s);
    vec ahead = vec_add_scaled(x, step, lesser(most / length, 2));
    return length < most + survey_allowance(s) && is_within_survey(s, v, ahead) ? ahead : x;
}

// How far a sweep may take a vertex from where it was surveyed, with no pair missing from the candidates.
DAT_FN float sweep_allowance(const dat_sim *s) { return 0.45f * s->candidate_radius; }

// One element for each vertex. Those of the pass, if any, are about to sweep, and the candidates will hold whatever
// they could meet. Those of a long sweep are too many to keep, so its vertex is left looking unsurveyed.
DAT_FN void kernel_survey(const dat_sim *s, dat_pass pass, int64_t v) {
    dat_arc arc = arc_of(s, pass, (int32_t)v);
    s->surveyed[v] = row_of(pass.first == pass.last && v < s->moving_count ? place_to_survey(s, v) : vec_of(s->x[v]),
                            (float)arc_bulge(&arc));
    if (arc_sweep(&arc) > sweep_allowance(s)) s->surveyed[v].x = INFINITY;
}

#endif
