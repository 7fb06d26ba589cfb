// dat-import: any usual mesh file to an HDF5 mesh file.
#include "base/command_line.h"
#include "base/draft.h"
#include "base/failure.h"
#include "base/number.h"
#include "import/fill.h"
#include "import/quality.h"
#include "import/read.h"
#include "mesh/check.h"
#include "mesh/faces.h"
#include "mesh/mesh_file.h"
#include "run_file/output_path.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char HELP_TEXT[] =
    "Usage: dat-import MESH [--out FILE.h5] [FLAG]...\n"
    "Checks a mesh, describes it, and saves it in a form that needs no dat-import.\n"
    "MESH is .obj, .ply, .stl, .off, .msh, .vtk, .vtu, .mesh (MEDIT), .node or .ele (TetGen),\n"
    ".gltf, .glb or .h5.\n\n"
    "  --out FILE          replaces only an earlier mesh file; without it, nothing is saved\n"
    "  --solid             fills a closed surface with tets, of a size that suits its shape\n"
    "  --element-size H    the same, with edges about H long, in the mesh's own units\n"
    "  --pose              takes it as a frame or a rest shape, whose faces may be missing or have any shape\n"
    "  --name TEXT         what messages about filling call the mesh\n"
    "  --quiet             prints only warnings and errors\n"
    "  --help, --version\n\n"
    "Exit status: 0 done; 2 bad usage or input; 3 out of memory or disk.\n";

enum { OUT = 256, SOLID, ELEMENT_SIZE, POSE, NAME, QUIET, VERSION, HELP = 'h' };

static const struct option FLAGS[] = {
    {"out", required_argument, NULL, OUT},
    {"solid", no_argument, NULL, SOLID},
    {"element-size", required_argument, NULL, ELEMENT_SIZE},
    {"pose", no_argument, NULL, POSE},
    {"name", required_argument, NULL, NAME},
    {"quiet", no_argument, NULL, QUIET},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {0},
};

typedef struct {
    const char *in, *out, *name;
    double element_size;
    bool solid, pose, quiet, help, version;
} import_request;

static int take_flag(int flag, const char *text, import_request *request) {
    switch (flag) {
    case OUT:
        return dat_parse_out_flag(text, &request->out);
    case ELEMENT_SIZE:
        request->solid = true;
        if (dat_parse_reals(text, &request->element_size, 1) && request->element_size >= 0) return DAT_EXIT_DONE;
        return DAT_FAIL(DAT_EXIT_INPUT, "--element-size is '%s', expected a length", text);
    case NAME:
        request->name = text;
        return DAT_EXIT_DONE;
    case POSE:
        request->pose = true;
        return DAT_EXIT_DONE;
    case SOLID:
    case QUIET:
        *(flag == SOLID ? &request->solid : &request->quiet) = true;
        return DAT_EXIT_DONE;
    case HELP:
    case VERSION:
        *(flag == HELP ? &request->help : &request->version) = true;
        return DAT_EXIT_DONE;
    default: // getopt_long has named the flag.
        return DAT_FAIL(DAT_EXIT_INPUT, "--help lists the flags");
    }
}

static int check_out(const import_request *request) {
    struct stat out, in;
    if (stat(request->out, &out) != 0) return dat_output_path_check(request->out);
    if (stat(request->in, &in) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s is the input; give another --out", request->out);
    if (S_ISREG(out.st_mode) && (out.st_size == 0 || dat_is_mesh_file(request->out))) return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "%s exists and is not a mesh file; remove it or give another --out", request->out);
}

static int save(const char *path, const dat_mesh_data *mesh) {
    dat_draft draft;
    DAT_RETURN_IF_FAILED(dat_draft_start(path, &draft));
    return dat_draft_finish(&draft, dat_mesh_file_write(draft.path, mesh));
}

static void describe(const char *name, const dat_mesh_data *mesh) {
    double low[3], high[3];
    dat_mesh_bounds(mesh, low, high);
    printf("%s: %d vertices, %d triangles, %d tets\n", name, mesh->vertex_count, mesh->triangle_count, mesh->tet_count);
    printf("  x %.4g to %.4g, y %.4g to %.4g, z %.4g to %.4g\n", low[0], high[0], low[1], high[1], low[2], high[2]);
    if (mesh->tet_count == 0) return;
    dat_tet_summary tets = dat_summarise_tets(mesh);
    printf("  volume %.4g; edges: mean %.3g, least %.3g; quality: mean %.2f, least %.2g\n", tets.volume, tets.mean_edge,
           tets.shortest_edge, tets.mean_quality, tets.least_quality);
}

// A surface is saved as it was read, since loading mends it and learns which vertex stands for which. So the loader,
// which gives --quiet, is also the one to warn.
static int import_surface(const import_request *request, const char *name, const dat_mesh_data *as_read,
                          dat_mesh_data *mesh) {
    dat_dropped_faces dropped;
    DAT_RETURN_IF_FAILED(dat_mesh_copy(as_read, mesh));
    DAT_RETURN_IF_FAILED(dat_mesh_mend(mesh, name, &dropped));
    if (!request->quiet || request->solid) dat_warn_of_dropped_faces(name, dropped);
    if (request->solid) {
        free(mesh->uv);
        mesh->uv = NULL;
        DAT_RETURN_IF_FAILED(dat_mesh_check_as(mesh, DAT_BODY_STATIC, name));
        DAT_RETURN_IF_FAILED(dat_fill_with_tets(mesh, request->element_size, name));
    }
    return request->out ? save(request->out, request->solid ? mesh : as_read) : DAT_EXIT_DONE;
}

static int import_tets(const import_request *request, const char *name, dat_mesh_data *mesh) {
    if (request->element_size > 0)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s has tets already; --element-size is for a surface", name);
    DAT_RETURN_IF_FAILED(dat_mesh_take_tets(mesh, name));
    return request->out ? save(request->out, mesh) : DAT_EXIT_DONE;
}

static int import_pose(const import_request *request, const char *name, dat_mesh_data *pose) {
    if (request->solid) return DAT_FAIL(DAT_EXIT_INPUT, "a --pose cannot be filled with tets");
    DAT_RETURN_IF_FAILED(dat_import_read(request->in, true, pose));
    if (!request->quiet) printf("%s: %d vertices\n", name, pose->vertex_count);
    return request->out ? save(request->out, pose) : DAT_EXIT_DONE;
}

static int import(const import_request *request, dat_mesh_data *mesh) {
    const char *name = request->name ? request->name : request->in;
    if (request->out) DAT_RETURN_IF_FAILED(check_out(request));
    if (request->pose) return import_pose(request, name, mesh);
    DAT_RETURN_IF_FAILED(dat_import_read(request->in, false, mesh));
    dat_mesh_data mended = {0};
    const int status =
        mesh->tet_count ? import_tets(request, name, mesh) : import_surface(request, name, mesh, &mended);
    if (!status && !request->quiet) describe(name, mesh->tet_count ? mesh : &mended);
    dat_mesh_free(&mended);
    return status;
}

int main(int argc, char **argv) {
    import_request request = {0};
    for (int flag; (flag = getopt_long(argc, argv, "h", FLAGS, NULL)) != -1;)
        DAT_RETURN_IF_FAILED(take_flag(flag, optarg, &request));
    if (request.help) fputs(HELP_TEXT, stdout);
    if (request.version) dat_print_version();
    if (request.help || request.version) return DAT_EXIT_DONE;
    if (optind != argc - 1) return DAT_FAIL(DAT_EXIT_INPUT, "expected one mesh file; see --help");
    request.in = argv[optind];
    dat_mesh_data mesh = {0};
    int status = import(&request, &mesh);
    dat_mesh_free(&mesh);
    return status;
}
