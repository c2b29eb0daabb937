#include "build/callers.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "build/symbols.h"
#include "intake/outline.h"

static const char *start_of_line(const char *text, unsigned line) {
    for (; line > 1 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    return text;
}

/* What stands between the commas of the first parentheses after `word`. */
static Strings arguments_after(const char *text, const char *word) {
    Strings arguments = {0};
    const char *start = strstr(text, word);
    start = start ? strchr(start, '(') : NULL;
    int depth = 0;
    for (const char *at = start; at && *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth > 1 || (depth == 1 && *at != ','))
            continue;
        strings_take(&arguments, g_strstrip(alloc_substring(start + 1, (size_t)(at - start - 1))));
        start = at;
        if (depth == 0)
            break;
    }
    return arguments;
}

static bool ends_with_name(const char *declaration, const char *name) {
    size_t length = strlen(declaration), own = strlen(name);
    return own > 0 && length > own && string_has_suffix(declaration, name) &&
           strchr(" *", declaration[length - own - 1]);
}

static bool is_given_to_kernel(const Outline *outline, const OutlineFunction *function,
                               const char *name) {
    char *code =
        alloc_substring(outline->code.data + function->start, function->end - function->start);
    Strings arguments = arguments_after(code, ">>>");
    bool is_given = strings_contain(&arguments, name);
    strings_free(&arguments);
    free(code);
    return is_given;
}

static void blame_caller(const Build *build, const OutlineFunction *function, const char *name,
                         Finding *finding) {
    const char *text = build->request.source->files.items[0].text;
    Place caller =
        symbols_caller_of(build, &finding->place, function->first_line, function->last_line);
    Strings parameters = arguments_after(start_of_line(text, function->first_line), function->name);
    Strings passed = arguments_after(start_of_line(text, caller.line), function->name);
    for (size_t i = 0; caller.line > 0 && i < MIN_OF(parameters.count, passed.count); i++) {
        if (!ends_with_name(parameters.items[i], name))
            continue;
        finding->other = finding->place;
        SET_FIELD(finding->other.label, "`%s` turns out to be the host's here", name);
        finding->place = caller;
        SET_FIELD(finding->place.label, "this passes `%s` as `%s`", passed.items[i], name);
        SET_FIELD(
            finding->help,
            "`%s` gives `%s` to a kernel too, so it must be a device pointer, and the copy is "
            "right. `%s` is in the host's memory: check the order of this call's arguments",
            function->name, name, passed.items[i]);
    }
    strings_free(&parameters);
    strings_free(&passed);
}

void callers_explain_copy(const Build *build, Finding *finding) {
    const SourceFile *file = build->request.source->files.items;
    if (!strstr(finding->message, "should be on the device") ||
        strcmp(finding->place.file, file->sandbox_path) != 0)
        return;
    Outline outline = outline_of(file->text);
    const OutlineFunction *function =
        outline_function(&outline, outline_function_at(&outline, finding->place.line));
    Strings arguments =
        arguments_after(start_of_line(file->text, finding->place.line), "cudaMemcpy");
    size_t end = text_starts_with(finding->message, "the source") ? 1 : 0; /* which argument */
    if (function && end < arguments.count &&
        is_given_to_kernel(&outline, function, arguments.items[end]))
        blame_caller(build, function, arguments.items[end], finding);
    strings_free(&arguments);
    outline_free(&outline);
}
