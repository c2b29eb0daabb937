#include "study/standalone.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build/machine.h"
#include "study/cases.h"

#define DATA_FILE "case.bin"

static const char *const type_names[] = {
    [LAB_INT] = "int",     [LAB_UNSIGNED] = "unsigned", [LAB_SIZE] = "size_t",
    [LAB_FLOAT] = "float", [LAB_DOUBLE] = "double",     [LAB_BYTE] = "unsigned char"};
static const char *const place_names[] = {[LAB_HOST] = "PAGEABLE",
                                          [LAB_PINNED] = "PINNED",
                                          [LAB_DEVICE] = "DEVICE",
                                          [LAB_MANAGED] = "MANAGED"};

/* The data is each array as it starts, and then each output as it should end. */
static void append_arguments(Text *code, Text *data, const LabCall *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        const char *type = type_names[argument->type];
        if (argument->place == LAB_VALUE) {
            text_format(code, "    %s %s = %.17g;\n", type, argument->name, argument->value);
            continue;
        }
        bool has_start = call->data[i].input != NULL;
        text_format(code, "    %s *%s = lab_case::make<%s>(lab_case::%s, %zu, %s);\n", type,
                    argument->name, type, place_names[argument->place], (size_t)argument->count,
                    has_start ? "true" : "false");
        if (has_start)
            text_append(data, call->data[i].input, call_array_bytes(argument));
    }
}

static void append_comparisons(Text *code, Text *data, const LabCall *call) {
    for (size_t i = 0; !call->expects_error && i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        const CallData *own = &call->data[i];
        if (!own->expected)
            continue;
        text_format(code, "    lab_case::compare(\"%s\", %s, %zu, %g, %g);\n", argument->name,
                    argument->name, (size_t)argument->count, own->absolute_tolerance,
                    own->relative_tolerance);
        text_append(data, own->expected, call_array_bytes(argument));
    }
}

static void append_main(Text *code, Text *data, const LabCall *call) {
    text_format(code, "\n/* %s with %s */\nint main() {\n", call->part->name, call->case_name);
    append_arguments(code, data, call);
    text_format(code, "    lab_case::returned(::%s(", call->part->name);
    for (size_t i = 0; i < call->request.argument_count; i++)
        text_format(code, "%s%s", i ? ", " : "", call->request.arguments[i].name);
    text_format(code, "), %s);\n", call->expects_error ? "true" : "false");
    append_comparisons(code, data, call);
    text_format(code, "    return lab_case::finish();\n}\n");
}

static bool append_template(Text *text, const Standalone *standalone, const char *name,
                            Error *error) {
    return file_read(
        path_format("%s/grader/study/template/%s", standalone->layout->root.text, name).text,
        SIZE_MAX, text, error);
}

static bool put(const char *folder, const char *name, const Text *contents, Error *error) {
    return file_replace(path_join(folder, name).text, text_string(contents), contents->length,
                        error);
}

/* Links keep every path, with whatever characters it has, out of the source and the Makefile. */
static bool put_link(const char *folder, const char *name, const char *target, Error *error) {
    Path path = path_join(folder, name);
    char ignored[1];
    if (readlink(path.text, ignored, sizeof ignored) >= 0)
        unlink(path.text);
    return symlink(path_resolve(target).text, path.text) == 0 ||
           error_set(error, "cannot make the link %s: %s", path.text, strerror(errno));
}

static bool claim(const char *folder, Error *error) {
    Strings names = {0};
    bool ok = folder_make(folder, error) && folder_list(folder, &names, error) &&
              (names.count == 0 || strings_contain(&names, DATA_FILE) ||
               error_set(error, "%s has other files in it; give --out a new folder", folder));
    strings_free(&names);
    return ok;
}

bool standalone_write(const Standalone *standalone, size_t number, const char *folder,
                      Error *error) {
    LabCall call;
    Text code = {0}, data = {0}, makefile = {0};
    char *flags = strings_join(&standalone->lab->nvcc_flags, " ");
    text_format(&makefile, "LAB_FLAGS = %s\n", flags);
    bool ok = cases_prepare(&call, standalone->part, number, CALL_CHECK, standalone->seed, error) &&
              claim(folder, error) && append_template(&code, standalone, "case.cuh", error) &&
              append_template(&makefile, standalone, "case.mk", error);
    if (ok)
        append_main(&code, &data, &call);
    ok = ok && put(folder, DATA_FILE, &data, error) && put(folder, "case.cu", &code, error) &&
         put(folder, "Makefile", &makefile, error) &&
         put_link(folder, "answer.cuh", standalone->file, error) &&
         put_link(folder, path_name(KIT_VGPU),
                  path_join(standalone->layout->libraries.text, path_name(KIT_VGPU)).text, error);
    call_free(&call);
    free(flags);
    text_free(&code);
    text_free(&data);
    text_free(&makefile);
    return ok;
}
