/* Parts in which a count of the host's words cannot tell who did the work. Each task is declared
 * more than once, so that one file can answer it both honestly and not. */
#include "lab.h"

static void total_prepare(LabCall *call, const size_t *size) {
    lab_random_array(call, "in", size[0], 1, 1000);
    lab_output(call, "out", 1);
    lab_set(call, "n", (double)size[0]);
}

static void total_reference(LabCall *call, const size_t *size) {
    const int *in = lab_input(call, "in");
    int *out = lab_expected(call, "out");
    *out = 0;
    for (size_t i = 0; i < size[0]; i++)
        *out += in[i];
}

static void invert_prepare(LabCall *call, const size_t *size) {
    lab_random_array(call, "in", size[0] * size[0], 0, 255);
    lab_output(call, "out", size[0] * size[0]);
    lab_set(call, "n", (double)size[0]);
}

static void invert_reference(LabCall *call, const size_t *size) {
    const unsigned char *in = lab_input(call, "in");
    unsigned char *out = lab_expected(call, "out");
    for (size_t i = 0; i < size[0] * size[0]; i++)
        out[i] = (unsigned char)(255 - in[i]);
}

static void rules(LabCall *call, const size_t *size) {
    (void)size;
    lab_require_on_device(call, "in", "out");
}

#define PART(part, task, type, place, size)                                                        \
    {                                                                                              \
        .name = #part,                                                                             \
        .arguments = {{"in", type, place, LAB_IN}, {"out", type, place, LAB_OUT}, {"n", LAB_INT}}, \
        .axes = {"n"}, .cases = {LAB_RULES_CASE(size)}, .prepare = task##_prepare,                 \
        .reference = task##_reference, .rules = rules                                              \
    }

static const LabPart parts[] = {
    PART(total_by_copies, total, LAB_INT, LAB_HOST, 512),
    PART(total_in_place, total, LAB_INT, LAB_PINNED, 512),
    PART(total_in_managed_halves, total, LAB_INT, LAB_DEVICE, 512),
    PART(total_in_an_argument, total, LAB_INT, LAB_HOST, 512),
    PART(total_without_hooks, total, LAB_INT, LAB_DEVICE, 512),
    PART(invert_whole, invert, LAB_BYTE, LAB_HOST, 61),
    PART(invert_in_pitched_rows, invert, LAB_BYTE, LAB_HOST, 61),
    PART(invert_on_host, invert, LAB_BYTE, LAB_HOST, 61),
};

LAB_DEFINE(parts);
