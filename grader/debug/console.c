#include "debug/console.h"

#include <stdlib.h>
#include <string.h>

#include "report/table.h"
#include "system/spelling.h"
#include "system/utf8.h"

typedef struct {
    const char *name;
    const char *abbreviation; /* any other start of a name will do if no other name has it */
    ConsoleCommand *run;
    const char *usage, *purpose;
    bool repeats;
} Entry;

static ConsoleCommand help, info, info_cuda, quit, refuse_to_set;

static const Entry commands[] = {
    {"break", "b", console_break, "[PLACE] [if CONDITION]", "stop at a line or a function"},
    {"tbreak", NULL, console_tbreak, "[PLACE] [if CONDITION]", "the same, but only once"},
    {"watch", NULL, console_watch, "EXPRESSION [if CONDITION]", "stop when a value changes"},
    {"condition", NULL, console_condition, "N [CONDITION]", "change a breakpoint's condition"},
    {"delete", "d", console_delete, "[N...]", "delete breakpoints, or all of them"},
    {"disable", "dis", console_disable, "[N...]", "turn breakpoints off"},
    {"enable", "en", console_enable, "[N...]", "turn them on again"},
    {"run", "r", console_run, "[ARGUMENT...] [< FILE]", "start the program"},
    {"start", NULL, console_start, "[ARGUMENT...] [< FILE]",
     "the same, up to a kernel's first line"},
    {"continue", "c", console_continue, "[N]", "run on to the next stop", true},
    {"next", "n", console_next, "[N]", "run this thread's line", true},
    {"step", "s", console_step, "[N]", "the same, but go into calls", true},
    {"finish", NULL, console_finish, "", "run until this call returns", true},
    {"until", "u", console_until, "[PLACE]", "run to a line, or out of a loop", true},
    {"advance", NULL, console_until, "PLACE", "run to a line", true},
    {"reverse-continue", "rc", console_reverse_continue, "[N]",
     "run backwards to the previous stop", true},
    {"reverse-next", "rn", console_reverse_next, "[N]", "undo this thread's last line", true},
    {"reverse-step", "rs", console_reverse_step, "[N]", "the same, but go into calls", true},
    {"reverse-finish", NULL, console_reverse_finish, "", "go back to where this call was made",
     true},
    {"race", NULL, console_race, "[first | second]", "go to the other access of a race"},
    {"print", "p", console_print, "[/x] EXPRESSION", "show a value; a[i]@8 is eight of them"},
    {"display", NULL, console_display, "[/x] EXPRESSION", "show it at every stop"},
    {"undisplay", NULL, console_undisplay, "[N]", "stop showing it"},
    {"whatis", NULL, console_whatis, "EXPRESSION", "show its type"},
    {"list", "l", console_list, "[PLACE | FIRST,LAST]", "show source lines"},
    {"backtrace", "bt", console_backtrace, "", "show this thread's calls"},
    {"where", NULL, console_backtrace, "", "the same"},
    {"frame", "f", console_frame, "[N]", "select a call"},
    {"up", NULL, console_up, "[N]", "select its caller", true},
    {"down", NULL, console_down, "[N]", "select what it calls", true},
    {"cuda", NULL, console_cuda, "[block B] [thread T]", "show or change the thread in focus"},
    {"info", "i", info, "TOPIC", "locals, args, breakpoints, display, or cuda threads"},
    {"kill", "k", console_kill, "", "end the program"},
    {"help", "h", help, "[COMMAND]", "show this"},
    {"quit", "q", quit, "", "leave the debugger"},
    {"exit", NULL, quit},
    {"set", NULL, refuse_to_set},
    {0},
};

static const Entry topics[] = {
    {"locals", NULL, console_info_locals},
    {"args", NULL, console_info_args},
    {"breakpoints", NULL, console_info_breakpoints},
    {"watchpoints", NULL, console_info_breakpoints},
    {"display", NULL, console_info_display},
    {"stack", NULL, console_backtrace},
    {"threads", NULL, console_info_threads},
    {"cuda", NULL, info_cuda},
    {0},
};

static const Entry cuda_topics[] = {
    {"threads", NULL, console_info_threads},
    {"blocks", NULL, console_info_blocks},
    {"kernels", NULL, console_info_kernels},
    {0},
};

/* ---- Finding a command. */

static Strings names_of(const Entry *table, const char *start) {
    Strings names = {0};
    for (; table->name; table++)
        if (text_starts_with(table->name, start))
            STRINGS_ADD(&names, table->name);
    return names;
}

static void explain_unknown(const Entry *table, const char *word, Error *error) {
    Strings all = names_of(table, "");
    Strings matching = names_of(table, word);
    const char *nearest = spelling_nearest(word, strings_list(&all));
    char *choices = strings_join(matching.count > 0 ? &matching : &all, ", ");
    if (table != commands)
        SET_FIELD(error->message, "choose one of %s", choices);
    else if (matching.count > 0)
        SET_FIELD(error->message, "`%s` could be any of %s", word, choices);
    else if (nearest)
        SET_FIELD(error->message, "there is no command `%s`; did you mean `%s`?", word, nearest);
    else
        SET_FIELD(error->message, "there is no command `%s`; `help` lists them", word);
    free(choices);
    strings_free(&matching);
    strings_free(&all);
}

static const Entry *find(const Entry *table, const char *word) {
    const Entry *found = NULL;
    size_t matches = 0;
    for (const Entry *entry = table; entry->name; entry++) {
        if (strcmp(entry->name, word) == 0 || g_strcmp0(entry->abbreviation, word) == 0)
            return entry;
        if (text_starts_with(entry->name, word)) {
            found = entry;
            matches++;
        }
    }
    return matches == 1 ? found : NULL;
}

char *console_take_word(const char **rest) {
    /* A name ends at a sign too, as in `p/x` and `p*a`. */
    size_t length = 0;
    while (g_ascii_isalnum((*rest)[length]) || (length > 0 && (*rest)[length] == '-'))
        length++;
    if (length == 0)
        length = strcspn(*rest, " \t");
    char *word = alloc_substring(*rest, length);
    *rest += length;
    *rest += strspn(*rest, " \t");
    return word;
}

static const Entry *take_entry(const Entry *table, const char **rest, Error *error) {
    char *word = console_take_word(rest);
    const Entry *entry = find(table, word);
    if (!entry)
        explain_unknown(table, word, error);
    free(word);
    return entry;
}

static bool dispatch(const Entry *table, Console *console, const char *text, Error *error) {
    const Entry *entry = take_entry(table, &text, error);
    return entry && entry->run(console, text, error);
}

bool console_execute(Console *console, const char *line, Error *error) {
    char *trimmed = string_trim(line, strlen(line));
    bool ok = !*trimmed || *trimmed == '#' || dispatch(commands, console, trimmed, error);
    free(trimmed);
    return ok;
}

bool console_is_command(const char *line) {
    Error ignored;
    line += strspn(line, " \t");
    return take_entry(commands, &line, &ignored) != NULL;
}

bool console_repeats(const char *line) {
    Error ignored;
    line += strspn(line, " \t");
    const Entry *entry = take_entry(commands, &line, &ignored);
    return entry && (entry->repeats || (entry->run == console_list && !*line));
}

Strings console_command_names(void) {
    return names_of(commands, "");
}

/* ---- The commands that are about commands. */

static bool info(Console *console, const char *rest, Error *error) {
    return dispatch(topics, console, rest, error);
}

static bool info_cuda(Console *console, const char *rest, Error *error) {
    return dispatch(cuda_topics, console, rest, error);
}

static bool help(Console *console, const char *rest, Error *error) {
    bool wants_all = !*rest;
    const Entry *only = wants_all ? NULL : take_entry(commands, &rest, error);
    if (!wants_all && !only)
        return false;
    Table table = {0};
    for (const Entry *entry = commands; entry->name; entry++) {
        if (!entry->purpose || (only && entry != only))
            continue;
        char *usage = alloc_format("%s %s", entry->name, entry->usage);
        TABLE_ROW(&table, usage, entry->abbreviation ? entry->abbreviation : "", entry->purpose);
        free(usage);
    }
    table_finish(&table, &console->out);
    return true;
}

static bool quit(Console *console, const char *rest, Error *error) {
    (void)rest;
    (void)error;
    console->wants_to_quit = true;
    return true;
}

static bool refuse_to_set(Console *console, const char *rest, Error *error) {
    (void)console;
    (void)rest;
    return error_set(error, "there is nothing to set: a run is only replayed, so its values cannot "
                            "be changed, and a program's arguments follow `run`");
}

/* ---- What the commands share. */

bool console_require_focus(const Console *console, Error *error) {
    const Debugger *debugger = console->debugger;
    if (!debugger->has_run)
        return error_set(error, "the program is not running; `run` starts it");
    if (debugger_selected_view(debugger).entry.frame)
        return true;
    return error_set(error, "no thread is in a kernel of yours just now; `%s` goes to one",
                     debugger->stop.kind == STOP_ENDED ? "reverse-step" : "step");
}

const SourceFile *console_current_file(const Console *console) {
    const SourceFile *file = debugger_selected_view(console->debugger).entry.place.file;
    return file ? file : &console->debugger->debuggee->info->source->files.items[0];
}

bool console_read_count(const char *text, unsigned *count, Error *error) {
    guint64 number = *count;
    if (*text && !g_ascii_string_to_unsigned(text, 10, 0, INT_MAX, &number, NULL))
        return error_set(error, "expected a whole number, not `%s`", text);
    *count = (unsigned)number;
    return true;
}

char *console_take_output(Console *console) {
    Strings lines = strings_split(text_string(&console->out), '\n');
    Text inert = {0};
    for (size_t i = 0; i < lines.count; i++) {
        utf8_append_inert(&inert, lines.items[i]);
        text_format(&inert, "\n");
    }
    strings_free(&lines);
    text_free(&console->out);
    return text_take(&inert);
}

void console_free(Console *console) {
    for (size_t i = 0; i < console->displays.count; i++)
        free(console->displays.items[i].text);
    free(console->displays.items);
    strings_free(&console->arguments);
    text_free(&console->out);
}
