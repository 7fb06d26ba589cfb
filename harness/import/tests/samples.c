#include "import/tests/samples.h"

#include "tests/support.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const dat_sample dat_samples[] = {
    {"quads.obj", false,
     "v 9 9 9\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 1 1 0.5\nvt 0 0\nvn 0 0 1\nf 2/1/1 5/1/1 4/1/1 3/1/1\n"
     "f 2/1/1 3/1/1 6/1/1\nf 3/1/1 4/1/1 6/1/1\nf 4/1/1 5/1/1 6/1/1\nf 5/1/1 2/1/1 6/1/1\n"},
    {"colours.off", false,
     "# A note\nCOFF\n6 5 0\n\n9 9 9 1 1 1 1\n0 0 0 1 1 1 1\n2 0 0 1 1 1 1\n2 2 0 1 1 1 1\n0 2 0 1 1 1 1\n"
     "1 1 0.5 1 1 1 1\n4 1 4 3 2 255 0 0\n3 1 2 5 255 0 0\n3 2 3 5 255 0 0\n3 3 4 5 255 0 0\n3 4 1 5 255 0 0\n"},
    {"text.ply", false,
     "ply\nformat ascii 1.0\ncomment a b\nelement vertex 6\nproperty float nx\nproperty float x\n"
     "property float y\nproperty float z\nelement face 5\nproperty list uchar int vertex_indices\nend_header\n"
     "nan 9 9 9\nnan 0 0 0\nnan 2 0 0\nnan 2 2 0\nnan 0 2 0\nnan 1 1 0.5\n4 1 4 3 2\n3 1 2 5\n3 2 3 5\n3 3 4 5\n"
     "3 4 1 5\n"},
    {"little.ply", false,
     "ply\nformat binary_little_endian 1.0\ncomment a b\nelement vertex 6\nproperty uchar red\nproperty float x\n"
     "property float y\nproperty float z\nelement face 5\nproperty list uchar int vertex_indices\nend_header\n~b10"
     "~f9,9,9~b10~f0,0,0~b10~f2,0,0~b10~f2,2,0~b10~f0,2,0~b10~f1,1,0.5~b4~i1,4,3,2~b3~i1,2,5~b3~i2,3,5~b3~i3,4,5"
     "~b3~i4,1,5"},
    {"big.ply", false,
     "ply\nformat binary_big_endian 1.0\ncomment a b\nelement vertex 6\nproperty double x\nproperty double y\n"
     "property double z\nelement face 5\nproperty list uchar int vertex_indices\nend_header\n"
     "~D9,9,9,0,0,0,2,0,0,2,2,0,0,2,0,1,1,0.5~b4~I1,4,3,2~b3~I1,2,5~b3~I2,3,5~b3~I3,4,5~b3~I4,1,5"},
    {"text.stl", false,
     "solid a b\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 2 0\nvertex 2 2 0\nendloop\nendfacet\n"
     "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 2 0\nvertex 2 0 0\nendloop\nendfacet\n"
     "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 1 1 0.5\nendloop\nendfacet\n"
     "facet normal 0 0 0\nouter loop\nvertex 2 0 0\nvertex 2 2 0\nvertex 1 1 0.5\nendloop\nendfacet\n"
     "facet normal 0 0 0\nouter loop\nvertex 2 2 0\nvertex 0 2 0\nvertex 1 1 0.5\nendloop\nendfacet\n"
     "facet normal 0 0 0\nouter loop\nvertex 0 2 0\nvertex 0 0 0\nvertex 1 1 0.5\nendloop\nendfacet\n"
     "endsolid a b\n"},
    {"binary.stl", false,
     "solid 10~l0,0,0,0,0,0,0,0,0~i6~f0,0,0,0,0,0,0,2,0,2,2,0~b0,0~f0,0,0,0,0,0,2,2,0,2,0,0~b0,0"
     "~f0,0,0,0,0,0,2,0,0,1,1,0.5~b0,0~f0,0,0,2,0,0,2,2,0,1,1,0.5~b0,0~f0,0,0,2,2,0,0,2,0,1,1,0.5~b0,0"
     "~f0,0,0,0,2,0,0,0,0,1,1,0.5~b0,0"},
    {"polygons.vtk", false,
     "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS 6 float\n9 9 9\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n"
     "1 1 0.5\nPOLYGONS 5 21\n4 1 4 3 2\n3 1 2 5\n3 2 3 5\n3 3 4 5\n3 4 1 5\n"},
    {"text.vtk", true,
     "# vtk DataFile Version 2.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\nFIELD FieldData 2\nTIME 1 1 double\n0\n"
     "Notes 1 3 string\nLPS\n\n#a%20b\n\n"
     "POINTS 6 double\n9 9 9\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n1 1 0.5\nMETADATA\nINFORMATION 0\n\nCELLS 4 17\n2 1 2\n"
     "3 1 2 5\n4 1 2 3 5\n4 1 3 4 5\nCELL_TYPES 4\n3 5 10 10\nCELL_DATA 4\n"},
    {"binary.vtk", true,
     "# vtk DataFile Version 4.2\n\nBINARY\nDATASET UNSTRUCTURED_GRID\nFIELD FieldData 1\nNotes 1 2 string\n"
     "~b195LPS~b128,64~l0,0,0,0,0,0,0,0\nPOINTS 6 float\n"
     "~F9,9,9,0,0,0,2,0,0,2,2,0,0,2,0,1,1,0.5\nCELLS 2 10\n~I4,1,2,3,5,4,1,3,4,5\nCELL_TYPES 2\n~I10,10\n"},
    {"offsets.vtk", true,
     "# vtk DataFile Version 5.1\n\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 6 double\n"
     "~D9,9,9,0,0,0,2,0,0,2,2,0,0,2,0,1,1,0.5\nCELLS 3 8\nOFFSETS vtktypeint64\n~L0,4,8\n"
     "CONNECTIVITY vtktypeint64\n~L1,2,3,5,1,3,4,5\nCELL_TYPES 2\n~I10,10\n"},
#ifdef DAT_HAS_VTU
    {"text.vtu", true,
     "<VTKFile type='UnstructuredGrid'>\n"
     "<!--This file was created by a program, which says so here at some length-->\n"
     "<UnstructuredGrid><Piece NumberOfPoints='6' NumberOfCells='2'>\n"
     "<Points><DataArray type='Float32' NumberOfComponents='3' "
     "format='ascii'>\n<InformationKey><Value>7</Value></InformationKey>\n9 9 9 0 0 0 2 0 0 2 2 0 0 2 0 1 1 "
     "0.5</DataArray></Points>\n"
     "<Cells><DataArray type='Int32' Name='connectivity' format='ascii'>1 2 3 5 1 3 4 5</DataArray>\n"
     "<DataArray type='Int32' Name='offsets' format='ascii'>4 8</DataArray>\n"
     "<DataArray type='UInt8' Name='types' format='ascii'>10 10</DataArray></Cells>\n"
     "</Piece></UnstructuredGrid>\n"
     "</VTKFile>\n"},
    {"raw.vtu", true,
     "<VTKFile type='UnstructuredGrid' byte_order='BigEndian' header_type='UInt64'>\n"
     "<!--This file was created by a program, which says so here at some length-->\n"
     "<UnstructuredGrid><Piece NumberOfPoints='6' NumberOfCells='2'>\n"
     "<Points><DataArray type='Float32' NumberOfComponents='3' format='appended' offset='0 '/></Points>\n"
     "<Cells><DataArray type='Int32' Name='connectivity' format='appended' offset='80'/>\n"
     "<DataArray type='Int32' Name='offsets' format='appended' offset='120'/>\n"
     "<DataArray type='UInt8' Name='types' format='appended' offset='136'/></Cells>\n"
     "</Piece></UnstructuredGrid>\n"
     "<AppendedData "
     "encoding='raw'>_~L72~F9,9,9,0,0,0,2,0,0,2,2,0,0,2,0,1,1,0.5~L32~I1,2,3,5,1,3,4,5~L8~I4,8~L2~b10,10</"
     "AppendedData>\n"
     "</VTKFile>\n"},
    {"zlib.vtu", true,
     "<VTKFile type='UnstructuredGrid' compressor='vtkZLibDataCompressor'>\n"
     "<!--This file was created by a program, which says so here at some length-->\n"
     "<UnstructuredGrid><Piece NumberOfPoints='6' NumberOfCells='2'>\n"
     "<Points><DataArray type='Float32' NumberOfComponents='3' "
     "format='binary'>AgAAADAAAAAYAAAAFAAAABMAAAA=eJxjYBBwZIBjFOCAxgbzATALAbR4nGNgAAMHCNVgD8EM9gAQCQH+</DataArray></"
     "Points>\n"
     "<Cells><DataArray type='Int32' Name='connectivity' "
     "format='binary'>AQAAADAAAAAgAAAAGQAAAA==eJxjZGBgYAJiZiBmBWJGKJsFygcAAYwAGQ==</DataArray>\n"
     "<DataArray type='Int32' Name='offsets' format='binary'>AQAAADAAAAAIAAAADgAAAA==eJxjYWBg4ABiAABIAA0=</DataArray>\n"
     "<DataArray type='UInt8' Name='types' "
     "format='binary'>AQAAADAAAAACAAAACgAAAA==eJzj4gIAACAAFQ==</DataArray></Cells>\n"
     "</Piece></UnstructuredGrid>\n"
     "</VTKFile>\n"},
#endif
    {"text.mesh", true,
     "MeshVersionFormatted 2\nDimension\n3\nVertices 6\n9 9 9 7\n0 0 0 7\n2 0 0 7\n2 2 0 7\n0 2 0 7\n1 1 0.5 7\n"
     "Corners\n1\n2\nTriangles\n1\n2 3 6 0\nHexahedra\n0\nTetrahedra\n2\n2 3 4 6 0\n2 4 5 6 0\nEnd\n"},
    {"two.msh", true,
     "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n1 9 9 9\n2 0 0 0\n3 2 0 0\n4 2 2 0\n5 0 2 0\n6 1 1 0.5\n"
     "$EndNodes\n$Elements\n4\n1 15 2 0 1 2\n2 2 2 0 1 2 3 6\n3 4 2 0 1 2 3 4 6\n4 4 2 0 1 2 4 5 6\n$EndElements\n"},
    {"four.msh", true,
     "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 6 1 6\n3 1 0 6\n1\n2\n3\n4\n5\n6\n9 9 9\n0 0 0\n2 0 0\n"
     "2 2 0\n0 2 0\n1 1 0.5\n$EndNodes\n$Elements\n1 2 1 2\n3 1 4 2\n1 2 3 4 6\n2 2 4 5 6\n$EndElements\n"},
    {"binary.msh", true,
     "$MeshFormat\n4.1 1 8\n~i1\n$EndMeshFormat\n$Nodes\n~l1,6,1,6~i3,1,0~l6,1,2,3,4,5,6"
     "~d9,9,9,0,0,0,2,0,0,2,2,0,0,2,0,1,1,0.5\n$EndNodes\n$Elements\n~l1,2,1,2~i3,1,4~l2,1,2,3,4,6,2,2,4,5,6\n"
     "$EndElements\n"},
};
const size_t dat_sample_count = sizeof dat_samples / sizeof *dat_samples;

static size_t encode(char letter, double value, char *bytes) {
    const int type = tolower(letter);
    const size_t size = type == 'b' ? 1 : type == 'i' || type == 'f' ? 4 : 8;
    uint64_t bits = (uint64_t)value;
    uint32_t float_bits;
    memcpy(&float_bits, &(float){(float)value}, sizeof float_bits);
    if (type == 'f') bits = float_bits;
    if (type == 'd') memcpy(&bits, &value, sizeof bits);
    for (size_t i = 0; i < size; ++i) bytes[isupper(letter) ? size - 1 - i : i] = (char)(bits >> 8 * i);
    return size;
}

size_t dat_sample_bytes(const char *recipe, char bytes[DAT_SAMPLE_SIZE]) {
    size_t size = 0;
    for (const char *at = recipe; *at;) {
        if (*at != '~') {
            bytes[size++] = *at++;
            continue;
        }
        const char letter = *++at;
        do {
            char *end;
            size += encode(letter, strtod(at + 1, &end), &bytes[size]);
            at = end;
        } while (*at == ',');
    }
    return size;
}

void dat_write_bytes(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}
