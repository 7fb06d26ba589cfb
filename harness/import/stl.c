// Binary STL, through Assimp. With no post-processing it keeps the file's triangles as they are.
#include "import/readers.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <string.h>

static char complaint[256];

// Assimp carries on past much that is wrong with a file, and only logs it.
static void keep_first_complaint(const char *message, char *unused) {
    (void)unused;
    const char *text = strstr(message, ": ");
    if (!*complaint && text && (strncmp(message, "Error", 5) == 0 || strncmp(message, "Warn", 4) == 0))
        snprintf(complaint, sizeof complaint, "%.*s", (int)strcspn(text + 2, "\r\n"), text + 2);
}

static int add_part(const struct aiMesh *part, dat_builder *builder) {
    int64_t first = (int64_t)builder->positions.count;
    for (unsigned v = 0; v < part->mNumVertices; ++v) {
        const struct aiVector3D at = part->mVertices[v];
        DAT_RETURN_IF_FAILED(dat_builder_add_vertex(builder, (double[]){at.x, at.y, at.z}));
    }
    for (unsigned f = 0; f < part->mNumFaces; ++f) {
        const unsigned *own = part->mFaces[f].mIndices;
        const int64_t corners[] = {first + own[0], first + own[1], first + own[2]};
        DAT_RETURN_IF_FAILED(dat_builder_add_face(builder, (int64_t)builder->triangles.count, corners, 3));
    }
    return DAT_EXIT_DONE;
}

// A binary file may start with "solid" too. But within 2 GiB, the last byte of its count of triangles is below a tab.
static bool is_binary(const dat_scanner *file) {
    enum { LAST_OF_COUNT = 83 };
    return file->end - file->start > LAST_OF_COUNT && (unsigned char)file->start[LAST_OF_COUNT] < '\t';
}

// Assimp wants the exact size, so padding is cut off. More could be triangles that the count leaves out, and stays.
static unsigned size_less_padding(const dat_scanner *file) {
    enum { COUNT_AT = 80, TRIANGLES_AT = 84, TRIANGLE_BYTES = 50 };
    const int64_t size = file->end - file->start;
    int64_t count = 0;
    for (int i = TRIANGLES_AT - 1; i >= COUNT_AT; --i) count = count << 8 | (unsigned char)file->start[i];
    const int64_t used = TRIANGLES_AT + TRIANGLE_BYTES * count, spare = size - used;
    if (spare <= 0) return (unsigned)size;
    const bool is_one_byte_repeated = memcmp(file->start + used, file->start + used + 1, (size_t)spare - 1) == 0;
    return (unsigned)(spare < TRIANGLE_BYTES || is_one_byte_repeated ? used : size);
}

int dat_read_stl(dat_scanner *file, dat_builder *builder) {
    if (!is_binary(file)) return dat_read_stl_text(file, builder);
    *complaint = '\0';
    aiAttachLogStream(&(struct aiLogStream){.callback = keep_first_complaint});
    const struct aiScene *scene = aiImportFileFromMemory(file->start, size_less_padding(file), 0, "stl");
    aiDetachAllLogStreams();
    int status = DAT_EXIT_DONE;
    if (!scene || *complaint) // A complaint that names Assimp's own file in memory is about the size.
        status = DAT_FAIL(DAT_EXIT_INPUT, "%s is damaged, or is not STL: %s", file->path,
                          *complaint && !strstr(complaint, "$$$") ? complaint
                                                                  : "its size does not fit its count of triangles");
    for (unsigned i = 0; !status && i < scene->mNumMeshes; ++i) status = add_part(scene->mMeshes[i], builder);
    aiReleaseImport(scene);
    return status;
}
