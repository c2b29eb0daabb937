/* What the files of the debug adapter share.
 *
 * The protocol's threads are those of the block in focus, numbered from 1. Outside a kernel there
 * is one thread, which stands for the host. */
#ifndef DEBUG_DAP_SESSION_H
#define DEBUG_DAP_SESSION_H

#include "debug/console.h"
#include "debug/dap_link.h"

/* What a frame's id or a variablesReference stands for. They count from 1, and last until the
 * debugger moves. */
typedef struct {
    enum {
        HANDLE_CALL,
        HANDLE_LOCALS,
        HANDLE_BUILTINS,
        HANDLE_GLOBALS,
        HANDLE_VALUE,
    } kind;
    Viewpoint view;
    size_t level;
    Value value;
    char *expression; /* that gives the value */
} Handle;

typedef struct {
    DapLink *link;
    Debugger debugger;
    Console console;
    ARRAY_OF(Handle) handles;
    json_t *postponed; /* requests that came while the program ran */
    bool stops_on_entry, is_running, wants_pause, is_over;
    int stopped_thread; /* the client's number for the one that it was last told of */
} DapSession;

/* Sets the response's body. False, with the cause, refuses the request. */
typedef bool DapRequest(DapSession *session, const json_t *arguments, json_t **body, Error *error);

/* dap_views.c */
DapRequest dap_threads, dap_stack_trace, dap_scopes, dap_variables, dap_evaluate;
/* dap_breakpoints.c */
DapRequest dap_set_breakpoints, dap_set_function_breakpoints, dap_set_exception_breakpoints,
    dap_data_breakpoint_info, dap_set_data_breakpoints;

#define DAP_FINDINGS_FILTER "findings"

/* The thread that the request names, in the block in focus. */
ThreadId dap_thread_of(const DapSession *session, const json_t *arguments);
/* Gives its number. The session takes over its expression. */
json_int_t dap_add_handle(DapSession *session, Handle handle);
/* Null, with the cause, if that field of the arguments is no handle. */
const Handle *dap_find_handle(const DapSession *session, const json_t *arguments, const char *field,
                              Error *error);
void dap_forget_handles(DapSession *session);
/* The expression for the child of that name, for the caller to free. */
char *dap_child_expression(const Handle *parent, const char *name);
/* Adds "source" and "line" to an object. */
void dap_set_place(const DapSession *session, json_t *object, SourcePlace place);
/* The absolute path of the file, for the caller to free with g_free. */
char *dap_path_of(const DapSession *session, const SourceFile *file);

#endif
