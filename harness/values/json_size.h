#ifndef DAT_HARNESS_JSON_SIZE_H
#define DAT_HARNESS_JSON_SIZE_H

// Refuses JSON text with too many objects, lists or values. Parsed, they take up to 80 times the room of their text.
int dat_json_check_size(const char *path, const char *text);

#endif
