#include "system/spelling.h"

#include <ctype.h>
#include <string.h>

#include "support/alloc.h"

enum {
    LONGEST = 40
};

/* Letters added, dropped, changed, or swapped with their neighbour. */
static size_t slips_between(const char *a, const char *b) {
    size_t rows = strlen(a), columns = strlen(b), slips[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                slips[i][j] = i + j;
                continue;
            }
            size_t best = slips[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
            best = MIN_OF(best, MIN_OF(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN_OF(best, slips[i - 2][j - 2] + 1);
            slips[i][j] = best;
        }
    return slips[rows][columns];
}

const char *spelling_nearest(const char *typed, const char *const *known) {
    size_t letters = strlen(typed + strspn(typed, "-"));
    size_t fewest = letters < 6 ? 2 : 3;
    const char *nearest = NULL;
    for (; strlen(typed) <= LONGEST && known && *known; known++) {
        if (strlen(*known) > LONGEST)
            continue;
        size_t slips = letters >= 3 && strstr(*known, typed) ? 1 : slips_between(typed, *known);
        if (slips < fewest) {
            fewest = slips;
            nearest = *known;
        }
    }
    return nearest;
}
