#include "run/tests/same_run.h"

#include "run_file/bookmark.h"
#include "tests/support.h"

#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

static dat_bytes read_whole(hid_t group, const char *name) {
    hid_t dataset = H5Dopen2(group, name, H5P_DEFAULT);
    if (dataset < 0) fail_msg("%s is missing", name);
    hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    dat_bytes whole = {.size = (size_t)H5Sget_simple_extent_npoints(space) * H5Tget_size(type)};
    whole.at = malloc(whole.size + 1);
    assert_true(whole.size == 0 || H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, whole.at) >= 0);
    H5Sclose(space);
    H5Tclose(type);
    H5Dclose(dataset);
    return whole;
}

static herr_t compare_dataset(hid_t group, const char *name, const H5L_info_t *link, void *other_group) {
    (void)link;
    dat_bytes one = read_whole(group, name), other = read_whole(*(hid_t *)other_group, name);
    bool same = one.size == other.size && (strstr(name, "_ms") || memcmp(one.at, other.at, one.size) == 0);
    free(one.at);
    free(other.at);
    if (!same) fail_msg("%s differs", name);
    return 0;
}

void assert_same_run(const char *path, const char *other_path) {
    char *status = strdup(dat_test_attribute(path, "status"));
    assert_string_equal(status, dat_test_attribute(other_path, "status"));
    free(status);
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT), other = H5Fopen(other_path, H5F_ACC_RDONLY, H5P_DEFAULT);
    static const char *const GROUPS[] = {"mesh", "bodies", "frames", "steps", "findings"};
    for (size_t i = 0; i < sizeof GROUPS / sizeof *GROUPS; ++i) {
        hid_t group = H5Gopen2(file, GROUPS[i], H5P_DEFAULT), other_group = H5Gopen2(other, GROUPS[i], H5P_DEFAULT);
        assert_true(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, compare_dataset, &other_group) >= 0);
        H5Gclose(group);
        H5Gclose(other_group);
    }
    H5Fclose(file);
    H5Fclose(other);
}
