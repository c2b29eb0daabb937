/* `grader export DIR --to FORM --out PATH`. */
#include <string.h>

#include "cli/results.h"
#include "export/export.h"

typedef struct {
    const char *name;
    bool (*write)(const Export *export, Text *summary, Error *error);
    bool fills_sheet;
} Form;

static const Form forms[] = {
    {"canvas", export_canvas, true},
    {"moodle", export_moodle, true},
    {"feedback", export_feedback},
    {"similarity", export_similarity},
};

static bool find_form(const Options *options, const Form **form, Error *error) {
    for (size_t i = 0; options->to && i < COUNT_OF(forms); i++)
        if (strcmp(options->to, forms[i].name) == 0)
            *form = &forms[i];
    if (!*form)
        return error_set(error, "--to takes canvas, moodle, feedback or similarity");
    if (!options->out)
        return error_set(error, "say where it goes, with --out");
    if ((*form)->fills_sheet && !options->sheet)
        return error_set(error, "--to %s needs --sheet, the CSV that you downloaded from there",
                         options->to);
    if (!(*form)->fills_sheet && options->sheet)
        return error_set(error, "--to %s takes no --sheet", options->to);
    if (options->sheet && string_has_suffix(options->out, ".xlsx"))
        return error_set(error,
                         "--to %s writes a CSV file, which is what it imports; end --out in .csv",
                         options->to);
    if (options->sheet && path_is_same(options->sheet, options->out))
        return error_set(error, "--out would overwrite the sheet; give it another name");
    return true;
}

static bool write_form(const Form *form, const Results *results, const Invocation *invocation,
                       Error *error) {
    const Options *options = &invocation->options;
    json_t *labs = results_labs(results, invocation);
    Export export = {&results->class,
                     json_object_get(results->entries, "entries"),
                     json_object_get(results->gradebook, "records"),
                     NULL,
                     options->sheet,
                     options->column,
                     options->out};
    if (json_array_size(labs) == 1)
        export.lab =
            course_find(&invocation->course, json_string_value(json_array_get(labs, 0)), error);
    Text summary = {0};
    bool ok = (json_array_size(labs) > 0 ||
               error_set(error, "%s has no results for that lab", options->operand)) &&
              form->write(&export, &summary, error);
    if (ok)
        printf("%sWrote %s\n", text_string(&summary), options->out);
    text_free(&summary);
    json_decref(labs);
    return ok;
}

int command_export(const Invocation *invocation) {
    const Form *form = NULL;
    Error error;
    if (!find_form(&invocation->options, &form, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    Results results;
    bool ok = results_open(&results, invocation, invocation->options.operand, STORE_READ, &error) &&
              write_form(form, &results, invocation, &error);
    results_close(&results);
    return ok ? STATUS_FINE : command_fail(STATUS_BAD_USAGE, &error);
}
