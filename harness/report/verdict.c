#include "report/verdict.h"

#include "report/text.h"
#include "setup/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const dat_verdict_names[DAT_VERDICT_KINDS] = {"reproduced", "differs", "not measured"};

// The weakest of the runs behind a value.
typedef struct {
    size_t runs;
    dat_size size;
    bool gpu, one_device;
} standing;

static standing weigh_runs(const dat_evidence *evidence) {
    standing found = {0, DAT_SIZE_PAPER, true, true};
    const char *device = NULL;
    for (size_t i = 0; i < evidence->results->run_count; ++i) {
        const dat_result_run *run = &evidence->results->runs[i];
        if (!evidence->used[i]) continue;
        found.runs += 1;
        if (run->size < found.size) found.size = run->size;
        found.gpu &= strcmp(run->backend, dat_backend_name(DAT_BACKEND_CUDA)) == 0;
        found.one_device &= !device || strcmp(device, run->device) == 0;
        device = run->device;
    }
    return found;
}

// NULL if the value can be judged.
static char *find_obstacle(const dat_verdict *verdict, standing runs) {
    const dat_claim *claim = verdict->claim;
    const char *needed = dat_size_names[claim->size], *size = dat_size_names[runs.size];
    bool coarse = runs.size < claim->size, on_cpu = claim->needs_gpu && !runs.gpu;
    if (claim->unmeasured) return dat_text_format("%s", claim->unmeasured);
    if (verdict->evidence.gap) return dat_text_format("%s", verdict->evidence.gap);
    if (runs.runs == 0) return dat_text_format("its measure reads no run");
    if (isnan(verdict->value)) return dat_text_format("its measure has no finite value at %s size", size);
    if (coarse && on_cpu) return dat_text_format("needs %s size on a GPU; this is %s on a CPU", needed, size);
    if (coarse) return dat_text_format("needs %s size; this is %s", needed, size);
    if (on_cpu) return dat_text_format("needs a GPU; this is a CPU");
    if (claim->needs_gpu && !runs.one_device) return dat_text_format("its runs were timed on different GPUs");
    return NULL;
}

static char *with_units(const char *before, double value, const char *units) {
    bool spaced = *units && strcmp(units, "x") != 0 && strcmp(units, "%") != 0;
    return dat_text_format("%s%s%s%s", before, dat_text_round(value).text, spaced ? " " : "", units);
}

static char *describe_tolerance(const dat_claim *claim) {
    if (isinf(claim->most)) return with_units("at least ", claim->least, claim->units);
    if (isinf(claim->least)) return with_units("at most ", claim->most, claim->units);
    char from[64];
    snprintf(from, sizeof from, "%s to ", dat_text_round(claim->least).text);
    return with_units(from, claim->most, claim->units);
}

dat_verdict dat_verdict_judge(const dat_claim *claim, const dat_results *results) {
    dat_verdict verdict = {claim, DAT_NOT_MEASURED, NAN, .evidence = dat_evidence_start(results)};
    if (claim->measure) verdict.value = dat_evidence_compute(&verdict.evidence, claim->measure);
    if (isinf(verdict.value)) verdict.value = NAN;
    verdict.measured = isnan(verdict.value) ? dat_text_format("%s", "") : with_units("", verdict.value, claim->units);
    verdict.tolerance = describe_tolerance(claim);
    standing runs = weigh_runs(&verdict.evidence);
    verdict.reason = find_obstacle(&verdict, runs);
    if (verdict.reason) return verdict;
    verdict.kind = verdict.value >= claim->least && verdict.value <= claim->most ? DAT_REPRODUCED : DAT_DIFFERS;
    verdict.reason = dat_text_format("judged at %s size; expected %s", dat_size_names[runs.size], verdict.tolerance);
    return verdict;
}

void dat_verdict_free(dat_verdict *verdict) {
    free(verdict->measured);
    free(verdict->tolerance);
    free(verdict->reason);
    dat_evidence_free(&verdict->evidence);
}
