/* The debugger's commands, as they are typed. */
#ifndef DEBUG_CONSOLE_H
#define DEBUG_CONSOLE_H

#include "debug/debugger.h"

typedef struct {
    unsigned number;
    char letter;
    char *text;
} Display;

/* Zero it, and set `debugger`. */
typedef struct {
    Debugger *debugger;
    Text out;
    bool wants_to_quit;
    bool has_moved; /* in time, or to another thread; the caller clears it */

    unsigned values_printed;
    ARRAY_OF(Display) displays;
    unsigned last_display;
    SourcePlace next_to_list; /* its file is null until something has been listed */
    ThreadId shown_thread;
    CallId shown_call;
    Strings arguments; /* those that `run` was last given */
    bool has_arguments;
} Console;

/* False, with the cause, for a command that is wrong or cannot be carried out. */
bool console_execute(Console *console, const char *line, Error *error);
/* What commands have printed since the last call, with control characters made harmless. The caller
 * frees it. */
char *console_take_output(Console *console);
/* Whether its first word names a command. */
bool console_is_command(const char *line);
/* Whether an empty line should repeat that one. */
bool console_repeats(const char *line);
/* The commands' names, without their abbreviations. */
Strings console_command_names(void);
void console_free(Console *console);

/* ---- For the files that hold the commands. `rest` is what follows the name, trimmed. */

typedef bool ConsoleCommand(Console *console, const char *rest, Error *error);

/* run_commands.c */
ConsoleCommand console_run, console_start, console_kill, console_continue, console_next,
    console_step, console_finish, console_until, console_reverse_continue, console_reverse_next,
    console_reverse_step, console_reverse_finish, console_race, console_cuda;
/* break_commands.c */
ConsoleCommand console_break, console_tbreak, console_watch, console_condition, console_delete,
    console_enable, console_disable, console_info_breakpoints;
/* look_commands.c */
ConsoleCommand console_print, console_whatis, console_display, console_undisplay, console_list,
    console_backtrace, console_frame, console_up, console_down, console_info_locals,
    console_info_args, console_info_display;
/* thread_tables.c */
ConsoleCommand console_info_threads, console_info_blocks, console_info_kernels;

void console_show_displays(Console *console);
/* False, with the cause, unless a thread in the user's code has the focus. */
bool console_require_focus(const Console *console, Error *error);
/* The file of the selected call, or else the program's first. */
const SourceFile *console_current_file(const Console *console);
/* Splits off the first word, for the caller to free, and moves `rest` past it and its blanks. */
char *console_take_word(const char **rest);
/* An optional number that is all of `text`. */
bool console_read_count(const char *text, unsigned *count, Error *error);

#endif
