/* What a sandboxed program sends, as the judge reads it and as `run` does, and the views of that.
 * Messages are large and mostly zero, so the input spells each as a line: a letter for its type,
 * then its bytes, in which "~" stands for 16 zeros and "." for one. A line that starts with any
 * other letter is sent as it is. */
#include <sys/mman.h>
#include <unistd.h>

#include "build/execution.h"
#include "fuzz.h"
#include "judge/prepare.h"
#include "judge/trial.h"
#include "report/feedback.h"
#include "report/json_text.h"
#include "score/record.h"
#include "study/picture.h"

enum {
    ELEMENTS = 40,
    LONGEST_BODY = 8192,
};

static const struct {
    char letter;
    WireHeader header;
} spellings[] = {
    {'F', {WIRE_FINDING, sizeof(WireFinding)}},
    {'K', {WIRE_KERNEL, sizeof(WireKernel)}},
    {'T', {WIRE_TRACE, sizeof(WireTrace)}},
    {'R', {WIRE_RETURN, sizeof(CallResult)}},
    {'X', {WIRE_FAULT, sizeof(Error)}},
    {'E', {WIRE_ENDED, sizeof(WireEnded)}},
    {'H', {WIRE_HELLO, 0}},
    {'A', {WIRE_DATA, ELEMENTS * sizeof(float)}},
    {'O', {WIRE_DATA, 2 * ELEMENTS}},
    {'P', {WIRE_DATA, 0}},
};

static void append_message(Text *stream, const char *line, size_t length) {
    static const char zeros[LONGEST_BODY];
    Text body = {0};
    for (size_t i = 1; i < length; i++)
        text_append(&body, strchr("~.", line[i]) ? zeros : line + i, line[i] == '~' ? 16 : 1);
    size_t size = body.length;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (length > 0 && *line == spellings[i].letter) {
            text_append(stream, (const char *)&spellings[i].header, sizeof(WireHeader));
            size = spellings[i].header.size;
            FUZZ_REQUIRE(size <= sizeof zeros);
            text_append(&body, zeros, size);
        }
    text_append(stream, text_string(&body), size);
    text_free(&body);
}

static void view_all(const Findings *findings, const Text *trace) {
    Source source = {0};
    source_add(&source, &(Text){"one\ntwo\n", strlen("one\ntwo\n")}, "a.cu", SOURCE_PATH);
    json_t *list = json_array();
    for (size_t i = 0; i < findings->count; i++)
        json_array_append_new(list, record_finding(&findings->items[i], "copy", &source));
    fuzz_view(feedback_append_findings, list);
    json_t *picture = picture_of_program(&source, NULL, list, trace);
    FUZZ_REQUIRE(picture != NULL);
    fuzz_view(json_text_append, picture);
    json_decref(picture);
    source_free(&source);
}

static void read_as_run(const Text *stream) {
    Execution execution = {0};
    int channel = memfd_create("channel", MFD_CLOEXEC);
    FUZZ_REQUIRE(file_send(channel, text_string(stream), stream->length));
    lseek(channel, 0, SEEK_SET);
    execution_receive(&execution, channel);
    close(channel);
    view_all(&execution.findings, &execution.trace);
    execution_free(&execution);
}

static void prepare(LabCall *call, const size_t *size) {
    lab_array(call, "x", size[0]);
    lab_output(call, "y", size[0]);
    lab_row_length(call, "y", size[0] / 5);
}

/* All but one are 0, so that the fuzzer can find the right answer, and reach the rules. */
static void reference(LabCall *call, const size_t *size) {
    float *y = lab_expected(call, "y");
    memset(y, 0, size[0] * sizeof *y);
    y[0] = 2;
}

static void rules(LabCall *call, const size_t *size) {
    (void)size;
    lab_require_on_device(call, "x", "y");
    lab_require(call, !*lab_printed(call), "print nothing", "it printed %s", lab_printed(call));
}

static const LabPart part = {
    .name = "copy",
    .arguments = {{"x", LAB_FLOAT, LAB_DEVICE, LAB_IN}, {"y", LAB_FLOAT, LAB_HOST, LAB_OUT}},
    .axes = {"n"},
    .cases = {LAB_RULES_CASE(ELEMENTS)},
    .prepare = prepare,
    .reference = reference,
    .rules = rules,
};

static Processes start(const void *context, int channel, int output, Error *error) {
    (void)output, (void)error;
    const Text *stream = context;
    pid_t pid = fork();
    if (pid == 0)
        _exit(!file_send(channel, text_string(stream), stream->length));
    return (Processes){pid};
}

static void read_as_judge(const Text *stream) {
    Text trace = {0};
    Session session = {.program = &(JudgeProgram){start, stream}, .trace = &trace};
    Verdict verdict = {0};
    LabCall call;
    FUZZ_REQUIRE(call_prepare(&call, &part, part.cases, CALL_CHECK, 1, 0, &session.fault));
    TrialStatus status = trial_run(&session, &call);
    trial_report(&verdict, &call);
    /* A part never fails with nothing to show for it. */
    FUZZ_REQUIRE((status != TRIAL_WRONG && status != TRIAL_MISTAKE) ||
                 findings_of_severity(&verdict.findings, SEVERITY_ERROR));
    view_all(&verdict.findings, &trace);
    verdict_free(&verdict);
    call_free(&call);
    session_free(&session);
    text_free(&trace);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    Text stream = {0};
    for (const char *line = (const char *)bytes, *end = line + size; line < end;) {
        const char *stop = memchr(line, '\n', (size_t)(end - line));
        append_message(&stream, line, (size_t)((stop ? stop : end) - line));
        line = stop ? stop + 1 : end;
    }
    read_as_run(&stream);
    read_as_judge(&stream);
    text_free(&stream);
    return 0;
}
