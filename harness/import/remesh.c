#include "import/remesh.h"

#include "base/failure.h"

enum { SETTLING_ROUNDS = 10 };
static const double LONGEST = 4.0 / 3, SHORTEST = 0.75; // Of the size.
static const double GRADING = 0.5;                      // How fast the size grows away from a fine spot.
static const double REACH = 0.2;                        // Of the size: the bumps that projection looks past.
static const double FAIR_QUALITY = 0.3;                 // An edit may spoil triangles down to here.
static const double FLIP_DEPTH = 0.25;                  // Of the size: the most that a flip may move the surface.
static const double TURN_COSINE = 0.3;                  // The most that an edit may turn a triangle.

typedef struct {
    dat_surface surface;
    dat_shape *shape;
    const dat_list *fine_spots;
    double crease_gap;
} remesher;

typedef enum { ON_FACE, ON_CREASE, AT_CORNER } vertex_place;

double dat_size_at(const dat_list *fine_spots, vec3 p) {
    const dat_fine_spot *spots = fine_spots->items;
    double size = 1;
    for (size_t i = 0; i < fine_spots->count; ++i)
        if (GRADING * GRADING * distance_sq(p, spots[i].at) < 1)
            size = fmin(size, spots[i].size + GRADING * distance(p, spots[i].at));
    return size;
}

static double size_of_edge(const remesher *r, int32_t h) {
    return dat_size_at(r->fine_spots, mix(start_point(&r->surface, h), end_point(&r->surface, h), 0.5));
}

static vertex_place place_of(const dat_surface *s, int32_t v) {
    int creases = 0;
    FOR_EACH_SPOKE(s, v, h) creases += EDGE(s, h).sharp;
    return creases == 0 ? ON_FACE : creases == 2 && !VERTEX(s, v).corner ? ON_CREASE : AT_CORNER;
}

static bool is_first_half(const dat_surface *s, int32_t h) { return EDGE(s, h).from >= 0 && h < EDGE(s, h).twin; }

// 1 if equilateral, 0 if flat.
static double quality_of(vec3 a, vec3 b, vec3 c) {
    return 2 * sqrt(3) * length(normal_of(a, b, c)) / (distance_sq(a, b) + distance_sq(b, c) + distance_sq(c, a));
}

// Whether the triangles round v stay fit with v at `to`. Those that have the vertex `merged` are to vanish.
static bool can_move(const dat_surface *s, int32_t v, vec3 to, int32_t merged, double longest, double least_quality) {
    double worst_before = 1, worst_after = 1;
    FOR_EACH_SPOKE(s, v, h) {
        const vec3 b = end_point(s, h), c = apex_point(s, h);
        double before = quality_of(VERTEX(s, v).at, b, c);
        worst_before = fmin(worst_before, before);
        if (end_of(s, h) == merged || EDGE(s, previous(h)).from == merged) continue;
        if (distance(to, b) > fmax(longest, edge_length(s, h))) return false;
        if (before > 1e-6 && cosine(face_normal(s, h), normal_of(to, b, c)) < TURN_COSINE) return false;
        worst_after = fmin(worst_after, quality_of(to, b, c));
    }
    return worst_after >= fmin(worst_before, least_quality);
}

static dat_surface_vertex project(remesher *r, int32_t from, vec3 near, bool onto_crease) {
    dat_surface_vertex found = VERTEX(&r->surface, from);
    dat_shape_project(r->shape, &found, near, onto_crease, REACH * dat_size_at(r->fine_spots, near));
    return found;
}

// Walks from an edge to ever longer ones, until one is the longest of both its triangles. Splitting that makes no
// needle.
static int32_t longest_nearby(const dat_surface *s, int32_t h) {
    for (int32_t from = -1; from != h;) {
        from = h;
        const int32_t twin = EDGE(s, h).twin, sides[4] = {next(h), previous(h), next(twin), previous(twin)};
        for (int i = 0; i < 4; ++i)
            if (edge_length(s, sides[i]) > edge_length(s, h)) h = sides[i];
    }
    return h;
}

static bool split(remesher *r, int32_t h) {
    dat_surface *s = &r->surface;
    const vec3 middle = mix(start_point(s, h), end_point(s, h), 0.5);
    const dat_surface_vertex found = project(r, EDGE(s, h).from, middle, EDGE(s, h).sharp);
    const double longest = 0.75 * edge_length(s, h); // The new edges must be shorter, or splitting need not end.
    const int32_t v = (int32_t)s->vertices.count;
    if (!dat_surface_split(s, h, (dat_surface_vertex){.at = middle, .home = found.home})) return false;
    if (can_move(s, v, found.at, -1, longest, 0)) VERTEX(s, v).at = found.at;
    return true;
}

// Long, thin triangles would shatter if split all at once, so each round stops at edges of length `floor`.
static bool split_long_edges(remesher *r, double floor) {
    dat_surface *s = &r->surface;
    for (int32_t h = 0; h < (int32_t)s->edges.count; ++h)
        while (EDGE(s, h).from >= 0 && edge_length(s, h) > fmax(floor, LONGEST * size_of_edge(r, h)))
            if (!split(r, longest_nearby(s, h))) return false;
    return true;
}

static bool should_collapse(const remesher *r, int32_t h) {
    const dat_surface *s = &r->surface;
    if (EDGE(s, h).from < 0 || edge_length(s, h) >= SHORTEST) return false;
    const double size = size_of_edge(r, h), share = edge_length(s, h) / size;
    if (share >= SHORTEST) return false;
    const int32_t removed = EDGE(s, h).from, kept = end_of(s, h);
    const vertex_place place = place_of(s, removed);
    bool keeps_creases = place == ON_FACE || (place == ON_CREASE && EDGE(s, h).sharp);
    if (!keeps_creases && (share >= r->crease_gap || place > place_of(s, kept))) return false;
    // The shorter the edge, the longer the ones that may replace it.
    double longest = (LONGEST + SHORTEST - share) * size;
    return can_move(s, removed, VERTEX(s, kept).at, kept, longest, FAIR_QUALITY) && dat_surface_can_collapse(s, h);
}

static bool should_flip(const remesher *r, int32_t h) {
    const dat_surface *s = &r->surface;
    if (!is_first_half(s, h) || EDGE(s, h).sharp) return false;
    const vec3 a = start_point(s, h), b = end_point(s, h), c = apex_point(s, h), d = apex_point(s, EDGE(s, h).twin);
    const double before = fmin(quality_of(a, b, c), quality_of(b, a, d));
    if (fmin(quality_of(d, c, a), quality_of(c, d, b)) <= 1.01 * before) return false;
    const vec3 across = cross(between(a, b), between(c, d));
    if (fabs(dot(between(a, c), across)) > FLIP_DEPTH * size_of_edge(r, h) * length(across)) return false;
    const double fold = cosine(normal_of(d, c, a), normal_of(c, d, b));
    return fold > fmin(cosine(normal_of(a, b, c), normal_of(b, a, d)), 0.5) && dat_surface_can_flip(s, h);
}

// Towards the middle of its triangles, or of its two neighbours on a crease; along the surface.
static vec3 relaxed_point(const dat_surface *s, int32_t v, vertex_place place) {
    const vec3 at = VERTEX(s, v).at;
    vec3 pull = {0}, normal = {0};
    double weight = 0;
    FOR_EACH_SPOKE(s, v, h) {
        double own = place == ON_CREASE ? EDGE(s, h).sharp : length(face_normal(s, h));
        vec3 towards = place == ON_CREASE ? end_point(s, h) : mix(end_point(s, h), apex_point(s, h), 0.5);
        pull = advance(pull, own, between(at, towards)), weight += own;
        normal = advance(normal, 1, face_normal(s, h));
    }
    if (!(weight > 0 && dot(normal, normal) > 0)) return at;
    return advance(at, 0.7 / weight, advance(pull, -dot(pull, normal) / dot(normal, normal), normal));
}

static void relax(remesher *r, int32_t v) {
    dat_surface *s = &r->surface;
    const vertex_place place = place_of(s, v);
    if (VERTEX(s, v).out < 0 || place == AT_CORNER) return;
    const dat_surface_vertex moved = project(r, v, relaxed_point(s, v, place), place == ON_CREASE);
    if (can_move(s, v, moved.at, -1, INFINITY, FAIR_QUALITY)) VERTEX(s, v) = moved;
}

static bool even_out(remesher *r) {
    dat_surface *s = &r->surface;
    double longest = 0;
    for (int32_t h = 0; h < (int32_t)s->edges.count; ++h) longest = fmax(longest, edge_length(s, h));
    for (int settled = 0; settled < SETTLING_ROUNDS; settled += longest <= LONGEST) {
        longest /= 2;
        if (!split_long_edges(r, longest)) return false;
        for (int pass = 0; pass < 2; ++pass) {
            for (int32_t h = 0; h < (int32_t)s->edges.count; ++h)
                if (should_collapse(r, h)) dat_surface_collapse(s, h);
            for (int32_t h = 0; h < (int32_t)s->edges.count; ++h)
                if (should_flip(r, h)) dat_surface_flip(s, h);
        }
        for (int32_t v = 0; v < (int32_t)s->vertices.count; ++v) relax(r, v);
    }
    return true;
}

int dat_remesh(dat_shape *shape, const dat_list *fine_spots, double crease_gap, dat_mesh_data *mesh) {
    *mesh = (dat_mesh_data){0};
    remesher r = {.shape = shape, .fine_spots = fine_spots, .crease_gap = crease_gap};
    int status = dat_surface_copy(&shape->surface, &r.surface);
    if (!status) status = even_out(&r) ? dat_surface_export(&r.surface, mesh) : DAT_FAIL_MEMORY();
    dat_surface_free(&r.surface);
    return status;
}
