/* Moodle: <Full Name>_<participant id>_assignsubmission_<plugin>, then "/", "_/" or "_", and the
 * file. For a group, the name and the id may be the group's. */
#include <ctype.h>
#include <string.h>

#include "intake/attempts.h"

void layout_read_moodle(Attempts *attempts) {
    static const char mark[] = "_assignsubmission_";
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i), *end = strstr(name, mark);
        if (!end || end > strchrnul(name, '/'))
            continue;
        const char *start = end;
        while (start > name && isdigit((unsigned char)start[-1]))
            start--;
        if (start == end || start == name || start[-1] != '_')
            continue;
        const char *file = end + strlen(mark);
        file += strcspn(file, "_/");
        file += *file == '_';
        file += *file == '/';
        Path id = path_format("%.*s", (int)(end - start), start);
        Path student = path_format("%.*s", (int)(start - 1 - name), name);
        attempts_claim(attempts, i, attempts_get(attempts, id.text, id.text, student.text), file);
    }
}
