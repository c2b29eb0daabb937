#include "study/cases.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "judge/prepare.h"
#include "judge/writer.h"
#include "score/causes.h"
#include "score/record.h"
#include "study/triage.h"
#include "study/values.h"
#include "system/fields.h"

size_t cases_count(const LabPart *part) {
    size_t count = 0;
    while (count < LAB_MAX_CASES && part->cases[count].listed && !part->cases[count].hidden)
        count++;
    return count;
}

char *cases_name(const LabPart *part, size_t number, uint64_t seed) {
    const LabCase *lab_case = number == CASE_TIMED ? &part->timed : &part->cases[number];
    size_t size[LAB_MAX_AXES];
    call_pick_sizes(part, lab_case, seed, size);
    Text name = {0};
    call_append_case_name(&name, part, lab_case, size);
    return text_take(&name);
}

static bool find_part(size_t *index, const LabDefinition *checks, const char *text, Error *error) {
    size_t length = strcspn(text, ":");
    Text names = {0};
    for (*index = 0; *index < checks->part_count; ++*index) {
        const char *name = checks->parts[*index].name;
        if (strlen(name) == length && strncmp(name, text, length) == 0)
            break;
        text_format(&names, "%s%s", *index ? ", " : "", name);
    }
    SET_FIELD(error->message, "this lab has no part `%.*s`; choose one of %s", (int)length, text,
              text_string(&names));
    text_free(&names);
    return *index < checks->part_count;
}

bool cases_parse(Cases *cases, const LabDefinition *checks, const char *text, Error *error) {
    *cases = (Cases){0};
    if (!find_part(&cases->part, checks, text, error))
        return false;
    const LabPart *part = &checks->parts[cases->part];
    const char *colon = strchr(text, ':');
    if (!colon)
        return true;
    const char *numbers = colon + 1;
    if (strcmp(numbers, "timed") == 0) {
        cases->first = cases->last = CASE_TIMED;
        return part->timed.listed || error_set(error, "`%s` is not timed", part->name);
    }
    char *end;
    size_t first = strtoul(numbers, &end, 10);
    size_t last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
    cases->first = first - 1;
    cases->last = last - 1;
    return (!*end && first >= 1 && first <= last && last <= cases_count(part)) ||
           error_set(error, "`%s` has cases 1 to %zu, not `%s`; `grader rerun --cases` lists them",
                     part->name, cases_count(part), numbers);
}

bool cases_prepare(LabCall *call, const LabPart *part, size_t number, CallMode mode, uint64_t seed,
                   Error *error) {
    bool is_timed = number == CASE_TIMED;
    return call_prepare(call, part, is_timed ? &part->timed : &part->cases[number], mode, seed,
                        number, error);
}

static ProgramKind kind_to_run(const CaseRunner *runner, Cases cases) {
    if (runner->on_gpu)
        return PROGRAM_GPU;
    return cases.is_unoptimised ? PROGRAM_UNOPTIMISED : PROGRAM_OPTIMISED;
}

static TrialStatus run_once(const CaseRunner *runner, Cases cases, bool is_reversed, LabCall *call,
                            Error *error) {
    const Build *build = runner->build;
    const LabPart *part = &build->request.checks->definition->parts[cases.part];
    Program program = {.machine = build->machine,
                       .folder = build->folder.text,
                       .kind = kind_to_run(runner, cases),
                       .gpu = runner->card,
                       .traces = runner->trace != NULL,
                       .shows_output = runner->shows_output,
                       .recording = runner->recording};
    JudgeProgram judged = program_for_judge(&program);
    Session session = {.program = &judged, .on_gpu = runner->on_gpu, .trace = runner->trace};
    TrialStatus status = TRIAL_PASSED;
    *call = (LabCall){0};
    for (size_t i = cases.first; status == TRIAL_PASSED && i <= cases.last; i++) {
        call_free(call);
        if (runner->trace)
            text_free(runner->trace);
        CallMode mode = i == CASE_TIMED && !runner->on_gpu ? CALL_MODEL : CALL_CHECK;
        bool is_ready = cases_prepare(call, part, i, mode, runner->seed, &session.fault);
        call->request.trace_values &= !cases.is_unoptimised; /* rules are about optimised code */
        if (is_reversed)
            trial_reverse_schedule(call);
        status = is_ready ? trial_run(&session, call) : TRIAL_FAULT;
    }
    *error = session.fault;
    session_free(&session);
    return status;
}

TrialStatus cases_run(const CaseRunner *runner, Cases cases, LabCall *call, Error *error) {
    TrialStatus status = run_once(runner, cases, false, call, error);
    /* The debugger runs unoptimised code, but must show what grading finds in the optimised. */
    bool tries_reversed = !runner->on_gpu && (!cases.is_unoptimised || runner->recording);
    if (status != TRIAL_PASSED || !tries_reversed || !trial_may_be_nondeterministic(call))
        return status;
    LabCall reversed;
    CaseRunner quiet = {.build = runner->build, .seed = runner->seed};
    bool fails_when_reversed = run_once(&quiet, cases, true, &reversed, error) == TRIAL_MISTAKE;
    call_free(&reversed);
    if (!fails_when_reversed)
        return status;
    call_free(call);
    quiet.trace = runner->trace;
    quiet.recording = runner->recording;
    return run_once(&quiet, cases, true, call, error);
}

json_t *cases_findings(const Build *build, const LabCall *call) {
    Verdict verdict = {0};
    trial_report(&verdict, call);
    Program program = {
        .machine = build->machine, .folder = build->folder.text, .kind = PROGRAM_OPTIMISED};
    JudgeProgram judged = program_for_judge(&program);
    writer_locate(&judged, call, &verdict.findings);
    size_t part = (size_t)(call->part - build->request.checks->definition->parts);
    causes_explain(&(CauseSearch){build, part, call->seed, .tries_edits = true}, &verdict.findings);
    json_t *findings = json_array();
    for (size_t i = 0; i < verdict.findings.count; i++)
        json_array_append_new(findings, record_finding(&verdict.findings.items[i], call->part->name,
                                                       build->request.source));
    verdict_free(&verdict);
    return findings;
}

static double volume_of(const LabPart *part, size_t number) {
    double volume = 1;
    for (size_t i = 0; i < LAB_MAX_AXES && part->axes[i]; i++)
        volume *= (double)part->cases[number].size[i];
    return volume;
}

/* A search for the least case that has one kind of finding. */
typedef struct {
    CaseRunner runner;
    const LabPart *part;
    const char *kind;
    json_t *values; /* of the case that it found; may be null */
} Shrinking;

static bool fails_alike(Shrinking *shrinking, Cases cases) {
    LabCall call;
    Error ignored;
    bool fails = false;
    cases_run(&shrinking->runner, cases, &call, &ignored);
    for (size_t i = 0; i < call.findings.count; i++)
        fails |= strcmp(finding_kind_name(call.findings.items[i].kind), shrinking->kind) == 0;
    if (fails)
        shrinking->values = values_of(&call);
    call_free(&call);
    return fails;
}

/* Tries the cases from the smallest up to the size of the one that failed, each by itself. Those
 * listed before `failed.first` have passed already, and are skipped. */
static bool find_smallest(Shrinking *shrinking, Cases failed, Cases *found) {
    const LabPart *part = shrinking->part;
    bool tried[LAB_MAX_CASES] = {0};
    for (;;) {
        size_t next = SIZE_MAX;
        for (size_t i = failed.first; i < cases_count(part); i++)
            if (!tried[i] && volume_of(part, i) <= volume_of(part, failed.first) &&
                (next == SIZE_MAX || volume_of(part, i) < volume_of(part, next)))
                next = i;
        if (next == SIZE_MAX)
            return false;
        tried[next] = true;
        *found = (Cases){failed.part, next, next, failed.is_unoptimised};
        if (fails_alike(shrinking, *found))
            return true;
    }
}

/* Sets `named` to the range from the first case with that name to the last, since two may share
 * one. */
static bool find_named(const LabPart *part, const char *name, uint64_t seed, Cases *named) {
    bool is_found = false;
    for (size_t i = 0; i < cases_count(part); i++) {
        char *own = cases_name(part, i, seed);
        if (strcmp(own, name) == 0) {
            if (!is_found)
                named->first = i;
            named->last = i;
            is_found = true;
        }
        free(own);
    }
    return is_found;
}

static Cases shrink(Shrinking *shrinking, Cases named) {
    const char *kind = shrinking->kind;
    Cases found;
    if (strcmp(kind, "runaway") == 0 || strcmp(kind, "timeout") == 0)
        return (Cases){named.part, named.first, named.first}; /* each try would take seconds */
    if (find_smallest(shrinking, named, &found))
        return found;
    named.is_unoptimised = true;
    if (shrinking->runner.build->has_unoptimised && find_smallest(shrinking, named, &found))
        return found;
    /* It fails only after the calls before it. */
    return (Cases){named.part, 0, named.last};
}

void cases_add_smallest(json_t *record, const Build *build, uint64_t seed) {
    size_t index;
    json_t *entry;
    json_array_foreach(json_object_get(record, "parts"), index, entry) {
        const LabPart *part = &build->request.checks->definition->parts[index];
        const json_t *finding = triage_first_finding(record, entry);
        Cases named = {.part = index};
        if (!record_has_status(entry, "failed") ||
            !find_named(part, field_text(finding, "case"), seed, &named))
            continue;
        Shrinking shrinking = {{build, seed}, part, field_text(finding, "kind")};
        Cases least = shrink(&shrinking, named);
        char *name = cases_name(part, least.last, seed), choice[128];
        SET_FIELD(choice, least.first == least.last ? "%s:%zu" : "%s:%zu-%zu", part->name,
                  least.first + 1, least.last + 1);
        json_object_set_new(entry, "smallest",
                            json_pack("{ss ss sb so*}", "case", name, "choice", choice,
                                      "unoptimised", least.is_unoptimised, "values",
                                      shrinking.values));
        free(name);
        return;
    }
}

Cases cases_to_look_at(const LabDefinition *checks, const json_t *record, const json_t *part,
                       uint64_t seed, bool for_picture) {
    enum {
        LARGEST_PICTURE = 5000
    };
    const json_t *smallest = json_object_get(part, "smallest");
    const char *choice = smallest ? field_text(smallest, "choice") : field_text(part, "name");
    Cases cases;
    Error ignored;
    if (!cases_parse(&cases, checks, choice, &ignored))
        return (Cases){0};
    cases.is_unoptimised = field_is_true(smallest, "unoptimised");
    if (!record_has_status(part, "failed") || cases.first != cases.last)
        return cases;
    const LabPart *checked = &checks->parts[cases.part];
    Cases named = cases;
    if (!find_named(checked, field_text(triage_first_finding(record, part), "case"), seed, &named))
        return cases;
    if (!smallest || (for_picture && volume_of(checked, named.first) <= LARGEST_PICTURE))
        cases.first = cases.last = named.first;
    return cases;
}
