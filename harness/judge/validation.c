#include "judge/validation.h"

#include <ctype.h>
#include <string.h>

#include "judge/declarations.h"
#include "judge/judge.h"
#include "judge/parts.h"
#include "judge/types.h"

static bool is_identifier(const char *name, size_t room) {
    if (!name || !*name || isdigit((unsigned char)*name) || strlen(name) >= room)
        return false;
    for (; *name; name++)
        if (!isalnum((unsigned char)*name) && *name != '_')
            return false;
    return true;
}

static bool is_file_name(const char *name, size_t room) {
    return *name && *name != '.' && strlen(name) < room && !strpbrk(name, "/ ");
}

/* ---- Arguments. */

static bool validate_file(const LabArgument *argument, Error *error) {
    bool is_input = argument->direction == LAB_IN;
    bool is_printed =
        strcmp(argument->name, "stdout") == 0 || strcmp(argument->name, "stderr") == 0;
    if (!is_input && argument->direction != LAB_OUT)
        return error_set(error, "the file `%s` must be LAB_IN or LAB_OUT", argument->name);
    if (is_input && is_printed)
        return error_set(error, "a program writes `%s`, so it must be LAB_OUT", argument->name);
    if (!is_input && strcmp(argument->name, "stdin") == 0)
        return error_set(error, "a program reads `stdin`, so it must be LAB_IN");
    return true;
}

static bool validate_argument(const LabPart *part, size_t index, Error *error) {
    const LabArgument *argument = &part->arguments[index];
    size_t room = sizeof((CallArgument){0}.name);
    bool is_named =
        part->is_program ? is_file_name(argument->name, room) : is_identifier(argument->name, room);
    if (!is_named)
        return error_set(error, "argument %zu of `%s` needs a %s of at most %zu characters",
                         index + 1, part->name, part->is_program ? "plain file name" : "C name",
                         room - 1);
    if ((unsigned)argument->type > LAB_TEXT || (unsigned)argument->place > LAB_FILE ||
        (unsigned)argument->direction > LAB_SCRATCH)
        return error_set(error, "`%s` of `%s` has an unknown type, place or direction",
                         argument->name, part->name);
    for (const LabArgument *earlier = part->arguments; earlier < argument; earlier++) {
        if (strcmp(earlier->name, argument->name) == 0)
            return error_set(error, "`%s` has two arguments named `%s`", part->name,
                             argument->name);
        if (earlier->place == LAB_RETURNED && argument->place == LAB_RETURNED && !part->calls)
            return error_set(error, "`%s` can return only one value", part->name);
    }
    if (part->is_program != (argument->place == LAB_FILE) ||
        (argument->type == LAB_TEXT && !part->is_program))
        return error_set(error,
                         "`%s` of `%s`: in a part with `is_program`, every argument must be a "
                         "LAB_FILE. Other parts cannot use LAB_FILE or LAB_TEXT",
                         argument->name, part->name);
    if (!types_validate(argument, error))
        return false;
    if (part->is_program)
        return validate_file(argument, error);
    if (argument->type == LAB_STRUCT && !part->header)
        return error_set(error, "`%s` takes a struct, so it needs the `header` that defines it",
                         part->name);
    if (argument->place == LAB_VALUE && types_size(argument) > CALL_MAX_VALUE_BYTES)
        return error_set(error, "`%s` is passed by value, so it may have at most %d bytes",
                         argument->name, CALL_MAX_VALUE_BYTES);
    if (declarations_is_kernel(part) &&
        (argument->place == LAB_RETURNED || argument->place == LAB_HOST))
        return error_set(error, "`%s` is a kernel, which cannot reach `%s` on the host", part->name,
                         argument->name);
    return true;
}

static bool validate_arguments(const LabPart *part, Error *error) {
    /* The judge adds one for a launch or a command line. */
    size_t most = LAB_MAX_ARGUMENTS;
    if (part->is_program || declarations_is_kernel(part))
        most--;
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS; i++) {
        if (!part->arguments[i].name)
            continue;
        if (i >= most)
            return error_set(error, "`%s` may have at most %zu arguments", part->name, most);
        if (i > 0 && !part->arguments[i - 1].name)
            return error_set(error, "argument %zu of `%s` has no name", i, part->name);
        if (!validate_argument(part, i, error))
            return false;
    }
    return true;
}

static bool validate_interface(const LabPart *part, Error *error) {
    const char *rest = part->declaration;
    size_t count = 0;
    for (Declaration one; declarations_next(&rest, &one); count++)
        if (one.name_length == 0)
            return error_set(error,
                             "`%.*s` declares no function; types belong in the part's `header`",
                             one.length, one.text);
    if (part->is_program && (part->declaration || part->calls || part->header))
        return error_set(error,
                         "`%s` is a program, so it has no `declaration`, `calls` or `header`",
                         part->name);
    if (part->gpus > MOST_GPUS)
        return error_set(error, "`%s` asks for %u GPUs, and the most is %d", part->name, part->gpus,
                         MOST_GPUS);
    if (part->gpus > 1 && judge_part_is_timed(part))
        return error_set(error,
                         "`%s` has several GPUs, so it cannot be timed: on real hardware it gets "
                         "only one",
                         part->name);
    if (part->is_program && judge_part_is_timed(part))
        return error_set(error,
                         "`%s` is a program, so it cannot be timed: most of its time would go on "
                         "reading files. Make one of its functions another part, and time that",
                         part->name);
    const char *timed = part->calls ? strstr(part->calls, "LAB_TIMED") : NULL;
    if (timed && strstr(timed + 1, "LAB_TIMED"))
        return error_set(
            error,
            "the `calls` of `%s` have LAB_TIMED twice; put a single one around all that is timed",
            part->name);
    if (part->declaration && !part->calls && count != 1)
        return error_set(error,
                         "the `declaration` of `%s` has %zu functions; give it one, or say in "
                         "`calls` how to call them",
                         part->name, count);
    return true;
}

/* ---- Cases. */

static bool is_blank(const LabCase *lab_case) {
    static const size_t zeros[LAB_MAX_AXES];
    return !lab_case->listed && !lab_case->judge_rules && !lab_case->name && !lab_case->group &&
           memcmp(lab_case->size, zeros, sizeof zeros) == 0;
}

bool validate_list(const char *part, const LabCase *cases, size_t room, Error *error) {
    size_t count = parts_count_listed(cases, room);
    for (size_t i = count; i < room; i++)
        if (!is_blank(&cases[i]))
            return error_set(error, "case %zu of `%s` would end the list: write it with LAB_CASE",
                             count + 1, part);
    return true;
}

static bool validate_timed(const LabPart *part, Error *error) {
    size_t count = judge_count_timed_cases(part);
    if (count > 0 && part->timed.listed)
        return error_set(error, "`%s` has both `timed` and `timed_cases`; keep one", part->name);
    if (part->timed.group)
        return error_set(error, "to give the timed case of `%s` a group, list it in `timed_cases`",
                         part->name);
    for (size_t i = 0; i < count; i++)
        if (!part->timed_cases[i].name || strlen(part->timed_cases[i].name) > 60)
            return error_set(
                error, "each of the `timed_cases` of `%s` needs a short name: use LAB_NAMED_CASE",
                part->name);
    return validate_list(part->name, &part->timed, 1, error) &&
           validate_list(part->name, part->timed_cases, LAB_MAX_TIMED_CASES, error);
}

static bool validate_part(const LabPart *part, size_t number, Error *error) {
    if (!is_identifier(part->name, sizeof((CallRequest){0}.part)))
        return error_set(error, "part %zu needs a short C name", number);
    if (!part->prepare)
        return error_set(error, "`%s` needs `prepare`", part->name);
    if (!part->cases[0].listed)
        return error_set(error, "`%s` has no cases: list them with LAB_CASE", part->name);
    bool has_rules_case = false;
    for (size_t i = 0; i < parts_count_cases(part); i++)
        has_rules_case |= part->cases[i].judge_rules;
    if ((part->rules || part->timing_rules) && !has_rules_case)
        return error_set(error, "`%s` has rules but no LAB_RULES_CASE", part->name);
    return validate_list(part->name, part->cases, LAB_MAX_CASES, error) &&
           validate_timed(part, error) && validate_interface(part, error) &&
           validate_arguments(part, error);
}

bool validate_definition(const LabDefinition *lab, size_t *culprit, Error *error) {
    if (!lab)
        return error_set(error, "check.c does not end with LAB_DEFINE");
    if (lab->api_version > LAB_API_VERSION)
        return error_set(error, "check.c was built for a newer grader (API %d)", lab->api_version);
    for (size_t i = 0; i < lab->part_count; i++) {
        *culprit = i;
        if (!validate_part(&lab->parts[i], i + 1, error))
            return false;
    }
    return true;
}
