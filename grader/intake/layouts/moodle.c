/* Moodle: <Full Name>_<participant id>_assignsubmission_<plugin>, then "/", "_/" or "_", and the
 * file. For a group, the name and the id may be the group's; the default group has no id. */
#include <ctype.h>
#include <string.h>

#include "intake/attempts.h"

void layout_read_moodle(Attempts *attempts) {
    static const char mark[] = "_assignsubmission_";
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i), *end = strstr(name, mark);
        if (!end || end == name || end > strchrnul(name, '/'))
            continue;
        const char *start = end;
        while (start > name && isdigit((unsigned char)start[-1]))
            start--;
        bool has_id = start < end && start > name && start[-1] == '_';

        const char *file = end + strlen(mark);
        file += strcspn(file, "_/");
        if (*file == '_')
            file++;
        if (*file == '/')
            file++;
        const char *name_end = has_id ? start - 1 : end;
        Path student = path_format("%.*s", (int)(name_end - name), name);
        Path id = has_id ? path_format("%.*s", (int)(end - start), start) : student;
        attempts_claim(attempts, i, attempts_get(attempts, id.text, id.text, student.text), file);
    }
}
