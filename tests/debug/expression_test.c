/* Expressions that need no running program. */
#include "debug/evaluate.h"
#include "debug/format.h"
#include "testing.h"

static const char program[] = "#define TILE 16 // cells\n"
                              "#define AREA (TILE * TILE)\n"
                              "#define PADDED TILE + 2\n"
                              "#define BACK -1\n"
                              "#define SELF SELF\n"
                              "#ifndef CHOSEN\n#define CHOSEN 1\n#endif\n"
                              "#define TWICE 1\n#define TWICE 2\n"
                              "static constexpr float HALF = 1 / 2.0;\n"
                              "const unsigned char SMALL = 257;\n";

static const char *result_of(const char *expression, char letter) {
    Source source = {0};
    Text saved = {0};
    text_format(&saved, "%s", program);
    cr_assert(source_add(&source, &saved, "program.cu", SOURCE_PATH));
    DebugInfo info = {&source};
    static const World empty;
    Viewpoint view = {&info, &empty};
    Value value;
    Text text = {0};
    Error error;
    if (!evaluate_text(&view, expression, &value, &error) ||
        !format_value(&text, &view, value, letter, &error))
        return alloc_format("error: %s", error.message);
    return text_string(&text);
}

/* The compiler that builds this test says what each should be. */
#define AS_IN_C(format, expression)                                                                \
    cr_expect_str_eq(result_of(#expression, 0), alloc_format(format, expression), "%s", #expression)

// NOLINTBEGIN(bugprone-integer-division, bugprone-misplaced-widening-cast)
Test(expression, computes_as_c_does) {
    AS_IN_C("%d", 1 + 2 * 3 - 4);
    AS_IN_C("%d", (1 + 2) * 3 % 5);
    AS_IN_C("%d", 10 - 4 - 3);
    AS_IN_C("%d", -7 / 2);
    AS_IN_C("%d", -7 % 2);
    AS_IN_C("%d", -8 >> 1);
    AS_IN_C("%d", 017 + 0x1f + 'a');
    AS_IN_C("%d", ~5 & 0xff);
    AS_IN_C("%d", 0 ? 1 : 2 - 2 ? 3 : 4);
    AS_IN_C("%d", (int)-2.7);
    AS_IN_C("%d", (unsigned char)300);
    AS_IN_C("%d", (short)70000);
    AS_IN_C("%u", 0U - 1);
    AS_IN_C("%u", 0xffffffff >> 4);
    AS_IN_C("%ld", 3000000000 + 1);
    AS_IN_C("%ld", 1L << 40);
    AS_IN_C("%zu", sizeof(long long) + sizeof 1.0F);
    AS_IN_C("%g", 1 / 2 + 1 / 4.0);
    AS_IN_C("%g", (float)1 / 8);
    AS_IN_C("%g", 1e3 + .5);
}
// NOLINTEND(bugprone-integer-division, bugprone-misplaced-widening-cast)

Test(expression, has_the_values_that_a_gpu_would) {
    static const char *const rows[][2] = {
        {"1 | 2 ^ 3 & 4 << 1 + 1", "3"},
        {"1 < 2 == 3 >= 3", "true"},
        {"-1 < 0u", "false"},
        {"0 && 1 / 0 || 2", "true"},
        {"0.0 / 0 == 0.0 / 0", "false"},
        {"2147483647 + 1", "-2147483648"},
        {"(-9223372036854775807 - 1) / -1", "-9223372036854775808"},
        {"(int)1e20", "2147483647"},
        {"(unsigned)-1.5", "0"},
        {"0.1f", "0.1"},
        {"0.1f + 0.0", "0.10000000149011612"},
        {"(float *)64 + 2", "0x48"},
        {"(double *)64 - (double *)16", "6"},
        {"AREA + 1", "257"},
        {"2 * PADDED", "34"},
        {"-BACK", "1"},
        {"HALF", "0.5"},
        {"SMALL", "1"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_str_eq(result_of(rows[i][0], 0), rows[i][1], "%s", rows[i][0]);
    cr_expect_str_eq(result_of("-1", 'x'), "0xffffffff");
    cr_expect_str_eq(result_of("1.0f", 'x'), "0x3f800000");
    cr_expect_str_eq(result_of("10", 't'), "1010");
    cr_expect_str_eq(result_of("65", 'c'), "65 'A'");
}

Test(expression, says_what_is_wrong) {
    static const char *const rows[][2] = {
        {"", "expected a value at the end"},
        {"(1 + 2", "expected `)`"},
        {"1 2", "expected an operator at `2`"},
        {"1 ? 2", "expected `:`"},
        {"i = 3", "to compare, write =="},
        {"i++", "cannot be changed"},
        {"sqrt(2)", "cannot be called"},
        {"99999999999999999999", "a smaller number"},
        {"1 / 0", "divides by zero"},
        {"1 << 32", "by 0 to 31 bits"},
        {"1.5 % 2", "needs integers"},
        {"*3", "only a pointer"},
        {"&3", "no address"},
        {"3@2", "follows an element"},
        {"*(int *)8", "no memory at 0x8"},
        {"*(void *)8", "needs a cast"},
        {"threadIdx.x", "only in a kernel"},
        {"SELF", "has no value here"},
        /* The preprocessor may have chosen another meaning. */
        {"CHOSEN", "no variable `CHOSEN`"},
        {"TWICE", "no variable `TWICE`"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(result_of(rows[i][0], 0), rows[i][1]);
    assert_contains(result_of(g_strnfill(100000, '('), 0), "at most 1000 characters");
}
