#ifndef DAT_HARNESS_TEXT_FILE_H
#define DAT_HARNESS_TEXT_FILE_H

// Reads a whole file as one string, less any UTF-8 byte order mark. Free *text whatever this returns.
int dat_text_file_read(const char *path, char **text);

#endif
