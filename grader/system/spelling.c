#include "system/spelling.h"

#include <ctype.h>
#include <string.h>

#include "support/alloc.h"

enum {
    LONGEST = 40
};

/* The Damerau-Levenshtein distance: how many letters must be added, dropped, changed, or swapped
 * with their neighbour. distance[i][j] is that between the first i of `a` and the first j of `b`.
 */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a), columns = strlen(b), distance[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                distance[i][j] = i + j;
                continue;
            }
            bool differs = tolower((unsigned char)a[i - 1]) != b[j - 1];
            size_t best = distance[i - 1][j - 1] + differs;
            best = MIN_OF(best, distance[i - 1][j] + 1);
            best = MIN_OF(best, distance[i][j - 1] + 1);
            bool is_swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (is_swapped)
                best = MIN_OF(best, distance[i - 2][j - 2] + 1);
            distance[i][j] = best;
        }
    return distance[rows][columns];
}

const char *spelling_nearest(const char *typed, const char *const *known) {
    if (strlen(typed) > LONGEST)
        return NULL;
    size_t letters = strlen(typed + strspn(typed, "-"));
    size_t too_far = letters < 6 ? 2 : 3;
    const char *nearest = NULL;
    for (; known && *known; known++) {
        if (strlen(*known) > LONGEST)
            continue;
        bool is_abbreviation = letters >= 3 && strstr(*known, typed);
        size_t distance = is_abbreviation ? 1 : edit_distance(typed, *known);
        if (distance < too_far) {
            too_far = distance;
            nearest = *known;
        }
    }
    return nearest;
}
