/* y[i] = 2 * x[i]. The second size tells probe.cu how to behave; the tests set it. */
#include "lab.h"

static void prepare(LabCall *call, const size_t *size) {
    lab_random_array(call, "x", size[0], 1, 2);
    lab_output(call, "y", size[0]);
    lab_tolerance(call, "y", 0, 1e-6);
    lab_set(call, "n", (double)size[0]);
    lab_set(call, "behaviour", (double)size[1]);
}

static void reference(LabCall *call, const size_t *size) {
    const float *x = lab_input(call, "x");
    float *y = lab_expected(call, "y");
    for (size_t i = 0; i < size[0]; i++)
        y[i] = 2 * x[i];
}

static void rules(LabCall *call, const size_t *size) {
    (void)size;
    lab_require_on_device(call, "x", "y");
}

static const LabPart parts[] = {{
    .name = "probe",
    .arguments = {{"x", LAB_FLOAT, LAB_DEVICE, LAB_IN},
                  {"y", LAB_FLOAT, LAB_DEVICE, LAB_OUT},
                  {"n", LAB_SIZE},
                  {"behaviour", LAB_INT}},
    .axes = {"n", "behaviour"},
    .cases = {LAB_RULES_CASE(1000), LAB_CASE(1000)},
    .timed = LAB_CASE(1 << 22),
    .prepare = prepare,
    .reference = reference,
    .rules = rules,
}};

LAB_DEFINE(parts);
