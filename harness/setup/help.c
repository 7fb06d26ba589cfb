#include "setup/help.h"

#include "values/world_parameters.h"

#include <stdio.h>

static void print_flags(const dat_experiment *experiment, bool takes_scene) {
    puts(
        "Flags:\n"
        "  --out FILE        the run file (default NAME-METHOD.h5); an earlier run there is kept as FILE.~N~\n"
        "  --force           replaces the earlier run instead\n"
        "  --resume          goes on from FILE.checkpoint; starts over if there is none, and leaves a finished run be\n"
        "  --checkpoint-every N  steps between checkpoints (default: about every 20 s); 0 for none");
    if (!takes_scene) puts("  --size SIZE       one of smoke, quick, paper (default quick)");
    if (takes_scene)
        puts("  --list-meshes     prints the path of each mesh and frame that the scene names, and runs nothing");
    if (experiment->mesh_help) printf("  --mesh FILE       %s\n", experiment->mesh_help);
    printf("  --method METHOD   %s\n", dat_value_expected(DAT_VALUE_METHOD).text);
    printf("  --backend NAME    %s\n", dat_value_expected(DAT_VALUE_BACKEND).text);
    if (!takes_scene)
        puts("  --start RUN.h5    begins at rest from a frame of an earlier run of the same mesh\n"
             "  --start-time T    that frame's time [s]; the clock and the pins go on from it");
    puts("  --threads N       CPU threads, for the solver and the audit\n"
         "  --steps N         steps to take\n"
         "  --save-every N    steps between saved frames; the first and last are always saved\n"
         "  --seed N          for whatever the scene draws at random (default 1)\n"
         "  --set KEY=VALUE   changes a parameter below; may be repeated\n"
         "  --audit-legs      audits the motion of every leg as well as the saved frames (slow)\n"
         "  --quiet           prints only warnings and errors\n"
         "  --help, --version");
}

static void print_parameter(const char *name, dat_value_type type, const void *value, const char *help) {
    printf("  %-18s %-12s %s\n", name, dat_value_to_text(type, value).text, help);
}

void dat_print_help(const dat_experiment *experiment, const dat_setup *setup, bool takes_scene) {
    printf("Usage: dat-%s%s [FLAG]...\n%s\n\n", experiment->name, takes_scene ? " SCENE.json" : "",
           experiment->summary);
    print_flags(experiment, takes_scene);
    printf("\nParameters, with their values %s:\n", takes_scene ? "unless the scene gives others" : "at this size");
    for (int i = 0; i < experiment->parameter_count; ++i)
        print_parameter(experiment->parameters[i].name, DAT_VALUE_DOUBLE, &setup->values[i],
                        experiment->parameters[i].help);
    for (int i = 0; i < dat_world_parameter_count; ++i) {
        const dat_world_parameter *parameter = &dat_world_parameters[i];
        print_parameter(parameter->name, parameter->type, (const char *)&setup->world + parameter->offset,
                        parameter->help);
    }
    puts("\nExit status: 0 done; 1 a check failed; 2 bad usage or input; 3 out of memory, disk or device;\n"
         "128 + signal when interrupted.");
}
