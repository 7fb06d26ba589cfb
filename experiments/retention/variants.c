#include "retention/variants.h"

// The authors' isotropic bound of 0.42 d is gamma / 2 of the gap, and their planar one is gamma of a vertex's room. So
// `planar` is the variant that is as near its limit as `isotropic`.
static const dat_variant NAMED[DAT_NAMED_VARIANTS] = {
    [DAT_ISOTROPIC] = {"isotropic", DAT_METHOD_ISOTROPIC, 0.84F, 0, false},
    [DAT_PLANAR_AUTHORS] = {"planar_authors", DAT_METHOD_PLANAR, 0.42F, 0.45F, true},
    [DAT_PLANAR] = {"planar", DAT_METHOD_PLANAR, 0.84F, 0, true},
    [DAT_SLIDE] = {"slide", DAT_METHOD_SLIDE, 0.84F, 0, false},
    [DAT_DAP] = {"dap", DAT_METHOD_DAP, 0.84F, 0, false},
    [DAT_CCD] = {"ccd", DAT_METHOD_CCD, 0.84F, 0, true},
    [DAT_SWEPT] = {"swept", DAT_METHOD_SWEPT, 0.84F, 0, false},
    [DAT_CONTROL] = {"none", DAT_METHOD_NONE, 0.84F, 0, false},
};
const int dat_references[DAT_REFERENCES] = {DAT_ISOTROPIC, DAT_CCD};

static bool is_named(dat_method method) {
    for (int variant = 0; variant < DAT_NAMED_VARIANTS; variant++)
        if (NAMED[variant].method == method) return true;
    return false;
}

// Its name is NULL past the last.
dat_variant dat_variant_at(int variant) {
    if (variant < DAT_NAMED_VARIANTS) return NAMED[variant];
    dat_method method = 0;
    for (int place = DAT_NAMED_VARIANTS; dat_method_name(method); method++)
        if (!is_named(method) && place++ == variant) break;
    return (dat_variant){dat_method_name(method), method, NAMED[DAT_PLANAR].gamma, 0, false};
}

int dat_variant_count(void) {
    int count = 0;
    while (dat_variant_at(count).name) count++;
    return count;
}
