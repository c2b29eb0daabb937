/* The adapter's life, and the requests that move.
 *
 * It has one thread. While the program runs, the debugger asks several times a second whether it is
 * interrupted, and requests are read then. Those that make sense in mid-run are served at once, and
 * the rest wait for the stop. */
#include "debug/dap.h"

#include <stdlib.h>
#include <string.h>

#include "debug/dap_session.h"
#include "debug/findings.h"
#include "debug/travel.h"
#include "system/fields.h"
#include "system/utf8.h"

/* ---- Before the launch. */

static json_t *capabilities(void) {
    static const char *const supported[] = {
        "supportsConfigurationDoneRequest",
        "supportsFunctionBreakpoints",
        "supportsConditionalBreakpoints",
        "supportsEvaluateForHovers",
        "supportsStepBack",
        "supportsDataBreakpoints",
        "supportsExceptionInfoRequest",
        "supportsTerminateRequest",
    };
    json_t *all =
        json_pack("{s[{ss ss sb}]}", "exceptionBreakpointFilters", "filter", DAP_FINDINGS_FILTER,
                  "label", "Findings, such as races and bad addresses", "default", true);
    for (size_t i = 0; i < COUNT_OF(supported); i++)
        json_object_set_new(all, supported[i], json_true());
    return all;
}

json_t *dap_await_launch(DapLink *link) {
    for (json_t *request; (request = dap_receive(link, true)); json_decref(request)) {
        const json_t *arguments = json_object_get(request, "arguments");
        if (field_equals(request, "command", "launch"))
            return request;
        if (field_equals(request, "command", "initialize")) {
            link->counts_lines_from_0 = json_is_false(json_object_get(arguments, "linesStartAt1"));
            link->counts_columns_from_0 =
                json_is_false(json_object_get(arguments, "columnsStartAt1"));
            dap_respond(link, request, capabilities());
        } else if (field_equals(request, "command", "disconnect")) {
            dap_respond(link, request, NULL);
            json_decref(request);
            break;
        } else {
            dap_refuse(link, request, "nothing has been launched; this debugger cannot attach");
        }
    }
    return NULL;
}

/* ---- Stops. */

static const char *reason_of(const Stop *stop) {
    static const char *const reasons[] = {[STOP_GOAL] = "step",
                                          [STOP_BREAKPOINT] = "breakpoint",
                                          [STOP_WATCHPOINT] = "data breakpoint",
                                          [STOP_FINDING] = "exception",
                                          [STOP_INTERRUPTED] = "pause",
                                          [STOP_OLDEST] = "entry"};
    return reasons[stop->kind];
}

static void announce_end(DapSession *session) {
    dap_send_event(session->link, "exited",
                   json_pack("{si}", "exitCode", session->debugger.exit_status));
    dap_send_event(session->link, "terminated", NULL);
}

static void announce_stop(DapSession *session, const char *reason) {
    const Debugger *debugger = &session->debugger;
    const Stop *stop = &debugger->stop;
    dap_forget_handles(session);
    if (session->is_over)
        return;
    if (stop->kind == STOP_ENDED) {
        announce_end(session);
        return;
    }
    bool is_in_kernel = world_block(&debugger->replay.world, debugger->focus) != NULL;
    session->stopped_thread = is_in_kernel ? (int)debugger->focus.thread + 1 : 1;
    json_t *body = json_pack("{ss si sb}", "reason", reason ? reason : reason_of(stop), "threadId",
                             session->stopped_thread, "allThreadsStopped", true);
    if (stop->number > 0)
        json_object_set_new(body, "hitBreakpointIds", json_pack("[i]", (int)stop->number));
    if (stop->kind == STOP_FINDING)
        field_set_text(body, "text", findings_latest(debugger)->message);
    dap_send_event(session->link, "stopped", body);
}

static bool exception_info(DapSession *session, const json_t *arguments, json_t **body,
                           Error *error) {
    (void)arguments;
    const Finding *finding = findings_latest(&session->debugger);
    if (!finding)
        return error_set(error, "the debugger has not stopped at a finding");
    char *description = alloc_format(
        "%s\n%s%s", finding->message, finding->help,
        finding_is_race(finding) ? "\n`race` in the debug console goes to the other access." : "");
    *body = json_pack("{ss so ss}", "exceptionId", finding_kind_name(finding->kind), "description",
                      utf8_json(description), "breakMode", "always");
    free(description);
    return true;
}

/* ---- Moving. The response comes first, and the stop is an event. */

typedef enum {
    MOVE_START,
    MOVE_CONTINUE,
    MOVE_OVER,
    MOVE_INTO,
    MOVE_OUT,
} MoveKind;

typedef struct {
    const char *command;
    MoveKind kind;
    Direction direction;
} Move;

static const Move moves[] = {
    {"configurationDone", MOVE_START, FORWARDS},
    {"continue", MOVE_CONTINUE, FORWARDS},
    {"reverseContinue", MOVE_CONTINUE, BACKWARDS},
    {"next", MOVE_OVER, FORWARDS},
    {"stepBack", MOVE_OVER, BACKWARDS},
    {"stepIn", MOVE_INTO, FORWARDS},
    {"stepOut", MOVE_OUT, FORWARDS},
};

static const Move *find_move(const json_t *request) {
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        if (field_equals(request, "command", moves[i].command))
            return &moves[i];
    return NULL;
}

/* The kernel itself has no caller to go out to, so there this is a step. */
static void step_out(Debugger *debugger) {
    Error ignored;
    if (!travel_finish(debugger, FORWARDS, &ignored))
        travel_step(debugger, FORWARDS, STEP_OVER);
}

static void make_move(DapSession *session, const Move *move) {
    Debugger *debugger = &session->debugger;
    if (move->kind == MOVE_START && session->stops_on_entry)
        travel_to_any_line(debugger, FORWARDS);
    else if (move->kind == MOVE_START || move->kind == MOVE_CONTINUE)
        travel_continue(debugger, move->direction);
    else if (move->kind == MOVE_OUT)
        step_out(debugger);
    else
        travel_step(debugger, move->direction, move->kind == MOVE_INTO ? STEP_INTO : STEP_OVER);
}

static void serve_move(DapSession *session, const json_t *request, const Move *move) {
    Debugger *debugger = &session->debugger;
    Error error = {"the program has not been started"};
    bool is_ready = debugger->has_run;
    if (move->kind == MOVE_START)
        is_ready = debugger_start(debugger, debugger->debuggee->arguments, NULL, &error);
    if (!is_ready) {
        dap_refuse(session->link, request, error.message);
        return;
    }
    bool is_continue = move->kind == MOVE_CONTINUE && move->direction == FORWARDS;
    dap_respond(session->link, request,
                is_continue ? json_pack("{sb}", "allThreadsContinued", true) : NULL);
    debugger->focus = dap_thread_of(session, json_object_get(request, "arguments"));
    debugger->level = 0;
    session->is_running = true;
    make_move(session, move);
    session->is_running = false;

    text_format(&session->console.out, "%s", text_string(&debugger->stop.note));
    char *note = console_take_output(&session->console);
    dap_send_output(session->link, "console", note, strlen(note));
    free(note);
    bool is_entry = move->kind == MOVE_START && debugger->stop.kind == STOP_GOAL;
    announce_stop(session, is_entry ? "entry" : NULL);
}

/* ---- Serving requests. */

static bool pause_run(DapSession *session, const json_t *arguments, json_t **body, Error *error) {
    (void)arguments;
    (void)body;
    (void)error;
    session->wants_pause = session->is_running;
    return true;
}

static bool disconnect(DapSession *session, const json_t *arguments, json_t **body, Error *error) {
    session->is_over = true;
    return pause_run(session, arguments, body, error);
}

/* The client disconnects once it hears that the program has ended. */
static bool terminate(DapSession *session, const json_t *arguments, json_t **body, Error *error) {
    session->console.wants_to_quit = true;
    return pause_run(session, arguments, body, error);
}

static const struct {
    const char *command;
    DapRequest *serve;
    bool in_mid_run;
} requests[] = {
    {"pause", pause_run, true},
    {"disconnect", disconnect, true},
    {"terminate", terminate, true},
    {"threads", dap_threads, true},
    {"setBreakpoints", dap_set_breakpoints, true},
    {"setFunctionBreakpoints", dap_set_function_breakpoints, true},
    {"setExceptionBreakpoints", dap_set_exception_breakpoints, true},
    {"dataBreakpointInfo", dap_data_breakpoint_info},
    {"setDataBreakpoints", dap_set_data_breakpoints},
    {"stackTrace", dap_stack_trace},
    {"scopes", dap_scopes},
    {"variables", dap_variables},
    {"evaluate", dap_evaluate},
    {"exceptionInfo", exception_info},
};

/* False if it is not one of `requests`, or must wait. */
static bool serve_at_once(DapSession *session, const json_t *request) {
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        if (!field_equals(request, "command", requests[i].command) ||
            (session->is_running && !requests[i].in_mid_run))
            continue;
        json_t *body = NULL;
        Error error;
        if (requests[i].serve(session, json_object_get(request, "arguments"), &body, &error))
            dap_respond(session->link, request, body);
        else
            dap_refuse(session->link, request, error.message);
        return true;
    }
    return false;
}

/* Requests are served in order, so that a client may send a whole script at once. Only a pause may
 * overtake requests that are waiting. It does not overtake a move, since it is then meant
 * for that. */
static bool is_interrupted(void *context) {
    DapSession *session = context;
    json_t *postponed = session->postponed;
    for (json_t *request; (request = dap_receive(session->link, false));)
        json_array_append_new(postponed, request);
    for (size_t i = 0;
         i < json_array_size(postponed) && !find_move(json_array_get(postponed, i));) {
        const json_t *request = json_array_get(postponed, i);
        bool is_its_turn =
            !session->wants_pause && (i == 0 || field_equals(request, "command", "pause"));
        if (is_its_turn && serve_at_once(session, request))
            json_array_remove(postponed, i);
        else
            i++;
    }
    session->is_over |= session->link->has_ended && json_array_size(postponed) == 0;
    return session->wants_pause || session->is_over;
}

static void serve(DapSession *session, const json_t *request) {
    const Move *move = find_move(request);
    session->wants_pause = false;
    if (move)
        serve_move(session, request, move);
    else if (!serve_at_once(session, request))
        dap_refuse(session->link, request, "this debugger has no such request");

    /* A command in the debug console may have moved, or ended the run. */
    Console *console = &session->console;
    bool is_killed = console->has_moved && !session->debugger.has_run;
    if (console->wants_to_quit || is_killed) {
        dap_forget_handles(session);
        debugger_kill(&session->debugger);
        dap_send_event(session->link, "terminated", NULL);
    } else if (console->has_moved) {
        /* A client that believes its thread is still stopped will not turn to another. */
        dap_send_event(
            session->link, "continued",
            json_pack("{si sb}", "threadId", session->stopped_thread, "allThreadsContinued", true));
        announce_stop(session, NULL);
    }
    console->wants_to_quit = console->has_moved = false;
}

static json_t *next_request(DapSession *session) {
    json_t *request = json_incref(json_array_get(session->postponed, 0));
    json_array_remove(session->postponed, 0);
    return request ? request : dap_receive(session->link, true);
}

static void pass_on(void *link, bool is_stderr, const char *bytes, size_t size) {
    dap_send_output(link, is_stderr ? "stderr" : "stdout", bytes, size);
}

void dap_serve(DapLink *link, const json_t *launch, const Debuggee *debuggee) {
    DapSession session = {link, .postponed = json_array()};
    session.stops_on_entry = field_is_true(json_object_get(launch, "arguments"), "stopOnEntry");
    debugger_open(&session.debugger, debuggee,
                  (FrontEnd){{pass_on, link}, is_interrupted, &session});
    session.console.debugger = &session.debugger;
    dap_respond(link, launch, NULL);
    char *greeting = alloc_format("Debugging %s.\n", debuggee->title);
    dap_send_output(link, "console", greeting, strlen(greeting));
    free(greeting);
    dap_send_event(link, "initialized", NULL);

    for (json_t *request; !session.is_over && (request = next_request(&session));
         json_decref(request))
        serve(&session, request);
    dap_forget_handles(&session);
    free(session.handles.items);
    json_decref(session.postponed);
    console_free(&session.console);
    debugger_close(&session.debugger);
}
