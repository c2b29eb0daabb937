#include "build/own_sources.h"

#include <inttypes.h>
#include <string.h>

#include "support/headers.h"
#include "system/process.h"

/* Takes "file:12" as the place, if that file is the user's. nvcc's own files are gone by now. */
static bool take_place(const char *location, Place *place) {
    const char *colon = strrchr(location, ':');
    if (!colon)
        return false;
    Path file = path_format("%.*s", (int)(colon - location), location);
    unsigned line = string_number_after(colon, ":");
    if (line == 0 || header_is_systems(file.text) || !path_exists(file.text))
        return false;
    SET_FIELD(place->file, "%s", file.text);
    place->line = line;
    return true;
}

static void resolve(const char *executable, Place *place) {
    if (place->line != 0 || place->host_frames[0] == 0)
        return;
    Strings argv = {0};
    STRINGS_ADD(&argv, "addr2line", "--inlines", "-e", executable);
    for (size_t i = 0; i < PLACE_HOST_FRAMES && place->host_frames[i]; i++)
        strings_take(&argv, alloc_format("0x%" PRIx64, place->host_frames[i]));
    Text output = {0};
    Error ignored;
    process_capture(strings_list(&argv), &output, &ignored);
    Strings lines = strings_split(text_string(&output), '\n');
    for (size_t i = 0; i < lines.count && !take_place(lines.items[i], place); i++)
        continue;
    strings_free(&lines);
    text_free(&output);
    strings_free(&argv);
}

/* A file that has gone still gives its name and line. */
void own_sources_add(Source *source, const char *file) {
    if (source_find(source, file))
        return;
    Path path = path_normalise(file), here = path_resolve(".");
    const char *name = path.text;
    if (path_is_within(path.text, here.text) && strlen(here.text) > 1)
        name += strlen(here.text) + 1;
    Text saved = {0};
    Error ignored;
    if (!file_read(path.text, SOURCE_MAX_BYTES, &saved, &ignored) ||
        !source_add(source, &saved, name, path.text))
        source_add(source, &(Text){0}, name, path.text);
    text_free(&saved);
}

Source own_sources_of(const char *executable, Findings *findings) {
    Source source = {0};
    source_add(&source, &(Text){0}, path_name(executable), "");
    for (size_t i = 0; i < findings->count; i++) {
        Place *places[] = {&findings->items[i].place, &findings->items[i].other};
        for (size_t j = 0; j < COUNT_OF(places); j++) {
            resolve(executable, places[j]);
            if (places[j]->line != 0)
                own_sources_add(&source, places[j]->file);
        }
    }
    return source;
}
