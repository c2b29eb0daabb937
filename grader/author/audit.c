#include "author/audit.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "intake/outline.h"
#include "score/grade.h"
#include "score/solution_work.h"
#include "system/utf8.h"

enum {
    MOST_HINT_WORDS = 60,
    MOST_HANDOUT_BYTES = 1 << 20,
};

/* The share of a tolerance that the solution may use, and leave room for other right answers. */
static const double MOST_CLOSENESS = 0.5;
/* A modelled time may be off by this factor, which should change at most this share of a lab's
 * points. */
static const double MODEL_ERROR = 1.25, MOST_SHARE_AT_STAKE = 0.06;

void audit_free(Audit *audit) {
    strings_free(&audit->weaknesses);
    strings_free(&audit->mistakes);
}

void audit_note(Strings *messages, const Lab *lab, const char *path, unsigned line,
                const char *format, ...) {
    Error note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    Text message = {0};
    utf8_append_inert(&message, lab_shown(lab, path));
    text_format(&message, ":%u: ", line);
    utf8_append_inert(&message, note.message);
    strings_take(messages, text_take(&message));
}

/* ---- Hints. */

static const Todo *first_todo(const Lab *lab, unsigned id) {
    for (size_t i = 0; i < lab->parts.count; i++)
        for (size_t j = 0; j < lab->parts.items[i].todos.count; j++)
            if (lab->parts.items[i].todos.items[j].id == id)
                return &lab->parts.items[i].todos.items[j];
    return NULL;
}

static size_t count_words(const char *text) {
    size_t words = 0;
    text += strspn(text, " \n\t");
    while (*text) {
        words++;
        text += strcspn(text, " \n\t");
        text += strspn(text, " \n\t");
    }
    return words;
}

static void audit_todo(Audit *audit, const Lab *lab, const Todo *todo, const Outline *skeleton) {
    Path file = path_join(lab->folder.text, "lab.yaml");
    Strings *notes = &audit->weaknesses;
    if (first_todo(lab, todo->id) != todo)
        audit_note(notes, lab, file.text, todo->line, "TODO %u is listed twice", todo->id);
    else if (!outline_todo(skeleton, todo->id))
        audit_note(notes, lab, file.text, todo->line, "the skeleton has no TODO %u", todo->id);
    for (size_t i = 0; i < todo->hints.count; i++) {
        size_t words = count_words(todo->hints.items[i]);
        if (words == 0 || words > MOST_HINT_WORDS)
            audit_note(notes, lab, file.text, todo->line,
                       "hint %zu of TODO %u has %zu words; give it 1 to %d", i + 1, todo->id, words,
                       MOST_HINT_WORDS);
    }
}

bool audit_hints(Audit *audit, const Lab *lab, Error *error) {
    Source source;
    if (!source_load(&source, lab->skeleton.text, "", error))
        return false;
    Outline skeleton = outline_of(source.files.items[0].text);
    if (skeleton.todos.count == 0)
        audit_note(&audit->weaknesses, lab, lab->skeleton.text, 1,
                   "the skeleton has no comment such as `TODO 1`, so `grader hint` has no hints");
    for (size_t i = 0; i < skeleton.todos.count; i++) {
        const OutlineTodo *todo = &skeleton.todos.items[i];
        if (!first_todo(lab, todo->id) && outline_todo(&skeleton, todo->id) == todo)
            audit_note(&audit->weaknesses, lab, lab->skeleton.text, todo->line,
                       "TODO %u has no hints in lab.yaml", todo->id);
    }
    for (size_t i = 0; i < lab->parts.count; i++)
        for (size_t j = 0; j < lab->parts.items[i].todos.count; j++)
            audit_todo(audit, lab, &lab->parts.items[i].todos.items[j], &skeleton);
    outline_free(&skeleton);
    source_free(&source);
    return true;
}

/* ---- The handout. */

void audit_handout(Audit *audit, const Lab *lab, const Checks *checks) {
    Text handout = {0};
    Error absent;
    bool is_there = file_read(lab->handout.text, MOST_HANDOUT_BYTES, &handout, &absent);
    /* A student never types the name of a part that is a program or a series of calls. */
    const LabPart *checked = checks->definition->parts;
    for (size_t i = 0; is_there && i < lab->parts.count; i++)
        if (!checked[i].is_program && !checked[i].calls &&
            !strstr(text_string(&handout), lab->parts.items[i].name))
            audit_note(&audit->weaknesses, lab, lab->handout.text, 1,
                       "the handout never names the part `%s`", lab->parts.items[i].name);
    text_free(&handout);
}

/* ---- Cases and tolerances. */

static bool probe_closeness(const Par *par, Weaknesses *found, Error *error) {
    Survey survey;
    if (!solution_survey(par, &survey, error))
        return false;
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS; i++) {
        if (survey.closeness[i] <= MOST_CLOSENESS)
            continue;
        ARRAY_PUSH(*found, (Error){0});
        SET_FIELD(ARRAY_LAST(*found).message,
                  "the solution's own error takes %.0f%% of the tolerance of `%s`, so a right `%s` "
                  "that adds in another order may fail; make the tolerance %.0f times as large",
                  100 * survey.closeness[i], par->part->arguments[i].name, par->part->name,
                  ceil(10 * survey.closeness[i]));
    }
    return true;
}

static bool probe_part(const Par *par, Weaknesses *found, Error *error) {
    const LabPart *part = par->part;
    bool has_tolerance;
    /* Arrays that are drawn have to be small. */
    return probes_wrong_outputs(part, GRADE_DEFAULT_SEED, found, error) &&
           (par->lab->draws_cells || probes_sizes(part, GRADE_DEFAULT_SEED, found, error)) &&
           probes_rounding(part, GRADE_DEFAULT_SEED, found, &has_tolerance, error) &&
           (!has_tolerance || lab_is_without_solution(par->lab) ||
            probe_closeness(par, found, error));
}

bool audit_checks(Audit *audit, const Machine *machine, const Lab *lab, const Checks *checks,
                  Error *error) {
    Path file = path_join(lab->folder.text, "check.c");
    bool ok = true;
    for (size_t i = 0; ok && i < checks->definition->part_count; i++) {
        const LabPart *part = &checks->definition->parts[i];
        Weaknesses found = {0};
        ok = probe_part(&(Par){machine, checks, lab, part}, &found, error);
        for (size_t j = 0; j < found.count; j++)
            audit_note(&audit->weaknesses, lab, file.text, checks_line_of_part(lab, part->name),
                       "%s", found.items[j].message);
        free(found.items);
    }
    return ok;
}

/* ---- Curves. */

/* The most points that lie between a time and that time with the model's error. */
static double points_moved(const TimingCurve *curve) {
    if (curve->step_count == 0)
        return curve->points * fmin(log(MODEL_ERROR) / log(curve->none_at / curve->full_at), 1);
    double most = 0;
    for (size_t i = 0; i < curve->step_count; i++) {
        double within = curve->steps[i].within;
        most = fmax(most, timing_steps_points(curve, within) -
                              timing_steps_points(curve, within * MODEL_ERROR));
    }
    return most;
}

static void audit_curve(Audit *audit, const Lab *lab, const Part *part, size_t index,
                        double allowed) {
    TimingCurve curve = part_curve(part, index);
    if (points_moved(&curve) <= allowed + 1e-9)
        return;
    char advice[128];
    if (curve.step_count > 0)
        SET_FIELD(advice, "use more and smaller steps, each over 1.25 times the last");
    else
        SET_FIELD(advice, "raise `none_at` to %.1f, or give time fewer points",
                  ceil(10 * curve.full_at * pow(MODEL_ERROR, curve.points / allowed)) / 10);
    audit_note(&audit->weaknesses, lab, path_join(lab->folder.text, "lab.yaml").text,
               part->timed_cases.count > 0 ? part->timed_cases.items[index].line : part->line,
               "the curve of `%s` is too steep for modelled time: an error of 25%% moves %.1f "
               "points, and should move at most %.1f; %s",
               part->name, points_moved(&curve), allowed, advice);
}

void audit_curves(Audit *audit, const Lab *lab) {
    double total = 0;
    for (size_t i = 0; i < lab->parts.count; i++)
        total += lab->parts.items[i].points;
    for (size_t i = 0; i < lab->parts.count; i++)
        for (size_t j = 0; j < part_count_curves(&lab->parts.items[i]); j++)
            audit_curve(audit, lab, &lab->parts.items[i], j, MOST_SHARE_AT_STAKE * total);
}
