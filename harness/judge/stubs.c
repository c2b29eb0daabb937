/* Source text generated from a lab's declarations. The stubs must match runner/parts.h. */
#include "judge/judge.h"

static void append_type(Text *text, const LabArgument *argument) {
    static const char *const names[] = {
        [LAB_INT] = "int",     [LAB_UNSIGNED] = "unsigned", [LAB_SIZE] = "size_t",
        [LAB_FLOAT] = "float", [LAB_DOUBLE] = "double",     [LAB_BYTE] = "unsigned char",
    };
    bool is_array = argument->place != LAB_VALUE;
    text_format(text, "%s%s %s", is_array && argument->direction == LAB_IN ? "const " : "",
                names[argument->type], is_array ? "*" : "");
}

static void append_signature(Text *text, const LabPart *part) {
    text_format(text, "%s(%s", part->name, part->arguments[0].name ? "" : "void");
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS && part->arguments[i].name; i++) {
        text_format(text, "%s", i ? ", " : "");
        append_type(text, &part->arguments[i]);
        text_format(text, "%s", part->arguments[i].name);
    }
    text_format(text, ")");
}

char *judge_prototypes(const LabDefinition *lab) {
    Text text = {0};
    text_format(&text, "#include <cuda_runtime.h>\n");
    for (size_t i = 0; i < lab->part_count; i++) {
        text_format(&text, "extern \"C\" cudaError_t ");
        append_signature(&text, &lab->parts[i]);
        text_format(&text, ";\n");
    }
    return text_take(&text);
}

/* Weak, so that a file which defines only some parts still links. */
static void append_stub(Text *text, const LabPart *part, size_t number) {
    text_format(text, "__attribute__((weak)) int ");
    append_signature(text, part);
    text_format(text, ";\nstatic int runner_call_%zu(void *const *runner_values) {\n", number);
    text_format(text, "    return %s(", part->name);
    for (size_t i = 0; i < LAB_MAX_ARGUMENTS && part->arguments[i].name; i++) {
        text_format(text, "%s%s(", i ? ", " : "", part->arguments[i].place == LAB_VALUE ? "*" : "");
        append_type(text, &part->arguments[i]);
        text_format(text, "%s)runner_values[%zu]", part->arguments[i].place == LAB_VALUE ? "*" : "",
                    i);
    }
    text_format(text, ");\n}\n");
}

char *judge_call_stubs(const LabDefinition *lab) {
    Text text = {0};
    text_format(&text, "typedef __SIZE_TYPE__ size_t;\n");
    for (size_t i = 0; i < lab->part_count; i++)
        append_stub(&text, &lab->parts[i], i);
    text_format(&text, "const struct {\n    const char *name;\n    void (*function)(void);\n"
                       "    int (*call)(void *const *);\n} runner_parts[] = {\n");
    for (size_t i = 0; i < lab->part_count; i++)
        text_format(&text, "    {\"%s\", (void (*)(void))%s, runner_call_%zu},\n",
                    lab->parts[i].name, lab->parts[i].name, i);
    text_format(&text, "    {0, 0, 0},\n};\n");
    return text_take(&text);
}
