#include "collision/collision.h"

#include "collision/detected.h"
#include "collision/margin.h"
#include "collision/shortlists.h"

static void set_radii(dat_collision *collision, const dat_collision_def *def) {
    collision->pairs.query_radius = def->query_radius;
    collision->references.margin = def->candidate_margin * def->query_radius;
    collision->tree.radius = collision->references.radius = 1.01f * def->query_radius + collision->references.margin;
}

dat_status dat_collision_create(dat_collision *collision, dat_model *model, const dat_layout *layout,
                                const dat_collision_def *def, bool allows_touching) {
    int64_t capacity = def->list_capacity > 0 ? def->list_capacity : 2 * (int64_t)layout->moving_count;
    collision->model = model;
    collision->references = (dat_references){.velocity = def->velocity, .dt = def->dt};
    collision->pairs = (dat_pairs){.contact_radius = def->contact_radius,
                                   .rest_exclusion = def->rest_exclusion,
                                   .allows_touching = allows_touching};
    set_radii(collision, def);
    DAT_TRY(dat_references_create(&collision->references, model));
    dat_pairs *pairs = &collision->pairs;
    DAT_TRY(dat_primitives_create(&pairs->primitives, def->detects ? &pairs->holders : NULL, model->device, layout,
                                  def->guards_borders));
    DAT_TRY(dat_patches_create(&collision->patches, model->device, layout, &pairs->primitives));
    DAT_TRY(dat_tree_create(&collision->tree, model->device, layout, collision->patches.count,
                            collision->references.radius));
    collision->tree.widening = &collision->references.control->widening;
    DAT_TRY(dat_patch_pairs_create(&collision->patch_pairs, model->device, collision->patches.moving_count, capacity));
    DAT_TRY(dat_candidates_create(&collision->candidates, model->device, &pairs->primitives, def->searches, capacity));
    if (!def->searches && def->candidate_margin > 0) // Otherwise each search renews every reference that moves.
        DAT_TRY(dat_kept_hits_create(&collision->kept_hits, model->device, &collision->patches, def->list_capacity));
    if (!def->detects) return DAT_OK;
    DAT_TRY(dat_pairs_create(pairs, model, &collision->patches, capacity));
    return def->finds_forces ? dat_shortlists_create(pairs, model) : DAT_OK;
}

dat_status dat_collision_resize(dat_collision *collision, const dat_collision_def *def) {
    dat_device *device = collision->model->device;
    dat_reference_control stale = {.stale = 1};
    DAT_TRY(dat_upload(device, collision->references.control, &stale, 1, sizeof stale));
    set_radii(collision, def);
    device->memory.generation++; // A compiled program holds copies of the radii.
    return DAT_OK;
}

// It ends with its own gate shut, so it stays shut behind a closed outer gate.
static void run_broad_phase(dat_program *program, dat_collision *c, const dat_vertices *vertices,
                            const dat_swept_search *search) {
    const dat_moves *moves = search ? &search->moves : NULL;
    const int32_t *outer_gate = program->gate;
    bool keeps = c->kept_hits.buffer.size && !search;
    program->gate = &c->references.control->stale;
    if (keeps) dat_margin_adapt(program, &c->references, &c->patches, &c->patch_pairs, &c->pairs);
    dat_references_renew(program, &c->references, vertices, moves);
    dat_patches_bound(program, &c->patches, vertices, &c->references, search);
    if (keeps) dat_kept_hits_save(program, &c->kept_hits, &c->patches, &c->patch_pairs);
    dat_tree_find_patch_pairs(program, &c->tree, &c->patches, &c->patch_pairs);
    dat_candidates_find(program, &c->candidates, vertices, &c->references, &c->patches, &c->patch_pairs, search);
    if (keeps) dat_kept_hits_restore(program, &c->kept_hits, &c->patches, &c->patch_pairs);
    dat_references_mark_fresh(program, &c->references, keeps);
    program->gate = outer_gate;
}

void dat_collision_list(dat_program *program, dat_collision *c) {
    const int32_t *outer_gate = program->gate;
    dat_pairs_anchor(program, &c->pairs, &c->model->vertices, &c->references);
    run_broad_phase(program, c, &c->model->vertices, NULL);
    program->gate = &c->references.control->unlisted; // No search comes between detections that have a gate.
    dat_lists_fill(program, &c->pairs.lists, &c->pairs.primitives, &c->pairs.holders, &c->patches, &c->patch_pairs);
    dat_shortlists_size(program, &c->pairs, &c->model->vertices);
    dat_references_mark_listed(program, &c->references);
    program->gate = outer_gate;
}

void dat_collision_detect(dat_program *program, dat_collision *collision) {
    dat_collision_list(program, collision);
    dat_pairs_sort_out(program, &collision->pairs, &collision->model->vertices);
    dat_pairs_end_pass(program, &collision->pairs, collision->model);
    dat_shortlists_fill(program, &collision->pairs, &collision->model->vertices);
}

// A swept search may have replaced the hits since.
void dat_collision_list_static(dat_program *program, dat_collision *c, dat_pairs *of_static) {
    dat_vertices anchored = c->model->vertices;
    anchored.x = c->pairs.anchors;
    const dat_vertices *kept = dat_program_keep(program, &anchored, sizeof anchored);
    if (!kept) return;
    dat_references_check_positions(program, &c->references, kept);
    run_broad_phase(program, c, kept, NULL);
    dat_lists_fill(program, &of_static->lists, &of_static->primitives, &of_static->holders, &c->patches,
                   &c->patch_pairs);
    dat_pairs_sort_out(program, of_static, &c->model->vertices);
}

void dat_collision_search_swept(dat_program *program, dat_collision *collision, const dat_moves *moves, bool upright) {
    dat_references_check_moves(program, &collision->references, &collision->model->vertices, moves);
    run_broad_phase(program, collision, &collision->model->vertices,
                    DAT_KEEP(program, dat_swept_search, *moves, upright));
}

void dat_collision_search_if_stale(dat_program *program, dat_collision *collision, const dat_moves *moves) {
    run_broad_phase(program, collision, &collision->model->vertices,
                    DAT_KEEP(program, dat_swept_search, *moves, false));
}

// A copy on the host of what a walk reads.
static dat_status download_pairs(const dat_collision *collision, dat_pool *pool, dat_pairs *pairs,
                                 dat_vertices *vertices) {
    const dat_pairs *own = &collision->pairs;
    const dat_primitives *all = &own->primitives;
    const dat_strand *strands = collision->model->vertices.strands;
    dat_device *device = collision->model->device;
    dat_buffer_size size;
    DAT_TRY(dat_buffer_read_size(&own->lists.buffer, &size));
#define FETCH(to, from, count) \
    DAT_TAKE(pool, to, count); \
    DAT_TRY(dat_download(device, to, from, count, sizeof *(to)))
    FETCH(pairs->lists.items, own->lists.items, size.length + DAT_LANES);
    FETCH(pairs->lists.spans, own->lists.spans, all->count + DAT_SPAN_PADDING);
    FETCH(pairs->primitives.triangles, all->triangles, all->first_edge - all->first_triangle);
    FETCH(pairs->primitives.edges, all->edges, all->count - all->first_edge);
    FETCH(pairs->anchors, own->anchors, all->first_triangle);
    if (!strands) return DAT_OK;
    FETCH(vertices->strands, strands, all->first_triangle);
#undef FETCH
    return DAT_OK;
}

static void copy_pairs(const dat_model *model, const dat_vertices *vertices, const dat_pairs *pairs, dat_pair *out,
                       const dat_pair *end) {
    for (int64_t run = 0; run < dat_each_run(pairs).fixed && out < end; run++) {
        dat_pair_kind kind = kind_of_run(pairs, run);
        wwalk walk;
        if (!start_run(&walk, pairs, run)) continue;
        FOR_EACH_DETECTED(pair, &walk, vertices, pairs, kind, DAT_WALK_LEADS) {
            FOR_EACH_LANE(lane, pair->items.filled & pair->within) {
                if (out == end) return;
                vec axis = WVEC_LANE(pair->found.axis, lane);
                *out = (dat_pair){.kind = kind, .axis = {axis.x, axis.y, axis.z}};
                for (int k = 0; k < 4; k++) out->vertices[k] = model->given_vertex[LANE(pair->corners.at[k], lane)];
                out++;
            }
        }
    }
}

dat_status dat_collision_read_pairs(const dat_collision *collision, dat_pair *pairs, int64_t capacity, int64_t *count) {
    dat_pair_control control;
    DAT_TRY(dat_download(collision->model->device, &control, collision->pairs.control, 1, sizeof control));
    *count = control.count;
    if (capacity <= 0) return DAT_OK;
    dat_pool pool = {0};
    dat_pairs host = collision->pairs;
    dat_vertices vertices = {0};
    dat_status status = download_pairs(collision, &pool, &host, &vertices);
    if (status == DAT_OK)
        copy_pairs(collision->model, &vertices, &host, pairs, pairs + (capacity < *count ? capacity : *count));
    dat_pool_free(&pool);
    return status;
}

dat_status dat_collision_count_candidates(const dat_collision *collision, int64_t *count) {
    *count = 0;
    for (int kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        dat_buffer_size size;
        DAT_TRY(dat_buffer_read_size(&collision->candidates.kinds[kind].buffer, &size));
        *count += size.length;
    }
    return DAT_OK;
}
