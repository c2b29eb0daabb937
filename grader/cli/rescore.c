/* `grader rescore DIR`: the same runs under another course file, roster, times or groups. */
#include "cli/results.h"

static bool take_settings(Results *results, const Invocation *invocation, Error *error) {
    const SettingFiles *files = &invocation->options.files;
    if (!settings_take_policy(&results->class, files, error))
        return false;
    if (!files->times && !files->groups)
        return true;
    if (!results_score(results, error))
        return false;
    json_t *labs = results_labs(results, invocation);
    bool ok = settings_take_sheets(&results->class, files, json_array_size(labs) == 1 ? labs : NULL,
                                   error);
    json_decref(labs);
    return ok;
}

int command_rescore(const Invocation *invocation) {
    const char *folder = invocation->options.operand;
    /* With STORE_CREATE, the class is not first scored under the settings that are being replaced.
     * But that mode would also start a new store in a folder that has none. */
    StoreMode mode = store_exists(folder) ? STORE_CREATE : STORE_CHANGE;
    Results results;
    Error error;
    int status;
    if (!results_open(&results, invocation, folder, mode, &error) ||
        !take_settings(&results, invocation, &error))
        status = command_fail(STATUS_BAD_USAGE, &error);
    else if (!results_publish(&results, &error))
        status = command_fail(STATUS_NO_VERDICT, &error);
    else
        status = results_print(&results);
    results_close(&results);
    return status;
}
