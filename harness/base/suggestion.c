#include "base/suggestion.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_NAME = 63, PART_DISTANCE = 3 };

static bool alike(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

// The letters to add, drop, change or swap with a neighbour, case aside.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (int i = 0; i <= a_length; ++i) {
        for (int j = 0; j <= b_length; ++j) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void dat_suggestion_offer(dat_suggestion *suggestion, const char *name) {
    const char *given = suggestion->given;
    int given_length = (int)strnlen(given, LONGEST_NAME), length = (int)strnlen(name, LONGEST_NAME);
    int distance = edit_distance(given, given_length, name, length);
    bool is_part = MIN(given_length, length) >= 3 && (strstr(name, given) || strstr(given, name));
    if (!is_part && distance > (MAX(given_length, length) + 1) / 3) return;
    if (is_part) distance = MIN(distance, PART_DISTANCE);
    if (*suggestion->text && distance >= suggestion->distance) return;
    suggestion->distance = distance;
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%s'?", name);
}
