/* `grader marks DIR [SHEET...]`: writes sheets for people to mark in, or reads them back. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "class/access.h"
#include "class/mark_merge.h"
#include "class/mark_writer.h"
#include "cli/results.h"
#include "report/terminal.h"
#include "system/utf8.h"

enum {
    MOST_FAULTS_SHOWN = 20
};

/* ---- Reading. */

static void print_faults(const Strings *faults) {
    size_t shown = MIN_OF(faults->count, (size_t)MOST_FAULTS_SHOWN);
    Error error;
    for (size_t i = 0; i < shown; i++) {
        SET_FIELD(error.message, "%s%s", faults->items[i],
                  i + 1 == faults->count ? ". No mark was stored" : "");
        command_fail(STATUS_BAD_USAGE, &error);
    }
    if (faults->count > shown)
        fprintf(stderr, "There are %zu more. No mark was stored.\n", faults->count - shown);
}

static size_t count_unmarked(Results *results, const Lab *lab) {
    MarkRows rows;
    mark_rows_list(&rows, &results->class, results->entries, results->gradebook, lab);
    size_t count = 0;
    for (size_t i = 0; i < rows.list.count; i++) {
        const MarkRow *row = &rows.list.items[i];
        count += row->kind == MARK_QUESTION && row->out_of > 0 && row->is_awaited;
    }
    mark_rows_free(&rows);
    return count;
}

static void print_outcome(const MergeOutcome *outcome, size_t unmarked) {
    Text text = {0};
    if (outcome->refused.count > 0)
        text_format(&text, "\nNot applied (%zu)\n", outcome->refused.count);
    for (size_t i = 0; i < outcome->refused.count; i++) {
        utf8_format_inert(&text, "  %s", outcome->refused.items[i]);
        text_format(&text, "\n");
    }
    text_format(&text, "\nApplied: %zu. Unchanged: %zu. Not applied: %zu. Left to mark: %zu.\n",
                outcome->applied, outcome->unchanged, outcome->refused.count, unmarked);
    terminal_finish(stdout, &text);
}

static int read_sheets(Results *results, MarkRows *rows, const Invocation *invocation) {
    const Options *options = &invocation->options;
    MarkReader reader;
    mark_reader_open(&reader, rows);
    for (size_t i = 0; i < options->operands.count; i++)
        mark_reader_add(&reader, options->operands.items[i]);
    if (reader.faults.count > 0) {
        print_faults(&reader.faults);
        mark_reader_close(&reader);
        return STATUS_BAD_USAGE;
    }
    MergeOutcome outcome =
        mark_merge(rows, &reader, &(MergeRequest){command_author(options), options->anyway});
    mark_reader_close(&reader);
    int status = outcome.refused.count > 0 ? STATUS_WRONG : STATUS_FINE;
    Error error;
    if (results_publish(results, &error)) {
        results_print_changes(results);
        print_outcome(&outcome, count_unmarked(results, invocation->lab));
    } else {
        status = command_fail(STATUS_NO_VERDICT, &error);
    }
    strings_free(&outcome.refused);
    return status;
}

/* ---- Writing. */

static bool list_markers(const char *list, Strings *markers, Error *error) {
    Strings names = strings_split(list ? list : "", ',');
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        char *name = string_trim(names.items[i], strlen(names.items[i]));
        ok = (*name && !strings_contain(markers, name)) ||
             error_set(error, "--markers takes different names with commas between, as in ann,bob");
        strings_take(markers, name);
    }
    strings_free(&names);
    return ok;
}

static Strings paths_for(const Options *options, const Strings *markers) {
    const char *usual_name = options->overrides ? "overrides.csv" : "marks.csv";
    Path whole = path_join(path_join(options->operand, ACCESS_MARKS_FOLDER).text, usual_name);
    if (options->out)
        whole = path_format("%s", options->out);
    int stem = (int)(strlen(whole.text) - strlen(".csv"));
    Strings paths = {0};
    for (size_t i = 0; i < markers->count; i++)
        strings_take(&paths, alloc_format("%.*s-%s.csv", stem, whole.text,
                                          path_step(markers->items[i]).text));
    if (markers->count == 0)
        STRINGS_ADD(&paths, whole.text);
    return paths;
}

typedef enum {
    SHEET_APPLIED, /* all that was typed in it is in the ledger */
    SHEET_REFUSED, /* it has rows that cannot be applied */
    SHEET_UNREAD,  /* it has marks to apply, or is not a sheet of marks */
} SheetState;

static SheetState state_of(MarkRows *rows, const Options *options, const char *path) {
    MarkReader reader;
    mark_reader_open(&reader, rows);
    mark_reader_add(&reader, path);
    MergeOutcome outcome =
        mark_merge(rows, &reader, &(MergeRequest){command_author(options), .is_preview = true});
    SheetState state = outcome.refused.count > 0 ? SHEET_REFUSED : SHEET_APPLIED;
    if (reader.faults.count > 0 || outcome.applied > 0)
        state = SHEET_UNREAD;
    strings_free(&outcome.refused);
    mark_reader_close(&reader);
    return state;
}

static bool keep_aside(const char *path, Error *error) {
    Path aside = path_unused(path);
    if (rename(path, aside.text) != 0)
        return error_set(error, "cannot move %s aside: %s", path, strerror(errno));
    fprintf(stderr, "%s has rows that were not applied, so it is kept as %s.\n", path, aside.text);
    return true;
}

/* Nothing that a marker typed is written over. The old sheet may be for any lab. */
static bool protect_old_sheets(Results *results, const Options *options, const Strings *paths,
                               Error *error) {
    MarkRows rows;
    mark_rows_list(&rows, &results->class, results->entries, results->gradebook, NULL);
    Strings refused = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        const char *path = paths->items[i];
        SheetState state = path_exists(path) ? state_of(&rows, options, path) : SHEET_APPLIED;
        if (state == SHEET_REFUSED)
            STRINGS_ADD(&refused, path);
        if (state == SHEET_UNREAD)
            ok = error_set(
                error,
                "%s is there already, and may hold marks that the results do not; read it "
                "in first, or give --out another name",
                path);
    }
    for (size_t i = 0; ok && i < refused.count; i++)
        ok = keep_aside(refused.items[i], error);
    strings_free(&refused);
    mark_rows_free(&rows);
    return ok;
}

static bool check_request(const MarkRows *rows, const MarkRequest *request, Error *error) {
    bool has_rows = false, has_points = false;
    for (size_t i = 0; i < rows->list.count; i++)
        if (mark_is_requested(request, &rows->list.items[i])) {
            has_rows = true;
            has_points |= rows->list.items[i].out_of > 0;
        }
    if (has_rows && !has_points)
        command_warn(&(Error){"no question carries points, so the sheet takes comments only; give "
                              "the lab `questions` in the course file, and `rescore` with it"});
    if (has_rows)
        return true;
    if (request->only_unmarked)
        return error_set(error, "nothing is left to mark");
    if (request->item)
        return error_set(error, "no student's results have a %s `%s`",
                         request->kind == MARK_PART ? "part" : "question", request->item);
    return error_set(error, "nobody has handed in written answers, and none carry points");
}

static bool write_shares(MarkRows *rows, MarkRequest request, const Strings *markers,
                         const Strings *paths, const char *folder, Error *error) {
    mode_t outer = umask(access_mask(folder));
    Text command = {0};
    terminal_append_quoted(&command, folder);
    bool ok = true;
    request.shares = paths->count;
    for (; ok && request.share < paths->count; request.share++) {
        const char *path = paths->items[request.share];
        size_t count;
        request.marker = markers->count > 0 ? markers->items[request.share] : NULL;
        ok = mark_write_sheet(rows, &request, path, &count, error);
        if (ok)
            printf("Wrote %s, with %zu row%s.\n", path, count, count == 1 ? "" : "s");
        text_format(&command, " ");
        terminal_append_quoted(&command, path);
    }
    if (ok)
        printf("Fill in `points` and `%s`, and then: grader marks %s\n",
               request.kind == MARK_PART ? "reason" : "comment", command.data);
    text_free(&command);
    umask(outer);
    return ok;
}

static int write_sheets(Results *results, MarkRows *rows, const Invocation *invocation) {
    const Options *options = &invocation->options;
    MarkRequest request = {options->overrides ? MARK_PART : MARK_QUESTION,
                           options->overrides ? options->part : options->question,
                           options->unmarked, options->anonymous};
    Strings markers = {0};
    Error error;
    bool ok = list_markers(options->markers, &markers, &error);
    Strings paths = paths_for(options, &markers);
    ok = ok && check_request(rows, &request, &error) &&
         protect_old_sheets(results, options, &paths, &error) &&
         store_save(&results->class.store, &error) && /* for the secret behind the keys */
         write_shares(rows, request, &markers, &paths, options->operand, &error);
    strings_free(&markers);
    strings_free(&paths);
    return ok ? STATUS_FINE : command_fail(STATUS_BAD_USAGE, &error);
}

static bool check_usage(const Options *options, Error *error) {
    bool shapes_a_sheet = options->out || options->markers || options->anonymous ||
                          options->unmarked || options->overrides || options->question ||
                          options->part;
    if (options->operands.count > 0)
        return !shapes_a_sheet ||
               error_set(error, "give either sheets to read, or options for a sheet to write");
    if (options->dry_run || options->anyway)
        return error_set(error, "--dry-run and --anyway are for reading; name the sheets after %s",
                         options->operand);
    if ((options->overrides && options->question) || (!options->overrides && options->part))
        return error_set(error, "--part goes with --overrides, and --question without it");
    return !options->out || string_has_suffix(options->out, ".csv") ||
           error_set(error, "a sheet is written as CSV; give --out a name that ends in .csv");
}

int command_marks(const Invocation *invocation) {
    const Options *options = &invocation->options;
    Error error;
    if (!check_usage(options, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    Results results;
    if (!results_open(&results, invocation, options->operand, STORE_CHANGE, &error)) {
        results_close(&results);
        return command_fail(STATUS_BAD_USAGE, &error);
    }
    MarkRows rows;
    mark_rows_list(&rows, &results.class, results.entries, results.gradebook, invocation->lab);
    int status = options->operands.count > 0 ? read_sheets(&results, &rows, invocation)
                                             : write_sheets(&results, &rows, invocation);
    mark_rows_free(&rows);
    results_close(&results);
    return status;
}
