/* The command line, apart from any command. */
#include "cli/options.h"
#include "testing.h"

static const Option accepted[] = {
    {"json", NULL, OPTION_FIELD(VALUE_NONE, json), ""},
    {"cases", NULL, OPTION_FIELD(VALUE_NONE, lists_cases), ""},
    {"case", "C", OPTION_FIELD(VALUE_TEXT, cases), ""},
    {"lab", "ID", OPTION_FIELD(VALUE_TEXT, lab), ""},
    {"gpus", "N", OPTION_COUNT(VALUE_COUNT, gpus, 8), ""},
    {"sbatch", "OPTIONS", OPTION_FIELD(VALUE_WORDS, sbatch_options), ""},
    {0},
};

static Options parsed(Operands operands, const char *const *arguments) {
    Options options;
    Error error;
    cr_assert(options_parse(&options, arguments, accepted, operands, &error), "%s", error.message);
    return options;
}

static void expect_refusal(const char *const *arguments, const char *words) {
    Options options;
    Error error;
    cr_assert(!options_parse(&options, arguments, accepted, OPERANDS_ONE, &error));
    assert_contains(error.message, words);
}

Test(options, take_a_value_in_either_form_and_in_any_order) {
    Options options = parsed(OPERANDS_ONE, LIST("--lab=--2", "a.cu", "--case", "-x", "-h"));
    cr_expect_str_eq(options.lab, "--2");
    cr_expect_str_eq(options.operand, "a.cu");
    cr_expect_str_eq(options.cases, "-x");
    cr_expect(options.help && !options.lists_cases && !options.json);
}

Test(options, must_be_spelt_in_full) {
    expect_refusal(LIST("--jso"), "no option --jso; did you mean --json?");
    expect_refusal(LIST("--gpu=2"), "no option --gpu; did you mean --gpus?");
    expect_refusal(LIST("--cas", "a"), "no option --cas;");
    expect_refusal(LIST("-json"), "no option -json; did you mean --json?");
}

Test(options, refuse_a_missing_or_an_unwanted_value) {
    expect_refusal(LIST("--lab"), "--lab needs a value, as in --lab ID");
    expect_refusal(LIST("--lab="), "--lab needs a value");
    expect_refusal(LIST("--lab", "--", "a.cu"), "--lab needs a value");
    expect_refusal(LIST("--json=1"), "--json takes no value");
    expect_refusal(LIST("--gpus", "9"), "from 1 to 8, not `9`");
    expect_refusal(LIST("--sbatch", "-p 'a"), "never closed");
}

Test(options, split_words_as_a_shell_does) {
    Options options = parsed(OPERANDS_NONE, LIST("--sbatch", "--comment 'a b'", "--sbatch=$HOME"));
    cr_expect_str_eq(strings_join(&options.sbatch_options, "|"), "--comment|a b|$HOME");
}

/* To getopt, -g and -l are short for --gpus and --lab. */
Test(options, pass_nvccs_own_on_whole_and_in_order) {
    const char *const *arguments =
        LIST("-g", "a.cu", "-l", "m", "-std=c++20", "--gpus", "3", "-arch", "sm_80",
             "--extended-lambda", "--gpu-code=sm_80", "--", "--json", "--");
    Options options = parsed(OPERANDS_FOR_NVCC, arguments);
    cr_expect_str_eq(strings_join(&options.nvcc_words, " "),
                     "-g a.cu -l m -std=c++20 -arch sm_80 --extended-lambda --gpu-code=sm_80");
    cr_expect(options.gpus == 3 && !options.json && !options.lab && !options.help);
    cr_expect(options.program_arguments == arguments + 12);
}

Test(options, end_at_two_dashes_or_at_a_command) {
    cr_expect_str_eq(parsed(OPERANDS_ONE, LIST("--", "--json")).operand, "--json");
    Options marks = parsed(OPERANDS_ONE_THEN_MANY, LIST("dir", "a", "--json", "--", "-b"));
    cr_expect_str_eq(marks.operand, "dir");
    cr_expect_str_eq(strings_join(&marks.operands, " "), "a -b");
    const char *const *arguments = LIST("--gpus=1", "make", "--json", "--", "x");
    Options shell = parsed(OPERANDS_COMMAND, arguments);
    cr_expect(shell.gpus == 1 && !shell.json && shell.program_arguments == arguments + 1);
}
