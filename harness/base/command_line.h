// What every program's flags have in common.
#ifndef DAT_HARNESS_COMMAND_LINE_H
#define DAT_HARNESS_COMMAND_LINE_H

#include <stdint.h>

// The command line, quoted for a shell; NULL when out of memory. The caller frees it.
char *dat_quote_command(int argc, char **argv);

// The value of --FLAG, as a whole number in a range.
int dat_parse_count_flag(const char *flag, const char *text, int64_t least, int64_t most, int64_t *count);

int dat_parse_out_flag(const char *text, const char **path);

void dat_print_version(void);

#endif
