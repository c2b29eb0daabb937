/* The commands that move, in time or from thread to thread. */
#include <stdlib.h>
#include <string.h>

#include "debug/console.h"
#include "debug/describe.h"
#include "debug/findings.h"
#include "debug/travel.h"

/* ---- Saying where it has stopped. */

static bool is_same_thread(ThreadId a, ThreadId b) {
    return a.launch == b.launch && a.block == b.block && a.thread == b.thread;
}

static void show_place(Console *console) {
    const Debugger *debugger = console->debugger;
    const Stop *stop = &debugger->stop;
    Viewpoint view = debugger_selected_view(debugger);
    Text *out = &console->out;
    bool is_new_thread = !is_same_thread(console->shown_thread, debugger->focus);
    if (is_new_thread) {
        text_format(out, "[Switching focus to ");
        describe_thread_id(out, view.world->launch, debugger->focus);
        text_format(out, "]\n");
    }
    if (stop->kind == STOP_BREAKPOINT)
        text_format(out, "%s %u, ", stop->is_temporary ? "Temporary breakpoint" : "Breakpoint",
                    stop->number);
    CallId call = stack_call_id(view.entry);
    if (is_new_thread || stop->kind != STOP_GOAL || !call_ids_equal(call, console->shown_call)) {
        describe_call(out, &view);
        text_format(out, "\n");
    }
    describe_line(out, view.entry.place);
    console->shown_thread = debugger->focus;
    console->shown_call = call;
    console_show_displays(console);
}

static void show_absence(Console *console) {
    const Debugger *debugger = console->debugger;
    const Launch *launch = debugger->replay.world.launch;
    console->shown_thread = (ThreadId){0};
    if (debugger->stop.kind == STOP_ENDED && debugger->exit_status == 0)
        text_format(&console->out, "[The program has exited normally]\n");
    else if (debugger->stop.kind == STOP_ENDED)
        text_format(&console->out, "[The program has exited with status %d]\n",
                    debugger->exit_status);
    else if (launch)
        text_format(&console->out, "[In a launch of `%s`, but at no line of yours]\n",
                    launch->shape.kernel);
    else if (debugger->stop.kind == STOP_FINDING)
        text_format(&console->out, "[That is in host code. Kernels that it has launched and not "
                                   "waited for have yet to run]\n");
    else
        text_format(&console->out, "[No kernel is running]\n");
}

static bool show_stop(Console *console) {
    const Debugger *debugger = console->debugger;
    const Stop *stop = &debugger->stop;
    text_format(&console->out, "%s", text_string(&stop->note));
    if (stop->kind == STOP_INTERRUPTED)
        text_format(&console->out, "Interrupted.\n");
    if (stop->kind == STOP_OLDEST)
        text_format(&console->out, "No more reverse-execution history.\n");
    if (stop->kind != STOP_ENDED && debugger_selected_view(debugger).entry.frame)
        show_place(console);
    else
        show_absence(console);
    if (stop->kind == STOP_FINDING && finding_is_race(findings_latest(debugger)))
        text_format(&console->out, "`race` goes to the other access.\n");
    console->next_to_list = (SourcePlace){0};
    console->has_moved = true;
    return true;
}

/* ---- Starting. */

/* Quotes work as in a shell, and nothing is expanded. */
static bool read_arguments(Console *console, const char *text, Error *error) {
    char **words;
    if (!*text)
        return true;
    if (!console->debugger->debuggee->takes_arguments)
        return error_set(error, "a lab's case takes no arguments; choose one with --case");
    if (!g_shell_parse_argv(text, NULL, &words, NULL))
        return error_set(error, "those arguments have a quotation mark that is never closed");
    strings_free(&console->arguments);
    strings_add_list(&console->arguments, (const char *const *)words);
    console->has_arguments = true;
    g_strfreev(words);
    return true;
}

static bool restart(Console *console, const char *rest, Error *error) {
    Debugger *debugger = console->debugger;
    if (!read_arguments(console, rest, error))
        return false;
    const char *const *given =
        console->has_arguments ? strings_list(&console->arguments) : debugger->debuggee->arguments;
    Strings arguments = {0};
    const char *input = NULL;
    for (; given && *given; given++) {
        if (console->has_arguments && strcmp(*given, "<") == 0 && given[1])
            input = *++given;
        else
            STRINGS_ADD(&arguments, *given);
    }
    size_t before = debugger->breakpoints.all.count;
    bool ok = debugger_start(debugger, strings_list(&arguments), input, error);
    strings_free(&arguments);
    if (debugger->breakpoints.all.count < before)
        text_format(&console->out, "The watchpoints belonged to the last run, and are deleted.\n");
    console->shown_thread = (ThreadId){0};
    console->has_moved = true;
    return ok;
}

bool console_run(Console *console, const char *rest, Error *error) {
    if (!restart(console, rest, error))
        return false;
    travel_continue(console->debugger, FORWARDS);
    return show_stop(console);
}

bool console_start(Console *console, const char *rest, Error *error) {
    if (!restart(console, rest, error))
        return false;
    travel_to_any_line(console->debugger, FORWARDS);
    return show_stop(console);
}

static bool require_run(const Console *console, Direction direction, Error *error) {
    const Debugger *debugger = console->debugger;
    if (!debugger->has_run)
        return error_set(error, "the program is not running; `run` starts it");
    if (direction == FORWARDS && debugger->stop.kind == STOP_ENDED)
        return error_set(error, "the program has ended; `run` starts it again, and the `reverse-` "
                                "commands go back into it");
    return true;
}

bool console_kill(Console *console, const char *rest, Error *error) {
    (void)rest;
    if (!require_run(console, BACKWARDS, error))
        return false;
    debugger_kill(console->debugger);
    text_format(&console->out, "[The program has been killed]\n");
    console->has_moved = true;
    return true;
}

/* ---- Moving in time. */

static bool continue_times(Console *console, const char *rest, Direction direction, Error *error) {
    unsigned count = 1;
    if (!console_read_count(rest, &count, error) || !require_run(console, direction, error))
        return false;
    const Stop *stop = &console->debugger->stop;
    do
        travel_continue(console->debugger, direction);
    while (count-- > 1 && (stop->kind == STOP_BREAKPOINT || stop->kind == STOP_WATCHPOINT));
    return show_stop(console);
}

static bool step_times(Console *console, const char *rest, Direction direction, StepKind kind,
                       Error *error) {
    unsigned count = 1;
    if (!console_read_count(rest, &count, error) || !require_run(console, direction, error))
        return false;
    const Stop *stop = &console->debugger->stop;
    do {
        travel_step(console->debugger, direction, kind);
        show_stop(console);
    } while (count-- > 1 && stop->kind == STOP_GOAL && stop->note.length == 0);
    return true;
}

bool console_continue(Console *console, const char *rest, Error *error) {
    return continue_times(console, rest, FORWARDS, error);
}

bool console_reverse_continue(Console *console, const char *rest, Error *error) {
    return continue_times(console, rest, BACKWARDS, error);
}

bool console_next(Console *console, const char *rest, Error *error) {
    return step_times(console, rest, FORWARDS, STEP_OVER, error);
}

bool console_step(Console *console, const char *rest, Error *error) {
    return step_times(console, rest, FORWARDS, STEP_INTO, error);
}

bool console_reverse_next(Console *console, const char *rest, Error *error) {
    return step_times(console, rest, BACKWARDS, STEP_OVER, error);
}

bool console_reverse_step(Console *console, const char *rest, Error *error) {
    return step_times(console, rest, BACKWARDS, STEP_INTO, error);
}

bool console_finish(Console *console, const char *rest, Error *error) {
    (void)rest;
    return console_require_focus(console, error) &&
           travel_finish(console->debugger, FORWARDS, error) && show_stop(console);
}

bool console_reverse_finish(Console *console, const char *rest, Error *error) {
    (void)rest;
    return console_require_focus(console, error) &&
           travel_finish(console->debugger, BACKWARDS, error) && show_stop(console);
}

bool console_until(Console *console, const char *rest, Error *error) {
    if (!*rest)
        return step_times(console, rest, FORWARDS, STEP_ONWARD, error);
    CodeLocation location;
    if (!console_require_focus(console, error) ||
        !location_parse(&location, console->debugger->debuggee->info, console_current_file(console),
                        rest, error))
        return false;
    free((void *)location.starts.items);
    travel_until(console->debugger, location.place);
    return show_stop(console);
}

bool console_race(Console *console, const char *rest, Error *error) {
    RaceSide side = SIDE_OTHER;
    if (strcmp(rest, "first") == 0)
        side = SIDE_FIRST;
    else if (strcmp(rest, "second") == 0)
        side = SIDE_SECOND;
    else if (*rest)
        return error_set(error, "`race` takes `first`, `second` or nothing");
    return findings_go_to_race(console->debugger, side, error) && show_stop(console);
}

/* ---- Changing the focus. */

/* "5", "5,1" or "(5,1,0)". Axes that are left out stay as they are, as in cuda-gdb. */
static bool read_coordinates(const char **text, const char *noun, const uint32_t shape[3],
                             uint64_t *index, Error *error) {
    Coordinates position = coordinates_of(shape, *index);
    const char *at = *text + strspn(*text, "( ");
    for (size_t axis = 0;; axis++) {
        char *end;
        uint64_t number = strtoull(at, &end, 10);
        if (!g_ascii_isdigit(*at) || axis == 3)
            return error_set(error, "name a %s as in `cuda %s 5` or `cuda %s (5,1,0)`", noun, noun,
                             noun);
        if (number >= shape[axis])
            return error_set(error, "there is no such %s: this launch has (%u,%u,%u) of them", noun,
                             shape[0], shape[1], shape[2]);
        position.axis[axis] = (uint32_t)number;
        at = end + strspn(end, " ");
        if (*at != ',')
            break;
        at += 1 + strspn(at + 1, " ");
    }
    *text = at + strspn(at, ") ");
    *index = coordinates_index(shape, position);
    return true;
}

static bool read_selector(const char **text, const Launch *launch, ThreadId *id, Error *error) {
    char *word = console_take_word(text);
    uint64_t thread = id->thread;
    uint64_t lane = thread % LANES;
    uint64_t warp = thread / LANES;
    bool ok;
    if (strcmp(word, "block") == 0) {
        ok = read_coordinates(text, word, launch->shape.blocks, &id->block, error);
    } else if (strcmp(word, "thread") == 0) {
        ok = read_coordinates(text, word, launch->shape.threads, &thread, error);
    } else if (strcmp(word, "warp") == 0) {
        uint32_t warps[] = {launch_warp_count(launch), 1, 1};
        ok = read_coordinates(text, word, warps, &warp, error);
        thread = MIN_OF(warp * LANES + lane, launch->threads - 1);
    } else if (strcmp(word, "lane") == 0) {
        uint32_t lanes[] = {MIN_OF(launch->threads - (uint32_t)warp * LANES, (uint32_t)LANES), 1,
                            1};
        ok = read_coordinates(text, word, lanes, &lane, error);
        thread = warp * LANES + lane;
    } else {
        ok = error_set(error, "`cuda` takes block, thread, warp or lane, not `%s`", word);
    }
    id->thread = (uint32_t)thread;
    free(word);
    return ok;
}

bool console_cuda(Console *console, const char *rest, Error *error) {
    Debugger *debugger = console->debugger;
    const Launch *launch = debugger->replay.world.launch;
    if (!launch)
        return console_require_focus(console, error);
    ThreadId id = debugger->focus;
    if (id.launch != launch->number)
        id = (ThreadId){launch->number};
    if (!strpbrk(rest, "0123456789")) {
        text_format(&console->out, "kernel %s, ", launch->shape.kernel);
        describe_thread_id(&console->out, launch, id);
        text_format(&console->out, ", warp %u, lane %u\n", id.thread / LANES, id.thread % LANES);
        return true;
    }
    while (*rest)
        if (!read_selector(&rest, launch, &id, error))
            return false;
    if (!travel_to_thread(debugger, id, error))
        return false;
    console->shown_thread = (ThreadId){0};
    return show_stop(console);
}
