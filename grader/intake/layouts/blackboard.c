/* Blackboard: <Assignment>_<user>_attempt_YYYY-MM-DD-HH-MM-SS_<file>, and a receipt that has .txt
 * after the time. What the student typed is in the receipt. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "intake/attempts.h"
#include "intake/kinds.h"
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

/* The length of "<Assignment>_". The assignment's name and the user's may both hold underscores,
 * so this is the longest start, ending in one, that all the names share. It is 0 if they share
 * none. */
static size_t assignment_length(const Attempts *attempts) {
    const char *first = NULL;
    size_t length = 0;
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i);
        Pieces pieces;
        if (!take_apart(name, &pieces))
            continue;
        if (!first) {
            first = name;
            length = SIZE_MAX;
        }
        length = MIN_OF(length, (size_t)pieces.stem_length);
        while (length > 0 && (name[length - 1] != '_' || strncmp(name, first, length) != 0))
            length--;
    }
    return length;
}

/* The receipt's first line is "Name: First Last (user)". */
static void read_name(const char *receipt, const char *stem, Attempt *attempt) {
    Path line = path_format("%.*s", (int)strcspn(receipt, "\n"), receipt);
    char *colon = strchr(line.text, ':'), *open = strrchr(line.text, '(');
    if (!colon || open <= colon)
        return;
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

/* What stands between two headings, for the caller to free; null if that is nothing, or
 * Blackboard's own "There is no ...". The student may have typed the second heading, so its last
 * place counts. */
static char *section(const char *receipt, const char *heading, const char *next_heading) {
    const char *start = strstr(receipt, heading);
    if (!start)
        return NULL;
    start += strlen(heading);
    const char *end = g_strrstr(start, next_heading);
    char *text = string_trim(start, end ? (size_t)(end - start) : strlen(start));
    if (*text && !g_pattern_match_simple("There * no student * for this assignment*", text))
        return text;
    free(text);
    return NULL;
}

/* Takes over `text`, which may be null. */
static void add_typed(Attempts *attempts, size_t index, Attempt *attempt, const char *name,
                      char *text) {
    if (!text)
        return;
    attempts_claim(attempts, index, attempt, name);
    ARRAY_LAST(attempt->files).typed = text;
}

static void read_receipt(Attempts *attempts, size_t index, const char *stem, Attempt *attempt) {
    Text saved = {0};
    const char *problem =
        listing_load(attempts->listing, &attempts->listing->members.items[index], &saved);
    g_autofree char *receipt = problem ? NULL : encoding_decode(text_string(&saved), saved.length);
    text_free(&saved);
    if (!receipt)
        return;
    read_name(receipt, stem, attempt);
    char *typed = section(receipt, "\nSubmission Field:", "\nComments:");
    bool is_markup = typed && *typed == '<';
    add_typed(attempts, index, attempt, is_markup ? "typed-text.html" : TYPED_TEXT, typed);
    add_typed(attempts, index, attempt, "comments.md", section(receipt, "\nComments:", "\nFiles:"));
    /* A receipt in another language has other headings, so only a person can find code in it. */
    if (!strstr(receipt, "\nSubmission Field:") && strstr(receipt, "__global__"))
        add_typed(attempts, index, attempt, "receipt.md", g_steal_pointer(&receipt));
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
        const char *file = *pieces.rest ? pieces.rest + 1 : "";
        if (is_receipt)
            read_receipt(attempts, i, stem.text, attempt);
        attempts_claim(attempts, i, is_receipt ? NULL : attempt, file);
    }
}
