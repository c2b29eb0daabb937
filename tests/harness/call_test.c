/* Making a call's inputs, and catching a check.c that could not judge. */
#include <stdlib.h>

#include "judge/compare.h"
#include "judge/prepare.h"
#include "testing.h"

static void prepare(LabCall *call, const size_t *size) {
    lab_random_array(call, "x", size[0], 1, 2);
    lab_output(call, "y", size[0]);
    lab_tolerance(call, "y", (double)size[1], 0);
}

static void copy_input(LabCall *call, const size_t *size) {
    memcpy(lab_expected(call, "y"), lab_input(call, "x"), size[0] * sizeof(float));
}

static const LabPart sound = {
    .name = "copy",
    .arguments = {{"x", LAB_FLOAT, LAB_DEVICE, LAB_IN}, {"y", LAB_FLOAT, LAB_DEVICE, LAB_OUT}},
    .axes = {"n"},
    .cases = {LAB_CASE(100, 0), LAB_CASE(100, 2), LAB_RULES_CASE(1 << 19)},
    .prepare = prepare,
    .reference = copy_input,
};

static float first_input(uint64_t seed, uint64_t number) {
    LabCall call;
    Error error;
    cr_assert(call_prepare(&call, &sound, sound.cases, CALL_CHECK, seed, number, &error));
    return *(const float *)call.data[0].input;
}

static void assert_refused(const LabPart *part, size_t number, const char *cause) {
    LabCall call;
    Error error;
    cr_assert_not(call_prepare(&call, part, &part->cases[number], CALL_CHECK, 1, 0, &error) &&
                  compare_rejects_zeros(&call, &error));
    assert_contains(error.message, cause);
}

Test(call, makes_inputs_from_the_seed_and_the_case) {
    cr_assert_eq(first_input(7, 0), first_input(7, 0));
    cr_assert_neq(first_input(7, 0), first_input(8, 0));
    cr_assert_neq(first_input(7, 0), first_input(7, 1));
}

Test(call, picks_sizes_from_their_ranges_by_the_seed) {
    const LabCase varied = LAB_VARIED_CASE((10, 0), (13, 0));
    bool was_picked[4] = {0};
    for (uint64_t seed = 0; seed < 64; seed++) {
        LabCall call;
        Error error;
        size_t again[LAB_MAX_AXES];
        cr_assert(call_prepare(&call, &sound, &varied, CALL_CHECK, seed, seed % 3, &error));
        call_pick_sizes(&sound, &varied, seed, again);
        size_t n = lab_count(&call, "x");
        cr_assert(n >= 10 && n <= 13 && n == again[0] && again[1] == 0);
        cr_assert_eq(strtoul(call.case_name + strlen("n = "), NULL, 10), n);
        was_picked[n - 10] = true;
        call_free(&call);
    }
    cr_assert(was_picked[0] && was_picked[1] && was_picked[2] && was_picked[3]);
}

Test(call, refuses_a_tolerance_that_lets_zeros_pass) {
    assert_refused(&sound, 1, "lets zeros pass");
}

Test(call, names_a_misuse_of_the_api) {
    assert_refused(&sound, 2, "at most 262144 elements");
    LabPart part = sound;
    part.arguments[2] = (LabArgument){.name = "n", .type = LAB_SIZE};
    assert_refused(&part, 0, "gave `n` no value");
    part = sound;
    part.arguments[0].name = "in";
    assert_refused(&part, 0, "there is no argument `x`");
    part = sound;
    part.arguments[1].direction = LAB_IN_OUT;
    assert_refused(&part, 0, "`y` is an input");
}
