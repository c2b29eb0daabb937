/* Canvas: <lastfirst>[_LATE]_<user id>_<attachment id>_<file>, or [LATE_]anon_<id>_... */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "intake/attempts.h"

/* One way to take a name apart. The student's name and the file's may both hold numbers. */
typedef struct {
    const char *id, *file;
    uint64_t upload;
} Reading;

typedef ARRAY_OF(Reading) Readings;

static const char *after_number(const char *text) {
    size_t length = strspn(text, "0123456789");
    return length > 0 && length < 19 && *text != '0' && text[length] == '_' ? text + length + 1
                                                                            : NULL;
}

static Readings readings_of(const char *name) {
    Readings readings = {0};
    bool anonymous = text_starts_with(name, "anon_") || text_starts_with(name, "LATE_anon_");
    for (const char *gap = strchr(name, '_'); gap && !strchr(name, '/');
         gap = strchr(gap + 1, '_')) {
        const char *id = gap + 1, *rest = after_number(id);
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
    return reading->id - name >= 6 && text_starts_with(reading->id - 6, "_LATE_");
}

/* The attachment ids of one assignment lie close together. */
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

static Reading likeliest(const char *name, const Readings *readings, double typical) {
    Reading best = readings->items[0];
    for (size_t i = 1; i < readings->count && !follows_late(name, &best); i++) {
        Reading next = readings->items[i];
        bool is_nearer = typical >= 0 ? fabs(log((double)next.upload + 1) - typical) <
                                            fabs(log((double)best.upload + 1) - typical)
                                      : strcspn(best.id, "_") < 3 && next.upload > best.upload;
        if (is_nearer || follows_late(name, &next))
            best = next;
    }
    return best;
}

/* A name that was uploaded before gets -1 to -7, then a UUID, before a suffix. */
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
    Path student = path_format("%.*s", (int)(reading->id - name) - (marked ? 6 : 1), name);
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
