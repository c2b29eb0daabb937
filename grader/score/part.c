/* One part goes through these steps:
 *
 *   1. The judge runs all its cases, and gives a verdict.
 *   2. A part that passed is timed against par. It earns its points, less any that it loses for
 * time or for a habit.
 *   3. A part that failed may have groups of cases with points of their own. The judge stops at the
 *      first failure, so each group is judged again by itself.
 *   4. The findings are given their causes and their source lines.
 *
 * Any step may end with no verdict, because of a limit or a fault of ours. The part's score is
 * then null, and never 0. */
#include "score/part.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "build/program.h"
#include "build/symbols.h"
#include "score/causes.h"
#include "score/points.h"
#include "score/record.h"
#include "score/shares.h"
#include "score/solution_work.h"
#include "score/timing.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    OUTPUT_BYTES = 4096
};

/* One part of one submission. */
typedef struct {
    const Grading *grading;
    const Build *build;
    const Lab *lab;
    size_t index;
    const Part *part;
    const LabPart *checked;
    Verdict verdict; /* of all its cases; it gathers every finding */
    bool is_fault;   /* it has no verdict, through the grader's or the machine's fault */
} PartRun;

/* Judges all the part's cases if `group` is null, and otherwise those of that group. */
static Verdict judge(const PartRun *run, const char *group) {
    const Build *build = run->build;
    const Machine *machine = build->machine;
    Program optimised = {.machine = machine, .folder = build->folder.text};
    Program unoptimised = optimised, gpu = optimised;
    unoptimised.kind = PROGRAM_UNOPTIMISED;
    gpu.kind = PROGRAM_GPU;
    Par par = {machine, build->request.checks, run->lab, run->checked};
    JudgeSubmission submission = {.optimised = program_for_judge(&optimised),
                                  .group = group,
                                  .solution_steps = solution_steps,
                                  .context = &par};
    if (build->has_unoptimised)
        submission.unoptimised = program_for_judge(&unoptimised);

    Verdict verdict = {.outcome = OUTCOME_FAULT};
    /* A timed run takes the two locks in this order too, so they cannot deadlock. */
    int memory_lock = timing_hold_off(build);
    int card_lock = -1;
    if (machine->backend == BACKEND_GPU) {
        submission.gpu = program_for_judge(&gpu);
        card_lock = gpu_lock(&machine->gpu, LOCK_SH, &gpu.gpu, &verdict.reason);
        if (card_lock < 0) {
            close(memory_lock);
            return verdict;
        }
    }
    unsigned habits = group ? 0 : points_habits_asked(run->part);
    verdict = judge_part(run->checked, &submission, habits, run->grading->seed);
    close(memory_lock);
    if (card_lock >= 0)
        close(card_lock);
    return verdict;
}

static const char *why_no_verdict(const Error *reason, const Verdict *verdict) {
    if (*reason->message)
        return reason->message;
    const Finding *unsupported = findings_of_kind(&verdict->findings, FINDING_UNSUPPORTED);
    return unsupported ? unsupported->message : "the virtual GPU cannot run it";
}

/* `reason` may be empty. */
static json_t *entry_without_verdict(PartRun *run, const char *status, Outcome outcome,
                                     const Error *reason) {
    run->is_fault |= outcome == OUTCOME_FAULT;
    Error why;
    SET_FIELD(why.message, "`%s` has no verdict: %s", run->part->name,
              why_no_verdict(reason, &run->verdict));
    return record_part(run->part, status, why.message);
}

/* ---- A part that passed. */

static json_t *timing_entry(const TimingCurve *curve, const TimingPair *pair) {
    json_t *entry = json_pack("{ss}", "source", pair->is_measured ? "measured" : "modelled");
    field_set_text(entry, "note", pair->note.message);
    field_set_text(entry, "caution", pair->caution.message);
    if (pair->own.outcome != OUTCOME_PASSED) {
        json_object_set_new(entry, "failed", json_true());
        return entry;
    }
    double ratio = pair->own.seconds / pair->par.seconds;
    json_object_set_new(entry, "seconds", json_real(pair->own.seconds));
    json_object_set_new(entry, "par_seconds", json_real(pair->par.seconds));
    json_object_set_new(entry, "ratio", json_real(round(ratio * 1000) / 1000));
    if (pair->own.was_stopped)
        json_object_set_new(entry, "at_least", json_true());
    if (curve->limit_at > 0) {
        double share = MIN_OF(curve->limit_at / ratio, 1);
        json_object_set_new(entry, "share_of_limit", json_real(round(share * 100) / 100));
    }
    if (pair->is_measured) {
        json_object_set_new(entry, "spread", json_real(pair->own.spread));
        json_object_set_new(entry, "rounds", json_integer((json_int_t)pair->own.rounds));
        json_object_set_new(entry, "cpu_seconds", json_real(pair->own.reference_seconds));
    }
    return entry;
}

static json_t *habits_entry(const Part *part, unsigned kept) {
    json_t *entry = json_object();
    for (size_t i = 0; i < HABIT_COUNT; i++) {
        double most = part->habit_points[i];
        double earned = kept & habit_kinds[i].flag ? most : 0;
        if (most > 0)
            record_set_score(field_object(entry, habit_kinds[i].name), earned, most);
    }
    return entry;
}

/* Times one of the part's timed cases. The timing code knows of one case and one curve for each
 * part, so it is given shallow copies of the lab and its checks in which this case is that one. */
static TimingPair time_case(PartRun *run, size_t number, const TimingCurve *curve) {
    Lab lab = *run->lab;
    lab.parts.items = alloc_copy(lab.parts.items, lab.parts.count * sizeof(Part));
    lab.parts.items[run->index].timing = *curve;

    Checks checks = *run->build->request.checks;
    LabDefinition definition = *checks.definition;
    LabPart *parts = alloc_copy(definition.parts, definition.part_count * sizeof *parts);
    if (run->part->timed_cases.count > 0)
        parts[run->index].timed = run->checked->timed_cases[number];
    definition.parts = parts;
    checks.definition = &definition;
    Build build = *run->build;
    build.request.checks = &checks;

    TimingPair pair = timing_against_par(run->grading, &build, &lab, run->index, &run->verdict);
    free(parts);
    free(lab.parts.items);
    return pair;
}

/* In a part that failed, only a timed case whose own group passed is run. */
static bool has_earned_timing(const PartRun *run, const json_t *entry, size_t number) {
    const char *name = run->checked->timed_cases[number].group;
    EACH_JSON(group, json_object_get(entry, "groups"))
        if (name && field_equals(group, "name", name) && record_has_status(group, "passed"))
            return true;
    return record_has_status(entry, "passed");
}

/* Times each of the part's timed cases, and sets `timing` to their entry, which is null for a
 * part that is not timed. If a case has no verdict, it stops there and returns that case's
 * outcome. */
static Timing time_part(PartRun *run, const json_t *entry, json_t **timing) {
    const Part *part = run->part;
    json_t *cases = json_array();
    for (size_t i = 0; i < part_count_curves(part); i++) {
        TimingCurve curve = part_curve(part, i);
        TimingPair pair = {.own.outcome = OUTCOME_FAILED,
                           .is_measured = run->build->machine->backend == BACKEND_GPU};
        if (has_earned_timing(run, entry, i))
            pair = time_case(run, i, &curve);
        else
            SET_FIELD(pair.note.message, "its group did not pass");
        if (pair.own.outcome != OUTCOME_PASSED && pair.own.outcome != OUTCOME_FAILED) {
            json_decref(cases);
            return pair.own;
        }
        json_array_append_new(cases, timing_entry(&curve, &pair));
        if (part->timed_cases.count > 0)
            field_set_text(json_array_get(cases, i), "name", part->timed_cases.items[i].name);
    }
    if (part->timed_cases.count > 0) {
        *timing = shares_join_timed(cases);
    } else {
        *timing = json_incref(json_array_get(cases, 0));
        json_decref(cases);
    }
    return (Timing){.outcome = OUTCOME_PASSED};
}

static void add_group(json_t *groups, const Group *group, const char *status) {
    json_array_append_new(groups,
                          json_pack("{so ss}", "name", utf8_json(group->name), "status", status));
}

static json_t *passed_entry(PartRun *run) {
    const Part *part = run->part;
    json_t *entry = record_part(part, "passed", NULL), *timing;
    Timing timed = time_part(run, entry, &timing);
    if (timed.outcome != OUTCOME_PASSED) {
        json_decref(entry);
        return entry_without_verdict(run, "passed", timed.outcome, &timed.reason);
    }
    unsigned kept = run->verdict.habits_kept;
    double for_time = timing ? shares_score_timing(timing, part) : 0;
    json_object_set_new(entry, "score", record_points(points_for_part(part, kept, for_time)));
    if (timing)
        json_object_set_new(entry, "timing", timing);
    if (points_habits_asked(part))
        json_object_set_new(entry, "habits", habits_entry(part, kept));
    for (size_t i = 0; i < part->groups.count; i++)
        add_group(field_array(entry, "groups"), &part->groups.items[i], "passed");
    shares_score_groups(entry, part);
    return entry;
}

/* ---- A part that failed, which may still have passed some groups. */

/* Whether the list has the same mistake already: at that line or, if it has no line, in that
 * case. */
static bool is_known(const Findings *findings, const Finding *finding) {
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *known = &findings->items[i];
        if (known->kind == finding->kind && known->place.line == finding->place.line &&
            (known->place.line > 0 || strcmp(known->case_name, finding->case_name) == 0))
            return true;
    }
    return false;
}

/* Judges one group, and adds its new findings to the part's. The group "" is the cases that are
 * in no group. `reason` is set if there is no verdict. */
static Outcome judge_group(PartRun *run, const char *group, Error *reason) {
    const LabCase *failed = run->verdict.failed_case;
    if (failed && strcmp(failed->group ? failed->group : "", group) == 0)
        return OUTCOME_FAILED;
    Verdict verdict = judge(run, group);
    for (size_t i = 0; verdict.outcome != OUTCOME_PASSED && i < verdict.findings.count; i++)
        if (!is_known(&run->verdict.findings, &verdict.findings.items[i]))
            ARRAY_PUSH(run->verdict.findings, verdict.findings.items[i]);
    Outcome outcome = verdict.outcome;
    *reason = verdict.reason;
    verdict_free(&verdict);
    return outcome;
}

static bool is_a_verdict(Outcome outcome) {
    return outcome == OUTCOME_PASSED || outcome == OUTCOME_FAILED;
}

/* Adds each group's status to the entry, and returns the last outcome. The cases that are in no
 * group are common to all: if one of them fails, no group is tried. */
static Outcome judge_groups(PartRun *run, json_t *entry, Error *reason) {
    const Part *part = run->part;
    if (part->groups.count == 0)
        return OUTCOME_FAILED;
    Outcome common = judge_group(run, "", reason);
    Outcome outcome = common;
    for (size_t i = 0; i < part->groups.count && is_a_verdict(outcome); i++) {
        const Group *group = &part->groups.items[i];
        const char *status = "untried";
        if (common == OUTCOME_PASSED && judge_count_group(run->checked, group->name) > 0) {
            outcome = judge_group(run, group->name, reason);
            status = outcome == OUTCOME_PASSED ? "passed" : "failed";
        }
        add_group(field_array(entry, "groups"), group, status);
    }
    return outcome;
}

static json_t *failed_entry(PartRun *run) {
    const Part *part = run->part;
    json_t *entry = record_part(part, "failed", NULL);
    Error reason = {0};
    Outcome outcome = judge_groups(run, entry, &reason);
    bool is_timed = false;
    for (size_t i = 0; i < part->timed_cases.count; i++)
        is_timed |= has_earned_timing(run, entry, i);
    if (is_timed && is_a_verdict(outcome)) {
        json_t *timing = NULL;
        Timing timed = time_part(run, entry, &timing);
        outcome = timed.outcome;
        reason = timed.reason;
        json_object_set_new(entry, "timing", timing);
    }
    if (!is_a_verdict(outcome)) {
        json_decref(entry);
        return entry_without_verdict(run, "failed", outcome, &reason);
    }
    json_object_set_new(entry, "score", record_points(shares_score_failed(entry, part)));
    return entry;
}

/* ---- Any part. */

static json_t *part_entry(PartRun *run) {
    const Verdict *verdict = &run->verdict;
    switch (verdict->outcome) {
    case OUTCOME_PASSED:
        return passed_entry(run);
    case OUTCOME_FAILED:
        return failed_entry(run);
    case OUTCOME_MISSING:
        return record_part(run->part, "missing", NULL);
    default:
        return entry_without_verdict(run, "unsupported", verdict->outcome, &verdict->reason);
    }
}

/* The students' copy of a course lacks the hidden cases. Points earned without them are an
 * estimate, which a learner is given, but which cannot be a grade. */
static void note_absent_cases(const PartRun *run, json_t *entry) {
    const Part *part = run->part;
    uint64_t absent = field_whole(json_object_get(run->lab->release, "hidden"), part->name);
    bool could_change = field_number(entry, "score") > 0 || json_object_get(entry, "groups");
    if (absent == 0 || judge_count_hidden_cases(run->checked) > 0 || !record_has_score(entry) ||
        !could_change)
        return;
    json_object_set_new(entry, "absent_cases", json_integer((json_int_t)absent));
    if (run->grading->is_for_learner || field_number(entry, "score") == 0)
        return;
    Error why;
    SET_FIELD(why.message,
              "`%s` has no verdict: this copy of the course lacks its hidden cases; grade with the "
              "course that has the solutions",
              part->name);
    json_object_set_new(entry, "score", json_null());
    field_set_text(entry, "reason", why.message);
}

static void explain_missing(PartRun *run) {
    char *functions = judge_functions(run->checked);
    Strings names = strings_split(functions, ' ');
    for (size_t i = 0; i < names.count; i++)
        symbols_explain_missing(run->build, names.items[i], &run->verdict.findings);
    strings_free(&names);
    free(functions);
}

json_t *part_grade(const Grading *grading, const Build *build, const Lab *lab, size_t index) {
    const Part *part = &lab->parts.items[index];
    PartRun run = {grading, build, lab,
                   index,   part,  &build->request.checks->definition->parts[index]};
    run.verdict = judge(&run, NULL);
    json_t *entry = part_entry(&run);
    note_absent_cases(&run, entry);
    if (run.verdict.outcome == OUTCOME_MISSING)
        explain_missing(&run);

    Verdict verdict = run.verdict;
    /* Searching for an edit that mends the part is slow, so only a learner's check does it. */
    if (verdict.outcome == OUTCOME_FAILED)
        causes_explain(&(CauseSearch){build, index, grading->seed, grading->is_for_learner},
                       &verdict.findings);
    else
        symbols_resolve_places(build, &verdict.findings);
    if (verdict.output.length > 0)
        json_object_set_new(
            entry, "output",
            utf8_json_bytes(verdict.output.data, MIN_OF(verdict.output.length, OUTPUT_BYTES)));
    json_t *findings = json_array();
    for (size_t i = 0; i < verdict.findings.count; i++)
        json_array_append_new(findings, record_finding(&verdict.findings.items[i], part->name,
                                                       build->request.source));
    verdict_free(&verdict);
    return json_pack("{so so sb}", "part", entry, "findings", findings, "fault", run.is_fault);
}
