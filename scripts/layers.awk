# For scripts/check-layers. Reads the paths of all C files, and prints each include that `table` does not allow.

function is_test(path) { return path ~ /(^|\/)tests\// }

function module_of(path) {
    sub(/\.[^.\/]*$/, "", path)
    return path
}

function folder_of(path) {
    sub(/\/[^\/]*$/, "", path)
    return path
}

# Its place in the table, or 0.
function layer_of(path,    i) {
    for (i = 1; i <= layer_count; i++)
        if (index(path, layers[i] "/") == 1) return i
    return 0
}

# The same path without . and ..
function plain(path,    parts, kept, count, depth, i) {
    count = split(path, parts, "/")
    for (i = 1; i <= count; i++) {
        if (parts[i] == ".." && depth > 0) depth--
        else if (parts[i] != "." && parts[i] != "") kept[++depth] = parts[i]
    }
    path = kept[1]
    for (i = 2; i <= depth; i++) path = path "/" kept[i]
    return path
}

# The file that `name` means, or "" if it is not ours. The library and the harness have folders of the same name, so
# each looks in its own tree first.
function resolve(file, name, quoted,    trees, count, i, path) {
    count = split((quoted ? folder_of(file) : "") (file ~ /^lib\// ? " lib/src" : "") \
                  " lib/include harness experiments examples lib/src", trees, " ")
    for (i = 1; i <= count; i++)
        if ((path = plain(trees[i] "/" name)) in exists) return path
    return ""
}

function check_include(file, line_number, name, quoted,    target, from, to, fault) {
    if ((target = resolve(file, name, quoted)) == "") return
    from = layer_of(file)
    to = layer_of(target)
    if (is_test(target)) fault = "which is only for tests"
    else if (target ~ /^lib\/src\// && file !~ /^lib\/src\//) fault = "which is private to lib/src"
    else if (to > from) fault = "but " layers[to] " comes after " layers[from]
    else if (to == from) print module_of(file), module_of(target) > uses
    if (fault != "") print file ":" line_number ": includes \"" name "\", " fault
}

function check_file(file,    line, line_number, quoted) {
    if (!layer_of(file)) {
        if (!told[folder_of(file)]++) print file ": its folder, " folder_of(file) ", is missing from the table"
        return
    }
    while ((getline line < file) > 0) {
        line_number++
        if (!sub(/^[ \t]*#[ \t]*include[ \t]*/, "", line) || line !~ /^["<]/) continue
        quoted = line ~ /^"/
        line = substr(line, 2)
        sub(/[">].*/, "", line)
        check_include(file, line_number, line, quoted)
    }
    close(file)
}

{ exists[files[NR] = $0] = 1 }

END {
    layer_count = split(table, layers, " ")
    for (n = 1; n <= NR; n++)
        if (!is_test(files[n])) check_file(files[n])
}
