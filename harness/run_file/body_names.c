#include "run_file/body_names.h"

#include "run_file/watchdog.h"

#include <stdlib.h>

bool dat_body_names_read(hid_t file, const char *path, int32_t body_count, dat_body_names *names) {
    *names = (dat_body_names){0};
    hid_t dataset = H5Dopen2(file, "/bodies/name", H5P_DEFAULT), space = H5Dget_space(dataset), type = H5Tcopy(dataset);
    bool read = true;
    if (H5Sget_simple_extent_npoints(space) == body_count && H5Tget_class(type) == H5T_STRING &&
        H5Tis_variable_str(type) == 0) {
        names->size = H5Tget_size(type) + 1;
        H5Tset_size(type, names->size);
        H5Tset_strpad(type, H5T_STR_NULLTERM);
        names->text = calloc((size_t)body_count + 1, names->size);
        read = names->text ? dat_watchdog_read(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, names->text) >= 0 ||
                                 dat_run_file_fail(path, "cannot read /bodies/name")
                           : dat_run_file_out_of_memory(path);
    }
    H5Tclose(type);
    H5Sclose(space);
    H5Dclose(dataset);
    if (read) dat_run_file_begin(); // An absence is not the cause of a later failure.
    return read;
}
