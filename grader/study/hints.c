/* Each TODO has three hints, called stages: a question, the concept, and an outline. A timed
 * part has three more about speed. `grader hint` picks the set that fits the last check, and
 * shows one more of its stages each time:
 *
 *   - If the file does not compile, it is the TODO of the function that the error is in or names.
 *   - If the part to work on is correct but slow, it is that part's hints about speed.
 *   - Otherwise it is the one of that part's TODOs that fit_of ranks highest. */
#include "study/hints.h"

#include <string.h>

#include "report/terminal.h"
#include "score/record.h"
#include "study/focus.h"
#include "study/lessons.h"
#include "study/todos.h"
#include "study/triage.h"
#include "system/fields.h"
#include "system/utf8.h"

typedef struct {
    Workspace *workspace;
    const Lab *lab;
    Outlines outlines;
    const json_t *finding; /* may be null */
} Hinting;

/* Three stages, and the name under which progress counts them. */
typedef struct {
    const Strings *stages; /* null if there is no hint */
    char key[80], subject[128];
} Hint;

static Hint hint_for(const Hinting *hinting, const Todo *todo) {
    Hint hint = {.stages = &todo->hints};
    const char *function = todos_function(&hinting->outlines, todo);
    SET_FIELD(hint.key, "%u", todo->id);
    if (*function)
        SET_FIELD(hint.subject, "TODO %u, in `%s`", todo->id, function);
    else
        SET_FIELD(hint.subject, "TODO %u", todo->id);
    return hint;
}

static size_t stages_seen(const Hinting *hinting, const Hint *hint) {
    double seen =
        field_number(workspace_recall(hinting->workspace, "hints", hinting->lab->id), hint->key);
    return (size_t)MIN_OF(MAX_OF(seen, 0), HINTS_PER_TODO);
}

/* Whether the TODO is in that function or, standing outside any, asks for it by name. */
static bool is_about(const Hinting *hinting, const Todo *todo, const char *function) {
    const OutlineTodo *comment = outline_todo(&hinting->outlines.skeleton, todo->id);
    if (!*function || !comment)
        return false;
    const char *own = todos_function(&hinting->outlines, todo);
    if (*own)
        return strcmp(own, function) == 0;
    return strstr(comment->words, function) != NULL;
}

static bool is_blamed(const Hinting *hinting, const Todo *todo, const json_t *place) {
    unsigned line = (unsigned)field_whole(place, "line");
    return is_about(hinting, todo, outline_function_at(&hinting->outlines.answer, line));
}

/* A compile error about a helper is at the call, but the helper is what needs mending. */
static bool is_quoted_helper(const Hinting *hinting, const Todo *todo, const json_t *finding) {
    if (*todos_function(&hinting->outlines, todo))
        return false;
    for (size_t i = 0; i < hinting->outlines.answer.functions.count; i++) {
        const char *name = hinting->outlines.answer.functions.items[i].name;
        if (is_about(hinting, todo, name) &&
            strstr(field_text(finding, "message"), path_format("\"%s", name).text))
            return true;
    }
    return false;
}

/* How well a TODO's hint fits the finding; higher is better. A TODO that has not been begun beats
 * all others. Next come those with a stage left to show. Among equals, it counts that the finding
 * is in the TODO's function, and that the TODO lists the finding's kind. */
static int fit_of(const Hinting *hinting, const Todo *todo) {
    enum {
        HAS_MORE_TO_SHOW = 3,
        IS_UNTOUCHED = 6
    };
    if (todos_is_untouched(&hinting->outlines, todo))
        return IS_UNTOUCHED;
    bool is_there = is_blamed(hinting, todo, hinting->finding) ||
                    is_blamed(hinting, todo, json_object_get(hinting->finding, "other"));
    bool lists_kind = strings_contain(&todo->kinds, field_text(hinting->finding, "kind"));
    int fit = is_there + lists_kind;
    Hint hint = hint_for(hinting, todo);
    if (stages_seen(hinting, &hint) < HINTS_PER_TODO)
        fit += HAS_MORE_TO_SHOW;
    return fit;
}

static Hint best_of(const Hinting *hinting, const Part *part) {
    Hint best = {0};
    int highest = -1;
    for (size_t i = 0; part && i < part->todos.count; i++) {
        int fit = fit_of(hinting, &part->todos.items[i]);
        if (fit > highest) {
            highest = fit;
            best = hint_for(hinting, &part->todos.items[i]);
        }
    }
    return best;
}

static Hint first_that(const Hinting *hinting,
                       bool (*fits)(const Hinting *, const Todo *, const json_t *)) {
    for (size_t i = 0; i < hinting->lab->parts.count; i++) {
        const Part *part = &hinting->lab->parts.items[i];
        for (size_t j = 0; j < part->todos.count; j++)
            if (fits(hinting, &part->todos.items[j], hinting->finding))
                return hint_for(hinting, &part->todos.items[j]);
    }
    return (Hint){0};
}

static Hint choose(const Hinting *hinting, const json_t *record) {
    if (record_has_status(record, "build-failed")) { /* every part has failed alike */
        Hint helper = first_that(hinting, is_quoted_helper);
        return helper.stages ? helper : first_that(hinting, is_blamed);
    }
    const json_t *entry = triage_open_part(record), *timing = json_object_get(entry, "timing");
    const Part *part = todos_find_part(hinting->lab, field_text(entry, "name"));
    bool is_slow = !json_object_get(timing, "failed") &&
                   field_number(timing, "score") < field_number(timing, "max_score");
    if (!is_slow || !part || part->speed_hints.count == 0)
        return best_of(hinting, part);
    Hint hint = {.stages = &part->speed_hints};
    SET_FIELD(hint.key, "%s", part->name);
    SET_FIELD(hint.subject, "`%s`, which takes %.1f times par", part->name,
              field_number(timing, "ratio"));
    return hint;
}

static Hint hint_numbered(const Hinting *hinting, unsigned id) {
    for (size_t i = 0; i < hinting->lab->parts.count; i++) {
        const Part *part = &hinting->lab->parts.items[i];
        for (size_t j = 0; j < part->todos.count; j++)
            if (part->todos.items[j].id == id)
                return hint_for(hinting, &part->todos.items[j]);
    }
    return (Hint){0};
}

static void append_paragraph(Text *text, const char *lead, const char *words) {
    Text inert = {0};
    utf8_append_inert(&inert, words);
    terminal_append_folded(text, lead, text_string(&inert), TERMINAL_COLUMNS);
    text_free(&inert);
}

static void append_mistake(Text *text, const Layout *layout, const json_t *finding) {
    Text words = {0};
    text_format(&words, "The last check found");
    if (field_number(finding, "line") > 0)
        text_format(&words, ", at line %.0f", field_number(finding, "line"));
    text_format(&words, ": %s.", field_text(finding, "message"));
    append_paragraph(text, "", text_string(&words));
    text_free(&words);
    /* If no line is known to be at fault, the finding's own help says more than its lesson does. */
    bool is_unsure = field_number(finding, "line") == 0 ||
                     strcmp(field_text(finding, "kind"), "wrong-output") == 0;
    Lesson lesson = {0};
    Error ignored;
    if (*field_text(finding, "help") && is_unsure)
        append_paragraph(text, "help: ", field_text(finding, "help"));
    else if (lesson_load(&lesson, layout, field_text(finding, "kind"), &ignored))
        append_paragraph(text, "Ask yourself: ", lesson.question);
    lesson_free(&lesson);
    text_format(text, "\n");
}

static bool append_stages(Text *text, const Hinting *hinting, const Hint *hint, Error *error) {
    size_t seen = MIN_OF(stages_seen(hinting, hint) + 1, (size_t)HINTS_PER_TODO);
    text_format(text, "For %s:\n", hint->subject);
    for (size_t i = 0; i < seen; i++) {
        char lead[32];
        SET_FIELD(lead, "hint %zu of %d: ", i + 1, HINTS_PER_TODO);
        append_paragraph(text, lead, hint->stages->items[i]);
    }
    if (seen == HINTS_PER_TODO)
        text_format(text,
                    "\nThat is all for this one. `grader hint --todo N` picks another TODO.\n");
    json_t *counts = workspace_recall(hinting->workspace, "hints", hinting->lab->id);
    counts = json_is_object(counts) ? json_copy(counts) : json_object();
    json_object_set_new(counts, hint->key, json_integer((json_int_t)seen));
    return workspace_remember(hinting->workspace, "hints", hinting->lab->id, counts, error);
}

static bool append_fitting(Text *text, Hinting *hinting, const Layout *layout, const json_t *record,
                           Error *error) {
    const json_t *part = triage_open_part(record);
    if (!record_has_score(record) || !part) {
        append_paragraph(text, "",
                         part ? field_text(record, "reason")
                              : "There is nothing to fix: this lab has full marks.");
        return true;
    }
    const json_t *clue = triage_clue(record, part);
    hinting->finding = clue ? clue : triage_first_finding(record, part);
    if (hinting->finding)
        append_mistake(text, layout, hinting->finding);
    Hint hint = choose(hinting, record);
    if (hint.stages)
        return append_stages(text, hinting, &hint, error);
    text_format(text, "No TODO's hint fits that. `grader hint --todo N` picks one.\n");
    return true;
}

static bool append_numbered(Text *text, const Hinting *hinting, unsigned todo, Error *error) {
    Hint hint = hint_numbered(hinting, todo);
    if (!hint.stages)
        return error_set(error, "%s has no TODO %u", hinting->lab->id, todo);
    return append_stages(text, hinting, &hint, error);
}

bool hints_reveal(Text *text, Workspace *workspace, const Layout *layout, const Lab *lab,
                  const json_t *record, unsigned todo, Error *error) {
    Hinting hinting = {workspace, lab, todos_read(workspace, lab)};
    workspace_reload(workspace);
    json_t *begun = focus_on_begun(record, workspace, lab);
    bool ok = todo == 0 ? append_fitting(text, &hinting, layout, begun, error)
                        : append_numbered(text, &hinting, todo, error);
    json_decref(begun);
    todos_free(&hinting.outlines);
    return ok;
}
