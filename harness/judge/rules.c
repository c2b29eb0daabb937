/* The part of lab_rules.h that gives verdicts. */
#include "judge/rules.h"

#include <stdarg.h>
#include <stdio.h>

#include "judge/origins.h"

static const double ON_DEVICE_SHARE = 0.9;

const void *lab_actual(const LabCall *call, const char *name) {
    const void *actual = call->data[call_find_array(call, name)].actual;
    if (!actual)
        call_misused(call, "`%s` does not come back from the part", name);
    return actual;
}

const Tally *lab_tally(const LabCall *call) {
    return &call->result.tally;
}

const char *lab_printed(const LabCall *call) {
    return call->printed ? call->printed : "";
}

__attribute__((format(printf, 4, 0))) static void
report_broken(LabCall *call, const TallyLine *line, const char *help, const char *message_format,
              va_list arguments) {
    /* One broken rule usually breaks the next as well, and one cause gets one message. */
    if (findings_of_kind(&call->findings, FINDING_BROKEN_RULE) || call->is_untraceable)
        return;
    Finding *finding = call_add_finding(call, FINDING_BROKEN_RULE);
    SET_FIELD(finding->help, "%s", help ? help : "");
    vsnprintf(finding->message, sizeof finding->message, message_format, arguments);
    if (line && line->line) {
        /* The tally comes from another process, so the name may have no end. */
        SET_FIELD(finding->place.file, "%.*s", (int)sizeof line->file - 1, line->file);
        finding->place.line = (uint32_t)line->line;
        SET_FIELD(finding->place.label, "this line adds the most");
    }
}

void lab_require(LabCall *call, bool holds, const char *help, const char *message_format, ...) {
    va_list arguments;
    va_start(arguments, message_format);
    if (!holds)
        report_broken(call, NULL, help, message_format, arguments);
    va_end(arguments);
}

void lab_require_at(LabCall *call, const TallyLine *line, bool holds, const char *help,
                    const char *message_format, ...) {
    va_list arguments;
    va_start(arguments, message_format);
    if (!holds)
        report_broken(call, line, help, message_format, arguments);
    va_end(arguments);
}

void lab_ask_person(LabCall *call, const char *message_format, ...) {
    if (*call->doubt.message)
        return;
    Error why;
    va_list arguments;
    va_start(arguments, message_format);
    vsnprintf(why.message, sizeof why.message, message_format, arguments);
    va_end(arguments);
    SET_FIELD(call->doubt.message, "its results are right, but %s", why.message);
}

/* ---- The submission's own kernels, and not a library's. */

static const char own_kernel_help[] = "write the kernel yourself: that is what this part teaches";

static uint64_t largest_array_bytes(const LabCall *call, bool (*is_meant)(const CallArgument *)) {
    uint64_t largest = 0;
    for (size_t i = 0; i < call->request.argument_count; i++)
        if (is_meant(&call->request.arguments[i]))
            largest = MAX_OF(largest, call_array_bytes(&call->request.arguments[i]));
    return largest;
}

/* A library may finish what the submission's kernels began, such as the sum of the blocks' totals.
 */
static bool is_bulk(uint64_t bytes, uint64_t array_bytes) {
    return bytes > 0 && 3 * bytes >= array_bytes;
}

static bool is_much(size_t count, size_t results) {
    return (double)count > (1 - ON_DEVICE_SHARE) * (double)results;
}

static void require_own_kernels(LabCall *call) {
    call->forbids_libraries = true;
    uint64_t handled = lab_tally(call)->flow.library_words * ORIGIN_WORD_BYTES;
    if (!is_bulk(handled, largest_array_bytes(call, call_is_compared)))
        return;
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (!call_is_output(argument))
            continue;
        Authorship work = origins_authorship(call, i);
        lab_require(call, !is_much(work.by_library, work.results), own_kernel_help,
                    "a library's kernels do the work for `%s`", argument->name);
        if (is_much(work.moved_by_library, work.results))
            lab_ask_person(call,
                           "both a library's kernels and the submission's move the elements of "
                           "`%s`. Which of them puts the elements in order?",
                           argument->name);
    }
}

bool rules_library_takes_over(const LabCall *call) {
    const Tally *tally = lab_tally(call);
    uint64_t own_stores = tally->global_store_bytes - tally->library_store_bytes;
    uint64_t output = largest_array_bytes(call, call_is_output);
    return is_bulk(tally->library_load_bytes, largest_array_bytes(call, call_is_compared)) ||
           (is_bulk(tally->library_store_bytes, output) && !is_bulk(own_stores, output));
}

bool rules_hold_when_timed(LabCall *call) {
    bool takes_over = rules_library_takes_over(call);
    lab_require(call, !takes_over, own_kernel_help,
                "at the timed size, a library's kernels do the work");
    return !takes_over;
}

/* ---- Kernels, and not the host. */

static const char on_device_help[] =
    "do the arithmetic in a kernel; host code may only copy the data";

static bool is_narrow_on_host(const CallArgument *argument) {
    return call_is_compared(argument) && argument->place != LAB_DEVICE &&
           argument->element_size < ORIGIN_WORD_BYTES;
}

/* Tracing follows whole words. A host that widens bytes, or copies them in rows of odd length,
 * makes words that look like its own. So if kernels did move all the data, a low share proves
 * nothing. */
static void doubt_low_share(LabCall *call, double share) {
    if (share >= ON_DEVICE_SHARE || largest_array_bytes(call, is_narrow_on_host) == 0)
        return;
    const Tally *tally = lab_tally(call);
    if (!is_bulk(tally->global_load_bytes, largest_array_bytes(call, call_is_input)) ||
        !is_bulk(tally->global_store_bytes, largest_array_bytes(call, call_is_output)))
        return;
    call->is_untraceable = true;
    lab_ask_person(call, "the host changes or regroups its bytes, so they could not be traced. Do "
                         "kernels do the work, in the way that the lab asks?");
}

static void require_computed(LabCall *call, const char *output, bool needs_inputs) {
    lab_expected(call, output); /* which refuses an array that is no output */
    Authorship work = origins_authorship(call, call_find_array(call, output));
    if (work.results == 0)
        return;
    /* A host can also hand over results in the shapes of its launches, or pick them from numbers
     * that a kernel counted through. Then they owe nothing to the inputs. */
    if (needs_inputs && origins_host_saw_inputs(call) && !is_much(work.from_inputs, work.results))
        work.by_kernels = work.from_inputs;
    double share = (double)work.by_kernels / (double)work.results;
    doubt_low_share(call, share);
    if (lab_count(call, output) == 1)
        lab_require(call, share > 0, on_device_help,
                    "the host worked out `%s`, but the rule asks that a kernel computes it, "
                    "including the last step",
                    output);
    lab_require(call, share >= ON_DEVICE_SHARE, on_device_help,
                "kernels computed %d%% of `%s`, and the rule asks for at least %.0f%%",
                (int)(100 * share), output, 100 * ON_DEVICE_SHARE);
    if (is_much(work.doubtful, work.results))
        lab_ask_person(call,
                       "the host had the inputs, and much of `%s` depends on what it sent the "
                       "device. Does it do work that the kernels should?",
                       output);
    if (origins_host_could_spell(call, call_find_array(call, output), work.results))
        call->needs_blind_call = true;
}

/* Loads are traced by the word, so a load of one byte vouches for its three neighbours. The count
 * of bytes loaded does not. */
static double share_of_input_loaded(LabCall *call, const char *name) {
    const CallArgument *argument = &call->request.arguments[call_find_array(call, name)];
    double loaded = lab_share_loaded(call, name, 0, argument->count);
    if (argument->element_size >= ORIGIN_WORD_BYTES || argument->count == 0)
        return loaded;
    double bytes = (double)lab_tally(call)->global_load_bytes;
    return MIN_OF(loaded, bytes / (double)call_array_bytes(argument));
}

void lab_require_on_device(LabCall *call, const char *input, const char *output) {
    require_own_kernels(call);
    if (lab_tally(call)->flow.has_lost_track)
        lab_ask_person(call,
                       "too much data went to the host to be traced. Do kernels do the work?");
    else if (output)
        require_computed(call, output, input != NULL);
    if (input) {
        call->is_named_input[call_find_array(call, input)] = true;
        double loaded = share_of_input_loaded(call, input);
        doubt_low_share(call, loaded);
        lab_require(call, loaded >= ON_DEVICE_SHARE, on_device_help,
                    "kernels loaded %d%% of `%s`, and the rule asks for at least %.0f%%",
                    (int)(100 * loaded), input, 100 * ON_DEVICE_SHARE);
    }
}
