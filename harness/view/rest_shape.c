#include "view/rest_shape.h"

#include "base/failure.h"

#include <stdlib.h>

int dat_rest_shape_store(dat_run_writer *writer, const float *positions, int32_t vertex_count) {
    double *table = calloc((size_t)vertex_count, sizeof(double[3]));
    int status = table ? DAT_EXIT_DONE : DAT_FAIL_MEMORY();
    for (size_t i = 0; table && i < 3 * (size_t)vertex_count; i++) table[i] = positions[i];
    if (table && !dat_run_writer_add_table(writer, "/mesh/rest", "m", vertex_count, 3, table))
        status = DAT_FAIL(DAT_EXIT_RESOURCE, "%s", dat_run_file_error());
    free(table);
    if (status) dat_run_writer_close(writer, "failed");
    return status;
}
