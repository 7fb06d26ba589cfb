#include "report/section.h"

#include "report/html.h"
#include "report/table.h"
#include "report/text.h"
#include "setup/options.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *out;
    const dat_study *study;
    const dat_results *results;
} section;

static void flag_unless_complete(FILE *out, const dat_result_run *run) {
    if (strcmp(run->status, "complete") != 0) dat_html(out, " <span class=\"tag differs\">%s</span>", run->status);
}

void dat_section_link_runs(FILE *out, const char *study, const dat_evidence *evidence) {
    const char *before = "From ";
    for (size_t i = 0; i < evidence->results->run_count; ++i) {
        const dat_result_run *run = &evidence->results->runs[i];
        if (!evidence->used[i]) continue;
        dat_html(out, "%s<a href=\"#%s/run/%s\">%s</a>", before, study, run->name, run->name);
        flag_unless_complete(out, run);
        before = ", ";
    }
}

static void open_exhibit(const section *s, const dat_exhibit *exhibit, const char *run) {
    dat_html(s->out, "<figure id=\"%s/%s%s%s\"><h3>%s%s%s%s%s</h3>\n", s->study->name, run, *run ? "-" : "",
             exhibit->name, exhibit->number ? exhibit->number : "", exhibit->number ? ". " : "", exhibit->title,
             *run ? ": " : "", run);
}

static void close_exhibit(const section *s, const dat_exhibit *exhibit, const dat_evidence *evidence, const char *file,
                          const char *extension) {
    dat_html(s->out, "<figcaption>%s <span class=\"source\">", exhibit->caption);
    dat_section_link_runs(s->out, s->study->name, evidence);
    dat_html(s->out, ". File: <code>%s/%s.%s</code></span></figcaption></figure>\n",
             strrchr(s->results->folder, '/') + 1, file, extension);
}

static void write_absence(const section *s, const dat_exhibit *exhibit) {
    open_exhibit(s, exhibit, "");
    dat_html(s->out, "<p class=\"source\">Not made yet: reproduce the study <code>%s</code>.</p></figure>\n",
             s->study->name);
}

static FILE *open_png(const section *s, const char *name) {
    char *path = dat_text_format("%s/%s.png", s->results->folder, name);
    FILE *png = fopen(path, "rb");
    free(path);
    return png;
}

static void write_figure(const section *s, const dat_exhibit *exhibit) {
    FILE *png = open_png(s, exhibit->name);
    if (!png) {
        write_absence(s, exhibit);
        return;
    }
    dat_evidence evidence = dat_evidence_start(s->results);
    for (size_t i = 0; i < s->results->run_count; ++i)
        evidence.used[i] = fnmatch(exhibit->runs, s->results->runs[i].name, 0) == 0;
    open_exhibit(s, exhibit, "");
    dat_html_image(s->out, png, exhibit->title);
    close_exhibit(s, exhibit, &evidence, exhibit->name, "pdf");
    dat_evidence_free(&evidence);
    fclose(png);
}

static void write_picture(const section *s, const dat_exhibit *exhibit, size_t run) {
    char *name = dat_text_format("%s-%s", s->results->runs[run].name, exhibit->name);
    FILE *png = open_png(s, name);
    if (png) {
        dat_evidence evidence = dat_evidence_start(s->results);
        evidence.used[run] = true;
        open_exhibit(s, exhibit, s->results->runs[run].name);
        dat_html_image(s->out, png, exhibit->title);
        close_exhibit(s, exhibit, &evidence, name, "png");
        dat_evidence_free(&evidence);
        fclose(png);
    }
    free(name);
}

static void write_cells(FILE *out, const dat_table *table) {
    dat_html(out, "<div class=\"wide\"><table class=\"numbers\">\n<tr><th>%s</th>", table->exhibit->label);
    for (size_t column = 0; column < table->column_count; ++column)
        dat_html(out, "<th>%s</th>", dat_outline_pair(table->exhibit->columns, column, 0));
    for (size_t row = 0; row < table->row_count; ++row) {
        dat_html(out, "</tr>\n<tr><td>%s</td>", table->labels[row]);
        for (size_t column = 0; column < table->column_count; ++column) {
            double cell = table->cells[row * table->column_count + column];
            dat_html(out, "<td>%s</td>", isnan(cell) ? "–" : dat_text_round(cell).text);
        }
    }
    fputs("</tr>\n</table></div>\n", out);
}

static void write_table(const section *s, const dat_exhibit *exhibit) {
    dat_table table = dat_table_compute(exhibit, s->results);
    if (table.row_count > 0) {
        open_exhibit(s, exhibit, "");
        write_cells(s->out, &table);
        close_exhibit(s, exhibit, &table.evidence, exhibit->name, "csv");
    } else {
        write_absence(s, exhibit);
    }
    dat_table_free(&table);
}

static void write_runs(const section *s) {
    fputs("<h3>Runs</h3>\n<div class=\"wide\"><table class=\"runs\">\n"
          "<tr><th>Run</th><th>Size</th><th>Commit</th><th>Hardware</th><th>Command</th></tr>\n",
          s->out);
    for (size_t i = 0; i < s->results->run_count; ++i) {
        const dat_result_run *run = &s->results->runs[i];
        const char *mark = strchr(run->git_commit, '-');
        char *commit = dat_text_format("%.10s%s", run->git_commit, mark && mark - run->git_commit >= 10 ? mark : "");
        dat_html(s->out, "<tr id=\"%s/run/%s\"><td>%s", s->study->name, run->name, run->name);
        flag_unless_complete(s->out, run);
        dat_html(
            s->out,
            "</td><td>%s</td><td><code title=\"%s\">%s</code></td><td>%s: %s</td><td><code>%s</code> %s</td></tr>\n",
            dat_size_names[run->size], run->git_commit, commit, run->backend, run->device, run->command, run->remarks);
        free(commit);
    }
    fputs("</table></div>\n", s->out);
}

void dat_section_write(FILE *out, const dat_study *study, const dat_results *results) {
    const section s = {out, study, results};
    dat_html(out, "<section id=\"%s\"><h2>%s", study->name, study->title);
    if (results->folder)
        dat_html(out, " <span class=\"source\">at %s size, on %s</span>", dat_size_names[results->runs[0].size],
                 results->runs[0].backend);
    dat_html(out, "</h2>\n<p>%s</p>\n", study->text);
    for (size_t i = 0; i < study->exhibit_count && results->folder; ++i) {
        const dat_exhibit *exhibit = &study->exhibits[i];
        if (exhibit->folded) dat_html(out, "<details><summary>%s</summary>\n", exhibit->title);
        if (exhibit->kind == DAT_EXHIBIT_FIGURE) write_figure(&s, exhibit);
        if (exhibit->kind == DAT_EXHIBIT_TABLE) write_table(&s, exhibit);
        for (size_t run = 0; run < results->run_count && exhibit->kind == DAT_EXHIBIT_PICTURES; ++run)
            write_picture(&s, exhibit, run);
        if (exhibit->folded) fputs("</details>\n", out);
    }
    if (results->folder)
        write_runs(&s);
    else if (study->exhibit_count > 0)
        dat_html(out, "<p class=\"source\">Not run yet: reproduce the study <code>%s</code>.</p>\n", study->name);
    fputs("</section>\n", out);
}
