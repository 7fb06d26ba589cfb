#include "solver/converged/chunks.h"

#define CHUNK 128

dat_status dat_chunks_create(dat_chunks *chunks, const dat_potential_source *source, const int32_t *bodies,
                             int32_t term_count) {
    dat_pool *scratch = source->layout->scratch;
    int32_t body_count = source->model->body_count, *next, *terms;
    DAT_TAKE(scratch, next, body_count + 1);
    DAT_TAKE(scratch, terms, term_count);
    DAT_TAKE(source->kept, chunks->host, body_count + term_count / CHUNK);
    for (int32_t i = 0; i < term_count; i++) next[bodies[i] + 1]++;
    for (int32_t body = 0; body < body_count; body++) next[body + 1] += next[body];
    for (int32_t i = 0; i < term_count; i++) terms[next[bodies[i]]++] = i;
    for (int32_t body = 0, first = 0; body < body_count; first = next[body++])
        for (int32_t at = first; at < next[body]; at += CHUNK)
            chunks->host[chunks->count++] =
                (dat_chunk){body, terms[first], at, next[body] - at > CHUNK ? at + CHUNK : next[body]};
    DAT_ALLOCATE_COPY(source->model->device, chunks->terms, terms, term_count);
    DAT_ALLOCATE_COPY(source->model->device, chunks->at, chunks->host, chunks->count);
    return DAT_OK;
}
