/* The part of lab.h that `rules` uses. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "judge/call.h"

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

static unsigned origin_of(const LabCall *call, size_t index, size_t element, bool as_output) {
    const CallArgument *argument = &call->request.arguments[index];
    if (!call->data[index].origins || element >= argument->count)
        call_misused(call, "the origin of `%s[%zu]` is not known here", argument->name, element);
    size_t words = call_origins_size(argument) / 2;
    /* Of a double, this is the low word, which is the more distinctive. */
    size_t word = element * call_type_size(argument->type) / ORIGIN_WORD_BYTES;
    return call->data[index].origins[as_output ? words + word : word];
}

static bool was_loaded(const LabCall *call, size_t index, size_t element) {
    return origin_of(call, index, element, false) & ORIGIN_LOADED;
}

static bool was_stored(const LabCall *call, size_t index, size_t element) {
    unsigned origin = origin_of(call, index, element, true);
    /* The host rightly sends the inputs, so a result that equals one is not held against it. */
    return (origin & ORIGIN_STORED) && (!(origin & ORIGIN_SENT_BY_HOST) || (origin & ORIGIN_INPUT));
}

static bool was_stored_by_child(const LabCall *call, size_t index, size_t element) {
    return was_stored(call, index, element) &&
           (origin_of(call, index, element, true) & ORIGIN_CHILD);
}

static double share(const LabCall *call, const char *name, size_t first, size_t count,
                    bool (*holds)(const LabCall *, size_t, size_t)) {
    size_t index = call_find_array(call, name);
    size_t matching = 0;
    for (size_t i = first; i < first + count; i++)
        matching += holds(call, index, i);
    return count ? (double)matching / (double)count : 1;
}

double lab_share_loaded(const LabCall *call, const char *name, size_t first, size_t count) {
    return share(call, name, first, count, was_loaded);
}

double lab_share_stored(const LabCall *call, const char *name, size_t first, size_t count) {
    return share(call, name, first, count, was_stored);
}

double lab_share_stored_by_children(const LabCall *call, const char *name, size_t first,
                                    size_t count) {
    return share(call, name, first, count, was_stored_by_child);
}

__attribute__((format(printf, 4, 0))) static void
report_broken(LabCall *call, const TallyLine *line, const char *help, const char *message_format,
              va_list arguments) {
    /* One broken rule usually breaks the next as well, and one cause gets one message. */
    if (findings_of_kind(&call->findings, FINDING_BROKEN_RULE))
        return;
    Finding *finding = call_add_finding(call, FINDING_BROKEN_RULE);
    SET_FIELD(finding->help, "%s", help ? help : "");
    vsnprintf(finding->message, sizeof finding->message, message_format, arguments);
    if (line && line->line) {
        /* The tally comes from the submission's process, so the name may have no end. */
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

static double share_of_results_stored(LabCall *call, const char *name) {
    size_t index = call_find_array(call, name);
    const char *before = lab_input(call, name);
    const char *after = lab_expected(call, name);
    size_t size = call_type_size(call->request.arguments[index].type);
    size_t results = 0;
    size_t stored = 0;
    for (size_t i = 0; i < lab_count(call, name); i++) {
        if (memcmp(before + i * size, after + i * size, size) != 0) {
            results++;
            stored += was_stored(call, index, i);
        }
    }
    return results ? (double)stored / (double)results : 1;
}

/* Values are followed by the word, so a load of one byte vouches for its three neighbours. The
 * count of bytes loaded does not. */
static double share_of_input_loaded(LabCall *call, const char *name) {
    size_t count = lab_count(call, name);
    double loaded = lab_share_loaded(call, name, 0, count);
    if (call->request.arguments[call_find_array(call, name)].type != LAB_BYTE || count == 0)
        return loaded;
    return MIN_OF(loaded, (double)lab_tally(call)->global_load_bytes / (double)count);
}

void lab_require_on_device(LabCall *call, const char *input, const char *output) {
    static const char help[] = "do the arithmetic in a kernel; host code may only copy the data";
    const Tally *tally = lab_tally(call);
    lab_require(call,
                (double)tally->library_store_bytes <=
                    ON_DEVICE_SHARE * (double)tally->global_store_bytes,
                "write the kernel yourself: that is what this part teaches",
                "a library's kernels do the work");
    if (output) {
        double stored = share_of_results_stored(call, output);
        if (lab_count(call, output) == 1)
            lab_require(call, stored > 0, help,
                        "the host worked out `%s`, and the rule asks that a kernel does, down to "
                        "the last step",
                        output);
        lab_require(call, stored >= ON_DEVICE_SHARE, help,
                    "kernels computed %d%% of `%s`, and the rule asks for at least %.0f%%",
                    (int)(100 * stored), output, 100 * ON_DEVICE_SHARE);
    }
    if (input) {
        double loaded = share_of_input_loaded(call, input);
        lab_require(call, loaded >= ON_DEVICE_SHARE, help,
                    "kernels loaded %d%% of `%s`, and the rule asks for at least %.0f%%",
                    (int)(100 * loaded), input, 100 * ON_DEVICE_SHARE);
    }
}
