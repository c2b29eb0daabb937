/* Blackboard: <Assignment>_<user>_attempt_YYYY-MM-DD-HH-MM-SS_<file>, and a receipt that has .txt
 * after the time. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "intake/attempts.h"
#include "system/encoding.h"
#include "system/fields.h"

typedef struct {
    int stem_length; /* of <Assignment>_<user> */
    char time[32];
    const char *rest;
} Pieces;

static bool take_apart(const char *name, Pieces *pieces) {
    static const char mark[] = "_attempt_";
    for (const char *found = strstr(name, mark); found && found < strchrnul(name, '/');
         found = strstr(found + 1, mark)) {
        struct tm time = {0};
        pieces->rest = strptime(found + strlen(mark), "%Y-%m-%d-%H-%M-%S", &time);
        pieces->stem_length = (int)(found - name);
        if (pieces->rest && memchr(name, '_', (size_t)pieces->stem_length))
            return strftime(pieces->time, sizeof pieces->time, "%Y-%m-%d %H:%M:%S", &time) > 0;
    }
    return false;
}

/* The assignment's name and the user's may both hold underscores. What all stems start with is the
 * assignment's; 0 if they start with nothing in common. */
static size_t assignment_length(const Attempts *attempts) {
    const char *first = NULL;
    size_t length = 0;
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i);
        Pieces pieces;
        if (!take_apart(name, &pieces))
            continue;
        length = first ? MIN_OF(length, (size_t)pieces.stem_length) : (size_t)pieces.stem_length;
        first = first ? first : name;
        while (length > 0 && (name[length - 1] != '_' || strncmp(name, first, length) != 0))
            length--;
    }
    return length;
}

/* Its first line is "Name: First Last (user)". */
static void read_receipt(const Attempts *attempts, size_t index, const char *stem,
                         Attempt *attempt) {
    Text saved = {0};
    listing_load(attempts->listing, &attempts->listing->members.items[index], &saved);
    char *text = encoding_clean(text_string(&saved), saved.length);
    Path line = path_format("%.*s", text ? (int)strcspn(text, "\n") : 0, text ? text : "");
    char *colon = strchr(line.text, ':'), *open = strrchr(line.text, '(');
    if (colon && open > colon) {
        open[strcspn(open, ")")] = '\0';
        *open = '_';
        json_t *submitter = json_array_get(json_object_get(attempt->facts, "submitters"), 0);
        char *name = string_trim(colon + 1, (size_t)(open - colon - 1));
        if (string_has_suffix(stem, open)) {
            field_set_text(submitter, "id", open + 1);
            field_set_text(submitter, "name", name);
        }
        free(name);
    }
    free(text);
    text_free(&saved);
}

void layout_read_blackboard(Attempts *attempts) {
    size_t skip = assignment_length(attempts);
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i);
        Pieces pieces;
        if (!take_apart(name, &pieces))
            continue;
        Path stem = path_format("%.*s", pieces.stem_length, name);
        const char *user = skip > 0 ? stem.text + skip : strrchr(stem.text, '_') + 1;
        Attempt *attempt =
            attempts_get(attempts, path_join(stem.text, pieces.time).text, user, user);
        field_set_text(attempt->facts, "time", pieces.time);
        bool is_receipt = strcmp(pieces.rest, ".txt") == 0;
        if (is_receipt)
            read_receipt(attempts, i, stem.text, attempt);
        attempts_claim(attempts, i, is_receipt ? NULL : attempt,
                       pieces.rest + (*pieces.rest != '\0'));
    }
}
