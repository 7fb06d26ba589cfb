// Stanford PLY, as text or binary. The header lists elements and their properties, and the rows follow in that order.
#include "import/readers.h"
#include "mesh/polygon.h"

static const dat_number_type TYPES[] = {{"char", 1, DAT_SIGNED},
                                        {"int8", 1, DAT_SIGNED},
                                        {"uchar", 1, DAT_UNSIGNED},
                                        {"uint8", 1, DAT_UNSIGNED},
                                        {"short", 2, DAT_SIGNED},
                                        {"int16", 2, DAT_SIGNED},
                                        {"ushort", 2, DAT_UNSIGNED},
                                        {"uint16", 2, DAT_UNSIGNED},
                                        {"int", 4, DAT_SIGNED},
                                        {"int32", 4, DAT_SIGNED},
                                        {"uint", 4, DAT_UNSIGNED},
                                        {"uint32", 4, DAT_UNSIGNED},
                                        {"int64", 8, DAT_SIGNED},
                                        {"uint64", 8, DAT_UNSIGNED},
                                        {"float", 4, DAT_REAL},
                                        {"float32", 4, DAT_REAL},
                                        {"double", 8, DAT_REAL},
                                        {"float64", 8, DAT_REAL},
                                        {0}};

typedef enum { X, Y, Z, CORNERS, UNUSED } property_use;
typedef enum { VERTICES, FACES, EDGES, LOOKS, OTHER } element_use;

typedef struct {
    const dat_number_type *type, *count_type; // Only a list has the second.
    property_use use;
} property;

enum { MOST_ELEMENTS = 16, MOST_PROPERTIES = 128 };

typedef struct {
    element_use use;
    dat_scanner name; // As it was just after reading that.
    int64_t rows;
    int property_count;
    property properties[MOST_PROPERTIES];
} element;

typedef struct {
    int element_count;
    element elements[MOST_ELEMENTS];
} header;

static int read_format(dat_scanner *file) {
    dat_scan_word(file);
    file->encoding = dat_scanned(file, "binary_little_endian") ? DAT_LITTLE_ENDIAN
                     : dat_scanned(file, "binary_big_endian")  ? DAT_BIG_ENDIAN
                                                               : DAT_TEXT;
    if (file->encoding != DAT_TEXT || dat_scanned(file, "ascii")) return DAT_EXIT_DONE;
    return dat_scan_fail_expected(file, "ascii, binary_little_endian or binary_big_endian");
}

static int declare_element(dat_scanner *file, header *head) {
    if (head->element_count == MOST_ELEMENTS) return DAT_SCAN_FAIL(file, "more than %d elements", MOST_ELEMENTS);
    element *added = &head->elements[head->element_count++];
    dat_scan_word(file);
    added->name = *file;
    added->use = dat_scanned(file, "vertex")                                    ? VERTICES
                 : dat_scanned(file, "face")                                    ? FACES
                 : dat_scanned(file, "edge")                                    ? EDGES
                 : dat_scanned(file, "material") || dat_scanned(file, "camera") ? LOOKS
                                                                                : OTHER;
    return dat_scan_count(file, &added->rows);
}

static int declare_property(dat_scanner *file, element *owner) {
    if (owner->property_count == MOST_PROPERTIES)
        return DAT_SCAN_FAIL(file, "more than %d properties", MOST_PROPERTIES);
    property *added = &owner->properties[owner->property_count++];
    if (dat_scan_if(file, "list")) DAT_RETURN_IF_FAILED(dat_scan_type(file, TYPES, &added->count_type));
    DAT_RETURN_IF_FAILED(dat_scan_type(file, TYPES, &added->type));
    dat_scan_word(file);
    added->use = UNUSED;
    if (owner->use == VERTICES && !added->count_type)
        added->use = dat_scanned(file, "x") ? X : dat_scanned(file, "y") ? Y : dat_scanned(file, "z") ? Z : UNUSED;
    if (!added->count_type || !(dat_scanned(file, "vertex_indices") || dat_scanned(file, "vertex_index")))
        return DAT_EXIT_DONE;
    if (owner->use == FACES) added->use = CORNERS;
    // Such an element is part of the shape, as strips and cells are.
    if (owner->use == OTHER && owner->rows > 0)
        return dat_scan_fail_expected(&owner->name, "vertex or face; no other element with corners can be simulated");
    return DAT_EXIT_DONE;
}

// Old versions of Blender sign the file on a line that has no keyword, before the first element.
static bool is_remark(const dat_scanner *file, const header *head) {
    return dat_scanned(file, "comment") || dat_scanned(file, "obj_info") ||
           (head->element_count == 0 && *file->word && !dat_scanned(file, "property"));
}

static int read_header(dat_scanner *file, header *head) {
    dat_scan_word(file);
    if (!dat_scanned(file, "ply")) return dat_scan_fail_expected(file, "ply");
    for (dat_scan_word(file); !dat_scanned(file, "end_header"); dat_scan_word(file)) {
        if (dat_scanned(file, "format"))
            DAT_RETURN_IF_FAILED(read_format(file));
        else if (dat_scanned(file, "element"))
            DAT_RETURN_IF_FAILED(declare_element(file, head));
        else if (dat_scanned(file, "property") && head->element_count > 0)
            DAT_RETURN_IF_FAILED(declare_property(file, &head->elements[head->element_count - 1]));
        else if (!is_remark(file, head))
            return dat_scan_fail_expected(file, "a line of a PLY header");
        dat_scan_line(file);
    }
    dat_scan_line(file);
    return DAT_EXIT_DONE;
}

static int read_property(dat_scanner *file, const property *field, int64_t row, double position[3],
                         dat_builder *builder) {
    if (field->use <= Z) return dat_scan_number(file, field->type, &position[field->use]);
    int64_t count = 1, corners[DAT_MAX_POLYGON_CORNERS];
    if (field->count_type) DAT_RETURN_IF_FAILED(dat_scan_integers(file, field->count_type, &count, 1));
    if (field->use == UNUSED) return dat_scan_past(file, field->type, count);
    if (count <= DAT_MAX_POLYGON_CORNERS) DAT_RETURN_IF_FAILED(dat_scan_integers(file, field->type, corners, count));
    return dat_builder_add_face(builder, row, corners, count);
}

static int read_rows(dat_scanner *file, const element *rows, dat_builder *builder) {
    int uses = 0, needed = rows->use == VERTICES ? 1 << X | 1 << Y : rows->use == FACES ? 1 << CORNERS : 0;
    for (int i = 0; i < rows->property_count; ++i) uses |= 1 << rows->properties[i].use;
    if (rows->rows > 0 && (uses & needed) != needed)
        return DAT_FAIL(DAT_EXIT_INPUT, "%s: its %s", file->path,
                        rows->use == FACES ? "faces have no list vertex_indices" : "vertices have no x and y");
    for (int64_t row = 0; row < rows->rows; ++row) {
        double position[3] = {0};
        for (int i = 0; i < rows->property_count; ++i)
            DAT_RETURN_IF_FAILED(read_property(file, &rows->properties[i], row, position, builder));
        if (rows->use == VERTICES) DAT_RETURN_IF_FAILED(dat_builder_add_vertex(builder, position));
    }
    if (rows->use == EDGES) builder->line_count += (size_t)rows->rows;
    if (rows->use == OTHER && rows->rows > 0)
        warnx("warning: %s: left out the element '%s'", file->path, rows->name.word);
    return DAT_EXIT_DONE;
}

int dat_read_ply(dat_scanner *file, dat_builder *builder) {
    header head = {0};
    DAT_RETURN_IF_FAILED(read_header(file, &head));
    for (int i = 0; i < head.element_count; ++i) DAT_RETURN_IF_FAILED(read_rows(file, &head.elements[i], builder));
    return *dat_scan_word(file) ? dat_scan_fail_expected(file, "no more rows than the header counts") : DAT_EXIT_DONE;
}
