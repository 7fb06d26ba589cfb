// Takes the place of the CUDA back end in a build without nvcc.
#include "device/device.h"
#include "error.h"

dat_status dat_cuda_create(dat_device **out) {
    (void)out;
    return DAT_FAIL(DAT_ERR_DEVICE, "no GPU can be used: this build has no CUDA back end, as it was made without nvcc");
}
