#include "report/outline.h"

#include "report/formula.h"
#include "report/need.h"
#include "report/text.h"
#include "report/unpack.h"

#include <stdlib.h>
#include <string.h>

static const char *const KIND_KEYS[DAT_EXHIBIT_KINDS] = {"figure", "table", "pictures"};

static int check_pairs(const dat_json_node *list) {
    DAT_RETURN_IF_FAILED(dat_unpack_check_list(list));
    for (size_t i = 0; i < json_array_size(list->json); ++i) {
        dat_json_node pair = dat_json_element(list, i);
        const char *halves[2];
        DAT_RETURN_IF_FAILED(dat_unpack(&pair, "[ss]", &halves[0], &halves[1]));
    }
    return DAT_EXIT_DONE;
}

static int check_table(const dat_json_node *node) {
    dat_json_node rows = dat_json_member(node, "rows"), columns = dat_json_member(node, "columns");
    DAT_RETURN_IF_FAILED(check_pairs(&rows));
    DAT_RETURN_IF_FAILED(check_pairs(&columns));
    int status = DAT_EXIT_DONE;
    for (size_t row = 0; row < json_array_size(rows.json); ++row) {
        for (size_t column = 0; column < json_array_size(columns.json) && !status; ++column) {
            dat_json_node place = dat_json_element(&columns, column);
            char *formula =
                dat_text_substitute(dat_outline_pair(columns.json, column, 1), dat_outline_pair(rows.json, row, 1));
            status = dat_formula_check(formula, &place);
            free(formula);
        }
    }
    return status;
}

static int read_exhibit(const dat_json_node *node, dat_exhibit *exhibit) {
    while (exhibit->kind < DAT_EXHIBIT_KINDS && !json_object_get(node->json, KIND_KEYS[exhibit->kind])) ++exhibit->kind;
    if (exhibit->kind == DAT_EXHIBIT_KINDS) return dat_json_fail(node, "expected the key figure, table or pictures");
    const char *key = KIND_KEYS[exhibit->kind];
    DAT_RETURN_IF_FAILED(dat_unpack_check_name(node, key));
    exhibit->runs = "*";
    exhibit->label = "";
    DAT_RETURN_IF_FAILED(dat_unpack(node, "{ss ss ss s?s s?s s?s s?o s?o s?b}", key, &exhibit->name, "title",
                                    &exhibit->title, "caption", &exhibit->caption, "number", &exhibit->number, "runs",
                                    &exhibit->runs, "label", &exhibit->label, "rows", &exhibit->rows, "columns",
                                    &exhibit->columns, "folded", &exhibit->folded));
    return exhibit->kind == DAT_EXHIBIT_TABLE ? check_table(node) : DAT_EXIT_DONE;
}

static int read_study(const dat_json_node *node, dat_study *study) {
    dat_json_node exhibits = dat_json_member(node, "exhibits");
    DAT_RETURN_IF_FAILED(dat_unpack(node, "{ss ss ss s?o}", "study", &study->name, "title", &study->title, "text",
                                    &study->text, "exhibits", &exhibits.json));
    DAT_RETURN_IF_FAILED(dat_unpack_check_name(node, "study"));
    if (!exhibits.json) return DAT_EXIT_DONE;
    DAT_RETURN_IF_FAILED(dat_unpack_check_list(&exhibits));
    study->exhibit_count = json_array_size(exhibits.json);
    study->exhibits = dat_need(calloc(study->exhibit_count, sizeof *study->exhibits));
    for (size_t i = 0; i < study->exhibit_count; ++i) {
        dat_json_node exhibit = dat_json_element(&exhibits, i);
        DAT_RETURN_IF_FAILED(read_exhibit(&exhibit, &study->exhibits[i]));
    }
    return DAT_EXIT_DONE;
}

int dat_outline_read(const char *path, dat_outline *outline) {
    *outline = (dat_outline){0};
    dat_json_node list;
    DAT_RETURN_IF_FAILED(dat_unpack_file(path, "studies", &outline->json, &list));
    outline->count = json_array_size(list.json);
    outline->studies = dat_need(calloc(outline->count, sizeof *outline->studies));
    for (size_t i = 0; i < outline->count; ++i) {
        dat_json_node node = dat_json_element(&list, i);
        DAT_RETURN_IF_FAILED(read_study(&node, &outline->studies[i]));
        if (dat_outline_find(outline, outline->studies[i].name) < i)
            return dat_json_fail(&node, "an earlier study has its name");
    }
    return DAT_EXIT_DONE;
}

void dat_outline_free(dat_outline *outline) {
    for (size_t i = 0; i < outline->count; ++i) free(outline->studies[i].exhibits);
    free(outline->studies);
    json_decref(outline->json);
}

size_t dat_outline_find(const dat_outline *outline, const char *study) {
    size_t i = 0;
    while (i < outline->count && strcmp(study, outline->studies[i].name) != 0) ++i;
    return i;
}
