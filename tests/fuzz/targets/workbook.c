/* A sound zip with any parts, as an .xlsx roster. Each part is "@NAME", a new line, and the text up
 * to the next "@" that starts a line. */
#include "export/zip.h"
#include "fuzz.h"
#include "intake/roster_file.h"
#include "system/moment.h"

int fuzz_one(const uint8_t *bytes, size_t size) {
    char *text = fuzz_string(bytes, size);
    Zip zip;
    zip_open(&zip);
    for (char *start = strchr(text, '@'); start;) {
        char *end = strstr(++start, "\n@");
        size_t length = end ? (size_t)(end - start) : strlen(start);
        size_t name_length = strcspn(start, "\n");
        char *name = alloc_substring(start, name_length);
        size_t skipped = MIN_OF(name_length + 1, length);
        zip_add(&zip, name, &(Text){start + skipped, length - skipped}, false);
        free(name);
        start = end ? end + 1 : NULL;
    }
    Path path = fuzz_path("roster.xlsx");
    Roster roster = {0};
    Error error;
    if (zip_close(&zip, path.text, &error) &&
        roster_load(&roster, path.text, "roster.xlsx", fuzz_course(), NULL, &error))
        roster_check_times(&roster, "roster.xlsx", MOMENT_ANY_ZONE, &error);
    roster_free(&roster);
    free(text);
    return 0;
}
