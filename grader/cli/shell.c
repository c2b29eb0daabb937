/* `grader shell`, and the three hidden commands that its tools and its programs call. */
#include "cli/shell.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "build/own_sources.h"
#include "build/shell.h"
#include "build/wrappers.h"
#include "cli/commands.h"
#include "cli/run_report.h"
#include "report/json_text.h"
#include "system/process.h"

int command_shell(const Invocation *invocation) {
    const Options *options = &invocation->options;
    Error error;
    if (!shell_enter(&invocation->layout, options->unchecked, &error))
        return command_fail(STATUS_NO_VERDICT, &error);
    if (options->gpus)
        setenv(SHELL_GPUS_VARIABLE, path_format("%zu", options->gpus).text, 1);
    const char *chosen = getenv("SHELL");
    const char *own_shell[] = {chosen ? chosen : "sh", NULL};
    const char *const *command = options->program_arguments;
    if (!command || !*command) {
        command = own_shell;
        fputs("In this shell, nvcc builds for the virtual GPU. `exit` leaves it.\n", stderr);
    }
    execvp(command[0], (char *const *)command);
    SET_FIELD(error.message, "cannot run `%s`: %s", command[0], strerror(errno));
    return command_fail(STATUS_BAD_USAGE, &error);
}

/* ---- `attend`. A program that was built in the shell is started by its user, and not by the
 * grader, so it has no device. It starts this command, which inherits the program's link and arena,
 * starts the device, and prints the findings at the end. */

static volatile sig_atomic_t running_device;
static volatile sig_atomic_t program_is_gone;

static void on_program_gone(int number) {
    (void)number;
    program_is_gone = true;
    if (running_device > 0)
        kill(running_device, SIGKILL);
}

static pid_t start_device(const char *path, int channel, Error *error) {
    const char *wanted = getenv(SHELL_GPUS_VARIABLE);
    guint64 gpus = PROGRAM_GPUS;
    if (wanted && !g_ascii_string_to_unsigned(wanted, 10, 1, MOST_GPUS, &gpus, NULL)) {
        SET_FIELD(error->message, SHELL_GPUS_VARIABLE " must be a whole number from 1 to %d",
                  MOST_GPUS);
        return -1;
    }
    Path count = path_format("--gpus=%u", (unsigned)gpus);
    const char *argv[] = {path, "--kernels", count.text,
                          getenv(SHELL_UNCHECKED_VARIABLE) ? "--unchecked" : NULL, NULL};
    pid_t pid = process_start(argv, NULL, (ProcessFile[]){{channel, WIRE_CHANNEL_FD}}, 1, error);
    close(WIRE_LINK_FD);
    close(WIRE_ARENA_FD);
    close(channel);
    return pid;
}

/* A program that exits sends its status first. One that does not has failed. */
static int status_of_program(void) {
    int status = 0;
    return wire_read(WIRE_CHANNEL_FD, &status, sizeof status) ? status : STATUS_WRONG;
}

/* The status that the program should end with. */
static int attend(const char *device, const char *executable) {
    int channel[2];
    Error error;
    Execution execution = {0};
    signal(SIGTERM, on_program_gone);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return STATUS_NO_VERDICT;
    running_device = start_device(device, channel[1], &error);
    if (running_device < 0)
        return command_fail(STATUS_NO_VERDICT, &error);
    execution_receive(&execution, channel[0]);
    bool is_sound = execution_await_device(&execution, running_device, &error) || program_is_gone;
    running_device = 0;
    execution.status = status_of_program();
    execution_explain_ending(&execution);

    Source source = own_sources_of(executable, &execution.findings);
    json_t *report = run_report_print(&execution, &(Findings){0}, &source, BACKEND_VIRTUAL);
    int status = is_sound ? run_report_status(&execution) : command_fail(STATUS_NO_VERDICT, &error);
    const char *file = getenv(SHELL_REPORT_VARIABLE);
    if (file && !view_write(file, json_text_append, report, &error))
        status = command_fail(STATUS_BAD_USAGE, &error);
    json_decref(report);
    source_free(&source);
    execution_free(&execution);
    return status;
}

bool shell_run_hidden(const char *const *arguments, int *status) {
    if (!arguments[0] || !arguments[1] || !arguments[2])
        return false;
    if (strcmp(arguments[0], "as-nvcc") == 0)
        *status = wrapper_run_nvcc(arguments[1], arguments[2], arguments + 3);
    else if (strcmp(arguments[0], "as-linker") == 0)
        *status = wrapper_run_linker(arguments[1], arguments[2], arguments + 3);
    else if (strcmp(arguments[0], "attend") == 0)
        *status = attend(arguments[1], arguments[2]);
    else
        return false;
    return true;
}
