#include "debug/prompt.h"

#include <editline/readline.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "debug/console.h"
#include "system/utf8.h"

#define PROMPT "(debug) "

static volatile sig_atomic_t has_interrupt;

static void on_interrupt(int number) {
    (void)number;
    has_interrupt = true;
}

static bool is_interrupted(void *context) {
    (void)context;
    return has_interrupt;
}

static void pass_on(void *context, bool is_stderr, const char *bytes, size_t size) {
    (void)context;
    FILE *stream = is_stderr ? stderr : stdout;
    fwrite(bytes, 1, size, stream);
    fflush(stream);
}

static void print_line(FILE *stream, const char *lead, const char *words) {
    Text line = {0};
    utf8_append_inert(&line, words);
    fprintf(stream, "%s%s\n", lead, text_string(&line));
    fflush(stream);
    text_free(&line);
}

/* libedit asks for the matches one at a time, counting from 0. */
static char *complete_command(const char *start, int wanted) {
    Strings names = console_command_names();
    char *match = NULL;
    for (size_t i = 0; i < names.count && !match; i++)
        if (text_starts_with(names.items[i], start) && wanted-- == 0)
            match = alloc_string(names.items[i]);
    strings_free(&names);
    return match;
}

/* Null at the end of the input. `previous` is what an empty line repeats. */
static char *read_typed(const char *previous) {
    char *line = readline(PROMPT);
    if (!line) {
        putchar('\n');
        /* Ctrl-C only drops the line, which is then read as a comment. */
        return has_interrupt ? alloc_string("#") : NULL;
    }
    if (*line) {
        add_history(line);
    } else if (previous && console_repeats(previous)) {
        free(line);
        line = alloc_string(previous);
    }
    return line;
}

static char *read_piped(void) {
    char *line = NULL;
    size_t capacity = 0;
    if (getline(&line, &capacity, stdin) < 0) {
        free(line);
        return NULL;
    }
    const char *mark = "\xef\xbb\xbf"; /* the byte order mark, which some editors write */
    if (text_starts_with(line, mark))
        memset(line, ' ', strlen(mark));
    print_line(stdout, PROMPT, g_strstrip(line));
    return line;
}

static void carry_out(Console *console, const char *line) {
    Error error;
    bool ok = console_execute(console, line, &error);
    char *output = console_take_output(console);
    fputs(output, stdout);
    fflush(stdout);
    free(output);
    if (!ok)
        print_line(stderr, "error: ", error.message);
}

void prompt_serve(const Debuggee *debuggee) {
    Debugger debugger;
    debugger_open(&debugger, debuggee, (FrontEnd){{pass_on}, is_interrupted});
    Console console = {&debugger};
    bool is_typed = isatty(STDIN_FILENO);
    if (is_typed) {
        setlocale(LC_CTYPE, "");
        rl_completion_entry_function = complete_command;
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    }
    char *greeting = alloc_format("Debugging %s. `run` starts it, and `help` lists the commands.",
                                  debuggee->title);
    print_line(stdout, "", greeting);
    free(greeting);

    char *previous = NULL;
    while (!console.wants_to_quit) {
        has_interrupt = false;
        char *line = is_typed ? read_typed(previous) : read_piped();
        if (!line)
            break;
        carry_out(&console, line);
        free(previous);
        previous = line;
    }
    free(previous);
    console_free(&console);
    debugger_close(&debugger);
}
