#include "score/causes.h"

#include <stdlib.h>
#include <string.h>

#include "build/callers.h"
#include "build/program.h"
#include "build/symbols.h"
#include "intake/lexing.h"
#include "intake/outline.h"
#include "judge/inquiry.h"

/* The student's file and the lab's skeleton, each as an outline of its functions and TODOs. */
typedef struct {
    const CauseSearch *search;
    const Part *part;
    const SourceFile *file;
    Outline skeleton, answer;
    char *listing;
} Analysis;

/* Whether the skeleton has this function complete, with no TODO for it, and the student has left
 * it as it was. */
static bool is_given(const Analysis *analysis, const char *function) {
    const Outline *skeleton = &analysis->skeleton;
    for (size_t i = 0; i < skeleton->todos.count; i++) {
        const OutlineTodo *todo = &skeleton->todos.items[i];
        const char *own = outline_function_at(skeleton, todo->line);
        /* A TODO also covers a function that its comment names, if the TODO stands outside any
         * function or the named one calls the TODO's, as a launcher calls its kernel. Any other
         * function that it names is a helper, for the student to call. */
        bool is_named = strstr(todo->words, function) != NULL;
        if (strcmp(own, function) == 0 ||
            (is_named && (!*own || outline_reaches(skeleton, function, own))))
            return false;
    }
    return outline_function(skeleton, function) &&
           outline_keeps_function(skeleton, function, &analysis->answer);
}

/* The student's file without its comments, and with a letter before each line that says whether
 * the lab gave that line. wire/inquiry.h has the format. */
static char *listing_of(const Analysis *analysis) {
    Text bare = {0}, listing = {0};
    TokenKind kind;
    for (const char *next = analysis->file->text; *next;) {
        const char *end = next + lexing_next(next, &kind);
        for (; next < end; next++)
            if (kind != TOKEN_COMMENT || *next == '\n')
                text_append(&bare, next, 1);
    }
    const char *line = text_string(&bare), *function = NULL;
    bool was_given = false;
    for (unsigned number = 1; *line; number++) {
        const char *own = outline_function_at(&analysis->answer, number);
        if (own != function)
            was_given = *own && is_given(analysis, own);
        function = own;
        size_t length = strcspn(line, "\n");
        text_format(&listing, "%c%.*s\n", was_given ? LISTING_GIVEN : LISTING_OWN, (int)length,
                    line);
        line += length + (line[length] != '\0');
    }
    text_free(&bare);
    return text_take(&listing);
}

static Analysis analysis_of(const CauseSearch *search) {
    const Lab *lab = search->build->request.checks->lab;
    Analysis analysis = {search, &lab->parts.items[search->part],
                         search->build->request.source->files.items};
    analysis.answer = outline_of(analysis.file->text);
    analysis.skeleton = outline_of_file(lab->skeleton.text);
    analysis.listing = listing_of(&analysis);
    return analysis;
}

static void analysis_free(Analysis *analysis) {
    outline_free(&analysis->skeleton);
    outline_free(&analysis->answer);
    free(analysis->listing);
}

static void point_at_line(const Analysis *analysis, Finding *finding, unsigned line) {
    finding->other = (Place){0};
    finding->place = (Place){.line = line};
    SET_FIELD(finding->place.file, "%s", analysis->file->sandbox_path);
}

/* ---- TODOs. */

/* The student's copy of the function that the TODO is in, if it is unchanged and the part calls
 * it; otherwise null. */
static const OutlineFunction *untouched_function(const Analysis *analysis,
                                                 const OutlineTodo *todo) {
    const char *name = outline_function_at(&analysis->skeleton, todo->line);
    if (!*name || !outline_keeps_function(&analysis->skeleton, name, &analysis->answer) ||
        !outline_reaches(&analysis->answer, analysis->part->name, name))
        return NULL;
    return outline_function(&analysis->answer, name);
}

/* Whether the student has changed or added any function that the part calls. */
static bool is_begun(const Analysis *analysis) {
    for (size_t i = 0; i < analysis->answer.functions.count; i++) {
        const char *name = analysis->answer.functions.items[i].name;
        if (outline_reaches(&analysis->answer, analysis->part->name, name) &&
            !(outline_function(&analysis->skeleton, name) &&
              outline_keeps_function(&analysis->skeleton, name, &analysis->answer)))
            return true;
    }
    return !outline_function(&analysis->answer, analysis->part->name) ||
           analysis->part->todos.count == 0;
}

/* Adds the part's first untouched TODO to the finding's evidence. Some TODOs only ask for speed,
 * so the finding is moved to the TODO only if it is a wrong output and the run points nowhere
 * else. */
static void mention_todo(const Analysis *analysis, Cause cause, Finding *finding) {
    for (size_t i = 0; i < analysis->skeleton.todos.count; i++) {
        const OutlineTodo *todo = &analysis->skeleton.todos.items[i];
        const OutlineFunction *function = untouched_function(analysis, todo);
        if (!function)
            continue;
        unsigned line = finding->place.line;
        bool is_there = function->first_line <= line && line <= function->last_line;
        Finding earlier = *finding;
        SET_FIELD(finding->evidence, "TODO %u is untouched: `%s` is still as the lab gave it\n%s",
                  todo->id, function->name, earlier.evidence);
        if (finding->kind != FINDING_WRONG_OUTPUT || (cause == CAUSE_SEEN && line > 0 && !is_there))
            return;
        point_at_line(analysis, finding, function->first_line);
        SET_FIELD(finding->place.label, "TODO %u is in here", todo->id);
        SET_FIELD(finding->help, "`%s` cannot be right until TODO %u is done", analysis->part->name,
                  todo->id);
        return;
    }
}

/* ---- Device functions that nothing uses. */

static bool is_used(const Outline *outline, const char *name) {
    for (size_t i = 0; i < outline->functions.count; i++)
        if (strcmp(outline->functions.items[i].name, name) != 0 &&
            outline_reaches(outline, outline->functions.items[i].name, name))
            return true;
    return false;
}

/* Whether the next part's function in the file, going down from `function`, is this part's. */
static bool comes_just_before_part(const Analysis *analysis, const OutlineFunction *function) {
    const Lab *lab = analysis->search->build->request.checks->lab;
    const Outline *answer = &analysis->answer;
    for (; function < answer->functions.items + answer->functions.count; function++)
        for (size_t i = 0; i < lab->parts.count; i++)
            if (strcmp(lab->parts.items[i].name, function->name) == 0)
                return &lab->parts.items[i] == analysis->part;
    return false;
}

/* A helper that the lab gave may be for a later part, unless one of this part's TODOs names it. */
static bool is_meant_for_part(const Analysis *analysis, const OutlineFunction *function) {
    const Outline *skeleton = &analysis->skeleton;
    bool is_meant = !is_given(analysis, function->name);
    for (size_t i = 0; i < analysis->part->todos.count; i++) {
        const OutlineTodo *todo = outline_todo(skeleton, analysis->part->todos.items[i].id);
        is_meant |= todo && strstr(todo->words, function->name);
    }
    return is_meant && comes_just_before_part(analysis, function);
}

static void mention_unused_function(const Analysis *analysis, Finding *finding) {
    for (size_t i = 0; i < analysis->answer.functions.count; i++) {
        const OutlineFunction *function = &analysis->answer.functions.items[i];
        char *line = source_line(analysis->file, function->first_line);
        bool is_of_device = line && (strstr(line, "__global__") || strstr(line, "__device__") ||
                                     strstr(line, "constexpr"));
        free(line);
        if (!is_of_device || is_used(&analysis->answer, function->name) ||
            !is_meant_for_part(analysis, function))
            continue;
        Finding earlier = *finding;
        SET_FIELD(
            finding->help, "nothing calls or launches `%s`, on line %u: is a step missing?%s%s",
            function->name, function->first_line, *earlier.help ? " If not, " : "", earlier.help);
        return;
    }
}

/* ---- Warnings. */

static bool is_in_part(const Analysis *analysis, const Place *place) {
    const char *function = outline_function_at(&analysis->answer, place->line);
    return strcmp(place->file, analysis->file->sandbox_path) == 0 &&
           (outline_reaches(&analysis->answer, analysis->part->name, function) ||
            !outline_function(&analysis->answer, analysis->part->name));
}

static void add_clues(const Analysis *analysis, Findings *findings) {
    const Findings *clues = &analysis->search->build->clues;
    for (size_t i = 0; i < clues->count; i++) {
        const Finding *clue = &clues->items[i];
        const char *function = outline_function_at(&analysis->answer, clue->place.line);
        bool is_own = !outline_function(&analysis->skeleton, function) ||
                      !outline_keeps_function(&analysis->skeleton, function, &analysis->answer);
        if (is_own && is_in_part(analysis, &clue->place))
            ARRAY_PUSH(*findings, *clue);
    }
}

/* Whether the warning names a definite mistake, and not just something that is unused or unset. */
static bool is_definite(const Finding *warning) {
    if (warning->kind == FINDING_COMPILE_WARNING)
        return !strstr(warning->message, "never") && !strstr(warning->message, "format");
    return warning->kind == FINDING_BYTE_FILL || warning->kind == FINDING_EARLY_TIMER ||
           warning->kind == FINDING_INVALID_HANDLE || warning->kind == FINDING_REFUSED_CALL;
}

/* The warning that is likeliest to explain the first finding; or null. */
static const Finding *best_warning(const Analysis *analysis, const Findings *findings) {
    const Findings *compilers = &analysis->search->build->warnings;
    for (size_t i = 0; i < compilers->count; i++)
        if (is_in_part(analysis, &compilers->items[i].place))
            return &compilers->items[i];
    for (size_t i = 1; i < findings->count; i++)
        if (is_definite(&findings->items[i]))
            return &findings->items[i];
    return NULL;
}

/* Gives a next step for a wrong output whose cause the inquiry did not find. */
static void suggest_next_step(const Analysis *analysis, Findings *findings) {
    Finding *first = findings->items;
    const Finding *warning = best_warning(analysis, findings);
    if (!warning && !*first->help)
        warning = findings_of_kind(findings, FINDING_UNINITIALIZED_READ);
    if (warning && warning->place.line > 0) {
        SET_FIELD(first->help, "start with the warning on line %u: %s", warning->place.line,
                  warning->message);
        if (is_definite(warning))
            point_at_line(analysis, first, warning->place.line);
        return;
    }
    mention_unused_function(analysis, first);
    if (!*first->help && first->place.line > 0)
        SET_FIELD(first->help, "the run shows no one cause. `grader rerun --thread N` prints each "
                               "line that a thread runs, with its values");
}

/* ---- The inquiry. */

static Inquirer inquirer_of(const Analysis *analysis, const JudgeProgram *program) {
    const CauseSearch *search = analysis->search;
    return (Inquirer){program, &search->build->request.checks->definition->parts[search->part],
                      search->seed, analysis->listing, search->tries_edits};
}

static Program unoptimised_program(const Build *build) {
    return (Program){
        .machine = build->machine, .folder = build->folder.text, .kind = PROGRAM_UNOPTIMISED};
}

void causes_explain(const CauseSearch *search, Findings *findings) {
    const Build *build = search->build;
    if (!findings_of_severity(findings, SEVERITY_ERROR)) {
        symbols_resolve_places(build, findings);
        return;
    }
    Analysis analysis = analysis_of(search);
    Program program = unoptimised_program(build);
    JudgeProgram judged = program_for_judge(&program);
    Inquirer inquirer = inquirer_of(&analysis, &judged);
    Cause cause = CAUSE_UNKNOWN;
    if (build->has_unoptimised && is_begun(&analysis))
        cause = inquiry_explain(&inquirer, findings);
    symbols_resolve_places(build, findings);

    add_clues(&analysis, findings);
    Finding *first = findings->items;
    bool is_hidden = text_starts_with(first->case_name, "hidden");
    if (cause == CAUSE_UNKNOWN && first->kind == FINDING_WRONG_OUTPUT && !is_hidden)
        suggest_next_step(&analysis, findings);
    if (cause != CAUSE_PROVED && first->kind == FINDING_INVALID_COPY)
        callers_explain_copy(build, first);
    if (cause != CAUSE_PROVED && !is_hidden)
        mention_todo(&analysis, cause, first);
    analysis_free(&analysis);
}

bool causes_follow(const CauseSearch *search, size_t number, InquiryRequest thread, Text *path,
                   Error *error) {
    if (!search->build->has_unoptimised)
        return error_set(error,
                         "nvcc cannot compile this unoptimised, so a thread cannot be followed");
    Analysis analysis = analysis_of(search);
    Program program = unoptimised_program(search->build);
    JudgeProgram judged = program_for_judge(&program);
    Inquirer inquirer = inquirer_of(&analysis, &judged);
    bool ok = inquiry_follow(&inquirer, number, thread, path, error);
    analysis_free(&analysis);
    return ok;
}
