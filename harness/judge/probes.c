#include "judge/probes.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "judge/compare.h"
#include "judge/elements.h"
#include "judge/outputs.h"
#include "judge/parts.h"
#include "judge/prepare.h"
#include "judge/trial.h"

#define NOTE(found, ...)                                                                           \
    do {                                                                                           \
        ARRAY_PUSH(*(found), (Error){0});                                                          \
        SET_FIELD(ARRAY_LAST(*(found)).message, __VA_ARGS__);                                      \
    } while (0)

enum {
    LARGEST_BLOCK = 1024,
    FEW_RESULTS = 16,
    OTHER_DRAWS = 2, /* one may fall near the right answer by chance */
};

/* It only ends a solution that loops for ever; no case should come near it. */
static const uint64_t SURVEY_STEP_LIMIT = 5000000000;

static bool is_output(const LabCall *call, size_t index) {
    return call_is_output(&call->request.arguments[index]) && !call->expects_error;
}

/* Whether values near the right ones pass. */
static bool is_lenient(const CallData *data) {
    return data->absolute_tolerance > 0 || data->relative_tolerance > 0 || data->allowance > 0;
}

/* ---- Wrong outputs. */

/* Makes the call look as if the part had left the reference's answer. */
static void leave_right_answer(LabCall *call) {
    for (size_t i = 0; call_is_declared(call, i); i++) {
        const CallData *data = &call->data[i];
        size_t bytes = call_array_bytes(&call->request.arguments[i]);
        if (call->request.arguments[i].type == LAB_TEXT && is_output(call, i))
            memcpy(data->actual, text_string(&data->text), data->text.length + 1);
        else if (data->actual)
            memcpy(data->actual, data->expected ? data->expected : data->input, bytes);
    }
}

/* Judges what has been put in one output, and then puts the right answer back. */
static bool passes(LabCall *call, size_t index, Error *fault) {
    bool is_right = outputs_array_is_right(call, index);
    if (*call->fault.message)
        *fault = call->fault;
    call_forget_result(call);
    leave_right_answer(call);
    return is_right;
}

/* Tries zeros as the output. Elements that the right answer leaves alone are left alone here too,
 * which gives the zeros their best chance. */
static bool zeros_pass(LabCall *call, size_t index, Error *fault) {
    const CallArgument *argument = &call->request.arguments[index];
    const CallData *data = &call->data[index];
    size_t size = argument->element_size;
    for (size_t offset = 0; offset < call_array_bytes(argument); offset += size)
        if (!data->expected || data->comparison == COMPARE_OWN ||
            memcmp((char *)data->input + offset, (char *)data->expected + offset, size) != 0)
            memset((char *)data->actual + offset, 0, size);
    return passes(call, index, fault);
}

/* An output may hold anything, such as an index far outside its array, of either sign. */
static bool rubbish_passes(LabCall *call, size_t index, Error *fault) {
    size_t bytes = call_array_bytes(&call->request.arguments[index]);
    if (call->request.arguments[index].type == LAB_TEXT)
        bytes = call->data[index].text.length;
    memset(call->data[index].actual, 0x5a, bytes);
    bool has_passed = passes(call, index, fault);
    call_poison(call->data[index].actual, bytes);
    return passes(call, index, fault) || has_passed;
}

/* The input that an output could be a copy of: itself if it is updated in place, or else the first
 * that is like it. Null if there is none. */
static const void *likeliest_source(const LabCall *call, size_t index) {
    const CallArgument *arguments = call->request.arguments, *output = &arguments[index];
    if (output->direction == LAB_IN_OUT)
        return call->data[index].input;
    for (size_t i = 0; call_is_declared(call, i); i++)
        if (call_is_input(&arguments[i]) && arguments[i].type == output->type &&
            call_array_bytes(&arguments[i]) == call_array_bytes(output))
            return call->data[i].input;
    return NULL;
}

/* What is known of one output, over the cases so far. */
typedef struct {
    bool is_seen;
    bool stops_zeros, stops_rubbish, stops_copy;
    bool copy_differs; /* from the right answer, in some case */
    size_t largest_case, largest_array;
    bool is_few; /* it has few elements in that case */
} OutputProbe;

static void probe_output(LabCall *call, size_t index, size_t number, OutputProbe *probe,
                         Error *fault) {
    const CallData *data = &call->data[index];
    size_t bytes = call_array_bytes(&call->request.arguments[index]);
    probe->is_seen = true;
    if (!probe->stops_zeros)
        probe->stops_zeros = !zeros_pass(call, index, fault);
    if (data->comparison == COMPARE_OWN)
        probe->stops_rubbish |= !rubbish_passes(call, index, fault);
    else
        probe->stops_rubbish = true;

    const void *source = data->expected && is_lenient(data) ? likeliest_source(call, index) : NULL;
    probe->stops_copy |= !source;
    if (!probe->stops_copy) {
        probe->copy_differs |= memcmp(source, data->expected, bytes) != 0;
        memcpy(data->actual, source, bytes);
        probe->stops_copy = !passes(call, index, fault);
    }
    if (is_lenient(data) && call_largest_array(call) > probe->largest_array) {
        probe->largest_array = call_largest_array(call);
        probe->largest_case = number;
        probe->is_few = call->request.arguments[index].count <= FEW_RESULTS;
    }
}

/* Puts in the answer for other inputs of the same sizes. False if that is no different. */
static bool leave_other_answer(LabCall *call, const LabCall *other, size_t index) {
    const CallData *own = &call->data[index], *theirs = &other->data[index];
    size_t bytes = call_array_bytes(&call->request.arguments[index]);
    if (call->request.arguments[index].type == LAB_TEXT) {
        if (theirs->text.length >= bytes ||
            strcmp(text_string(&own->text), text_string(&theirs->text)) == 0)
            return false;
        memcpy(own->actual, text_string(&theirs->text), theirs->text.length + 1);
        return true;
    }
    if (call_array_bytes(&other->request.arguments[index]) != bytes ||
        memcmp(own->expected, theirs->expected, bytes) == 0)
        return false;
    memcpy(own->actual, theirs->expected, bytes);
    return true;
}

/* The best guess is the answer to other inputs that were drawn in the same way. */
static void probe_guess(const LabPart *part, const LabCase *lab_case, size_t index, uint64_t seed,
                        Weaknesses *found, Error *fault) {
    LabCall call, other;
    bool is_guessed = call_prepare(&call, part, lab_case, CALL_CHECK, seed, 0, fault);
    for (size_t draw = 1; is_guessed && draw <= OTHER_DRAWS; draw++) {
        leave_right_answer(&call);
        is_guessed = call_prepare(&other, part, lab_case, CALL_CHECK, seed, draw, fault) &&
                     !other.expects_error && leave_other_answer(&call, &other, index) &&
                     passes(&call, index, fault);
        call_free(&other);
    }
    if (is_guessed)
        NOTE(found,
             "`%s` can guess `%s` for %s: the answer to other random inputs is within the "
             "tolerance; tighten it, or draw inputs whose answer varies more, such as ones around "
             "a random mean",
             part->name, part->arguments[index].name,
             lab_case == &part->timed ? "the timed case" : call.case_name);
    call_free(&call);
}

static void report_output(const LabPart *part, size_t index, const OutputProbe *probe,
                          uint64_t seed, Weaknesses *found, Error *fault) {
    const char *name = part->arguments[index].name;
    size_t before = found->count;
    if (!probe->stops_rubbish)
        NOTE(found,
             "`%s` can leave rubbish in `%s` and pass every case; have its comparison call "
             "lab_check",
             part->name, name);
    else if (!probe->stops_zeros)
        NOTE(found, "`%s` can write %s to `%s` and pass every case; add a case with another answer",
             part->name, part->arguments[index].type == LAB_TEXT ? "nothing" : "zeros", name);
    else if (!probe->stops_copy && probe->copy_differs)
        NOTE(found,
             "`%s` can give its input as `%s` and pass every case; tighten the tolerance, or use "
             "inputs that the work changes more",
             part->name, name);
    else if (probe->largest_array > 0)
        probe_guess(part, &part->cases[probe->largest_case], index, seed, found, fault);
    /* A sum of many terms comes ever nearer its mean, so the timed size is easiest to guess. */
    if (found->count == before && probe->is_few && part->timed.listed)
        probe_guess(part, &part->timed, index, seed, found, fault);
}

bool probes_wrong_outputs(const LabPart *part, uint64_t seed, Weaknesses *found, Error *error) {
    OutputProbe probes[LAB_MAX_ARGUMENTS] = {0};
    *error = (Error){0};
    for (size_t number = 0; number < parts_count_cases(part) && !*error->message; number++) {
        LabCall call;
        if (call_prepare(&call, part, &part->cases[number], CALL_CHECK, seed, number, error)) {
            leave_right_answer(&call);
            for (size_t i = 0; call_is_declared(&call, i); i++)
                if (is_output(&call, i))
                    probe_output(&call, i, number, &probes[i], error);
        }
        call_free(&call);
    }
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS && !*error->message; i++)
        if (probes[i].is_seen)
            report_output(part, i, &probes[i], seed, found, error);
    return !*error->message;
}

/* ---- Sizes. */

static bool axes_ever_differ(const LabPart *part, size_t first, size_t second) {
    for (const LabCase *lab_case = part->cases; lab_case < part->cases + parts_count_cases(part);
         lab_case++)
        if (lab_case->size[first] != lab_case->size[second] ||
            lab_case->most[first] > lab_case->size[first])
            return true;
    return false;
}

bool probes_sizes(const LabPart *part, uint64_t seed, Weaknesses *found, Error *error) {
    size_t largest = 0;
    bool ok = true;
    for (size_t number = 0; ok && number < parts_count_cases(part) && largest <= LARGEST_BLOCK;
         number++) {
        LabCall call;
        ok = call_prepare(&call, part, &part->cases[number], CALL_CHECK, seed, number, error);
        largest = MAX_OF(largest, call_largest_array(&call));
        call_free(&call);
    }
    /* With single values alone, there may be no size to choose. */
    if (largest > 1 && largest <= LARGEST_BLOCK)
        NOTE(found,
             "the largest case of `%s` has %zu elements, so an answer that launches only one block "
             "can pass; add a case with several thousand, in a number that 32 does not divide",
             part->name, largest);
    for (size_t second = 1; second < LAB_MAX_AXES && part->axes[second]; second++)
        for (size_t first = 0; first < second; first++)
            if (!axes_ever_differ(part, first, second))
                NOTE(found,
                     "%s and %s are equal in every case of `%s`, so an answer that mixes them up "
                     "passes; add a case in which they differ",
                     part->axes[first], part->axes[second], part->name);
    return ok;
}

/* ---- Rounding.
 *
 * The reference is run with every operation rounded up, and again with every one rounded down. If
 * the two results lie k units in the last place (ulps) apart, about k roundings went into them, and
 * another order of the same operations will differ by about the square root of k. */

static bool has_floats(const Array *array) {
    for (size_t i = 0; i < array->element.run_count; i++)
        if (call_is_floating(array->element.runs[i].scalar))
            return true;
    return false;
}

/* Runs the reference again with this rounding. Its result goes in `expected`, and the one before
 * moves to `actual`. */
static bool solve_rounding(LabCall *call, int direction, Error *error) {
    leave_right_answer(call);
    for (size_t i = 0; call_is_declared(call, i); i++)
        if (call->data[i].expected)
            memcpy(call->data[i].expected, call->data[i].input,
                   call_array_bytes(&call->request.arguments[i]));
    fesetround(direction);
    bool ok = call_run_step(call, call->part->reference, error);
    fesetround(FE_TONEAREST);
    return ok;
}

/* The widest gap between the two results, if a tenth of them are likely to fail; otherwise 0. */
static double tolerance_needed(const Array *array) {
    size_t numbers = 0, at_risk = 0;
    double widest = 0;
    for (size_t i = 0; i < array->count; i++) {
        FOR_EACH_MEMBER(member, &array->element) {
            LabType scalar = member.run->scalar;
            if (scalar != LAB_FLOAT && scalar != LAB_DOUBLE)
                continue;
            double up = element_number(element_at(array, array->actual, i), member);
            double down = element_number(element_at(array, array->expected, i), member);
            double gap = fabs(up - down);
            double ulp = fabs(up) * (scalar == LAB_FLOAT ? FLT_EPSILON : DBL_EPSILON);
            double tolerance = array->absolute + array->relative * fabs(up);
            numbers++;
            if (gap > 2 * ulp && sqrt(gap * ulp) > tolerance) {
                at_risk++;
                widest = fmax(widest, gap);
            }
        }
    }
    return 10 * at_risk > numbers ? widest : 0;
}

bool probes_rounding(const LabPart *part, uint64_t seed, Weaknesses *found, bool *has_tolerance,
                     Error *error) {
    double needed[LAB_MAX_ARGUMENTS] = {0};
    bool ok = true;
    *has_tolerance = false;
    for (size_t number = 0;
         ok && part->reference && !part->is_program && number < parts_count_cases(part); number++) {
        LabCall call;
        ok = call_prepare(&call, part, &part->cases[number], CALL_CHECK, seed, number, error);
        bool is_solved = false;
        for (size_t i = 0; ok && call_is_declared(&call, i); i++) {
            Array array;
            elements_of(&array, &call, i);
            if (!is_output(&call, i) || !has_floats(&array) || !compare_is_elementwise(&call, i))
                continue;
            *has_tolerance |= is_lenient(array.data);
            if (!is_solved)
                ok = solve_rounding(&call, FE_UPWARD, error) &&
                     solve_rounding(&call, FE_DOWNWARD, error);
            is_solved = true;
            needed[i] = fmax(needed[i], tolerance_needed(&array));
        }
        call_free(&call);
    }
    for (size_t i = 0; ok && i < LAB_MAX_ARGUMENTS; i++)
        if (needed[i] > 0)
            NOTE(found,
                 "the tolerance of `%s` is too tight for a right `%s` that adds in another order, "
                 "or fuses a multiply and an add; rounding alone can move a value by %.1e, so "
                 "allow that with lab_tolerance",
                 part->arguments[i].name, part->name, needed[i]);
    return ok;
}

/* ---- The survey. */

static double closeness_of(const Array *array) {
    double closest = 0;
    for (size_t i = 0; i < array->count; i++) {
        FOR_EACH_MEMBER(member, &array->element) {
            double right = element_number(element_at(array, array->expected, i), member);
            double gap = fabs(element_number(element_at(array, array->actual, i), member) - right);
            if (call_is_floating(member.run->scalar) && gap > 0)
                closest = fmax(closest, gap / (array->absolute + array->relative * fabs(right)));
        }
    }
    return closest;
}

bool probes_survey(const LabPart *part, const JudgeProgram *program, uint64_t seed, Survey *survey,
                   Error *error) {
    Session session = {.program = program};
    TrialStatus status = TRIAL_PASSED;
    *survey = (Survey){0};
    for (size_t number = 0; status != TRIAL_FAULT && number < parts_count_cases(part); number++) {
        LabCall call;
        status = TRIAL_FAULT;
        if (call_prepare(&call, part, &part->cases[number], CALL_CHECK, seed, number,
                         &session.fault)) {
            call.request.step_limit = SURVEY_STEP_LIMIT;
            call.request.trace_values = false;
            status = trial_run(&session, &call);
        }
        survey->steps[number] = call.result.tally.warp_instructions;
        for (size_t i = 0; status == TRIAL_PASSED && call_is_declared(&call, i); i++) {
            Array array;
            elements_of(&array, &call, i);
            if (is_output(&call, i) && compare_is_elementwise(&call, i) && is_lenient(array.data))
                survey->closeness[i] = fmax(survey->closeness[i], closeness_of(&array));
        }
        call_free(&call);
    }
    *error = session.fault;
    session_free(&session);
    return status != TRIAL_FAULT;
}
