// From a closed surface to tets. The work is done about the origin, in units of the element size.
#include "import/fill.h"

#include "base/failure.h"
#include "import/crossings.h"
#include "import/guard.h"
#include "import/interior.h"
#include "import/quality.h"
#include "import/remesh.h"
#include "import/slivers.h"
#include "mesh/check.h"

#include <stdlib.h>

enum { MOST_REFINEMENTS = 8, MOST_FINE_SPOTS = 1000, MOST_ELEMENTS = 10000000 };
enum { PATIENCE = 2 }; // A small crossing in the given surface may vanish within this many refinements.
static const double CREASE_GAP = 0.3;
static const double VOLUME_TOLERANCE = 0.1, POOR_QUALITY = 0.01; // Beyond these, it warns.

typedef struct {
    double area, volume;
} extent;

static extent measure(const dat_surface *s) {
    extent sum = {0};
    for (int32_t h = 0; h < (int32_t)s->edges.count; h += 3) {
        sum.area += length(face_normal(s, h)) / 2;
        sum.volume += volume_of(VERTEX(s, 0).at, start_point(s, h), end_point(s, h), apex_point(s, h));
    }
    sum.volume = fabs(sum.volume);
    return sum;
}

static double thickness(extent of) { return 2 * of.volume / of.area; } // Were it a plate.

// About 2,000 triangles, and more where that would make them longer than the body is thick.
static double suitable_size(extent of) { return fmax(fmin(sqrt(of.area / 800), thickness(of)), sqrt(of.area / 20000)); }

static bool add_fine_spots(const dat_mesh_data *surface, const bool *crossed, dat_list *spots) {
    const dat_list earlier = *spots;
    for (int32_t t = 0; t < surface->triangle_count && spots->count < MOST_FINE_SPOTS; ++t) {
        if (!crossed[t]) continue;
        const int32_t *corners = &surface->triangles[3 * (size_t)t];
        vec3 at = mix(mix(vec3_at(surface->positions, corners[0]), vec3_at(surface->positions, corners[1]), 0.5),
                      vec3_at(surface->positions, corners[2]), 1.0 / 3);
        double size = dat_size_at(&(dat_list){.items = spots->items, .count = earlier.count}, at);
        if (dat_size_at(spots, at) < 0.9 * size) continue;
        if (!dat_list_append(spots, &(dat_fine_spot){at, 0.5 * size}, sizeof(dat_fine_spot))) return false;
    }
    return true;
}

static int refine_crossings(const dat_mesh_data *surface, dat_list *spots, bool *clean) {
    bool *crossed = calloc((size_t)surface->triangle_count, sizeof *crossed);
    dat_pair_tally pairs = {0};
    int status = crossed ? dat_find_crossings(surface, crossed, &pairs) : DAT_FAIL_MEMORY();
    if (!status && !add_fine_spots(surface, crossed, spots)) status = DAT_FAIL_MEMORY();
    *clean = pairs.violations == 0;
    free(crossed);
    return status;
}

static int refuse_if_crossed(const dat_mesh_data *given, const char *name) {
    dat_pair_tally pairs;
    DAT_RETURN_IF_FAILED(dat_find_crossings(given, NULL, &pairs));
    if (pairs.violations == 0) return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "%s: triangle %d meets triangle %d, so the surface bounds no solid", name,
                    pairs.first[0], pairs.first[1]);
}

// Coarse triangles cut through thin parts and narrow gaps. There they are made finer, until none crosses another.
static int remesh_cleanly(const dat_mesh_data *given, dat_shape *shape, const char *name, dat_mesh_data *surface) {
    const double crease_gap = fmin(CREASE_GAP, thickness(measure(&shape->surface)) / 2); // A plate keeps its rim.
    dat_list spots = {0};
    bool clean = false;
    int status = DAT_EXIT_DONE;
    for (int round = 0; round <= MOST_REFINEMENTS && spots.count < MOST_FINE_SPOTS && !status && !clean; ++round) {
        dat_mesh_free(surface);
        status = dat_remesh(shape, &spots, crease_gap, surface);
        if (!status) status = refine_crossings(surface, &spots, &clean);
        if (!status && !clean && (round == PATIENCE || spots.count == MOST_FINE_SPOTS))
            status = refuse_if_crossed(given, name);
    }
    free(spots.items);
    if (status || clean) return status;
    return DAT_FAIL(DAT_EXIT_INPUT, "%s has walls or gaps too thin for the element size; give a smaller one", name);
}

static int measure_closed(const dat_mesh_data *mesh, const char *name, extent *measured) {
    dat_surface surface;
    int status = dat_surface_build(mesh, name, &surface);
    if (!status) *measured = measure(&surface);
    dat_surface_free(&surface);
    return status;
}

// *remeshed is measured as the given surface is, so the two compare however their parts are wound.
static int fill_at_unit_size(dat_mesh_data *mesh, const char *name, extent *remeshed) {
    dat_shape shape;
    dat_mesh_data surface = {0}, solid = {0};
    int status = dat_shape_build(mesh, name, &shape);
    if (!status) status = remesh_cleanly(mesh, &shape, name, &surface);
    if (!status) status = measure_closed(&surface, name, remeshed);
    if (!status) status = dat_mesh_interior(&surface, name, &solid);
    if (!status) status = dat_peel_slivers(&solid);
    dat_shape_free(&shape);
    dat_mesh_free(&surface);
    dat_mesh_free(mesh);
    *mesh = solid;
    return status;
}

static void warn_if_poor(const dat_mesh_data *solid, double volume_kept, double size, const char *name) {
    const dat_tet_summary tets = dat_summarise_tets(solid);
    if (fabs(volume_kept - 1) > VOLUME_TOLERANCE)
        warnx("warning: %s: at element size %.3g, the tets hold %.0f%% of the surface's volume", name, size,
              100 * volume_kept);
    if (tets.least_quality < POOR_QUALITY)
        warnx("warning: %s: at element size %.3g, the flattest tet has quality %.2g; a smaller size may mend it", name,
              size, tets.least_quality);
}

int dat_fill_with_tets(dat_mesh_data *mesh, double element_size, const char *name) {
    extent given = {0}, remeshed = {0};
    DAT_RETURN_IF_FAILED(measure_closed(mesh, name, &given));
    const double size = element_size > 0 ? element_size : suitable_size(given);
    const double elements = 6 * given.volume / (size * size * size) + 3 * given.area / (size * size);
    if (!(elements <= MOST_ELEMENTS))
        return DAT_FAIL(DAT_EXIT_INPUT, "%s: element size %g would give about %.2g tets, and the limit is %d", name,
                        size, elements, MOST_ELEMENTS);
    double low[3], high[3];
    dat_mesh_bounds(mesh, low, high);
    const double diagonal = distance(vec3_at(low, 0), vec3_at(high, 0));
    if (size > diagonal)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s: element size %g is more than the whole mesh, which is %.3g across", name,
                        size, diagonal);
    dat_mesh_translate(mesh, (double[]){-low[0], -low[1], -low[2]});
    dat_mesh_scale(mesh, (double[]){1 / size, 1 / size, 1 / size});
    dat_guard_begin(name, "it cannot be filled at this element size", 60 + 1e-3 * (elements + mesh->triangle_count));
    int status = fill_at_unit_size(mesh, name, &remeshed);
    dat_guard_end();
    if (status) return status;
    dat_mesh_scale(mesh, (double[]){size, size, size});
    dat_mesh_translate(mesh, low);
    DAT_RETURN_IF_FAILED(dat_mesh_check_numbers(mesh, name));
    warn_if_poor(mesh, remeshed.volume * size * size * size / given.volume, size, name);
    return dat_mesh_check_as(mesh, DAT_BODY_SOLID, name);
}
