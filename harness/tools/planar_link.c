#include "tools/planar_link.h"

#include <err.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char run[PATH_MAX], link[PATH_MAX];
    bool linked;
} names;

static names names_for(const char *name) {
    names made;
    char target[PATH_MAX] = "";
    snprintf(made.run, sizeof made.run, "%s-swept.h5", name);
    snprintf(made.link, sizeof made.link, "%s-planar.h5", name);
    made.linked = readlink(made.link, target, sizeof target - 1) > 0 && strcmp(target, made.run) == 0;
    return made;
}

void dat_planar_link_make(const char *name) {
    names own = names_for(name);
    if (own.linked || access(own.run, F_OK) != 0 || symlink(own.run, own.link) == 0) return;
    if (access(own.link, F_OK) == 0) warnx("note: this run is %s; %s is another file", own.run, own.link);
}

void dat_planar_link_remove(const char *name) {
    names own = names_for(name);
    if (own.linked) unlink(own.link);
}
