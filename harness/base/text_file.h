#ifndef DAT_HARNESS_TEXT_FILE_H
#define DAT_HARNESS_TEXT_FILE_H

// Reads a whole file as one string of UTF-8, less any byte order mark. With a mark, it may be UTF-16. Free *text
// whatever this returns.
int dat_text_file_read(const char *path, char **text);

#endif
