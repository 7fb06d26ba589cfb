// What pairs are made of. The primitives are numbered in one row: the vertices, the triangles, and the edges.
#ifndef DAT_COLLISION_PRIMITIVES_H
#define DAT_COLLISION_PRIMITIVES_H

#include "device/memory.h"
#include "geometry/points.h"
#include "model/layout.h"

#define DAT_MOST_OF_A_SORT (1 << 27)

// The last edges are guards, which keep a triangle from going flat. They come in twos, and each pairs with its twin
// alone. The first of two is a vertex, as an edge of no length.
typedef struct {
    int32_t first_triangle, first_edge, first_guard, count;
    dat_int4 *triangles; // As the layout has them.
    dat_couple *edges;
} dat_primitives;

// The primitives that hold each vertex, itself too, by the kind of pair that they make.
typedef struct {
    int32_t *first[DAT_PAIR_KINDS]; // By vertex, and one more, into at
    int32_t *at[DAT_PAIR_KINDS];    // Two groups of zeros follow.
    bool are_coloured;              // None holds two vertices of one colour.
} dat_holders;

// The first of the sort that a primitive pairs with.
DAT_FN int32_t first_other(const dat_primitives *primitives, int32_t own) {
    return own >= primitives->first_edge      ? primitives->first_edge
           : own < primitives->first_triangle ? primitives->first_triangle
                                              : 0;
}

// `couples` are of a vertex and a triangle, or of two edges, each numbered among its own sort.
DAT_FN wcorners gather_pair_corners(const dat_primitives *primitives, dat_pair_kind kind, wcouple couples) {
    if (kind == DAT_PAIR_EDGE_EDGE) {
        wcouple a = wgather_couples(primitives->edges, couples.a), b = wgather_couples(primitives->edges, couples.b);
        wcorners ends = {{a.a, a.b, b.a, b.b}};
        return ends;
    }
    wcorners triangle = wgather_corners(primitives->triangles, couples.b);
    wcorners corners = {{couples.a, triangle.at[0], triangle.at[1], triangle.at[2]}};
    return corners;
}

DAT_FN dat_int4 pair_corners(const dat_primitives *primitives, dat_pair_kind kind, dat_couple couple) {
    if (kind == DAT_PAIR_EDGE_EDGE) {
        dat_int4 ends = {{primitives->edges[couple.a].a, primitives->edges[couple.a].b, primitives->edges[couple.b].a,
                          primitives->edges[couple.b].b}};
        return ends;
    }
    const int32_t *triangle = primitives->triangles[couple.b].at;
    dat_int4 corners = {{couple.a, triangle[0], triangle[1], triangle[2]}};
    return corners;
}

// `holders` may be null.
dat_status dat_primitives_create(dat_primitives *primitives, dat_holders *holders, dat_device *device,
                                 const dat_layout *layout, bool guards_borders);

#endif
