// The layout of a Cholesky factor. A panel is a run of columns of blocks that share their rows. It is stored as strips
// of four rows of blocks, and a strip as one column of 12 numbers after another, so that products read straight on.
#ifndef DAT_LINEAR_PANELS_H
#define DAT_LINEAR_PANELS_H

#include "linear/elimination.h"

#define DAT_STRIP_NODES 4
#define DAT_STRIP 12
#define DAT_WIDEST_PANEL 16 // [blocks]: its top square stays in the nearest cache.

typedef struct {
    int64_t values;        // Where its strips start.
    int32_t column, width; // [blocks]
    int32_t rows, height;  // Where its rows are listed, and how many. The first are its own columns.
    int32_t strip, strips; // The number of its first among all, and how many.
    int32_t first_entry, last_entry, first_update, last_update;
} dat_panel;

// A block of the matrix. A panel's are in the order of their rows.
typedef struct {
    int32_t code;   // As in dat_graph
    int32_t offset; // In the panel's values
} dat_entry;

// What a panel takes from an earlier one, whose rows from `first` up to `last` are among its columns.
typedef struct {
    int32_t source, first, last;
    int32_t offsets; // Where those of the source's rows are listed, from the strip that has `first` on.
} dat_update;

typedef struct {
    dat_panel *panels;
    int32_t *nodes; // By column
    int32_t *rows;
    dat_entry *entries;
    dat_update *updates;
    int32_t *offsets; // Of a source's row in the values of the panel that it updates, or -1.
} dat_panel_lists;

// On the host.
typedef struct {
    dat_panel_lists lists;
    int32_t panel_count, column_count, row_count, entry_count, update_count, offset_count, strip_count;
    int64_t value_count;
    int32_t *parents; // By panel, which are in postorder; -1 for a root.
    double *costs;    // By panel: of its updates and its factoring.
} dat_panel_layout;

// `originals` gives the node of the matrix that each of the graph's is a copy of. Null means itself.
dat_status dat_panels_lay_out(const dat_graph *graph, const int32_t *originals, const dat_elimination *tree,
                              dat_pool *pool, dat_panel_layout *out);

#endif
