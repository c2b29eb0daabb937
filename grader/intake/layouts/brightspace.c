/* Brightspace: "<user>-<assignment> - <First Last> - Sep 24, 2024 926 PM", as a folder or followed
 * by " - <file>". */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "intake/attempts.h"
#include "system/fields.h"

static const char digits[] = "0123456789", gap[] = " - ";

/* Returns what follows the time, or null. The time has lost its colon. */
static const char *read_time(const char *text, char *iso, size_t size) {
    struct tm time = {0};
    const char *clock = strptime(text, "%b %d, %Y ", &time);
    if (!clock)
        clock = strptime(text, "%d %b, %Y ", &time);
    if (!clock)
        clock = strptime(text, "%d %b %Y ", &time);
    size_t length = clock ? strspn(clock, digits) : 0;
    if (length != 3 && length != 4)
        return NULL;
    int number = (int)strtol(clock, NULL, 10);
    const char *rest = clock + length;
    time.tm_hour = number / 100;
    time.tm_min = number % 100;
    for (const char *const *half = (const char *[]){" AM", " PM", "\u202fAM", "\u202fPM", NULL};
         *half; half++)
        if (strncasecmp(rest, *half, strlen(*half)) == 0) {
            time.tm_hour = time.tm_hour % 12 + (strchr(*half, 'P') ? 12 : 0);
            rest += strlen(*half);
        }
    strftime(iso, size, "%Y-%m-%d %H:%M", &time);
    return rest;
}

static void claim(Attempts *attempts, size_t index, const char *student) {
    const char *name = attempts_name(attempts, index), *top_end = strchrnul(name, '/');
    for (const char *end = strstr(student, gap); end && end < top_end; end = strstr(end + 1, gap)) {
        char time[32];
        const char *file = read_time(end + strlen(gap), time, sizeof time);
        if (!file)
            continue;
        Path id = path_format("%.*s", (int)strspn(name, digits), name);
        Attempt *attempt = attempts_get(attempts, path_join(id.text, time).text, id.text,
                                        path_format("%.*s", (int)(end - student), student).text);
        field_set_text(attempt->facts, "time", time);
        attempts_claim(attempts, index, attempt,
                       file + (text_starts_with(file, gap) ? strlen(gap) : *file == '/'));
        return;
    }
}

void layout_read_brightspace(Attempts *attempts) {
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i), *dash = name + strspn(name, digits);
        if (strcmp(name, "index.html") == 0)
            attempts_claim(attempts, i, NULL, name);
        if (dash == name || *dash != '-')
            continue;
        const char *end = dash + 1 + strspn(dash + 1, digits);
        if (end > dash + 1 && text_starts_with(end, gap))
            claim(attempts, i, end + strlen(gap));
    }
}
