// Finds the known name that a mistyped one was most likely meant to be.
#ifndef DAT_HARNESS_SUGGESTION_H
#define DAT_HARNESS_SUGGESTION_H

// Starts zeroed but for `given`.
typedef struct {
    const char *given;
    int distance;
    char text[96]; // "; did you mean 'NAME'?", to end a message with. Empty while no name is near.
} dat_suggestion;

// Of names equally near, the first is kept.
void dat_suggestion_offer(dat_suggestion *suggestion, const char *name);

#endif
