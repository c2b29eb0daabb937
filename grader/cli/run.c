/* `grader run`: any CUDA program, with no lab and no score. This file checks what was asked for,
 * and cli/run_program.c does the work. */
#include <sys/stat.h>
#include <unistd.h>

#include "cli/remote.h"
#include "cli/run_program.h"
#include "cli/run_project.h"

static bool check_options(const Options *options, Error *error) {
    if (options->unoptimised && options->backend == BACKEND_GPU)
        return error_set(error, "--unoptimised is for the virtual GPU; leave out --backend gpu");
    if (options->unchecked && options->backend == BACKEND_GPU)
        return error_set(error, "--unchecked is for the virtual GPU; leave out --backend gpu");
    if (options->gpus && options->backend == BACKEND_GPU)
        return error_set(error, "--gpus is for the virtual GPU; leave out --backend gpu");
    if (!options->report)
        return true;
    for (size_t i = 0; i < options->nvcc_words.count; i++) {
        const char *file = options->nvcc_words.items[i];
        if (path_is_same(options->report, file))
            return error_set(error, "the report would replace %s; name another file", file);
    }
    /* The report replaces what is at its path, so that must not be a link, a device or a folder. */
    struct stat status;
    bool is_special = lstat(options->report, &status) == 0 && !S_ISREG(status.st_mode);
    return (!is_special && access(path_parent(options->report).text, W_OK) == 0) ||
           error_set(error, "cannot write %s; give --report a file in a writable folder",
                     options->report);
}

int command_run(const Invocation *invocation) {
    const Options *options = &invocation->options;
    Source source;
    Error error;
    if (!check_options(options, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (options->nvcc_words.count > 1) {
        if (!project_check_words(options, &error))
            return command_fail(STATUS_BAD_USAGE, &error);
        return run_program(&invocation->layout, options, NULL, NULL);
    }
    if (!source_load(&source, options->operand, path_name(options->operand), &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    source_add_headers(&source, options->operand);
    int status = options->remote ? remote_run_program(options, &source)
                                 : run_program(&invocation->layout, options, &source, NULL);
    source_free(&source);
    return status;
}
