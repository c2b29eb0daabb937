/* Canvas: <lastfirst>[_LATE]_<user id>_<attachment id>_<file>, or [LATE_]anon_<id>_...
 *
 * The student's name and the file's may both hold underscores and numbers, so a name can have
 * several readings. "team_2_1001_5002_lab.cu" could be from user 2 or from user 1001. The
 * attachment ids of one assignment lie close together, so the reading whose id is nearest to the
 * others' is taken. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "intake/attempts.h"

#define LATE_MARK "_LATE_"

/* One way to take a name apart. */
typedef struct {
    const char *id, *file;
    uint64_t upload;
} Reading;

typedef ARRAY_OF(Reading) Readings;

/* What follows "123_" at the start of the text; null if it does not start with an id. */
static const char *after_number(const char *text) {
    size_t length = strspn(text, "0123456789");
    bool is_id = length > 0 && length < 19 && *text != '0' && text[length] == '_';
    return is_id ? text + length + 1 : NULL;
}

static Readings readings_of(const char *name) {
    Readings readings = {0};
    if (strchr(name, '/'))
        return readings;
    bool anonymous = text_starts_with(name, "anon_") || text_starts_with(name, "LATE_anon_");
    for (const char *gap = strchr(name, '_'); gap; gap = strchr(gap + 1, '_')) {
        const char *id = gap + 1, *rest = after_number(id);
        /* An anonymous id has letters too. */
        if (anonymous && gap == strstr(name, "anon_") + strlen("anon") && strchr(id, '_'))
            rest = strchr(id, '_') + 1;
        if (!rest)
            continue;
        const char *file = after_number(rest);
        if (file && *file)
            ARRAY_PUSH(readings, (Reading){id, file, strtoull(rest, NULL, 10)});
        else if (strcmp(rest, "text.html") == 0 || strcmp(rest, "link.html") == 0)
            ARRAY_PUSH(readings, (Reading){id, rest, 0});
    }
    return readings;
}

static bool follows_late(const char *name, const Reading *reading) {
    size_t length = strlen(LATE_MARK);
    return (size_t)(reading->id - name) >= length &&
           text_starts_with(reading->id - length, LATE_MARK);
}

/* The mean logarithm of the attachment ids of the names that have only one reading; -1 if none
 * has. */
static double typical_upload(const Attempts *attempts) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        Readings readings = readings_of(attempts_name(attempts, i));
        if (readings.count == 1 && readings.items[0].upload > 0) {
            sum += log((double)readings.items[0].upload);
            count++;
        }
        free(readings.items);
    }
    return count > 0 ? sum / count : -1;
}

static bool is_likelier(const Reading *next, const Reading *best, double typical) {
    /* With nothing to compare with, a user id of one or two digits is part of the name. */
    if (typical < 0)
        return strcspn(best->id, "_") < 3 && next->upload > best->upload;
    return fabs(log((double)next->upload + 1) - typical) <
           fabs(log((double)best->upload + 1) - typical);
}

/* The mark of a late hand-in stands just before the user id, so it leaves no doubt. */
static Reading likeliest(const char *name, const Readings *readings, double typical) {
    Reading best = readings->items[0];
    for (size_t i = 1; i < readings->count && !follows_late(name, &best); i++) {
        const Reading *next = &readings->items[i];
        if (follows_late(name, next) || is_likelier(next, &best, typical))
            best = *next;
    }
    return best;
}

/* Canvas renames a second upload of a.cu to a-1.cu, and so on up to a-7.cu, after which it adds
 * a UUID. This undoes that. */
static void remove_repeat_mark(char *name) {
    enum {
        UUID_LENGTH = 36
    };
    for (char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-')) {
        size_t length = strcspn(dash + 1, ".");
        if ((length == 1 && strchr("1234567", dash[1])) ||
            (length == UUID_LENGTH && strspn(dash + 1, "0123456789abcdef-") == length)) {
            memmove(dash, dash + 1 + length, strlen(dash + 1 + length) + 1);
            return;
        }
    }
}

static void claim(Attempts *attempts, size_t index, const Reading *reading) {
    const char *name = attempts_name(attempts, index);
    bool marked = follows_late(name, reading);
    bool is_late = marked || text_starts_with(name, "LATE_");
    Path id = path_format("%.*s", (int)strcspn(reading->id, "_"), reading->id);
    const char *name_end = reading->id - strlen(marked ? LATE_MARK : "_");
    Path student = path_format("%.*s", (int)(name_end - name), name);
    Attempt *attempt = attempts_get(attempts, path_join(id.text, student.text).text, id.text,
                                    strcmp(student.text, "LATE_anon") == 0 ? "anon" : student.text);
    if (is_late)
        json_object_set_new(attempt->facts, "marked_late", json_true());
    attempts_claim(attempts, index, attempt, reading->file);
    ARRAY_LAST(attempt->files).upload = reading->upload;
    remove_repeat_mark(ARRAY_LAST(attempt->files).own_name);
}

void layout_read_canvas(Attempts *attempts) {
    double typical = typical_upload(attempts);
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i);
        Readings readings = readings_of(name);
        if (readings.count > 0) {
            Reading reading = likeliest(name, &readings, typical);
            claim(attempts, i, &reading);
        }
        free(readings.items);
    }
}
