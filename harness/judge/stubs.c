/* C++ that is generated from a lab's declarations: the prototypes that a submission is compiled
 * against, and the stubs that call it.
 *
 * The runner knows only addresses. A part's stub gives each its type and makes the call, so
 * whatever is particular to an interface is here: linkage, returned values, launches, several
 * calls. The stubs are compiled apart from the submission, where its macros cannot reach them.
 * Their table must match runner/parts.h. */
#include <string.h>

#include "judge/declarations.h"
#include "judge/judge.h"
#include "judge/parts.h"
#include "judge/types.h"

static const char stub_helpers[] =
    "#include <type_traits>\n"
    "template <typename Call> static int lab_status(Call call) {\n"
    "    using Result = decltype(call());\n"
    "    static_assert(std::is_void_v<Result> || std::is_same_v<Result, cudaError_t>,\n"
    "                  \"the function returns a value, so the part needs a LAB_RETURNED "
    "argument\");\n"
    "    if constexpr (std::is_void_v<Result>)\n"
    "        return call(), cudaSuccess;\n"
    "    else\n"
    "        return call();\n"
    "}\n"
    "template <typename... P>\n"
    "static cudaError_t LAB_LAUNCH(void (*kernel)(P...), dim3 grid, dim3 block, size_t shared,\n"
    "                              std::enable_if_t<true, P>... values) {\n"
    "    void *addresses[] = {(void *)&values..., nullptr};\n"
    "    if (grid.x == 0)\n"
    "        return cudaSuccess;\n"
    "    return cudaLaunchKernel((const void *)kernel, grid, block, addresses, shared, 0);\n"
    "}\n"
    "extern \"C\" void runner_mark_time(bool begins);\n"
    "#define LAB_TIMED(...) runner_mark_time(true); __VA_ARGS__; runner_mark_time(false)\n"
    "static inline dim3 lab_dim3(const size_t *size) {\n"
    "    return dim3(size[0], size[1] ? size[1] : 1, size[2] ? size[2] : 1);\n"
    "}\n";

/* The linker gives the submission's own `main` this name. See runner/program.c. */
static const char program_helpers[] =
    "#include <iostream>\n"
    "extern \"C\" int __real_main(int, char **, char **) __attribute__((weak));\n"
    "extern \"C\" int runner_run_program(const char *, int (*)(int, char **, char **), void "
    "(*)(),\n"
    "                                  void *const *, size_t);\n";

static const LabArgument *find_returned(const LabPart *part) {
    for (size_t i = 0; i < parts_count_arguments(part); i++)
        if (part->arguments[i].place == LAB_RETURNED)
            return &part->arguments[i];
    return NULL;
}

/* The part's `declaration` or, if it has none, the one that follows from its arguments. */
static Text declaration_of(const LabPart *part) {
    Text text = {0};
    if (part->declaration || part->calls || part->is_program) {
        text_format(&text, "%s", part->declaration ? part->declaration : "");
        return text;
    }
    const LabArgument *returned = find_returned(part);
    text_format(&text, "extern \"C\" %s %s(", returned ? types_spelling(returned) : "cudaError_t",
                part->name);
    const char *separator = "";
    for (size_t i = 0; i < parts_count_arguments(part); i++) {
        const LabArgument *argument = &part->arguments[i];
        bool is_array = argument->place != LAB_VALUE;
        if (argument == returned)
            continue;
        text_format(&text, "%s%s%s %s%s", separator,
                    is_array && argument->direction == LAB_IN ? "const " : "",
                    types_spelling(argument), is_array ? "*" : "", argument->name);
        separator = ", ";
    }
    text_format(&text, "%s)", *separator ? "" : "void");
    return text;
}

/* Puts #include lines before `code`, and takes it over. Each header adds to the time of every
 * build, so only those that the code needs are included. */
static char *with_includes(Text *code) {
    static const struct {
        const char *sign, *header;
    } headers[] = {{"", "cuda_runtime.h"},     {"8_t", "stdint.h"},  {"16_t", "stdint.h"},
                   {"32_t", "stdint.h"},       {"64_t", "stdint.h"}, {"half", "cuda_fp16.h"},
                   {"bfloat16", "cuda_bf16.h"}};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (strstr(text_string(code), headers[i].sign))
            text_format(&text, "#include <%s>\n", headers[i].header);
    text_format(&text, "%s", text_string(code));
    text_free(code);
    return text_take(&text);
}

/* A submission may define its structs itself, and then their header cannot come first. Such a
 * prototype is only a comment, for messages to quote. */
char *judge_prototypes(const LabDefinition *lab) {
    Text text = {0};
    for (const LabPart *part = lab->parts; part < lab->parts + lab->part_count; part++) {
        Text all = declaration_of(part);
        const char *rest = all.data;
        for (Declaration one; declarations_next(&rest, &one);) {
            text_format(&text, "%s", part->header ? JUDGE_UNCHECKED_PROTOTYPE : "");
            for (int i = 0; i < one.length; i++)
                text_append(&text, one.text[i] == '\n' ? " " : &one.text[i], 1);
            text_format(&text, ";\n");
        }
        text_free(&all);
    }
    return with_includes(&text);
}

char *judge_functions(const LabPart *part) {
    Text all = declaration_of(part), names = {0};
    const char *rest = all.data;
    for (Declaration one; declarations_next(&rest, &one);)
        text_format(&names, "%.*s ", one.name_length, one.name);
    text_format(&names, "%s", part->is_program ? "main " : "");
    text_free(&all);
    return text_take(&names);
}

/* ---- Stubs. */

static void append_variables(Text *text, const LabPart *part) {
    for (size_t i = 0; i < parts_count_arguments(part); i++) {
        const LabArgument *argument = &part->arguments[i];
        const char *type = types_spelling(argument);
        bool is_one = argument->place == LAB_VALUE || argument->place == LAB_RETURNED;
        text_format(text, "    %s %s%s = %s(%s *)lab_values[%zu];\n", type, is_one ? "&" : "*",
                    argument->name, is_one ? "*" : "", type, i);
        if (argument->type == LAB_STRUCT)
            text_format(
                text,
                "    static_assert(sizeof(%s) == %zu, \"C and C++ lay out %s differently\");\n",
                type, types_size(argument), type);
    }
}

static void append_passed(Text *text, const LabPart *part, const char *separator) {
    for (size_t i = 0; i < parts_count_arguments(part); i++) {
        if (part->arguments[i].place != LAB_RETURNED) {
            text_format(text, "%s%s", separator, part->arguments[i].name);
            separator = ", ";
        }
    }
}

static void append_call(Text *text, const LabPart *part, const Declaration *function) {
    const LabArgument *returned = find_returned(part);
    if (declarations_is_kernel(part)) {
        text_format(text,
                    "    const size_t *lab_launch = (const size_t *)lab_values[%zu];\n"
                    "    return LAB_LAUNCH(::%.*s, lab_dim3(lab_launch), lab_dim3(lab_launch + 3), "
                    "lab_launch[6]",
                    parts_count_arguments(part), function->name_length, function->name);
        append_passed(text, part, ", ");
        text_format(text, ");\n");
        return;
    }
    text_format(text, "    return lab_status([&] { %s%s ::%.*s(",
                returned ? returned->name : "return", returned ? " =" : "", function->name_length,
                function->name);
    append_passed(text, part, "");
    text_format(text, "); });\n");
}

/* The functions are weak, so that a file which defines only some parts still links. */
static void append_stub(Text *text, Text *table, const LabPart *part, size_t number) {
    /* With this, the compiler names the part if the author's declaration has a mistake. */
    text_format(text, "#line 1 \"" JUDGE_STUB_FILE "%s\"\n", part->name);
    text_format(text, "%s", part->is_program ? program_helpers : "");
    text_format(table, "    {\"%s\", %s", part->name, part->is_program ? "&__real_main" : "true");
    Text all = declaration_of(part);
    const char *rest = all.data;
    Declaration last = {0};
    for (Declaration one; declarations_next(&rest, &one); last = one) {
        text_format(text, "%.*s __attribute__((weak));\n", one.length, one.text);
        text_format(table, " && &::%.*s", one.name_length, one.name);
    }
    text_format(table, " ? lab_is_defined : nullptr, lab_call_%zu},\n", number);

    text_format(text, "static int lab_call_%zu(void *const *lab_values) {\n", number);
    if (part->is_program) {
        text_format(
            text,
            "    return runner_run_program(\"%s\", __real_main, [] { std::cout.flush(); },\n"
            "                              lab_values, %zu);\n",
            part->name, parts_count_arguments(part));
    } else {
        append_variables(text, part);
        if (part->calls)
            text_format(text, "    %s;\n    return cudaSuccess;\n", part->calls);
        else
            append_call(text, part, &last);
    }
    text_format(text, "}\n");
    text_free(&all);
}

static bool is_first_with_header(const LabDefinition *lab, const LabPart *part) {
    for (const LabPart *earlier = lab->parts; part->header && earlier < part; earlier++)
        if (earlier->header && strcmp(earlier->header, part->header) == 0)
            return false;
    return part->header != NULL;
}

char *judge_call_stubs(const LabDefinition *lab) {
    Text text = {0}, table = {0};
    text_format(&text, "%s", stub_helpers);
    for (size_t i = 0; i < lab->part_count; i++) {
        const LabPart *part = &lab->parts[i];
        if (is_first_with_header(lab, part))
            text_format(&text, "#line 1 \"" JUDGE_STUB_FILE "%s\"\n#include \"%s\"\n", part->name,
                        part->header);
        append_stub(&text, &table, part, i);
    }
    text_format(&text,
                "static void lab_is_defined() {}\n"
                "struct RunnerPart {\n    const char *name;\n    void (*function)();\n"
                "    int (*call)(void *const *);\n};\n"
                "extern \"C\" const RunnerPart runner_parts[] = {\n%s    {},\n};\n",
                text_string(&table));
    text_free(&table);
    return with_includes(&text);
}
