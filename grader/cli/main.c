/* `grader`: finds the command, reads its options and the course, and hands over. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"

typedef struct {
    const char *name, *usage, *purpose, *details;
    int (*run)(const Invocation *invocation);
    unsigned options;
    enum {
        OPERAND_NONE,
        OPERAND_OPTIONAL,
        OPERAND_REQUIRED
    } operand;
    bool needs_course;
} Command;

#define HELP_NO_SANDBOX "  --no-sandbox   run with no isolation, on a machine that has none\n"
#define HELP_BACKEND "  --backend B    auto (the default), gpu or virtual\n" HELP_NO_SANDBOX
#define HELP_SETTINGS                                                                              \
    "  --course FILE  weights, due dates, late penalties and the timing curve\n"                   \
    "  --roster CSV   who is in the class\n"                                                       \
    "  --times CSV    when each handed in, if the download does not say\n"                         \
    "  --groups CSV   who works with whom, if the download does not say\n"
#define HELP_STUDENT                                                                               \
    "  --student ID   their id, e-mail address or name\n"                                          \
    "  --lab ID       the lab, if they have more than one\n"
#define HELP_SEED "  --seed N       the seed of the random inputs, below 2^53 (default 1)\n"
#define HELP_JOBS "  --jobs N       how many files to grade at once (default: one for each core)\n"

static const Command commands[] = {
    {"check", "FILE", "grade one file",
     "  --lab ID       the lab, if the file's name or its functions do not tell\n"
     "  --json         print the result record, and nothing else\n" HELP_BACKEND HELP_SEED,
     command_check, OPTION_LAB | OPTION_JSON | OPTION_BACKEND | OPTION_SEED, OPERAND_REQUIRED,
     true},
    {"grade", "PATH --out DIR", "grade a class: an LMS download, or a folder",
     "  --out DIR      where the results go; downloads add up there\n"
     "  --lab ID       only this lab (default: each lab that anyone handed in)\n" HELP_SETTINGS
     "  --again        grade again even what has not changed\n" HELP_JOBS HELP_BACKEND HELP_SEED
     "  --slurm        grade on a cluster, as a job array\n"
     "  --sbatch OPTS  the site's options, as in --sbatch '-p gpu --gres=gpu:1'\n"
     "  --slurm-setup F  a script that each task sources first\n"
     "  --slurm-tasks N  the most tasks to send (default 100)\n",
     command_grade,
     OPTION_OUT | OPTION_LAB | OPTION_COURSE | OPTION_SHEETS | OPTION_JOBS | OPTION_BACKEND |
         OPTION_SEED | OPTION_DISPATCH,
     OPERAND_REQUIRED, true},
    {"review", "DIR", "list what in a class's results needs a person",
     "  --lab ID       only this lab\n"
     "  --json         print the list as JSON\n",
     command_review, OPTION_LAB | OPTION_JSON, OPERAND_REQUIRED, true},
    {"override", "DIR --student ID", "record a person's decision on one result",
     HELP_STUDENT "  --points N     the part's points; with no --part, the lab's final score\n"
                  "  --part NAME    the part\n"
                  "  --file NAME    in place of points: which of several files to grade\n"
                  "  --remove       in place of points: withdraw an earlier override\n"
                  "  --reason TEXT  why; the student sees it\n"
                  "  --author NAME  who decided (default: your login name)\n",
     command_override, OPTION_STUDENT | OPTION_LAB | OPTION_DECISION, OPERAND_REQUIRED, true},
    {"rescore", "DIR", "apply a changed course file or roster, running nothing",
     HELP_SETTINGS "  --lab ID       the lab that the times or groups are for\n", command_rescore,
     OPTION_COURSE | OPTION_SHEETS | OPTION_LAB, OPERAND_REQUIRED, true},
    {"replay", "DIR --student ID", "grade a stored file again, for an appeal",
     HELP_STUDENT HELP_BACKEND, command_replay, OPTION_STUDENT | OPTION_LAB | OPTION_BACKEND,
     OPERAND_REQUIRED, true},
    {"export", "DIR --to FORM", "make a gradebook import, feedback, or input for JPlag",
     "  --to FORM      canvas, moodle, feedback or similarity\n"
     "  --out PATH     the CSV, the zip or the folder to make\n"
     "  --sheet CSV    for canvas and moodle: the gradebook or worksheet that you downloaded\n"
     "  --column TITLE for canvas: the assignment, if its title does not name the lab\n"
     "  --lab ID       only this lab\n",
     command_export, OPTION_EXPORT | OPTION_OUT | OPTION_LAB, OPERAND_REQUIRED, true},
    {"gradescope", "--lab ID --out ZIP", "make a Gradescope autograder",
     "  --course FILE  the course file, for its points, curves, seed and late rule\n",
     command_gradescope, OPTION_LAB | OPTION_OUT | OPTION_COURSE, OPERAND_NONE, true},
    {"run", "FILE.cu [-- ARGS]", "build and run any CUDA program, and report its mistakes",
     "  --report F     write the findings and each kernel's counters to F, as JSON\n"
     "  --unoptimised  run unoptimised device code, in which more mistakes show\n"
     "  --backend B    virtual (the default, and what auto means here) or gpu\n" HELP_NO_SANDBOX,
     command_run, OPTION_REPORT | OPTION_UNOPTIMISED | OPTION_BACKEND | OPTION_PROGRAM_ARGUMENTS,
     OPERAND_REQUIRED, false},
    {"init", "DIR", "make a workspace with each lab's skeleton and handout", "", command_init, 0,
     OPERAND_REQUIRED, true},
    {"verify", "[ID]", "prove that skeletons score 0 and solutions full marks",
     HELP_JOBS HELP_BACKEND, command_verify, OPTION_JOBS | OPTION_BACKEND, OPERAND_OPTIONAL, true},
    {"demo", "", "grade a small sample class",
     "  --out DIR      where the results go (default: demo-results)\n" HELP_BACKEND, command_demo,
     OPTION_OUT | OPTION_BACKEND, OPERAND_NONE, true},
    {"autograde", "DIR", "(what a Gradescope autograder runs)", "", command_autograde,
     OPTION_BACKEND, OPERAND_REQUIRED, true},
    {"work", "PLAN", "(what a Slurm task runs)", "", command_work, OPTION_JOBS, OPERAND_REQUIRED,
     true},
};

static void print_overview(FILE *stream) {
    fputs("usage: grader COMMAND [OPTIONS]\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s %-18s  %s\n", commands[i].name, commands[i].usage,
                commands[i].purpose);
    fputs("\n`grader COMMAND --help` lists a command's options; --version gives the version.\n"
          "Exit status: 0 fine, 1 wrong or unfinished work, 2 bad usage, 3 no verdict.\n",
          stream);
}

static bool check_operand(const Command *command, const Options *options, Error *error) {
    if (options->operand ? command->operand != OPERAND_NONE : command->operand != OPERAND_REQUIRED)
        return true;
    return error_set(error, "usage: grader %s %s", command->name, command->usage);
}

static int invoke(const Command *command, Invocation *invocation, const char *const *arguments) {
    const Options *options = &invocation->options;
    Error error;
    if (!options_parse(&invocation->options, arguments, command->options, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (options->help) {
        printf("usage: grader %s %s\n  %s\n%s%s", command->name, command->usage, command->purpose,
               *command->details ? "\n" : "", command->details);
        return STATUS_FINE;
    }
    if (!check_operand(command, options, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (options->no_sandbox)
        setenv(SANDBOX_VARIABLE, "none", 1);
    if (!layout_find(&invocation->layout, &error) ||
        (command->needs_course &&
         !course_load(&invocation->course, invocation->layout.course.text, &error)))
        return command_fail(STATUS_NO_VERDICT, &error);
    if (options->lab) {
        invocation->lab = course_find(&invocation->course, options->lab, &error);
        if (!invocation->lab)
            return command_fail(STATUS_BAD_USAGE, &error);
    }
    return command->run(invocation);
}

static int dispatch(const char *const *arguments) {
    const char *name = arguments[0];
    if (!name) {
        print_overview(stderr);
        return STATUS_BAD_USAGE;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return STATUS_FINE;
    }
    if (strcmp(name, "--version") == 0) {
        puts("grader (cuda-labs) " CUDA_LABS_VERSION);
        return STATUS_FINE;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0) {
            Invocation invocation = {0};
            int status = invoke(&commands[i], &invocation, arguments + 1);
            options_free(&invocation.options);
            course_free(&invocation.course);
            return status;
        }
    Error error;
    SET_FIELD(error.message, "there is no command `%s`; see `grader --help`", name);
    return command_fail(STATUS_BAD_USAGE, &error);
}

/* A caller may leave a standard descriptor closed, or children unreapable. */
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
