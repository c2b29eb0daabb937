#include "sandbox/task.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "system/process.h"

enum {
    OUTPUT_BYTES = 4 << 20
};

Task task_start(const Sandbox *sandbox, const SandboxCommand *command) {
    /* A file and not a pipe: nobody has to drain it, and the limit on file size caps it. */
    Task task = {.capture = memfd_create("output", MFD_CLOEXEC), .status = TASK_NOT_STARTED};
    if (task.capture < 0) {
        SET_FIELD(task.error.message, "cannot collect a tool's output: %s", strerror(errno));
        return task;
    }
    SandboxFiles files = {-1, task.capture, task.capture, -1};
    task.pid = sandbox_start(sandbox, command, files, &task.error);
    if (task.pid < 0)
        close(task.capture);
    else
        task.folder = alloc_string(command->folder);
    SandboxLimits limits = sandbox_command_limits(command);
    task.had_full_memory = sandbox_grants_memory(&limits);
    return task;
}

/* The folder's real path becomes SANDBOX_WORK, so that a tool says the same in every kind of
 * sandbox. */
static void read_output(Task *task) {
    Text said = {0};
    lseek(task->capture, 0, SEEK_SET);
    file_drain(task->capture, OUTPUT_BYTES, &said);
    const char *rest = text_string(&said), *end = rest + said.length;
    for (const char *found = strstr(rest, task->folder); found;
         found = strstr(rest, task->folder)) {
        text_format(&task->output, "%.*s" SANDBOX_WORK, (int)(found - rest), rest);
        rest = found + strlen(task->folder);
    }
    text_append(&task->output, rest, (size_t)(end - rest));
    text_free(&said);
}

bool task_finish(Task *task) {
    if (task->pid > 0 && task->folder) {
        task->status = process_wait(task->pid);
        task->pid = 0;
        read_output(task);
        free(task->folder);
        task->folder = NULL;
        close(task->capture);
    }
    return task->status == 0;
}

void task_free(Task *task) {
    task_finish(task);
    text_free(&task->output);
}

void task_explain(const Task *task, const char *name, Error *error) {
    if (task->status == TASK_NOT_STARTED) {
        *error = task->error;
        return;
    }
    static const char *const signs[] = {"rror", "fatal", "undefined reference",
                                        "multiple definition", NULL};
    Strings lines = strings_split(text_string(&task->output), '\n');
    const char *line = lines.count > 0 ? lines.items[0] : "no message";
    for (size_t i = 0; i < lines.count; i++)
        if (string_has_any(lines.items[i], signs)) {
            line = lines.items[i];
            break;
        }
    SET_FIELD(error->message, "%s failed with status %d: %s", name, task->status, line);
    strings_free(&lines);
}

bool task_run_tool(const Sandbox *sandbox, const char *folder, const char *const *argv,
                   Text *output, Error *error) {
    Task task = task_start(sandbox, &(SandboxCommand){.folder = folder, .argv = argv});
    bool ok = task_finish(&task);
    if (!ok)
        task_explain(&task, path_name(argv[0]), error);
    else if (output)
        text_append(output, text_string(&task.output), task.output.length);
    task_free(&task);
    return ok;
}
