/* Calls every function of the first lab.h. */
#include <string.h>

#include "lab.h"

static void scale_prepare(LabCall *call, const size_t *size) {
    size_t count = size[0] * size[1];
    lab_set(call, "factor", lab_random(call, 2, 3));
    lab_random_array(call, "values", count, 1, 2);
    lab_row_length(call, "values", size[1]);
    lab_tolerance(call, "values", 0, 1e-6);
    lab_set(call, "n", (double)count);
}

static void scale_reference(LabCall *call, const size_t *size) {
    (void)size;
    const float *before = lab_input(call, "values");
    float *after = lab_expected(call, "values"), factor = (float)lab_value(call, "factor");
    for (size_t i = 0, count = lab_count(call, "values"); i < count; i++)
        after[i] = factor * before[i];
}

static void scale_rules(LabCall *call, const size_t *size) {
    size_t count = size[0] * size[1];
    lab_require_on_device(call, "values", "values");
    lab_require(call,
                lab_share_loaded(call, "values", 0, count) > 0.9 &&
                    lab_share_stored(call, "values", 0, count) > 0.9 &&
                    lab_share_stored_by_children(call, "values", 0, count) == 0,
                "scale in the kernel itself", "something else stores the values");
    const Tally *tally = lab_tally(call);
    lab_require(call, tally->host_launches == 1 && tally->launches[0].block[0] % 32 == 0,
                "launch whole warps, once", "there are %d launches", (int)tally->host_launches);
}

enum {
    MARKS = 8
};

static void mark_prepare(LabCall *call, const size_t *size) {
    int *mark = lab_array(call, "mark", 1);
    *mark = (int)lab_random_whole(call, 1, 1000);
    lab_output(call, "out", 1);
    lab_set(call, "at", (double)size[0]);
    if (size[0] >= MARKS)
        lab_expect_error(call);
}

static void mark_reference(LabCall *call, const size_t *size) {
    (void)size;
    memcpy(lab_expected(call, "out"), lab_input(call, "mark"), sizeof(int));
}

static void mark_rules(LabCall *call, const size_t *size) {
    (void)size;
    const int *out = lab_actual(call, "out");
    lab_require(call, strcmp(lab_printed(call), "marked\n") == 0, "print from the kernel",
                "%d was stored in silence", *out);
}

static const LabPart parts[] = {
    {
        .name = "scale",
        .arguments = {{"factor", LAB_FLOAT},
                      {"values", LAB_FLOAT, LAB_DEVICE, LAB_IN_OUT},
                      {"n", LAB_SIZE}},
        .axes = {"rows", "columns"},
        .cases = {LAB_CASE(1, 1), LAB_RULES_CASE(7, 43)},
        .timed = LAB_CASE(4096, 4096),
        .prepare = scale_prepare,
        .reference = scale_reference,
        .rules = scale_rules,
    },
    {
        .name = "mark",
        .arguments = {{"mark", LAB_INT, LAB_PINNED, LAB_IN},
                      {"out", LAB_INT, LAB_HOST, LAB_OUT},
                      {"at", LAB_UNSIGNED}},
        .axes = {"at"},
        .cases = {LAB_RULES_CASE(3), LAB_CASE(1 << 30)},
        .prepare = mark_prepare,
        .reference = mark_reference,
        .rules = mark_rules,
    },
};

LAB_DEFINE(parts);
