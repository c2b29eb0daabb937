/* Any text: as a lab's data file, as what a program printed, as a declaration and as flags. */
#include "course/nvcc_flags.h"
#include "fuzz.h"
#include "judge/comparers.h"
#include "judge/prepare.h"

static void prepare(LabCall *call, const size_t *size) {
    lab_array_from_file(call, size[0] ? "pairs" : "wide", "data.txt");
    lab_array(call, size[0] ? "wide" : "pairs", 0);
}

static void read_as_data(const uint8_t *bytes, size_t size) {
    static const char *const files[] = {"data.txt", NULL};
    static LabPart part = {.name = "reader",
                           .arguments = {{"wide", LAB_INT64, LAB_HOST, LAB_IN},
                                         {"pairs", LAB_HALF2, LAB_HOST, LAB_IN}},
                           .cases = {LAB_CASE(0), LAB_CASE(1)},
                           .prepare = prepare};
    Path folder = path_parent(fuzz_file(files[0], bytes, size).text);
    LabHome home = {folder.text, files};
    part.home = &home;
    for (size_t i = 0; i < 2; i++) {
        LabCall call;
        Error error;
        /* It is read, or refused by name; the guard would report a crash otherwise. */
        FUZZ_REQUIRE(call_prepare(&call, &part, &part.cases[i], CALL_CHECK, 1, i, &error) ||
                     strstr(error.message, files[0]));
        call_free(&call);
    }
    part.home = NULL;
}

static void read_as_output(char *text) {
    char *ignored = "took";
    LabCall call = {
        .data = {{.actual = text, .text = {text, strlen(text)}, .ignored_lines = {&ignored, 1}}}};
    FUZZ_REQUIRE(comparers_text(&call, 0));
    call.data[0].text.data = "sum = 1.5\n";
    FUZZ_REQUIRE(comparers_text(&call, 0) == (call.findings.count == 0));
    free(call.findings.items);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    char *text = fuzz_string(bytes, size);
    read_as_data(bytes, size);
    read_as_output(text);
    free(judge_functions(&(LabPart){.name = "part", .declaration = text}));

    Strings words = strings_split(text, ' ');
    NvccFlags flags;
    size_t culprit;
    Error error;
    FUZZ_REQUIRE(nvcc_flags_read(&flags, strings_list(&words), ".", &culprit, &error) ||
                 culprit < words.count);
    nvcc_flags_free(&flags);
    strings_free(&words);
    free(text);
    return 0;
}
