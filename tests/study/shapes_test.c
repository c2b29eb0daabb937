/* The shape of wrong outputs is described, and no cause is guessed from it. */
#include <math.h>

#include "judge/compare.h"
#include "judge/outputs.h"
#include "support/random.h"
#include "testing.h"

enum {
    WIDTH = 64,
    HEIGHT = 48,
    COUNT = WIDTH * HEIGHT
};

static float input[COUNT], expected[COUNT], actual[COUNT];
static const LabPart part = {.name = "part", .arguments = {{"y", LAB_FLOAT, LAB_DEVICE, LAB_OUT}}};
static LabCall call;

static void start_right(void) {
    uint64_t state = 1;
    call_poison(input, sizeof input);
    for (size_t i = 0; i < COUNT; i++)
        actual[i] = expected[i] = (float)(1 + 100 * random_fraction(&state));
    call =
        (LabCall){.part = &part,
                  .request = {.argument_count = 1,
                              .arguments = {{"y", LAB_FLOAT, LAB_DEVICE, LAB_OUT, .count = COUNT,
                                             .element_size = sizeof(float)}}},
                  .data = {{true, input, expected, actual, .relative_tolerance = 1e-6}},
                  .result = {.has_data = true,
                             .tally = {.host_launches = 1, .launches = {{.block = {256, 1, 1}}}}}};
}

TestSuite(shapes, .init = start_right);

static void assert_diagnosis(const char *message, const char *note) {
    cr_assert(!outputs_are_right(&call));
    assert_contains(call.findings.items[0].message, message);
    assert_contains(call.findings.items[0].note, note);
    cr_assert_str_empty(call.findings.items[0].help);
    if (!*note)
        assert_lacks(call.findings.items[0].note, "all ");
}

static void leave_unwritten_from(size_t first) {
    memcpy(actual + first, input + first, (COUNT - first) * sizeof(float));
}

Test(shapes, tail) {
    leave_unwritten_from(2816);
    assert_diagnosis("the last 256 are never written", "2816 is 11 blocks of 256");
}

Test(shapes, first_block) {
    leave_unwritten_from(256);
    assert_diagnosis("the first 256 of 3072", "only the first block of 256 is right");
}

Test(shapes, quarter_copied_even_if_that_is_whole_blocks) {
    call.request.arguments[0].place = LAB_HOST;
    leave_unwritten_from(COUNT / 4);
    assert_diagnosis("the first 768 of 3072", "one element in 4");
}

Test(shapes, block_edges) {
    for (size_t i = 3; i < COUNT - 3; i++)
        actual[i] += i % 256 < 3 || i % 256 >= 253 ? 7.0F : 0.0F;
    assert_diagnosis("66 of the 3072", "within 3 of the edge of a block");
}

Test(shapes, corners_of_tiles) {
    call.request.arguments[0].row_length = WIDTH;
    call.result.tally.launches[0] = (TallyLaunch){.block = {16, 16, 1}};
    for (size_t i = 0; i < COUNT; i++)
        actual[i] += i % WIDTH % 16 < 2 && i / WIDTH % 16 < 2 ? 7.0F : 0.0F;
    assert_diagnosis("48 of the 3072", "within 2 of the edge of a block");
}

Test(shapes, ends_of_the_array) {
    actual[0] = actual[1] = actual[COUNT - 1] = 0;
    assert_diagnosis("3 of the 3072", "within 2 of the array's ends");
}

Test(shapes, shifted_later) {
    memcpy(actual + 1, expected, sizeof actual - sizeof(float));
    assert_diagnosis("`y[i]` holds what belongs in `y[i - 1]`", "");
}

Test(shapes, shifted_earlier) {
    memcpy(actual, expected + 1, sizeof actual - sizeof(float));
    assert_diagnosis("`y[i]` holds what belongs in `y[i + 1]`", "");
}

Test(shapes, transposed) {
    call.request.arguments[0].row_length = WIDTH;
    for (size_t i = 0; i < COUNT; i++)
        actual[i % WIDTH * HEIGHT + i / WIDTH] = expected[i];
    assert_diagnosis("`y` is transposed", "");
}

Test(shapes, columns_that_the_grid_misses) {
    call.request.arguments[0].row_length = WIDTH;
    call.result.tally.launches[0] = (TallyLaunch){.grid = {3, 4, 1}, .block = {16, 16, 1}};
    for (size_t i = 0; i < COUNT; i++)
        actual[i] = i % WIDTH < 48 ? expected[i] : input[i];
    assert_diagnosis("48 rows of 64, and only 48 rows of 48", "3 x 4 blocks");
}

Test(shapes, rows_that_the_grid_misses_are_no_run_of_blocks) {
    call.request.arguments[0].row_length = WIDTH;
    call.result.tally.launches[0] = (TallyLaunch){.grid = {4, 2, 1}, .block = {16, 16, 1}};
    leave_unwritten_from((size_t)32 * WIDTH);
    assert_diagnosis("48 rows of 64, and only 32 rows of 64", "4 x 2 blocks");
}

Test(shapes, only_lane_0) {
    call.result.tally.shuffles = 5;
    for (size_t i = 0; i < COUNT; i++)
        actual[i] *= i % 32 ? 3 : 1;
    assert_diagnosis("2976 of the 3072", "each warp's lane 0 are right");
}

Test(shapes, only_the_first_warp) {
    call.result.tally.shuffles = 5;
    for (size_t i = 32; i < COUNT; i++)
        actual[i] *= 3;
    assert_diagnosis("the first 32 of 3072", "the first warp's elements are right");
}

Test(shapes, all_nan) {
    for (size_t i = 0; i < COUNT; i++)
        actual[i] = NAN;
    assert_diagnosis("every value", "all are NaN");
}

Test(shapes, all_scaled) {
    for (size_t i = 0; i < COUNT; i++)
        actual[i] *= 0.5F;
    assert_diagnosis("every value", "each is 0.5 times what it should be");
}

Test(shapes, rounding) {
    for (size_t i = 0; i < COUNT; i += 2)
        actual[i] *= 1.0001F;
    assert_diagnosis("1536 of the 3072", "which looks like rounding");
}

Test(shapes, nan_is_not_rounding) {
    actual[1100] = NAN;
    assert_diagnosis("1 of the 3072", "");
    assert_lacks(call.findings.items[0].note, "rounding");
}

Test(shapes, none) {
    for (size_t i = 0; i < COUNT; i += 7)
        actual[i] *= 3;
    assert_diagnosis("439 of the 3072", "");
}

Test(shapes, unchanged_in_place_though_a_few_are_right) {
    call.request.arguments[0].direction = LAB_IN_OUT;
    call.request.arguments[0].row_length = WIDTH;
    for (size_t i = 0; i < COUNT; i++)
        actual[i % WIDTH * HEIGHT + i / WIDTH] = expected[i];
    memcpy(input, actual, sizeof input);
    assert_diagnosis("`y` is unchanged", "");
}

Test(shapes, a_short_array_has_no_edges_of_blocks) {
    call.request.arguments[0].count = 50;
    for (size_t i = 0; i < 50; i += 2)
        actual[i] *= 3;
    assert_diagnosis("25 of the 50", "");
}

Test(shapes, stuck_at_one_value) {
    for (size_t i = 0; i < COUNT; i += 7)
        actual[i] = 0;
    assert_diagnosis("439 of the 3072", "all the wrong ones are 0");
}

Test(shapes, percentages_have_no_exponent) {
    cr_assert_str_eq(text_percentage(1).text, "100%");
    cr_assert_str_eq(text_percentage(0.99999).text, "100%");
    cr_assert_str_eq(text_percentage(0.045).text, "4.5%");
    cr_assert_str_eq(text_percentage(1.3e-7).text, "0.000013%");
    cr_assert_str_eq(text_percentage(0).text, "0%");
}
