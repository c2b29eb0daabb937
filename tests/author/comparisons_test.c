/* Types beyond C's scalars, and the ways to compare an output, below the compiler. */
#include <math.h>

#include "judge/compare.h"
#include "judge/comparers.h"
#include "judge/outputs.h"
#include "judge/prepare.h"
#include "judge/probes.h"
#include "judge/types.h"
#include "testing.h"

typedef struct {
    char tag;
    float place[2];
    int64_t id;
} Hit;

static const LabLayout hit_layout = {LAB_LAYOUT(Hit),
                                     {LAB_FIELD(Hit, tag, LAB_CHAR),
                                      LAB_FIELD(Hit, place, LAB_FLOAT),
                                      LAB_FIELD(Hit, id, LAB_INT64)}};

static void (*choose_comparison)(LabCall *call);

static void prepare(LabCall *call, const size_t *size) {
    lab_output(call, "out", size[0]);
    choose_comparison(call);
}

static void number_hits(LabCall *call, const size_t *size) {
    Hit *out = lab_expected(call, "out");
    for (size_t i = 0; i < size[0]; i++)
        out[i] = (Hit){'a', {1, (float)i}, INT64_MAX - (int64_t)i};
}

static void count_up(LabCall *call, const size_t *size) {
    float *out = lab_expected(call, "out");
    for (size_t i = 0; i < size[0]; i++)
        out[i] = (float)i + 1;
}

static const LabPart hits = {.name = "hits",
                             .arguments = {{"out", LAB_STRUCT, LAB_DEVICE, LAB_OUT, &hit_layout}},
                             .cases = {LAB_CASE(100)},
                             .prepare = prepare,
                             .reference = number_hits};
static const LabPart floats = {.name = "floats",
                               .arguments = {{"out", LAB_FLOAT, LAB_DEVICE, LAB_OUT}},
                               .cases = {LAB_CASE(100)},
                               .prepare = prepare,
                               .reference = count_up};

static LabCall call;

/* The right answer, for a test to spoil. */
static void *start(const LabPart *part, void (*comparison)(LabCall *)) {
    Error error;
    choose_comparison = comparison;
    cr_assert(call_prepare(&call, part, part->cases, CALL_CHECK, 1, 0, &error), "%s",
              error.message);
    call.result.has_data = true;
    return memcpy(call.data[0].actual, call.data[0].expected,
                  call_array_bytes(call.request.arguments));
}

/* The message and note of what is wrong; "" if nothing is. */
static const char *verdict(void) {
    call.findings.count = 0;
    if (outputs_are_right(&call))
        return "";
    return call.findings.count
               ? alloc_format("%s; %s", call.findings.items[0].message, call.findings.items[0].note)
               : call.fault.message;
}

static void within_2(LabCall *prepared) {
    lab_tolerance(prepared, "out", 2, 0);
}

Test(comparisons, of_structs_go_by_field_and_skip_padding) {
    Hit *out = start(&hits, within_2);
    ((char *)&out[3])[1] ^= 1;
    out[4].place[0] += 1;
    cr_assert_str_empty(verdict());
    out[7].id--;
    assert_contains(verdict(),
                    "`out[7].id` is 9223372036854775799, and should be 9223372036854775800");
    out[5].place[1] = 9;
    assert_contains(verdict(), "`out[5].place[1]` is 9, and should be 5");
}

Test(comparisons, need_every_member_of_a_struct_that_is_an_output) {
    LabLayout partial = hit_layout;
    LabArgument argument = {"out", LAB_STRUCT, LAB_DEVICE, LAB_OUT, &partial};
    Error error;
    cr_assert(types_validate(&argument, &error));
    partial.fields[2] = (LabField){0};
    cr_assert_not(types_validate(&argument, &error));
    assert_contains(error.message, "no field at byte 12");
}

static void in_any_order(LabCall *prepared) {
    lab_any_order(prepared, "out");
}

Test(comparisons, in_any_order_count_each_element) {
    Hit *out = start(&hits, in_any_order), first = out[0];
    out[0] = out[99];
    assert_contains(verdict(), "lacks 1 of the 100 values");
    out[99] = first;
    cr_assert_str_empty(verdict());
}

static void all_but_2_percent(LabCall *prepared) {
    lab_allow_wrong(prepared, "out", 0.02);
}

static void by_norm(LabCall *prepared) {
    lab_norm_tolerance(prepared, "out", 0.01);
}

Test(comparisons, allow_a_share_or_a_norm_and_no_more) {
    float *out = start(&floats, all_but_2_percent);
    out[1] = out[2] = NAN;
    cr_assert_str_empty(verdict());
    out[3] = 0;
    assert_contains(verdict(), "3 of the 100 values");

    out = start(&floats, by_norm); /* whose norm is 581.7 */
    out[0] += 5.8f;
    cr_assert_str_empty(verdict());
    out[0] += 0.1f;
    assert_contains(verdict(), "the norm of the error");
    out[0] = NAN;
    assert_contains(verdict(), "NaN");
}

static void trust_an_index(LabCall *compared, const size_t *size) {
    const float *out = lab_actual(compared, "out");
    lab_check(compared, out[size[0] / (size_t)out[0] - 1] > 0, "the last is not above 0");
}

static void own(LabCall *prepared) {
    lab_compare_with(prepared, "out", trust_an_index);
}

static void misuse(LabCall *compared, const size_t *size) {
    (void)size;
    lab_actual(compared, "absent");
}

static void faulty(LabCall *prepared) {
    lab_compare_with(prepared, "out", misuse);
}

Test(comparisons, of_the_authors_own_decide_and_their_faults_are_not_the_students) {
    float *out = start(&floats, own);
    out[5] = -1;
    cr_assert_str_empty(verdict());
    out[99] = -1;
    assert_contains(verdict(), "the last is not above 0");
    start(&floats, faulty);
    assert_contains(verdict(), "the checks of `floats` failed");
    cr_assert_eq(call.findings.count, 0);
}

static const char *compare_texts(const char *actual, const char *expected) {
    char *ignored = "took";
    call = (LabCall){.request.arguments = {{.name = "stdout"}}};
    call.data[0] = (CallData){
        .actual = (char *)actual, .absolute_tolerance = 0.01, .ignored_lines = {&ignored, 1}};
    text_format(&call.data[0].text, "%s", expected);
    return comparers_text(&call, 0) ? "" : call.findings.items[0].message;
}

Test(comparisons, of_text_go_by_words_and_numbers) {
    cr_assert_str_empty(
        compare_texts("it took 3 ms\r\nx=1.504,\ty = -2e0\r\n\r\n", "x = 1.5, y = -2"));
    cr_assert_str_eq(compare_texts("1\n2.02\n", "1 2"),
                     "line 2 of `stdout` has `2.02` where `2` is expected");
    assert_contains(compare_texts("1 nan", "1 2"), "has `nan` where `2` is expected");
    assert_contains(compare_texts("1", "1 2"), "ends before `2`");
    assert_contains(compare_texts("1 2 3", "1 2"), "goes on at line 1 with `3`");
    assert_contains(compare_texts("18446744073709551614", "18446744073709551615"), "is expected");
}

Test(comparisons, hold_half_and_bfloat16_as_cuda_does) {
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        uint32_t wide = bits << 16;
        float bfloat, half = lab_from_half((uint16_t)bits);
        memcpy(&bfloat, &wide, sizeof bfloat);
        cr_assert(isnan(half) || lab_to_half(half) == bits);
        cr_assert(isnan(bfloat) ||
                  (lab_from_bfloat16((uint16_t)bits) == bfloat && lab_to_bfloat16(bfloat) == bits));
    }
    cr_assert_eq(lab_from_half(0x7bff), 65504);
    cr_assert_eq(lab_from_half(1), 0x1p-24f);
    cr_assert_eq(lab_to_half(65520), 0x7c00);
    cr_assert_eq(lab_to_half(2049), lab_to_half(2048)); /* a tie goes to the even one */
    cr_assert_eq(lab_to_half(2051), lab_to_half(2052));
}

/* ---- What `verify` says of weak checks. */

static double sum_tolerance;

static void prepare_sum(LabCall *prepared, const size_t *size) {
    lab_random_array(prepared, "in", size[0] * size[1], 0, 1);
    lab_output(prepared, "sum", 1);
    lab_tolerance(prepared, "sum", 0, sum_tolerance);
}

static void add_up(LabCall *solved, const size_t *size) {
    const float *in = lab_input(solved, "in");
    float sum = 0;
    for (size_t i = 0; i < size[0] * size[1]; i++)
        sum += in[i];
    *(float *)lab_expected(solved, "sum") = sum;
}

static const char *weaknesses_of(size_t rows, size_t columns, double tolerance) {
    LabPart part = {.name = "total",
                    .arguments = {{"in", LAB_FLOAT, LAB_DEVICE, LAB_IN},
                                  {"sum", LAB_FLOAT, LAB_DEVICE, LAB_OUT}},
                    .axes = {"rows", "columns"},
                    .cases = {LAB_CASE(rows, columns)},
                    .prepare = prepare_sum,
                    .reference = add_up};
    sum_tolerance = tolerance;
    Weaknesses found = {0};
    Error error;
    bool has_tolerance;
    cr_assert(probes_wrong_outputs(&part, 1, &found, &error) &&
              probes_sizes(&part, 1, &found, &error) &&
              probes_rounding(&part, 1, &found, &has_tolerance, &error));
    Text all = {0};
    for (size_t i = 0; i < found.count; i++)
        text_format(&all, "%s\n", found.items[i].message);
    return text_string(&all);
}

Test(comparisons, are_probed_for_sizes_and_tolerances) {
    cr_assert_str_empty(weaknesses_of(100, 90, 1e-4));
    assert_contains(weaknesses_of(10, 9, 1e-4), "an answer that launches only one block can pass");
    assert_contains(weaknesses_of(90, 90, 1e-4), "rows and columns are equal in every case");
    assert_contains(weaknesses_of(100, 90, 1e-7),
                    "too tight for a right `total` that adds in another order");
    assert_contains(weaknesses_of(100, 90, 0.05), "`total` can guess `sum`");
}
