#include "cli/help.h"

#include <stdlib.h>
#include <string.h>

#include "report/terminal.h"
#include "study/lessons.h"

#define EXIT_STATUSES "0 fine, 1 wrong or unfinished work, 2 bad usage, 3 no verdict."

void help_print_overview(FILE *stream) {
    Text text = {0};
    text_format(&text, "usage: grader COMMAND [OPTIONS]\nNew here? `grader init my-labs` makes a "
                       "workspace.\n");
    for (size_t i = 0; i < COMMAND_GROUP_COUNT; i++) {
        text_format(&text, "\n%s\n", command_groups[i].title);
        for (size_t j = 0; j < command_groups[i].count; j++) {
            const Command *command = &command_groups[i].commands[j];
            char call[64], lead[80];
            SET_FIELD(call, "%s %s", command->name, command->usage);
            SET_FIELD(lead, "  %-29s  ", call);
            terminal_append_folded(&text, lead, command->purpose, TERMINAL_COLUMNS);
        }
    }
    text_format(&text, "\n`grader COMMAND --help` has options and examples; --version gives the "
                       "version.\nExit status: " EXIT_STATUSES "\n");
    fputs(text.data, stream);
    text_free(&text);
}

typedef struct {
    char label[32]; /* "--lab ID" */
    const char *help;
} HelpRow;

typedef ARRAY_OF(HelpRow) HelpRows;

/* Free the `items`. */
static HelpRows option_rows(const Command *command) {
    HelpRows rows = {0};
    if (command->operands == OPERANDS_FOR_NVCC)
        ARRAY_PUSH(rows, (HelpRow){"-I, -D, ...", "nvcc's own options, as nvcc spells them"});
    for (const Option *option = command->options; option && option->name; option++) {
        if (!option->help)
            continue;
        HelpRow row = {.help = option->help};
        if (option->value_name)
            SET_FIELD(row.label, "--%s %s", option->name, option->value_name);
        else
            SET_FIELD(row.label, "--%s", option->name);
        ARRAY_PUSH(rows, row);
    }
    return rows;
}

static void append_options(Text *text, const Command *command) {
    HelpRows rows = option_rows(command);
    size_t width = 0;
    for (size_t i = 0; i < rows.count; i++)
        width = MAX_OF(width, strlen(rows.items[i].label));
    if (rows.count > 0)
        text_format(text, "\n");
    for (size_t i = 0; i < rows.count; i++) {
        char lead[64];
        SET_FIELD(lead, "  %-*s  ", (int)width, rows.items[i].label);
        terminal_append_folded(text, lead, rows.items[i].help, TERMINAL_COLUMNS);
    }
    free(rows.items);
}

void help_print_command(const Command *command) {
    Text text = {0};
    text_format(&text, "usage: grader %s %s\n  %s\n", command->name, command->usage,
                command->purpose);
    append_options(&text, command);
    text_format(&text, "\nexamples:\n");
    Strings examples = strings_split(command->examples, '\n');
    for (size_t i = 0; i < examples.count; i++)
        text_format(&text, "  %s\n", examples.items[i]);
    fputs(text.data, stdout);
    strings_free(&examples);
    text_free(&text);
}

/* ---- The manual page. */

/* Prints one line, in which nothing is taken for a request or for typography. */
static void print_roff(const char *text) {
    static const char *const escapes[] = {"\\-", "\\(ga", "\\(aq", "\\(ha", "\\e"};
    static const char special[] = "-`'^\\";
    fputs("\\&", stdout);
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void print_manual_entry(const Command *command) {
    printf(".SS\n");
    print_roff(path_format("grader %s %s", command->name, command->usage).text);
    print_roff(command->purpose);
    HelpRows rows = option_rows(command);
    for (size_t i = 0; i < rows.count; i++) {
        puts(".TP");
        print_roff(rows.items[i].label);
        print_roff(rows.items[i].help);
    }
    Strings examples = strings_split(command->examples, '\n');
    puts(".PP\n.RS 4\n.EX");
    for (size_t i = 0; i < examples.count; i++)
        print_roff(examples.items[i]);
    puts(".EE\n.RE");
    free(rows.items);
    strings_free(&examples);
}

int command_manual(const Invocation *invocation) {
    (void)invocation;
    puts(".TH GRADER 1 \"\" \"cuda-labs " CUDA_LABS_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\ngrader \\- a graded CUDA course that needs no GPU\n"
         ".SH SYNOPSIS\n.B grader\n.RI [ COMMAND \"] [\" OPTIONS ]\n"
         ".SH DESCRIPTION\n"
         "A learner fills in the TODOs of one .cu file for each lab.\n"
         "The grader builds it with nvcc, runs it in a sandbox, names each mistake at its line,\n"
         "and scores correctness and speed.\n"
         "With no NVIDIA card, kernels run on a virtual GPU.\n"
         ".PP\nA LAB is an id such as 02\\-launch\\-config, or just its number.\n"
         "In a workspace it may be left out, for the lab that was last edited or named.");
    for (size_t i = 0; i < COMMAND_GROUP_COUNT; i++) {
        printf(".SH \"Commands: %s\"\n", command_groups[i].title);
        for (size_t j = 0; j < command_groups[i].count; j++)
            print_manual_entry(&command_groups[i].commands[j]);
    }
    puts(".SH \"EXIT STATUS\"\n" EXIT_STATUSES "\n.SH ENVIRONMENT\n"
         ".TP\n.B CUDACXX\nThe nvcc to use.\n"
         ".TP\n.B " LAYOUT_COURSE_VARIABLE
         "\nThe course's folder, in place of the one around the current folder.\n"
         ".TP\n.B NO_COLOR\nIf it is not empty, output has no colour.\n"
         ".SH \"SEE ALSO\"\nThe docs folder of the cuda\\-labs checkout.");
    return STATUS_FINE;
}

/* ---- Completion. */

/* Frees the words. */
static void print_words(const char *variable, Strings words) {
    char *joined = strings_join(&words, " ");
    printf("%s='%s'", variable, joined);
    free(joined);
    strings_free(&words);
}

static void print_completion_case(const Command *command) {
    printf("    %s) ", command->name);
    print_words("options", options_names(command->options));
    if (strstr(command->usage, "[LAB") || strcmp(command->usage, "LAB") == 0)
        printf(" words=$labs");
    if (strstr(command->usage, "KIND"))
        print_words(" words", lesson_kinds());
    if (strstr(command->usage, "| FILE"))
        printf(" files=1");
    puts(" ;;");
}

int command_completion(const Invocation *invocation) {
    (void)invocation;
    puts("# shellcheck shell=bash\n_grader() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} options='--help --version' words='' files=''\n"
         "    local labs\n"
         "    labs=$(\"$1\" list --json 2>/dev/null | sed -n 's/^ *\"lab\": "
         "\"\\([A-Za-z0-9_-]*\\)\".*/\\1/p')\n"
         "    case ${COMP_WORDS[1]} in");
    for (size_t i = 0; i < COMMAND_GROUP_COUNT; i++)
        for (size_t j = 0; j < command_groups[i].count; j++)
            print_completion_case(&command_groups[i].commands[j]);
    printf("    esac\n    case ${COMP_WORDS[COMP_CWORD - 1]} in\n"
           "    --backend) words='auto gpu virtual' files='' ;;\n"
           "    --lab) words=$labs files='' ;;\n"
           "    --out | --report) words='' ;;\n    esac\n"
           "    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then\n"
           "        files='' ");
    print_words("words", command_names());
    puts("\n    fi\n    [[ $word != -* ]] || words=$options\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "    # With no match, bash completes a file's name.\n"
         "    ((${#COMPREPLY[@]} > 0)) || [[ -n $files || -z $words ]] || compopt +o default "
         "2>/dev/null\n"
         "    return 0\n}\ncomplete -o default -F _grader grader");
    return STATUS_FINE;
}
