// dat-gpu-check: compares a back end with `cpu`, stage by stage and bit for bit.
#include "base/command_line.h"
#include "base/failure.h"
#include "gpu_check/check_scene.h"
#include "gpu_check/stages.h"
#include "values/value.h"
#include "values/world_parameters.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>

static const char USAGE[] =
    "Usage: dat-gpu-check [FLAG]...\n"
    "Compares a back end with cpu, stage by stage and bit for bit, on two small scenes that are dense in contact.\n\n"
    "  --backend NAME   the one to check (default cuda; checked needs no GPU)\n"
    "  --method METHOD  checks only this one (default all; planar also with ipc contact)\n"
    "  --solver NAME    checks only this one (default both; converged with swept, unless --method names another)\n"
    "  --threads N      CPU threads\n"
    "  --steps N        steps in the last stage (default 20)\n"
    "  --seed N         for the scenes and the proposal (default 1)\n"
    "  --help, --version\n\n"
    "Exit status: 0 the same bits; 1 a difference; 2 bad usage; 3 no GPU, or a device error.";

static const char MECHANISMS[] =
    "If cuda fails or hangs, try again with DAT_CUDA_WITHOUT set to chains, conditions or staging.\n";

typedef struct {
    dat_backend backend;
    dat_method method;
    dat_solver solver; // DAT_SOLVER_AUTO for both.
    int64_t threads, steps, seed;
    bool one_method, help, version;
} check_options;

static int parse_flags(int argc, char **argv, check_options *options) {
    static const struct option FLAGS[] = {
        {"backend", required_argument, NULL, 'b'},
        {"method", required_argument, NULL, 'm'},
        {"threads", required_argument, NULL, 't'},
        {"steps", required_argument, NULL, 'n'},
        {"seed", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"solver", required_argument, NULL, 'o'},
        {0},
    };
    for (int flag; (flag = getopt_long(argc, argv, "h", FLAGS, NULL)) != -1;) {
        if (flag == '?') return DAT_FAIL(DAT_EXIT_INPUT, "--help lists the flags");
        if (flag == 'b')
            DAT_RETURN_IF_FAILED(dat_value_from_flag("backend", optarg, DAT_VALUE_BACKEND, &options->backend));
        if (flag == 'm')
            DAT_RETURN_IF_FAILED(dat_value_from_flag("method", optarg, DAT_VALUE_METHOD, &options->method));
        if (flag == 'o')
            DAT_RETURN_IF_FAILED(dat_value_from_flag("solver", optarg, DAT_VALUE_SOLVER, &options->solver));
        if (flag == 't')
            DAT_RETURN_IF_FAILED(dat_parse_count_flag("threads", optarg, 0, DAT_MAX_THREADS, &options->threads));
        if (flag == 'n') DAT_RETURN_IF_FAILED(dat_parse_count_flag("steps", optarg, 1, DAT_MAX_STEPS, &options->steps));
        if (flag == 's') DAT_RETURN_IF_FAILED(dat_parse_count_flag("seed", optarg, 0, UINT32_MAX, &options->seed));
        options->one_method |= flag == 'm';
        options->help |= flag == 'h';
        options->version |= flag == 'v';
    }
    if (options->solver == DAT_SOLVER_CONVERGED && options->method == DAT_METHOD_NONE)
        return DAT_FAIL(DAT_EXIT_INPUT, "--method none takes --solver vbd");
    return optind == argc ? DAT_EXIT_DONE
                          : DAT_FAIL(DAT_EXIT_INPUT, "unexpected argument '%s'; see --help", argv[optind]);
}

static int name_device(const dat_world_def *def, const char *scene_name, const dat_scene *scene) {
    dat_world *world;
    dat_status status = dat_world_create(def, scene, &world);
    if (status != DAT_OK) return DAT_FAIL(dat_exit_status(status, DAT_EXIT_CHECK), "%s", dat_last_error());
    printf("Comparing %s (%s) with cpu, on the %s scene of %" PRId32 " vertices.\n\n",
           dat_backend_name(dat_world_backend(world)), dat_world_device_name(world), scene_name,
           dat_scene_vertex_count(scene));
    dat_world_destroy(world);
    return DAT_EXIT_DONE;
}

// Prints a row of the table, and returns the exit status that it calls for.
static int check_stage(dat_stage stage, const dat_stage_input *input, const dat_world_def *candidate) {
    dat_world_def reference = *candidate;
    reference.backend = DAT_BACKEND_CPU;
    dat_difference difference;
    dat_status status = dat_stage_compare(stage, input, &reference, candidate, &difference);
    printf("%-10s %-10s %-8s %-11s ", dat_method_name(candidate->method), dat_solver_name(candidate->solver),
           candidate->solver == DAT_SOLVER_VBD ? dat_contact_name(candidate->contact) : "its own",
           dat_stage_names[stage]);
    if (status == DAT_OK)
        printf("%9" PRId64 " %9" PRId64 " %9.3g\n", difference.values, difference.differing, difference.largest);
    else
        printf("failed: %s\n", dat_last_error());
    fflush(stdout);
    return status == DAT_OK && difference.differing == 0 ? DAT_EXIT_DONE : dat_exit_status(status, DAT_EXIT_CHECK);
}

static int check_stages(const dat_stage_input *input, const dat_world_def *candidate, bool first, int worst) {
    for (dat_stage stage = 0; stage < DAT_STAGE_COUNT; ++stage) {
        // What these add to a step is the same code under every method.
        bool once = stage == DAT_STAGE_BODIES || stage == DAT_STAGE_SNAPSHOT;
        bool has_no_solver = stage == DAT_STAGE_DETECTION || stage == DAT_STAGE_TRUNCATION;
        if ((once && !first) || (has_no_solver && candidate->solver != DAT_SOLVER_VBD)) continue;
        int status = check_stage(stage, input, candidate);
        if (status > worst) worst = status;
    }
    return worst;
}

static int check_methods(const check_options *options, const char *scene_name, const dat_scene *scene) {
    dat_world_def candidate = dat_check_scene_world();
    candidate.backend = options->backend;
    candidate.threads = (int32_t)options->threads;
    DAT_RETURN_IF_FAILED(name_device(&candidate, scene_name, scene));

    printf("%-10s %-10s %-8s %-11s %9s %9s %9s\n", "method", "solver", "contact", "stage", "values", "differing",
           "largest");
    dat_stage_input input = {scene, (uint32_t)options->seed, options->steps};
    int worst = DAT_EXIT_DONE, checked = 0;
    for (candidate.method = 0; dat_method_name(candidate.method); ++candidate.method) {
        if (options->solver == DAT_SOLVER_CONVERGED) break;
        if (options->one_method && candidate.method != options->method) continue;
        // A contact law is the same code under every method.
        for (candidate.contact = 0; dat_contact_name(candidate.contact); ++candidate.contact)
            if (candidate.contact == DAT_CONTACT_OGC || candidate.method == DAT_METHOD_PLANAR)
                worst = check_stages(&input, &candidate, checked++ == 0, worst);
    }
    candidate.solver = DAT_SOLVER_CONVERGED, candidate.contact = DAT_CONTACT_OGC;
    candidate.method = options->one_method ? options->method : DAT_METHOD_SWEPT;
    if (options->solver != DAT_SOLVER_VBD && candidate.method != DAT_METHOD_NONE)
        worst = check_stages(&input, &candidate, true, worst);
    putchar('\n');
    return worst;
}

static int check_scene(const check_options *options, dat_check_scene kind) {
    dat_scene *scene = NULL;
    dat_status built = dat_scene_create(&scene);
    if (built == DAT_OK) built = dat_check_scene_build(kind, (uint32_t)options->seed, scene);
    int status = built == DAT_OK ? check_methods(options, dat_check_scene_names[kind], scene)
                                 : DAT_FAIL(dat_exit_status(built, DAT_EXIT_CHECK), "%s", dat_last_error());
    dat_scene_destroy(scene);
    return status;
}

int main(int argc, char **argv) {
    check_options options = {.backend = DAT_BACKEND_CUDA, .steps = 20, .seed = 1};
    DAT_RETURN_IF_FAILED(parse_flags(argc, argv, &options));
    if (options.help) printf("%s\n%s", USAGE, MECHANISMS);
    if (options.version) dat_print_version();
    if (options.help || options.version) return DAT_EXIT_DONE;

    int worst = DAT_EXIT_DONE;
    for (dat_check_scene kind = 0; kind < DAT_CHECK_SCENE_COUNT; ++kind) {
        int status = check_scene(&options, kind);
        if (status == DAT_EXIT_RESOURCE) return status;
        if (status > worst) worst = status;
    }
    if (worst && options.backend == DAT_BACKEND_CUDA) puts(MECHANISMS);
    puts(worst ? "FAILED: start from the first stage that differs." : "Every stage has the same bits.");
    return worst;
}
