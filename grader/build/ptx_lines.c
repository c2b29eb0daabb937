#include "build/ptx_lines.h"

#include <stdlib.h>
#include <string.h>

unsigned ptx_line_of_symbol(const char *ptx, const char *symbol) {
    Strings lines = strings_split(ptx, '\n');
    size_t found = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (!strstr(lines.items[i], symbol))
            continue;
        found = i + 1;
        if (strstr(lines.items[i], ".entry")) {
            while (found < lines.count && !strstr(lines.items[found - 1], ".loc\t"))
                found++;
            break;
        }
    }
    strings_free(&lines);
    return (unsigned)found;
}

/* Reads ".loc FILE LINE COLUMN", where FILE is the number of a ".file" directive. */
static Place place_of_loc(const char *ptx, const char *loc) {
    char *rest;
    char directive[32];
    SET_FIELD(directive, ".file\t%lu \"", strtoul(loc + strlen(".loc"), &rest, 10));
    Place place = {.line = (uint32_t)strtoul(rest, NULL, 10)};
    const char *file = strstr(ptx, directive);
    if (file) {
        file += strlen(directive);
        SET_FIELD(place.file, "%.*s", (int)strcspn(file, "\""), file);
    }
    return place;
}

Place ptx_source_place(const char *ptx, unsigned ptx_line, const Source *source) {
    Strings lines = strings_split(ptx, '\n');
    Place found = {0};
    for (size_t i = MIN_OF(ptx_line, lines.count); i-- > 0 && found.line == 0;) {
        const char *loc = strstr(lines.items[i], ".loc\t");
        Place place = loc ? place_of_loc(ptx, loc) : found;
        if (source_find(source, place.file))
            found = place;
    }
    strings_free(&lines);
    return found;
}
