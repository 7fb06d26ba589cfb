#include "import/gmsh.h"

#include "base/failure.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_UNUSED_TAGS = 1000000 };

void dat_gmsh_set(const char *option, double value) { gmshOptionSetNumber(option, value, &(int){0}); }

// A Gmsh that is built with PETSc resets the signal handlers, and the guard against its crashes with them.
static void initialize_keeping_handlers(void) {
    struct sigaction handlers[SIGSYS + 1] = {0};
    for (int number = 1; number <= SIGSYS; ++number) sigaction(number, NULL, &handlers[number]);
#if GMSH_API_VERSION_MAJOR == 4 && GMSH_API_VERSION_MINOR < 9
    gmshInitialize(0, NULL, false, &(int){0});
#else
    gmshInitialize(0, NULL, false, false, &(int){0});
#endif
    for (int number = 1; number <= SIGSYS; ++number) sigaction(number, &handlers[number], NULL);
}

void dat_gmsh_start(void) {
    initialize_keeping_handlers();
    dat_gmsh_set("General.Terminal", 0);
    dat_gmsh_set("General.NumThreads", 1);
    dat_gmsh_set("General.AbortOnError", 1); // Stops meshing, without the exception that would escape OpenMP.
    gmshLoggerStart(&(int){0});
}

void dat_gmsh_stop(void) {
    gmshLoggerStop(&(int){0});
    gmshFinalize(&(int){0});
}

const char *dat_gmsh_error(void) {
    static const char PREFIX[] = "Error: ";
    static char text[256];
    char **lines = NULL;
    size_t count = 0;
    gmshLoggerGet(&lines, &count, &(int){0});
    *text = '\0';
    for (size_t i = 0; i < count; ++i) {
        if (!*text && strncmp(lines[i], PREFIX, strlen(PREFIX)) == 0)
            snprintf(text, sizeof text, "%s", lines[i] + strlen(PREFIX));
        gmshFree(lines[i]);
    }
    gmshFree((void *)lines);
    return *text ? text : NULL;
}

// Gmsh forgets a node that no element uses. Tag n is vertex n - 1 all the same, and a gap lies at the first node.
static int add_nodes(const size_t *tags, const double *coordinates, size_t count, dat_builder *builder) {
    size_t last = 0;
    for (size_t i = 0; i < count; ++i) last = tags[i] > last ? tags[i] : last;
    if (last > count + MOST_UNUSED_TAGS)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s has %zu nodes, but one is numbered %zu; renumber them from 1",
                        builder->path, count, last);
    size_t *node_of_tag = calloc(last + 1, sizeof *node_of_tag);
    if (!node_of_tag) return DAT_FAIL_MEMORY();
    for (size_t i = 0; i < count; ++i) node_of_tag[tags[i]] = i;
    int status = DAT_EXIT_DONE;
    for (size_t tag = 1; tag <= last && !status; ++tag)
        status = dat_builder_add_vertex(builder, &coordinates[3 * node_of_tag[tag]]);
    free(node_of_tag);
    return status;
}

static int refuse_type(int type, size_t tag, const dat_builder *builder) {
    char *name = NULL;
    double *unused = NULL;
    gmshModelMeshGetElementProperties(type, &name, &(int){0}, &(int){0}, &(int){0}, &unused, &(size_t){0}, &(int){0},
                                      &(int){0});
    int status = dat_builder_refuse(builder, "element", (int64_t)tag, name ? name : "unknown");
    gmshFree(unused);
    gmshFree(name);
    return status;
}

static int add_elements(int type, const size_t *tags, size_t count, const size_t *nodes, dat_builder *builder) {
    if (type > DAT_GMSH_TET && type != DAT_GMSH_POINT) return refuse_type(type, tags[0], builder);
    dat_element_kind kind = type == DAT_GMSH_POINT  ? DAT_ELEMENT_POINT
                            : type == DAT_GMSH_LINE ? DAT_ELEMENT_LINE
                            : type == DAT_GMSH_TET  ? DAT_ELEMENT_TET
                                                    : DAT_ELEMENT_FACE;
    int width = type == DAT_GMSH_POINT ? 1 : type == DAT_GMSH_LINE ? 2 : type == DAT_GMSH_TRIANGLE ? 3 : 4;
    builder->gmsh_element_count += count;
    for (size_t i = 0; i < count; ++i, nodes += width) {
        // MSH 2 repeats an element for each physical group that it is in.
        if (i > 0 && memcmp(nodes - width, nodes, (size_t)width * sizeof *nodes) == 0) continue;
        int64_t corners[4];
        for (int k = 0; k < width; ++k) corners[k] = (int64_t)nodes[k];
        DAT_RETURN_IF_FAILED(dat_builder_add(builder, "element", (int64_t)tags[i], kind, corners, width));
    }
    return DAT_EXIT_DONE;
}

static int take_elements(int dimension, dat_builder *builder) {
    int *types = NULL, status = DAT_EXIT_DONE;
    size_t type_count = 0;
    gmshModelMeshGetElementTypes(&types, &type_count, dimension, -1, &(int){0});
    for (size_t i = type_count; i-- > 0 && !status;) { // Solid types first, so that a refusal names one.
        size_t *tags = NULL, *nodes = NULL, count = 0;
        int failed = 0;
        gmshModelMeshGetElementsByType(types[i], &tags, &count, &nodes, &(size_t){0}, -1, 0, 1, &failed);
        if (failed) status = DAT_FAIL(DAT_EXIT_INPUT, "%s: cannot read elements of type %d", builder->path, types[i]);
        if (!failed && count > 0) status = add_elements(types[i], tags, count, nodes, builder);
        gmshFree(nodes);
        gmshFree(tags);
    }
    gmshFree(types);
    return status;
}

int dat_gmsh_take_mesh(int dimension, dat_builder *builder) {
    size_t *tags = NULL, count = 0;
    double *coordinates = NULL, *unused = NULL;
    gmshModelMeshGetNodes(&tags, &count, &coordinates, &(size_t){0}, &unused, &(size_t){0}, -1, -1, false, false,
                          &(int){0});
    builder->first_vertex = 1;
    int status = add_nodes(tags, coordinates, count, builder);
    gmshFree(unused);
    gmshFree(coordinates);
    gmshFree(tags);
    return status ? status : take_elements(dimension, builder);
}

// The sanitizers call these. Gmsh keeps memory until the process ends.
const char *__lsan_default_suppressions(void) { return "leak:libgmsh"; }
const char *__lsan_default_options(void) { return "print_suppressions=0"; }
