/* One small part with a rule, a habit and a time, for the tests of the learner's commands. */
#include "lab.h"

static void prepare(LabCall *call, const size_t *size) {
    lab_random_array(call, "in", size[0], 1, 1000000);
    lab_output(call, "out", size[0]);
    lab_set(call, "n", (double)size[0]);
}

static void reference(LabCall *call, const size_t *size) {
    const int *in = lab_input(call, "in");
    int *out = lab_expected(call, "out");
    for (size_t i = 0; i < size[0]; i++)
        out[i] = 2 * in[i];
}

static void rules(LabCall *call, const size_t *size) {
    (void)size;
    lab_require_on_device(call, "in", "out");
}

static const LabPart parts[] = {{
    .name = "twice",
    .arguments = {{"in", LAB_INT, LAB_DEVICE, LAB_IN},
                  {"out", LAB_INT, LAB_DEVICE, LAB_OUT},
                  {"n", LAB_INT}},
    .axes = {"n"},
    .cases = {LAB_RULES_CASE(1000), LAB_CASE(256), LAB_CASE(300), LAB_CASE(257)},
    .timed = LAB_CASE(1 << 20),
    .prepare = prepare,
    .reference = reference,
    .rules = rules,
}};

LAB_DEFINE(parts);
