// Takes the place of the CUDA back end in a build without it.
#include "base/error.h"
#include "device/device.h"

dat_status dat_cuda_create(dat_device **out) {
    (void)out;
    return DAT_FAIL(DAT_ERR_DEVICE,
                    "no GPU can be used: this build has no CUDA back end, as it was made without a usable nvcc");
}
