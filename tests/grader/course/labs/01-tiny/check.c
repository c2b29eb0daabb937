/* Two small parts, one timed and one with habits, so that the grader's tests are quick. */
#include "lab.h"

static void prepare(LabCall *call, const size_t *size) {
    lab_random_array(call, "in", size[0], 1, 1000);
    lab_output(call, "out", size[0]);
    lab_set(call, "n", (double)size[0]);
}

static void multiply(LabCall *call, size_t count, int factor) {
    const int *in = lab_input(call, "in");
    int *out = lab_expected(call, "out");
    for (size_t i = 0; i < count; i++)
        out[i] = factor * in[i];
}

static void twice_reference(LabCall *call, const size_t *size) {
    multiply(call, size[0], 2);
}

static void round_trip_reference(LabCall *call, const size_t *size) {
    multiply(call, size[0], 1);
}

static const LabPart parts[] = {
    {
        .name = "twice",
        .arguments = {{"in", LAB_INT, LAB_DEVICE, LAB_IN},
                      {"out", LAB_INT, LAB_DEVICE, LAB_OUT},
                      {"n", LAB_INT}},
        .axes = {"n"},
        .cases = {LAB_CASE(300), LAB_CASE(1)},
        .timed = LAB_CASE(1 << 24),
        .prepare = prepare,
        .reference = twice_reference,
    },
    {
        .name = "round_trip",
        .arguments = {{"in", LAB_INT, LAB_HOST, LAB_IN},
                      {"out", LAB_INT, LAB_HOST, LAB_OUT},
                      {"n", LAB_INT}},
        .axes = {"n"},
        .cases = {LAB_CASE(300), LAB_CASE(1)},
        .prepare = prepare,
        .reference = round_trip_reference,
    },
};

LAB_DEFINE(parts);
