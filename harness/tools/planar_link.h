// Scripts expect `dat-run NAME.json`, with no method or file named, to lead to NAME-planar.h5. The default method
// writes NAME-swept.h5, so the other name is a link to it.
#ifndef DAT_HARNESS_PLANAR_LINK_H
#define DAT_HARNESS_PLANAR_LINK_H

void dat_planar_link_make(const char *name);   // Replaces nothing, and says so if the name is taken.
void dat_planar_link_remove(const char *name); // Only if it is that link.

#endif
