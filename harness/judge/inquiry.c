/* An inquiry looks for the cause of a failure. It has three stages, all in one session.
 *
 * 1. The failing case runs with no checkers, to find its first wrong element. needs.c finds the
 *    inputs on which that element depends.
 * 2. The case runs again while the device records it. The device reports what it saw, and lists
 *    small edits of the kernel that might mend it, such as `<` for `<=`.
 * 3. The edits are tried in turn. Each goes first to the smallest case that fails, or to one block
 *    of the failing case, since those are quickest. An edit counts only if several cases pass with
 *    it, and the failing one passes under the checkers. It must also leave all the code running: an
 *    edit that only avoids the faulty lines says nothing of the cause.
 *
 * The third stage has a budget of work and not of time, so one file always gets one explanation. */
#include "judge/inquiry.h"

#include <stdlib.h>
#include <string.h>

#include "judge/compare.h"
#include "judge/needs.h"
#include "judge/outputs.h"
#include "judge/prepare.h"
#include "judge/trial.h"

enum {
    LARGEST_ARRAY = 1 << 21,
    MOST_OTHER_CASES = 5,
    MOST_RESTARTS = 3,

    /* In warp instructions. */
    MOST_STEPS = 5000000,
    RUNAWAY_STEPS = 200000,
    BUDGET = 16000000,
    STEPS_FOR_A_CALL = 5000,
    BYTES_FOR_A_STEP = 64,
};

typedef struct {
    LabCall call;
    uint64_t step_limit; /* for an edit, which may well make a loop endless */
    bool fails;
} Case;

typedef struct {
    const Inquirer *inquirer;
    Session session;
    InquiryRequest question;
    Case *failed;
    ARRAY_OF(Case *) others; /* the smallest first */
    uint64_t spent;
    bool screens; /* edits are first tried on one block */
} Inquiry;

/* ---- Calls. */

static bool is_right(LabCall *call) {
    if (!call->result.has_data)
        return false;
    for (size_t i = 0; call_is_declared(call, i); i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (!call_is_compared(argument))
            continue;
        if (compare_is_elementwise(call, i)) {
            /* This is quicker, since it does not describe what is wrong. */
            if (!compare_stretch(call, i, 0, argument->count, call->data[i].actual))
                return false;
        } else if (!outputs_array_is_right(call, i)) {
            return false;
        }
    }
    return true;
}

static size_t bytes_of(const LabCall *call) {
    size_t bytes = 0;
    for (size_t i = 0; i < call->request.argument_count; i++)
        bytes += call_array_bytes(&call->request.arguments[i]);
    return bytes;
}

/* After a run of one block: whether what it wrote is right. A block that faulted before may
 * rightly have nothing to write. */
static bool is_right_so_far(const LabCall *call, bool may_be_idle) {
    size_t right = 0;
    for (size_t i = 0; call->result.has_data && call_is_declared(call, i); i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (!call_is_compared(argument))
            continue;
        const char *before = call->data[i].input, *after = call->data[i].actual;
        size_t size = argument->element_size;
        for (size_t element = 0; element < argument->count; element++) {
            if (memcmp(before + element * size, after + element * size, size) == 0)
                continue;
            if (compare_element(call, i, element) != ELEMENT_RIGHT)
                return false;
            right++;
        }
    }
    return call->result.has_data && (right > 0 || may_be_idle);
}

/* Outputs prove nothing if they are right by luck, or because the faulty code no longer runs. */
static bool is_sound(const LabCall *call) {
    return !findings_of_severity(&call->findings, SEVERITY_ERROR) &&
           !findings_of_kind(&call->findings, FINDING_TOLERATED_RACE) &&
           !findings_of_kind(&call->findings, FINDING_UNINITIALIZED_READ) &&
           !call->result.inquiry.avoids_code;
}

/* Whether the case passed. */
static bool run(Inquiry *inquiry, Case *chosen, InquiryStep step) {
    LabCall *call = &chosen->call;
    call_forget_result(call);
    InquiryRequest *request = &call->request.inquiry;
    *request = inquiry->question;
    request->step = step;
    request->step_limit = chosen->step_limit;
    bool takes_brief = step == INQUIRY_RECORD || step == INQUIRY_FOLLOW;
    request->brief_bytes = takes_brief ? call->brief.length : 0;
    bool has_returned = session_call(&inquiry->session, call) == SESSION_RETURNED;
    inquiry->spent += STEPS_FOR_A_CALL + bytes_of(call) / BYTES_FOR_A_STEP +
                      MIN_OF(call->result.inquiry.steps, (uint64_t)BUDGET);
    if (!has_returned || (step == INQUIRY_CONFIRM && !is_sound(call)))
        return false;
    if (step == INQUIRY_SCREEN)
        return is_right_so_far(call, inquiry->question.argument == 0);
    return is_right(call);
}

static void free_case(Case *chosen) {
    if (!chosen)
        return;
    text_free(&chosen->call.brief);
    call_free(&chosen->call);
    free(chosen);
}

/* Null if it is not fit for an inquiry. */
static Case *prepare_case(const Inquirer *inquirer, size_t number) {
    Case *chosen = alloc_zeroed(1, sizeof *chosen);
    Error ignored;
    const LabPart *part = inquirer->part;
    bool is_fit = call_prepare(&chosen->call, part, &part->cases[number], CALL_CHECK,
                               inquirer->seed, number, &ignored) &&
                  !chosen->call.expects_error && call_largest_array(&chosen->call) <= LARGEST_ARRAY;
    chosen->call.request.trace_values = false;
    chosen->step_limit = MOST_STEPS;
    if (is_fit)
        return chosen;
    free_case(chosen);
    return NULL;
}

/* Runs the case as it is, and allows an edit a few times as long. */
static void try_unedited(Inquiry *inquiry, Case *chosen) {
    uint64_t largest = call_largest_array(&chosen->call);
    if (inquiry->question.symptom == FINDING_RUNAWAY)
        chosen->step_limit = RUNAWAY_STEPS;
    chosen->fails = !run(inquiry, chosen, INQUIRY_PLAIN);
    const CallResult *result = &chosen->call.result;
    uint64_t limit = 4 * result->inquiry.steps + 40 * largest + 4000;
    if (!result->has_data)
        limit = RUNAWAY_STEPS / 8 + 200 * largest;
    chosen->step_limit = MIN_OF(limit, (uint64_t)MOST_STEPS);
}

static void inquiry_free(Inquiry *inquiry) {
    session_free(&inquiry->session);
    free_case(inquiry->failed);
    for (size_t i = 0; i < inquiry->others.count; i++)
        free_case(inquiry->others.items[i]);
    free((void *)inquiry->others.items);
}

/* ---- The record. */

static void mark_wrong(Inquiry *inquiry, size_t argument, uint8_t *marks) {
    const LabCall *call = &inquiry->failed->call;
    const CallArgument *array = &call->request.arguments[argument];
    if (!call->result.has_data || !call_is_compared(array) ||
        (compare_is_elementwise(call, argument) &&
         compare_stretch(call, argument, 0, array->count, call->data[argument].actual)))
        return;
    for (size_t i = 0; i < array->count; i++) {
        ElementState state = compare_element(call, argument, i);
        if (state == ELEMENT_RIGHT)
            continue;
        marks[i] = MARK_WRONG | (state == ELEMENT_UNWRITTEN ? MARK_UNWRITTEN : 0);
        if (inquiry->question.argument == 0) {
            inquiry->question.argument = (uint32_t)argument + 1;
            inquiry->question.index = i;
        }
    }
}

static void write_brief(Inquiry *inquiry) {
    LabCall *call = &inquiry->failed->call;
    InquiryRequest *question = &inquiry->question;
    size_t count = 0;
    for (size_t i = 0; i < call->request.argument_count; i++)
        count += call->request.arguments[i].count;
    uint8_t *marks = alloc_zeroed(count + 1, 1), *next = marks;
    for (size_t i = 0; call_is_declared(call, i); i++) {
        mark_wrong(inquiry, i, next);
        next += call->request.arguments[i].count;
    }
    if (question->argument > 0)
        question->knows_needs =
            needs_mark(call, question->argument - 1, question->index, marks, count);
    text_append(&call->brief, (const char *)marks, count);
    text_format(&call->brief, "%s", inquiry->inquirer->listing);
    free(marks);
}

/* The finding that RECORD or DESCRIBE sends; its count is 0 if none came. */
static Finding ask(Inquiry *inquiry, InquiryStep step, InquiryResult *result) {
    run(inquiry, inquiry->failed, step);
    const LabCall *call = &inquiry->failed->call;
    const Finding *answer = NULL;
    if (inquiry->session.processes.program && call->findings.count > 0)
        answer = findings_of_kind(&call->findings, FINDING_WRONG_OUTPUT);
    *result = call->result.inquiry;
    return answer && result->has_answered ? *answer : (Finding){0};
}

/* ---- The edits. */

static double volume_of(const LabPart *part, const LabCase *lab_case) {
    double volume = 1;
    for (size_t i = 0; i < LAB_MAX_AXES && part->axes[i]; i++)
        volume *= (double)lab_case->size[i];
    return volume;
}

/* Chooses the smallest of the other visible cases, leaving out empty ones. */
static void choose_other_cases(Inquiry *inquiry) {
    const LabPart *part = inquiry->inquirer->part;
    const LabCall *failed = &inquiry->failed->call;
    double least = 0, own = volume_of(part, failed->lab_case);
    while (inquiry->others.count < MOST_OTHER_CASES) {
        const LabCase *next = NULL;
        for (const LabCase *other = part->cases;
             other < part->cases + LAB_MAX_CASES && other->listed && !other->hidden; other++) {
            double volume = volume_of(part, other);
            if (volume > least && volume != own && volume < 8 * own &&
                (!next || volume < volume_of(part, next)))
                next = other;
        }
        if (!next)
            return;
        least = volume_of(part, next);
        Case *chosen = prepare_case(inquiry->inquirer, (size_t)(next - part->cases));
        if (!chosen)
            continue;
        try_unedited(inquiry, chosen);
        ARRAY_PUSH(inquiry->others, chosen);
    }
}

/* Tries the edit on the other cases: either those that fail and are smaller than the failing one,
 * or the rest. */
static bool others_pass(Inquiry *inquiry, bool wants_small_failures) {
    size_t own = bytes_of(&inquiry->failed->call);
    for (size_t i = 0; i < inquiry->others.count; i++) {
        Case *other = inquiry->others.items[i];
        bool is_small_failure = other->fails && bytes_of(&other->call) < own;
        if (is_small_failure == wants_small_failures && !run(inquiry, other, INQUIRY_TRY))
            return false;
    }
    return true;
}

/* Most edits are wrong, so the quickest runs that could show that go first. */
static bool passes_with_edit(Inquiry *inquiry) {
    if (inquiry->screens && !run(inquiry, inquiry->failed, INQUIRY_SCREEN))
        return false;
    return others_pass(inquiry, true) && run(inquiry, inquiry->failed, INQUIRY_TRY) &&
           others_pass(inquiry, false) && run(inquiry, inquiry->failed, INQUIRY_CONFIRM);
}

static bool passes_with_no_edit(Inquiry *inquiry, InquiryStep step) {
    inquiry->question.edit = UINT32_MAX;
    bool passes = run(inquiry, inquiry->failed, step);
    inquiry->question.edit = 0;
    return passes;
}

/* One block is worth running if it shows the failure, and sooner than a whole small case does. */
static bool is_worth_screening(Inquiry *inquiry) {
    bool is_worth = !passes_with_no_edit(inquiry, INQUIRY_SCREEN);
    uint64_t steps = inquiry->failed->call.result.inquiry.steps;
    for (size_t i = 0; i < inquiry->others.count; i++) {
        const Case *other = inquiry->others.items[i];
        is_worth &= !other->fails || other->call.result.inquiry.steps > steps;
    }
    return is_worth;
}

/* Leaves the question's `edit` at the one that it finds. */
static bool find_edit(Inquiry *inquiry, const InquiryResult *recorded) {
    /* Some failures show only when threads run in another order. Then any edit would pass here. */
    if (!inquiry->failed->fails && passes_with_no_edit(inquiry, INQUIRY_CONFIRM))
        return false;
    uint32_t edits = recorded->edits;
    choose_other_cases(inquiry);
    inquiry->screens = recorded->can_screen && is_worth_screening(inquiry);
    /* Right outputs with a race mostly mean a missing barrier, which no edit supplies. */
    uint64_t budget = inquiry->failed->fails ? BUDGET : BUDGET / 4;
    int restarts = 0;
    InquiryRequest *question = &inquiry->question;
    for (; question->edit < edits && inquiry->spent < budget; question->edit++) {
        /* An edit that crashed the program has taken the device and its list of edits with it. */
        if (!inquiry->session.processes.program) {
            InquiryResult again;
            ask(inquiry, INQUIRY_RECORD, &again);
            restarts++;
            if (restarts > MOST_RESTARTS || again.edits != edits)
                return false;
        }
        if (passes_with_edit(inquiry))
            return true;
    }
    return false;
}

/* ---- Rewording. */

static bool can_be_explained(FindingKind kind) {
    return finding_kind_is_race(kind) || kind == FINDING_WRONG_OUTPUT ||
           kind == FINDING_OUT_OF_BOUNDS || kind == FINDING_MISALIGNED ||
           kind == FINDING_INVALID_COPY || kind == FINDING_RUNAWAY ||
           kind == FINDING_HOST_POINTER || kind == FINDING_BARRIER_DIVERGENCE;
}

static bool is_a_place(const Place *place) {
    return place->line > 0 || place->host_frames[0] != 0;
}

static bool is_same_place(const Place *a, const Place *b) {
    return a->line == b->line && memcmp(a->host_frames, b->host_frames, sizeof a->host_frames) == 0;
}

/* A checker's own place stays as the other one, since its message is about that. */
static void point_at(Finding *finding, const Finding *cause) {
    if (!is_a_place(&cause->place))
        return;
    if (finding->kind == FINDING_WRONG_OUTPUT) {
        finding->place = cause->place;
        finding->other = cause->other;
    } else if (!is_same_place(&finding->place, &cause->place)) {
        finding->other = finding->place;
        finding->place = cause->place;
    }
}

static void give_cause(Finding *finding, const Finding *cause, bool is_of_index) {
    point_at(finding, cause);
    SET_FIELD(finding->help, "%s", cause->help);
    if (finding_kind_is_race(finding->kind) && is_of_index) {
        Finding race = *finding;
        SET_FIELD(finding->message, "a wrong index leads to a race: %s", race.message);
    }
}

static void give_evidence(Finding *finding, const Finding *seen) {
    SET_FIELD(finding->evidence, "%s%s%s", seen->message, *seen->message ? "\n" : "",
              finding->kind == FINDING_WRONG_OUTPUT ? seen->evidence : "");
}

/* What else went wrong in that case follows from the cause, so its own advice would mislead. */
static void silence_others(Findings *findings, const Finding *explained) {
    for (Finding *other = findings->items; other < findings->items + findings->count; other++)
        if (other != explained && strcmp(other->case_name, explained->case_name) == 0 &&
            (can_be_explained(other->kind) || other->kind == FINDING_UNINITIALIZED_READ))
            SET_FIELD(other->help,
                      "this may follow from the first finding: fix that one, and check again");
}

static Cause explain(Inquiry *inquiry, Finding *finding) {
    Case *failed = inquiry->failed;
    try_unedited(inquiry, failed);
    /* A part may go wrong only once an earlier call has left something behind. */
    if (!failed->fails)
        try_unedited(inquiry, failed);
    if (!failed->fails && finding->kind == FINDING_WRONG_OUTPUT)
        return CAUSE_UNKNOWN;
    write_brief(inquiry);
    InquiryResult recorded = {0}, described = {0};
    Finding seen = ask(inquiry, INQUIRY_RECORD, &recorded), repair = {0};
    if (seen.count == 0)
        return CAUSE_UNKNOWN;
    give_evidence(finding, &seen);
    if (inquiry->inquirer->tries_edits && recorded.edits > 0 && find_edit(inquiry, &recorded))
        repair = ask(inquiry, INQUIRY_DESCRIBE, &described);
    if (repair.count > 0) {
        give_cause(finding, &repair, described.is_of_index);
        return CAUSE_PROVED;
    }
    if (*seen.help && !(recorded.is_general && *finding->help)) {
        give_cause(finding, &seen, recorded.is_of_index);
        return recorded.is_general ? CAUSE_UNKNOWN : CAUSE_SEEN;
    }
    if (finding->kind == FINDING_WRONG_OUTPUT)
        point_at(finding, &seen);
    return CAUSE_UNKNOWN;
}

/* Null if no visible case has that name, as for a finding in a hidden case. */
static Case *prepare_named(const Inquirer *inquirer, const char *name) {
    const LabPart *part = inquirer->part;
    for (size_t i = 0; i < LAB_MAX_CASES && part->cases[i].listed && !part->cases[i].hidden; i++) {
        size_t size[LAB_MAX_AXES];
        Text own = {0};
        call_pick_sizes(part, &part->cases[i], inquirer->seed, size);
        call_append_case_name(&own, part, &part->cases[i], size);
        bool is_named = strcmp(text_string(&own), name) == 0;
        text_free(&own);
        if (is_named)
            return prepare_case(inquirer, i);
    }
    return NULL;
}

Cause inquiry_explain(const Inquirer *inquirer, Findings *findings) {
    Finding *finding = findings->items;
    if (findings->count == 0 || !can_be_explained(finding->kind) || inquirer->part->is_program)
        return CAUSE_UNKNOWN;
    Inquiry inquiry = {inquirer,
                       {.program = inquirer->program},
                       {.symptom = finding->kind},
                       prepare_named(inquirer, finding->case_name)};
    Cause cause = inquiry.failed ? explain(&inquiry, finding) : CAUSE_UNKNOWN;
    if (cause != CAUSE_UNKNOWN)
        silence_others(findings, finding);
    inquiry_free(&inquiry);
    return cause;
}

bool inquiry_follow(const Inquirer *inquirer, size_t number, InquiryRequest chosen, Text *path,
                    Error *error) {
    Inquiry inquiry = {inquirer,
                       {.program = inquirer->program, .trace = path},
                       chosen,
                       prepare_case(inquirer, number)};
    if (!inquiry.failed)
        return error_set(error, "a thread cannot be followed in this case; choose a smaller one");
    write_brief(&inquiry);
    run(&inquiry, inquiry.failed, INQUIRY_FOLLOW);
    inquiry_free(&inquiry);
    if (path->length == 0)
        return error_set(error, "the program ended before the thread's path was known");
    return true;
}
