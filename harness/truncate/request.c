#include "truncate/request.h"

#include "base/command_line.h"
#include "base/failure.h"
#include "values/value.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { OUT = 256, FORCE, METHOD, QUERY_RADIUS, GAMMA, BACKEND, THREADS, QUIET, VERSION, HELP = 'h' };

static const struct option FLAGS[] = {
    {"out", required_argument, NULL, OUT},
    {"force", no_argument, NULL, FORCE},
    {"method", required_argument, NULL, METHOD},
    {"query-radius", required_argument, NULL, QUERY_RADIUS},
    {"gamma", required_argument, NULL, GAMMA},
    {"backend", required_argument, NULL, BACKEND},
    {"threads", required_argument, NULL, THREADS},
    {"quiet", no_argument, NULL, QUIET},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static int take_flag(int flag, const char *name, const char *text, dat_request *request) {
    switch (flag) {
    case OUT:
        return dat_parse_out_flag(text, &request->out);
    case FORCE:
        request->force = true;
        return DAT_EXIT_DONE;
    case METHOD:
        return dat_value_from_flag(name, text, DAT_VALUE_METHOD, &request->def.method);
    case QUERY_RADIUS:
        return dat_value_from_flag(name, text, DAT_VALUE_FLOAT, &request->def.query_radius);
    case GAMMA:
        return dat_value_from_flag(name, text, DAT_VALUE_FLOAT, &request->def.gamma);
    case BACKEND:
        return dat_value_from_flag(name, text, DAT_VALUE_BACKEND, &request->def.backend);
    case THREADS:
        return dat_value_from_flag(name, text, DAT_VALUE_INT32, &request->def.threads);
    case QUIET:
    case HELP:
    case VERSION:
        *(flag == QUIET ? &request->quiet : flag == HELP ? &request->help : &request->version) = true;
        return DAT_EXIT_DONE;
    default: // getopt_long has named the flag.
        return DAT_FAIL(DAT_EXIT_INPUT, "--help lists the flags");
    }
}

int dat_request_parse(int argc, char **argv, dat_request *request) {
    *request = (dat_request){.command = dat_quote_command(argc, argv)}; // Before getopt_long reorders argv.
    if (!request->command) return DAT_FAIL_MEMORY();
    dat_truncator_def_init(&request->def, sizeof request->def);
    request->def.query_radius = NAN; // No flag can give NaN, so it means "not given".
    for (int flag, index = 0; (flag = getopt_long(argc, argv, "h", FLAGS, &index)) != -1;)
        DAT_RETURN_IF_FAILED(take_flag(flag, FLAGS[index].name, optarg, request));
    if (request->help || request->version) return DAT_EXIT_DONE;

    if (optind != argc - 1) return DAT_FAIL(DAT_EXIT_INPUT, "expected one input file; see --help");
    request->in = argv[optind];
    if (!request->out) return DAT_FAIL(DAT_EXIT_INPUT, "--out is missing; see --help");
    if (isnan(request->def.query_radius)) return DAT_FAIL(DAT_EXIT_INPUT, "--query-radius is missing; see --help");
    return DAT_EXIT_DONE;
}

void dat_request_print_help(void) {
    dat_truncator_def defaults;
    dat_truncator_def_init(&defaults, sizeof defaults);
    printf("Usage: dat-truncate IN.h5 --out OUT.h5 --query-radius R [FLAG]...\n"
           "Shortens another solver's proposed move so that no triangles or segments meet and no tet inverts,\n"
           "and audits the result.\n"
           "IN.h5 holds /positions [V,3], /displacements [V,3], and any of /triangles [T,3], /tets [K,4] and\n"
           "/segments [R,2], the centre lines of rods.\n\n"
           "  --out FILE         a run file of two frames, before and after; an earlier one is kept as FILE.~N~\n"
           "  --force            replaces the earlier run file instead\n"
           "  --query-radius R   pairs within it are divided [m]; but for ccd and swept, no move exceeds G R / 2\n"
           "  --method METHOD    %s (default %s)\n"
           "  --gamma G          share of its room that a vertex may use, at most 0.99 (default %g)\n"
           "  --backend NAME     %s\n"
           "  --threads N        CPU threads, for the truncation and the audit\n"
           "  --quiet            prints only warnings and errors\n"
           "  --help, --version\n\n"
           "Exit status: 0 done; 1 the audit failed; 2 bad usage or input; 3 out of memory, disk or device.\n",
           dat_value_expected(DAT_VALUE_METHOD).text, dat_method_name(defaults.method), (double)defaults.gamma,
           dat_value_expected(DAT_VALUE_BACKEND).text);
}
