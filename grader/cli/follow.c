#include "cli/follow.h"

#include <glib.h>
#include <stdlib.h>

#include "report/terminal.h"
#include "score/causes.h"
#include "system/utf8.h"

bool follow_is_asked(const Options *options) {
    return options->thread || options->block || options->launch;
}

/* "3", "3,1" or "3,1,0"; a null `text` is all zeros. */
static bool parse_position(const char *option, const char *text, uint32_t position[3],
                           Error *error) {
    char **numbers = g_strsplit(text ? text : "0", ",", 0);
    bool ok = numbers[0] && g_strv_length(numbers) <= 3;
    for (size_t i = 0; ok && numbers[i]; i++) {
        guint64 number = 0;
        ok = g_ascii_string_to_unsigned(g_strstrip(numbers[i]), 10, 0, INT32_MAX, &number, NULL);
        position[i] = (uint32_t)number;
    }
    g_strfreev(numbers);
    return ok || error_set(error, "%s takes x, x,y or x,y,z in whole numbers, as in 3,1; not `%s`",
                           option, text);
}

static void print_path(const LabPart *part, Cases cases, uint64_t seed, const Text *path) {
    char *name = cases_name(part, cases.last, seed);
    Text text = {0};
    utf8_format_inert(&text, "`%s` with %s, ", part->name, name);
    Strings lines = strings_split(text_string(path), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        utf8_append_inert(&text, lines.items[i]);
        text_format(&text, "\n");
    }
    terminal_finish(stdout, &text);
    strings_free(&lines);
    free(name);
}

int follow_thread(Workbench *bench, const Target *target, Cases cases) {
    const Options *options = &target->invocation->options;
    InquiryRequest chosen = {.launch = options->launch ? (uint32_t)options->launch - 1 : 0};
    Error error = {"--thread needs the virtual GPU, and a case other than the timed one"};
    if (cases.last == CASE_TIMED || bench->machine.backend == BACKEND_GPU ||
        !parse_position("--thread", options->thread, chosen.thread, &error) ||
        !parse_position("--block", options->block, chosen.block, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    int status = workbench_build(bench, target);
    if (status != STATUS_FINE)
        return status;
    Text path = {0};
    if (causes_follow(&(CauseSearch){&bench->build, cases.part, options->seed}, cases.last, chosen,
                      &path, &error))
        print_path(&bench->checks.definition->parts[cases.part], cases, options->seed, &path);
    else
        status = command_fail(STATUS_NO_VERDICT, &error);
    text_free(&path);
    return status;
}
