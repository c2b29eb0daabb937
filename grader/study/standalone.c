/* case.cu is template/case.cuh, which has the helpers in `lab_case` and includes the learner's
 * file, followed by a `main` that is written here. case.bin holds the inputs and the expected
 * outputs, in the order in which that `main` reads them. So each function that writes a line of
 * code also appends that line's data. */
#include "study/standalone.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build/machine.h"
#include "course/nvcc_flags.h"
#include "judge/compare.h"
#include "judge/declarations.h"
#include "judge/types.h"
#include "study/cases.h"

#define DATA_FILE "case.bin"

static const char *const place_names[] = {[LAB_HOST] = "PAGEABLE",
                                          [LAB_PINNED] = "PINNED",
                                          [LAB_DEVICE] = "DEVICE",
                                          [LAB_MANAGED] = "MANAGED"};

/* The data is each argument as it starts, and then each output as it should end. */
static void append_arguments(Text *code, Text *data, const LabCall *call) {
    for (size_t i = 0; call_is_declared(call, i); i++) {
        const CallArgument *argument = &call->request.arguments[i];
        const char *type = types_spelling(&call->part->arguments[i]);
        bool is_plain = argument->type <= LAB_BYTE && fabs(argument->value) < 0x1p53;
        if (argument->place == LAB_VALUE && is_plain) {
            text_format(code, "    %s %s = %.17g;\n", type, argument->name, argument->value);
        } else if (argument->place == LAB_VALUE) {
            text_format(code, "    %s %s = *lab_case::next_values<%s>(1);\n", type, argument->name,
                        type);
            text_append(data, (const char *)argument->bytes, argument->element_size);
        } else {
            bool has_start = call->data[i].input != NULL;
            /* What the part returns is assigned to a reference. */
            if (call->part->arguments[i].place == LAB_RETURNED)
                text_format(code, "    %s &%s = *", type, argument->name);
            else
                text_format(code, "    %s *%s = ", type, argument->name);
            text_format(code, "lab_case::make<%s>(lab_case::%s, %zu, %s);\n", type,
                        place_names[argument->place], (size_t)argument->count,
                        has_start ? "true" : "false");
            if (has_start)
                text_append(data, call->data[i].input, call_array_bytes(argument));
        }
    }
}

/* One run of numbers from each element: all of a scalar or a vector, or a field of a struct. */
static void append_comparison(Text *code, Text *data, const LabCall *call, size_t index,
                              const NumberRun *run) {
    const CallArgument *argument = &call->request.arguments[index];
    const CallData *own = &call->data[index];
    size_t count = argument->count - own->unused;
    bool is_exact = run->field && !call_is_floating(run->scalar);
    bool is_returned = call->part->arguments[index].place == LAB_RETURNED;
    text_format(code, "    lab_case::compare<%s>(\"%s",
                types_spelling(&(LabArgument){.type = run->scalar}), argument->name);
    if (run->field)
        text_format(code, ".%s", run->field);
    text_format(code, "\", %s%s, %zu, %zu, %zu, ", is_returned ? "&" : "", argument->name, count,
                run->offset, run->count);
    if (is_exact)
        text_format(code, "0, 0);\n");
    else
        text_format(code, "%g, %g);\n", own->absolute_tolerance, own->relative_tolerance);
    for (size_t i = 0; i < count; i++)
        text_append(data, (const char *)own->expected + i * argument->element_size + run->offset,
                    run->count * call_type_size(run->scalar));
}

static void append_comparisons(Text *code, Text *data, const LabCall *call) {
    for (size_t i = 0; !call->expects_error && call_is_declared(call, i); i++) {
        if (!call->data[i].expected)
            continue;
        if (!compare_is_elementwise(call, i)) {
            text_format(code, "    puts(\"%s: only `grader check` can compare it\");\n",
                        call->request.arguments[i].name);
            continue;
        }
        Element element;
        types_describe(&call->part->arguments[i], &element);
        for (size_t j = 0; j < element.run_count; j++)
            append_comparison(code, data, call, i, &element.runs[j]);
    }
}

static void append_call(Text *code, const LabCall *call) {
    const LabPart *part = call->part;
    if (part->calls) {
        text_format(code, "[&]() -> cudaError_t { %s; return cudaSuccess; }", part->calls);
        return;
    }
    const char *returned = NULL, *separator = "";
    for (size_t i = 0; call_is_declared(call, i); i++)
        if (part->arguments[i].place == LAB_RETURNED)
            returned = part->arguments[i].name;
    if (returned)
        text_format(code, "[&] { %s = ", returned);
    else
        text_format(code, "[&] { return ");
    char *function = judge_functions(part);
    if (declarations_is_kernel(part)) {
        LabLaunch launch;
        memcpy(&launch, call->request.arguments[call->request.argument_count - 1].bytes,
               sizeof launch);
        text_format(code, "LAB_LAUNCH(::%s, dim3(%zu, %zu, %zu), dim3(%zu, %zu, %zu), %zu",
                    function, launch.grid[0], MAX_OF(launch.grid[1], 1), MAX_OF(launch.grid[2], 1),
                    launch.block[0], MAX_OF(launch.block[1], 1), MAX_OF(launch.block[2], 1),
                    launch.shared_bytes);
        separator = ", ";
    } else {
        text_format(code, "::%.*s(", (int)strcspn(function, " "), function);
    }
    for (size_t i = 0; call_is_declared(call, i); i++) {
        if (part->arguments[i].place != LAB_RETURNED) {
            text_format(code, "%s%s", separator, part->arguments[i].name);
            separator = ", ";
        }
    }
    text_format(code, "); }");
    free(function);
}

static void append_main(Text *code, Text *data, const Lab *lab, const LabCall *call) {
    /* One of the lab's sources may be what defines the part. */
    if (lab->sources.count > 0 && !call->part->calls) {
        char *prototypes = judge_prototypes(&(LabDefinition){LAB_API_VERSION, call->part, 1});
        text_format(code, "\n%s", prototypes);
        free(prototypes);
    }
    text_format(code, "\n/* %s with %s */\nint main() {\n", call->part->name, call->case_name);
    append_arguments(code, data, call);
    text_format(code, "    lab_case::returned(lab_case::status_of(");
    append_call(code, call);
    text_format(code, "), %s);\n", call->expects_error ? "true" : "false");
    append_comparisons(code, data, call);
    text_format(code, "    return lab_case::finish();\n}\n");
}

/* The Makefile chooses the architecture itself, and links `given` to the lab's folder. */
static void append_flags(Text *makefile, const Lab *lab, const LabPart *part) {
    NvccFlags flags;
    size_t unused;
    Error ignored;
    nvcc_flags_read(&flags, strings_list(&lab->nvcc_flags), "given", &unused, &ignored);
    text_format(makefile, "LAB_SOURCES =");
    for (size_t i = 0; i < lab->sources.count; i++)
        text_format(makefile, " given/%s", lab->sources.items[i]);
    /* The case has a `main` of its own, and one of those sources may have another. */
    if (!part->is_program && lab->sources.count > 0)
        STRINGS_ADD(&flags.passed, "-Dmain=given_main");
    char *passed = strings_join(&flags.passed, " ");
    text_format(makefile, "\nLAB_FLAGS = %s%s%s --extended-lambda\nLAB_ARCH = %u\n", passed,
                flags.is_relocatable ? " -rdc=true" : "", lab->files.count > 0 ? " -Igiven" : "",
                MAX_OF(flags.architecture, (unsigned)OLDEST_ARCHITECTURE));
    free(passed);
    nvcc_flags_free(&flags);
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

/* A program needs no caller. Its inputs lie beside it, and what it should write in a folder. */
static bool put_program_files(const char *folder, const LabCall *call, Error *error) {
    Path expected = path_join(folder, "expected");
    const CallProgram *program = call->data[call->request.argument_count - 1].input;
    bool ok = folder_make(expected.text, error) &&
              file_replace(path_join(folder, STANDALONE_ARGUMENTS).text, program->command_line,
                           strlen(program->command_line), error);
    for (size_t i = 0; ok && call_is_declared(call, i); i++) {
        const CallArgument *argument = &call->request.arguments[i];
        const CallData *data = &call->data[i];
        size_t size = call_array_bytes(argument) - data->unused * argument->element_size;
        if (argument->direction == LAB_IN)
            ok = file_replace(path_join(folder, argument->name).text, data->input, size, error);
        else if (argument->type == LAB_TEXT)
            ok = put(expected.text, argument->name, &data->text, error);
        else if (data->expected)
            ok = file_replace(path_join(expected.text, argument->name).text, data->expected, size,
                              error);
    }
    return ok;
}

bool standalone_write(const Standalone *standalone, size_t number, const char *folder,
                      Error *error) {
    const Lab *lab = standalone->lab;
    LabCall call;
    Text code = {0}, data = {0}, makefile = {0};
    append_flags(&makefile, lab, standalone->part);
    bool ok = cases_prepare(&call, standalone->part, number, CALL_CHECK, standalone->seed, error) &&
              claim(folder, error) && append_template(&makefile, standalone, "case.mk", error);
    if (ok && standalone->part->is_program) {
        text_format(&code, "#include \"answer.cuh\"\n");
        ok = put_program_files(folder, &call, error);
    } else if (ok) {
        ok = append_template(&code, standalone, "case.cuh", error);
        append_main(&code, &data, lab, &call);
    }
    ok = ok && put(folder, DATA_FILE, &data, error) && put(folder, "case.cu", &code, error) &&
         put(folder, "Makefile", &makefile, error) &&
         (lab->files.count == 0 || put_link(folder, "given", lab->folder.text, error)) &&
         put_link(folder, "answer.cuh", standalone->file, error) &&
         put_link(folder, path_name(KIT_VGPU),
                  path_join(standalone->layout->libraries.text, path_name(KIT_VGPU)).text, error);
    call_free(&call);
    text_free(&code);
    text_free(&data);
    text_free(&makefile);
    return ok;
}
