#include "setup/options.h"

#include "base/command_line.h"
#include "base/failure.h"
#include "base/number.h"
#include "base/suggestion.h"
#include "values/world_parameters.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const dat_size_names[DAT_SIZE_COUNT] = {"smoke", "quick", "paper"};

enum {
    OUT = 256,
    SIZE,
    MESH,
    START,
    START_TIME,
    PARAMETER,
    STEPS,
    SAVE_EVERY,
    CHECKPOINT_EVERY,
    RESUME,
    FORCE,
    SEED,
    SET,
    AUDIT_LEGS,
    LIST_MESHES,
    QUIET,
    VERSION,
    HELP = 'h'
};

static const struct option FLAGS[] = {
    {"out", required_argument, NULL, OUT},
    {"size", required_argument, NULL, SIZE},
    {"mesh", required_argument, NULL, MESH},
    {"start", required_argument, NULL, START},
    {"start-time", required_argument, NULL, START_TIME},
    {"method", required_argument, NULL, PARAMETER},
    {"backend", required_argument, NULL, PARAMETER},
    {"threads", required_argument, NULL, PARAMETER},
    {"steps", required_argument, NULL, STEPS},
    {"save-every", required_argument, NULL, SAVE_EVERY},
    {"checkpoint-every", required_argument, NULL, CHECKPOINT_EVERY},
    {"resume", no_argument, NULL, RESUME},
    {"force", no_argument, NULL, FORCE},
    {"seed", required_argument, NULL, SEED},
    {"set", required_argument, NULL, SET},
    {"audit-legs", no_argument, NULL, AUDIT_LEGS},
    {"list-meshes", no_argument, NULL, LIST_MESHES},
    {"quiet", no_argument, NULL, QUIET},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static int parse_size(const char *text, dat_size *size) {
    dat_suggestion nearest = {.given = text};
    for (*size = 0; *size < DAT_SIZE_COUNT; ++*size) {
        if (strcmp(text, dat_size_names[*size]) == 0) return DAT_EXIT_DONE;
        dat_suggestion_offer(&nearest, dat_size_names[*size]);
    }
    return DAT_FAIL(DAT_EXIT_INPUT, "--size is '%s', expected one of smoke, quick, paper%s", text, nearest.text);
}

static int add_setting(dat_options *options, const char *key, size_t key_length, const char *value) {
    char *copy = strndup(key, key_length);
    if (!copy) return DAT_FAIL_MEMORY();
    options->settings[options->setting_count++] = (dat_setting){copy, value};
    return DAT_EXIT_DONE;
}

static int take_flag(int flag, const char *name, const char *value, bool takes_scene, dat_options *options) {
    switch (flag) {
    case OUT:
        return dat_parse_out_flag(value, &options->out);
    case SIZE:
        if (takes_scene) return DAT_FAIL(DAT_EXIT_INPUT, "--size is for experiments; a scene file has one size");
        return parse_size(value, &options->size);
    case MESH:
        options->mesh = value;
        if (takes_scene) return DAT_FAIL(DAT_EXIT_INPUT, "--mesh is for experiments; a scene file names its meshes");
        return *value ? DAT_EXIT_DONE : DAT_FAIL(DAT_EXIT_INPUT, "--mesh is empty, expected a file name");
    case START:
        options->start = value;
        return takes_scene ? DAT_FAIL(DAT_EXIT_INPUT, "--start is for experiments") : DAT_EXIT_DONE;
    case START_TIME:
        if (dat_parse_reals(value, &options->start_time, 1) && options->start_time >= 0) return DAT_EXIT_DONE;
        return DAT_FAIL(DAT_EXIT_INPUT, "--start-time is '%s', expected seconds >= 0", value);
    case PARAMETER:
        return add_setting(options, name, strlen(name), value);
    case STEPS:
        return dat_parse_count_flag(name, value, 0, DAT_MAX_STEPS, &options->steps);
    case SAVE_EVERY:
        return dat_parse_count_flag(name, value, 1, DAT_MAX_STEPS, &options->save_every);
    case CHECKPOINT_EVERY:
        return dat_parse_count_flag(name, value, 0, DAT_MAX_STEPS, &options->checkpoint_every);
    case RESUME:
        options->resume = true;
        return DAT_EXIT_DONE;
    case FORCE:
        options->force = true;
        return DAT_EXIT_DONE;
    case SEED:
        return dat_parse_count_flag(name, value, 0, INT64_MAX, &options->seed);
    case SET: {
        const char *equals = strchr(value, '=');
        if (!equals) return DAT_FAIL(DAT_EXIT_INPUT, "--set is '%s', expected KEY=VALUE", value);
        options->any_set |= strncmp(value, "memory_limit=", strlen("memory_limit=")) != 0;
        return add_setting(options, value, (size_t)(equals - value), equals + 1);
    }
    case AUDIT_LEGS:
        options->audit_legs = true;
        return DAT_EXIT_DONE;
    case LIST_MESHES:
        options->list_meshes = true;
        return takes_scene ? DAT_EXIT_DONE : DAT_FAIL(DAT_EXIT_INPUT, "--list-meshes is for dat-run");
    case QUIET:
        options->quiet = true;
        return DAT_EXIT_DONE;
    case HELP:
        options->help = true;
        return DAT_EXIT_DONE;
    case VERSION:
        options->version = true;
        return DAT_EXIT_DONE;
    default: // getopt_long has named the flag.
        return DAT_FAIL(DAT_EXIT_INPUT, "--help lists the flags");
    }
}

int dat_options_parse(int argc, char **argv, bool takes_scene, dat_options *options) {
    *options = (dat_options){.start_time = NAN, .steps = -1, .checkpoint_every = -1, .seed = 1, .size = DAT_SIZE_QUICK};
    options->command = dat_quote_command(argc, argv); // Before getopt_long reorders argv.
    options->settings = calloc((size_t)argc, sizeof *options->settings);
    if (!options->command || !options->settings) return DAT_FAIL_MEMORY();

    for (int flag, index = 0; (flag = getopt_long(argc, argv, "h", FLAGS, &index)) != -1;)
        DAT_RETURN_IF_FAILED(take_flag(flag, FLAGS[index].name, optarg, takes_scene, options));
    if (options->help || options->version) return DAT_EXIT_DONE;

    if (options->start ? isnan(options->start_time) : !isnan(options->start_time))
        return DAT_FAIL(DAT_EXIT_INPUT, "--start and --start-time go together");
    if (options->resume && options->force)
        return DAT_FAIL(DAT_EXIT_INPUT, "--resume keeps the earlier run and --force replaces it: give one");
    if (takes_scene) {
        if (optind == argc) return DAT_FAIL(DAT_EXIT_INPUT, "expected a scene file; see --help");
        options->scene = argv[optind++];
    }
    if (optind < argc) return DAT_FAIL(DAT_EXIT_INPUT, "unexpected argument '%s'; see --help", argv[optind]);
    return DAT_EXIT_DONE;
}

void dat_options_free(dat_options *options) {
    for (int i = 0; i < options->setting_count; ++i) free(options->settings[i].key);
    free(options->settings);
    free(options->command);
}
