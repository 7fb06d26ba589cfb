#include "render/roles.h"

#include "base/failure.h"
#include "base/number.h"

#include <stdio.h>
#include <string.h>

enum { MOST_LISTED = 20 };

static bool is_given(const dat_render_request *asked, body_flag flag) {
    const dat_body_choice *choices = asked->choices.items;
    for (size_t i = 0; i < asked->choices.count; i++)
        if (choices[i].flag == flag) return true;
    return false;
}

static void apply(body_flag flag, dat_body_role *role) {
    if (flag == BODY || flag == HIDE) role->shown = flag == BODY;
    role->cut |= flag == CUT_BODY;
    role->followed |= flag == FOLLOW;
}

// A name stands for every body that has it, and goes before a number.
static int choose(const dat_body_choice *choice, const dat_playback *playback, dat_body_role *roles) {
    const int32_t count = dat_playback_geometry(playback)->mesh.body_count;
    bool named = false;
    for (int32_t b = 0; b < count && *choice->body; b++) {
        if (strcmp(dat_playback_body_name(playback, b), choice->body) != 0) continue;
        apply(choice->flag, &roles[b]);
        named = true;
    }
    if (named) return DAT_EXIT_DONE;
    int64_t number;
    if (dat_parse_integer(choice->body, &number) && number >= 0 && number < count) {
        apply(choice->flag, &roles[number]);
        return DAT_EXIT_DONE;
    }
    warnx("--%s is '%s', expected a body's name or a number from 0 to %d:", choice->flag_name, choice->body, count - 1);
    for (int32_t b = 0; b < count && b < MOST_LISTED; b++)
        fprintf(stderr, "  %d %s\n", b, dat_playback_body_name(playback, b));
    return DAT_EXIT_INPUT;
}

int dat_assign_roles(const dat_render_request *asked, const dat_playback *playback, dat_body_role *roles) {
    const dat_mesh *mesh = &dat_playback_geometry(playback)->mesh;
    for (int32_t b = 0; b < mesh->body_count; b++) {
        roles[b].shown = !is_given(asked, BODY);
        roles[b].cut = asked->cuts && !is_given(asked, CUT_BODY);
        roles[b].by_field = asked->field != DAT_FIELD_COUNT && dat_field_applies(asked->field, mesh->bodies[b].type);
    }
    const dat_body_choice *choices = asked->choices.items;
    for (size_t i = 0; i < asked->choices.count; i++) DAT_RETURN_IF_FAILED(choose(&choices[i], playback, roles));

    bool any_moves = false;
    for (int32_t b = 0; b < mesh->body_count; b++) any_moves |= roles[b].shown && dat_body_moves(mesh->bodies[b].type);
    for (int32_t b = 0; b < mesh->body_count; b++)
        roles[b].framed =
            is_given(asked, FOLLOW) ? roles[b].followed : !any_moves || dat_body_moves(mesh->bodies[b].type);
    return DAT_EXIT_DONE;
}
