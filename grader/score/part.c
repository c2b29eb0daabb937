#include "score/part.h"

#include <math.h>
#include <sys/file.h>
#include <unistd.h>

#include "build/program.h"
#include "build/symbols.h"
#include "score/points.h"
#include "score/record.h"
#include "score/timing.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    OUTPUT_BYTES = 4096
};

static Verdict judge(const Build *build, const LabPart *checked, const Part *part, uint64_t seed) {
    const Machine *machine = build->machine;
    Program optimised = {.machine = machine, .folder = build->folder.text};
    Program unoptimised = optimised, gpu = optimised;
    unoptimised.kind = PROGRAM_UNOPTIMISED;
    gpu.kind = PROGRAM_GPU;
    JudgeSubmission submission = {.optimised = program_for_judge(&optimised)};
    if (build->has_unoptimised)
        submission.unoptimised = program_for_judge(&unoptimised);

    Verdict verdict = {.outcome = OUTCOME_FAULT};
    int lock = -1;
    if (machine->backend == BACKEND_GPU) {
        submission.gpu = program_for_judge(&gpu);
        lock = gpu_lock(&machine->gpu, LOCK_SH, &gpu.gpu, &verdict.reason);
        if (lock < 0)
            return verdict;
    }
    verdict = judge_part(checked, &submission, points_habits_asked(part), seed);
    if (lock >= 0)
        close(lock);
    return verdict;
}

static Error why_no_verdict(const Part *part, const Error *reason, const Verdict *verdict) {
    const Finding *unsupported = findings_of_kind(&verdict->findings, FINDING_UNSUPPORTED);
    Error why;
    SET_FIELD(why.message, "`%s` has no verdict: %s", part->name,
              *reason->message ? reason->message
              : unsupported    ? unsupported->message
                               : "the virtual GPU cannot run it");
    return why;
}

static json_t *timing_entry(const Part *part, const TimingPair *pair) {
    json_t *entry = json_pack("{ss}", "source", pair->is_measured ? "measured" : "modelled");
    field_set_text(entry, "note", pair->note.message);
    field_set_text(entry, "caution", pair->caution.message);
    double points = 0;
    if (pair->own.outcome == OUTCOME_PASSED) {
        double ratio = pair->own.seconds / pair->par.seconds;
        points = points_for_time(&part->timing, ratio);
        json_object_set_new(entry, "seconds", json_real(pair->own.seconds));
        json_object_set_new(entry, "par_seconds", json_real(pair->par.seconds));
        json_object_set_new(entry, "ratio", json_real(round(ratio * 1000) / 1000));
        if (part->timing.limit_at > 0)
            json_object_set_new(
                entry, "share_of_limit",
                json_real(round(MIN_OF(part->timing.limit_at / ratio, 1) * 100) / 100));
        if (pair->is_measured)
            json_object_update_new(entry, json_pack("{sf si sf}", "spread", pair->own.spread,
                                                    "rounds", (int)pair->own.rounds, "cpu_seconds",
                                                    pair->own.reference_seconds));
    } else {
        json_object_set_new(entry, "failed", json_true());
    }
    json_object_set_new(entry, "score", record_points(points));
    json_object_set_new(entry, "max_score", record_points(part->timing.points));
    json_object_set_new(entry, "full_at", json_real(part->timing.full_at));
    json_object_set_new(entry, "none_at", json_real(part->timing.none_at));
    return entry;
}

static json_t *habits_entry(const Part *part, unsigned kept) {
    json_t *entry = json_object();
    for (size_t i = 0; i < HABIT_COUNT; i++) {
        double points = part->habit_points[i];
        if (points > 0)
            json_object_set_new(entry, habit_kinds[i].name,
                                json_pack("{so so}", "score",
                                          record_points(kept & habit_kinds[i].flag ? points : 0),
                                          "max_score", record_points(points)));
    }
    return entry;
}

static json_t *passed_entry(const Part *part, const Verdict *verdict, const TimingPair *pair) {
    if (pair->own.outcome != OUTCOME_PASSED && pair->own.outcome != OUTCOME_FAILED)
        return record_part(part, "passed",
                           why_no_verdict(part, &pair->own.reason, verdict).message);
    json_t *entry = record_part(part, "passed", NULL);
    json_t *timing = part->timed ? timing_entry(part, pair) : NULL;
    double score = points_for_part(part, verdict->habits_kept, field_number(timing, "score"));
    json_object_set_new(entry, "score", record_points(score));
    if (timing)
        json_object_set_new(entry, "timing", timing);
    if (points_habits_asked(part))
        json_object_set_new(entry, "habits", habits_entry(part, verdict->habits_kept));
    return entry;
}

static json_t *part_entry(const Part *part, const Verdict *verdict, const TimingPair *pair) {
    switch (verdict->outcome) {
    case OUTCOME_PASSED:
        return passed_entry(part, verdict, pair);
    case OUTCOME_FAILED:
        return record_part(part, "failed", NULL);
    case OUTCOME_MISSING:
        return record_part(part, "missing", NULL);
    default:
        return record_part(part, "unsupported",
                           why_no_verdict(part, &verdict->reason, verdict).message);
    }
}

json_t *part_grade(const Grading *grading, const Build *build, const Lab *lab, size_t index) {
    const Part *part = &lab->parts.items[index];
    Verdict verdict =
        judge(build, &build->request.checks->definition->parts[index], part, grading->seed);
    TimingPair pair = {.own.outcome = OUTCOME_PASSED};
    if (verdict.outcome == OUTCOME_PASSED && part->timed)
        pair = timing_against_par(grading, build, lab, index, &verdict);
    if (verdict.outcome == OUTCOME_MISSING)
        symbols_explain_missing(build, part->name, &verdict.findings);
    symbols_resolve_places(build, &verdict.findings);

    json_t *entry = part_entry(part, &verdict, &pair);
    if (verdict.output.length > 0)
        json_object_set_new(
            entry, "output",
            utf8_json_bytes(verdict.output.data, MIN_OF(verdict.output.length, OUTPUT_BYTES)));
    json_t *findings = json_array();
    for (size_t i = 0; i < verdict.findings.count; i++)
        json_array_append_new(findings, record_finding(&verdict.findings.items[i], part->name,
                                                       build->request.source));
    bool is_fault = verdict.outcome == OUTCOME_FAULT || pair.own.outcome == OUTCOME_FAULT;
    verdict_free(&verdict);
    return json_pack("{so so sb}", "part", entry, "findings", findings, "fault", is_fault);
}
