/* The commands that show values, calls and source lines. */
#include <stdlib.h>
#include <string.h>

#include "debug/console.h"
#include "debug/constants.h"
#include "debug/describe.h"
#include "debug/format.h"

enum {
    LINES_LISTED = 10
};

/* ---- Values. */

static bool take_letter(const char **rest, char *letter, Error *error) {
    *letter = '\0';
    const char *text = *rest;
    if (*text != '/')
        return true;
    if (!text[1] || !strchr(FORMAT_LETTERS, text[1]) || g_ascii_isalnum(text[2]))
        return error_set(error, "the formats are /x, /d, /u, /t, /c and /f");
    *letter = text[1];
    *rest = text + 2 + strspn(text + 2, " \t");
    return true;
}

static bool format_expression(Text *text, const Console *console, const char *expression,
                              char letter, Error *error) {
    Viewpoint view = debugger_selected_view(console->debugger);
    Value value;
    return evaluate_text(&view, expression, &value, error) &&
           format_value(text, &view, value, letter, error);
}

bool console_print(Console *console, const char *rest, Error *error) {
    char letter;
    Text value = {0};
    if (!take_letter(&rest, &letter, error))
        return false;
    if (!*rest)
        return error_set(error, "say what to print, as in `print i` or `print a[0]@8`");
    if (!format_expression(&value, console, rest, letter, error))
        return false;
    text_format(&console->out, "$%u = %s\n", ++console->values_printed, text_string(&value));
    text_free(&value);
    return true;
}

bool console_whatis(Console *console, const char *rest, Error *error) {
    Viewpoint view = debugger_selected_view(console->debugger);
    Value value;
    if (!evaluate_text(&view, rest, &value, error))
        return false;
    text_format(&console->out, "type = ");
    ctype_append_name(&console->out, value.type);
    text_format(&console->out, "\n");
    return true;
}

/* A display whose variables are out of scope is left out, as in gdb. */
static void show_display(Console *console, const Display *display) {
    Viewpoint view = debugger_selected_view(console->debugger);
    Error error;
    Expression *expression = constants_parse(view.info, display->text, &error);
    if (expression && evaluate_check_names(view.info, view.entry.scope, expression, &error)) {
        text_format(&console->out, "%u: %s = ", display->number, display->text);
        if (!format_expression(&console->out, console, display->text, display->letter, &error))
            text_format(&console->out, "<%s>", error.message);
        text_format(&console->out, "\n");
    }
    expression_free(expression);
}

void console_show_displays(Console *console) {
    for (size_t i = 0; i < console->displays.count; i++)
        show_display(console, &console->displays.items[i]);
}

bool console_display(Console *console, const char *rest, Error *error) {
    char letter;
    if (!take_letter(&rest, &letter, error))
        return false;
    if (!*rest) {
        console_show_displays(console);
        return true;
    }
    Viewpoint view = debugger_selected_view(console->debugger);
    Expression *expression = constants_parse(view.info, rest, error);
    bool is_sound =
        expression &&
        (!view.entry.frame || evaluate_check_names(view.info, view.entry.scope, expression, error));
    expression_free(expression);
    if (!is_sound)
        return false;
    ARRAY_PUSH(console->displays, (Display){++console->last_display, letter, alloc_string(rest)});
    show_display(console, &ARRAY_LAST(console->displays));
    return true;
}

bool console_undisplay(Console *console, const char *rest, Error *error) {
    unsigned number = 0;
    if (!console_read_count(rest, &number, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < console->displays.count; i++) {
        Display display = console->displays.items[i];
        if (*rest && display.number != number)
            console->displays.items[kept++] = display;
        else
            free(display.text);
    }
    bool is_found = !*rest || kept < console->displays.count;
    console->displays.count = kept;
    return is_found ||
           error_set(error, "there is no display %u; `info display` lists them", number);
}

bool console_info_display(Console *console, const char *rest, Error *error) {
    (void)rest;
    (void)error;
    for (size_t i = 0; i < console->displays.count; i++)
        text_format(&console->out, "%u: %s\n", console->displays.items[i].number,
                    console->displays.items[i].text);
    if (console->displays.count == 0)
        text_format(&console->out, "Nothing is displayed.\n");
    return true;
}

static bool show_variables(Console *console, bool parameters, Error *error) {
    if (!console_require_focus(console, error))
        return false;
    Viewpoint view = debugger_selected_view(console->debugger);
    VariableList variables = variables_in_view(&view, parameters);
    for (size_t i = 0; i < variables.count; i++) {
        text_format(&console->out, "%s = ", variables.items[i]->name);
        format_variable(&console->out, &view, variables.items[i], false);
        text_format(&console->out, "\n");
    }
    if (variables.count == 0)
        text_format(&console->out, "No %s.\n", parameters ? "arguments" : "locals");
    free((void *)variables.items);
    return true;
}

bool console_info_locals(Console *console, const char *rest, Error *error) {
    (void)rest;
    return show_variables(console, false, error);
}

bool console_info_args(Console *console, const char *rest, Error *error) {
    (void)rest;
    return show_variables(console, true, error);
}

/* ---- Calls. */

static void show_call(Console *console, const Viewpoint *view, size_t level) {
    text_format(&console->out, "#%-2zu ", level);
    describe_call(&console->out, view);
    text_format(&console->out, "\n");
}

bool console_backtrace(Console *console, const char *rest, Error *error) {
    unsigned most = INT_MAX;
    if (!console_read_count(rest, &most, error) || !console_require_focus(console, error))
        return false;
    Viewpoint view = debugger_selected_view(console->debugger);
    Stack stack = stack_of(view.world, view.thread);
    for (size_t level = 0; level < MIN_OF(stack.count, most); level++) {
        view.entry = stack.items[level];
        show_call(console, &view, level);
    }
    free(stack.items);
    return true;
}

static bool select_call(Console *console, size_t level, Error *error) {
    Debugger *debugger = console->debugger;
    Viewpoint view = debugger_view(debugger, debugger->focus, level);
    if (!view.entry.frame)
        return error_set(error, "the thread has no such call; `backtrace` lists them");
    debugger->level = level;
    show_call(console, &view, level);
    describe_line(&console->out, view.entry.place);
    console->shown_call = stack_call_id(view.entry);
    console->next_to_list = (SourcePlace){0};
    return true;
}

bool console_frame(Console *console, const char *rest, Error *error) {
    unsigned level = (unsigned)console->debugger->level;
    return console_read_count(rest, &level, error) && console_require_focus(console, error) &&
           select_call(console, level, error);
}

bool console_up(Console *console, const char *rest, Error *error) {
    unsigned count = 1;
    return console_read_count(rest, &count, error) && console_require_focus(console, error) &&
           select_call(console, console->debugger->level + count, error);
}

bool console_down(Console *console, const char *rest, Error *error) {
    unsigned count = 1;
    if (!console_read_count(rest, &count, error) || !console_require_focus(console, error))
        return false;
    size_t level = console->debugger->level;
    if (count > level)
        return error_set(error, "there is no call further in");
    return select_call(console, level - count, error);
}

/* ---- Source lines. */

/* Any line may be listed, whether or not it has code. */
static bool read_listed_place(const Console *console, const char *text, SourcePlace *place,
                              Error *error) {
    const DebugInfo *info = console->debugger->debuggee->info;
    const char *colon = strrchr(text, ':');
    const char *number = colon ? colon + 1 : text;
    if (!string_is_number(number)) {
        CodeLocation location;
        if (!location_parse(&location, info, place->file, text, error))
            return false;
        free((void *)location.starts.items);
        *place = location.place;
        return true;
    }
    if (colon)
        place->file = debug_info_file(info, text, (size_t)(colon - text), error);
    return place->file && console_read_count(number, &place->line, error);
}

bool console_list(Console *console, const char *rest, Error *error) {
    SourcePlace first = {console_current_file(console),
                         debugger_selected_view(console->debugger).entry.place.line};
    const char *comma = strchr(rest, ',');
    char *subject = string_trim(rest, comma ? (size_t)(comma - rest) : strlen(rest));
    bool ok = !*subject || read_listed_place(console, subject, &first, error);
    free(subject);
    if (!*rest && console->next_to_list.file)
        first = console->next_to_list;
    else if (!comma)
        first.line -= MIN_OF(first.line, LINES_LISTED / 2U);
    first.line = MAX_OF(first.line, 1U);
    unsigned last = first.line + LINES_LISTED - 1;
    if (!ok || (comma && !console_read_count(comma + 1 + strspn(comma + 1, " "), &last, error)))
        return false;
    SourcePlace next = first;
    while (next.line <= last && describe_line(&console->out, next))
        next.line++;
    console->next_to_list = next;
    return next.line > first.line || error_set(error, "%s has no such lines", first.file->name);
}
