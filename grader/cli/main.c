/* `grader`: finds the command, reads its options and the course, and hands over. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/help.h"
#include "cli/shell.h"
#include "course/discovery.h"
#include "course/manifest.h"
#include "study/workspace.h"
#include "system/spelling.h"

static bool check_operand(const Command *command, const Options *options, Error *error) {
    bool is_missing = command->needs_operand && !options->operand;
    bool is_unwanted = command->operands == OPERANDS_NONE && options->operand;
    if (is_missing || is_unwanted)
        return error_set(error, "usage: grader %s %s", command->name, command->usage);
    return true;
}

/* Where to look for a course if there is none around the current folder; may be null. */
static const char *path_to_search(const Command *command, const Options *options) {
    if (command->course == COURSE_AROUND)
        return NULL;
    return command->course == COURSE_OF_OUT ? options->out : options->operand;
}

static int open_course(const Command *command, Invocation *invocation) {
    Layout *layout = &invocation->layout;
    bool gives_trust = command->course == COURSE_TRUSTING;
    const char *operand = path_to_search(command, &invocation->options);
    Error error;
    if (command->course != COURSE_STOCK && !discovery_find(layout, gives_trust, operand, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (gives_trust && !discovery_trust(layout, &error))
        command_warn(&error);
    return manifest_load_course(&invocation->course, layout, &error)
               ? STATUS_FINE
               : command_fail(STATUS_NO_VERDICT, &error);
}

static int invoke(const Command *command, Invocation *invocation, const char *const *arguments) {
    const Options *options = &invocation->options;
    Error error;
    if (!options_parse(&invocation->options, arguments, command->options, command->operands,
                       &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (options->help) {
        help_print_command(command);
        return STATUS_FINE;
    }
    if (!check_operand(command, options, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (options->no_sandbox)
        setenv(SANDBOX_VARIABLE, "none", 1);
    if (!layout_find(&invocation->layout, &error))
        return command_fail(STATUS_NO_VERDICT, &error);
    int status = command->course == COURSE_NONE ? STATUS_FINE : open_course(command, invocation);
    if (status != STATUS_FINE)
        return status;
    if (options->lab) {
        invocation->lab = course_find(&invocation->course, options->lab, &error);
        if (!invocation->lab)
            return command_fail(STATUS_BAD_USAGE, &error);
    }
    return command->run(invocation);
}

static int refuse_command(const char *name) {
    Strings names = command_names();
    STRINGS_ADD(&names, "--help", "--version");
    const char *nearest = spelling_nearest(name, strings_list(&names));
    Error error;
    if (nearest)
        SET_FIELD(error.message, "there is no command `%s`; did you mean `%s`?", name, nearest);
    else
        SET_FIELD(error.message, "there is no command `%s`; see `grader --help`", name);
    strings_free(&names);
    return command_fail(STATUS_BAD_USAGE, &error);
}

static int run_named(const char *name, const char *const *arguments) {
    const Command *command = command_named(name);
    if (!command)
        return refuse_command(name);
    Invocation invocation = {0};
    int status = invoke(command, &invocation, arguments);
    options_free(&invocation.options);
    course_free(&invocation.course);
    return status;
}

static int dispatch(const char *const *arguments) {
    const char *name = arguments[0];
    Path workspace;
    if (!name && workspace_find(".", &workspace))
        return run_named("status", arguments);
    if (!name) {
        help_print_overview(stderr);
        return STATUS_BAD_USAGE;
    }
    int status = STATUS_FINE;
    if (shell_run_hidden(arguments, &status))
        return status;
    if (strcmp(name, "help") == 0 && arguments[1])
        return run_named(arguments[1], (const char *const[]){"--help", NULL});
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        help_print_overview(stdout);
        return STATUS_FINE;
    }
    if (strcmp(name, "--version") == 0) {
        puts("grader (cuda-labs) " CUDA_LABS_VERSION);
        return STATUS_FINE;
    }
    return run_named(name, arguments + 1);
}

/* If the caller left stdout closed, the next file to be opened would take its place. If the caller
 * ignores SIGCHLD, waitpid could not tell how a child ended. */
static void repair_inheritance(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    signal(SIGCHLD, SIG_DFL);
}

int main(int argc, char **argv) {
    repair_inheritance();
    int status = dispatch((const char *const *)argv + (argc > 0));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    Error error;
    SET_FIELD(error.message, "cannot write the output: %s", strerror(errno));
    return command_fail(STATUS_NO_VERDICT, &error);
}
