/* The requests that look: threads, calls, variables and expressions. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "debug/dap_session.h"
#include "debug/describe.h"
#include "debug/format.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    MOST_CHILDREN = 10000 /* in one answer; a client asks for longer arrays in pages */
};

static json_t *take_as_json(Text *text) {
    json_t *string = utf8_json(text_string(text));
    text_free(text);
    return string;
}

/* ---- Threads and calls. */

bool dap_threads(DapSession *session, const json_t *arguments, json_t **body, Error *error) {
    (void)arguments;
    (void)error;
    const World *world = &session->debugger.replay.world;
    ThreadId focus = session->debugger.focus;
    json_t *threads = json_array();
    bool is_in_kernel = !session->is_running && world_block(world, focus);
    for (uint32_t i = 0; is_in_kernel && i < world->launch->threads; i++) {
        ThreadId thread = {focus.launch, focus.block, i};
        Text name = {0};
        describe_thread_id(&name, world->launch, thread);
        if (strcmp(describe_state(world, thread), "running") != 0)
            text_format(&name, ": %s", describe_state(world, thread));
        json_array_append_new(
            threads, json_pack("{sI so}", "id", (json_int_t)i + 1, "name", take_as_json(&name)));
    }
    if (!is_in_kernel)
        json_array_append_new(threads, json_pack("{si ss}", "id", 1, "name", "host"));
    *body = json_pack("{so}", "threads", threads);
    return true;
}

bool dap_stack_trace(DapSession *session, const json_t *arguments, json_t **body, Error *error) {
    (void)error;
    Viewpoint view = debugger_view(&session->debugger, dap_thread_of(session, arguments), 0);
    Stack stack = stack_of(view.world, view.thread);
    uint64_t first = field_whole(arguments, "startFrame");
    uint64_t levels = field_whole(arguments, "levels");
    json_t *frames = json_array();
    for (size_t level = first; level < stack.count && (!levels || level < first + levels);
         level++) {
        view.entry = stack.items[level];
        json_t *frame = json_pack("{sI so si}", "id",
                                  dap_add_handle(session, (Handle){HANDLE_CALL, view, level}),
                                  "name", utf8_json(view.entry.scope->routine->name), "column",
                                  session->link->counts_columns_from_0 ? 0 : 1);
        dap_set_place(session, frame, view.entry.place);
        json_array_append_new(frames, frame);
    }
    *body = json_pack("{so sI}", "stackFrames", frames, "totalFrames", (json_int_t)stack.count);
    free(stack.items);
    return true;
}

bool dap_scopes(DapSession *session, const json_t *arguments, json_t **body, Error *error) {
    static const char *const names[] = {
        [HANDLE_LOCALS] = "Locals", [HANDLE_BUILTINS] = "Thread", [HANDLE_GLOBALS] = "Globals"};
    const Handle *call = dap_find_handle(session, arguments, "frameId", error);
    if (!call)
        return false;
    if (call->kind != HANDLE_CALL)
        return error_set(error, "that frameId is a variable's, and not a frame's");
    Handle scope = {HANDLE_LOCALS, call->view, call->level};
    json_t *scopes = json_array();
    for (; scope.kind <= HANDLE_GLOBALS; scope.kind++)
        json_array_append_new(
            scopes, json_pack("{ss sI sb}", "name", names[scope.kind], "variablesReference",
                              dap_add_handle(session, scope), "expensive", false));
    *body = json_pack("{so}", "scopes", scopes);
    return true;
}

/* ---- Values. */

/* A pointer is opened as the array that runs from there to the end of its memory. */
static Value opened(const Viewpoint *view, Value value) {
    uint64_t address, available;
    Error ignored;
    if (!value.type || value.type->kind != CTYPE_POINTER)
        return value;
    const CType *element = value.type->target;
    if (element->kind == CTYPE_VOID || element->size == 0 ||
        !value_bits(view, value, &address, &ignored) ||
        !world_memory(view->world, view->thread, address, &available) || available < element->size)
        return value;
    /* The stack has no bounds between its variables. */
    uint64_t count = world_address_is_local(view->world, address) ? 1 : available / element->size;
    return value_at(ctypes_array(&view->info->types, element, count), address);
}

/* Adds the value's text under `field`, its type, and how to open it. It takes over the handle's
 * expression. */
static void set_value(DapSession *session, json_t *object, const char *field, Handle handle) {
    Text text = {0};
    Error error;
    if (!format_value(&text, &handle.view, handle.value, 0, &error))
        text_format(&text, "<%s>", error.message);
    json_object_set_new(object, field, take_as_json(&text));
    ctype_append_name(&text, handle.value.type);
    json_object_set_new(object, "type", take_as_json(&text));

    handle.kind = HANDLE_VALUE;
    handle.value = opened(&handle.view, handle.value);
    const CType *type = handle.value.type;
    bool has_children = type && (type->kind == CTYPE_STRUCT || type->kind == CTYPE_ARRAY);
    json_object_set_new(object, "variablesReference",
                        json_integer(has_children ? dap_add_handle(session, handle) : 0));
    if (has_children && type->kind == CTYPE_ARRAY)
        json_object_set_new(object, "indexedVariables",
                            json_integer((json_int_t)MIN_OF(type->count, (uint64_t)INT32_MAX)));
    if (!has_children)
        free(handle.expression);
}

char *dap_child_expression(const Handle *parent, const char *name) {
    if (parent->kind != HANDLE_VALUE)
        return alloc_string(name);
    const char *whole = parent->expression;
    bool is_plain = !strpbrk(whole, "*&+-@?( ");
    if (name[0] == '<') /* a base class, whose members are reached as the whole's own */
        return alloc_string(whole);
    return alloc_format(is_plain ? "%s%s%s" : "(%s)%s%s", whole, name[0] == '[' ? "" : ".", name);
}

static void add_child(DapSession *session, json_t *children, const Handle *parent, const char *name,
                      Value value) {
    char *expression = dap_child_expression(parent, name);
    json_t *child =
        json_pack("{so so}", "name", utf8_json(name), "evaluateName", utf8_json(expression));
    set_value(session, child, "value",
              (Handle){HANDLE_VALUE, parent->view, parent->level, value, expression});
    json_array_append_new(children, child);
}

static void add_variable(DapSession *session, json_t *children, const Handle *scope,
                         const DebugVariable *variable) {
    Value value;
    if (value_of_variable(&scope->view, variable, &value) == VARIABLE_FOUND) {
        add_child(session, children, scope, variable->name, value);
        return;
    }
    Text absence = {0};
    format_variable(&absence, &scope->view, variable, true);
    json_array_append_new(children,
                          json_pack("{so so si}", "name", utf8_json(variable->name), "value",
                                    take_as_json(&absence), "variablesReference", 0));
}

static void add_builtins(DapSession *session, json_t *children, const Handle *scope) {
    static const char *const builtins[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    Value value;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (value_of_builtin(&scope->view, builtins[i], &value))
            add_child(session, children, scope, builtins[i], value);
}

static void add_globals(DapSession *session, json_t *children, const Handle *scope) {
    const DebugVariables *globals = &scope->view.entry.frame->function->module->globals;
    for (size_t i = 0; i < globals->count; i++)
        add_variable(session, children, scope, &globals->items[i]);
}

static void add_locals(DapSession *session, json_t *children, const Handle *scope,
                       bool parameters) {
    VariableList variables = variables_in_view(&scope->view, parameters);
    for (size_t i = 0; i < variables.count; i++)
        add_variable(session, children, scope, variables.items[i]);
    free((void *)variables.items);
}

static void add_scope(DapSession *session, json_t *children, const Handle *scope) {
    if (scope->kind == HANDLE_BUILTINS) {
        add_builtins(session, children, scope);
    } else if (scope->kind == HANDLE_GLOBALS) {
        add_globals(session, children, scope);
    } else if (scope->kind == HANDLE_LOCALS) {
        add_locals(session, children, scope, true);
        add_locals(session, children, scope, false);
    }
}

static void add_part(DapSession *session, json_t *children, const Handle *whole, const char *name,
                     const Member *member) {
    Value part;
    Error ignored;
    if (value_member(&whole->view, whole->value, member, &part, &ignored))
        add_child(session, children, whole, name, part);
}

static void add_members(DapSession *session, json_t *children, const Handle *whole) {
    for (size_t i = 0; i < whole->value.type->members.count; i++) {
        const Member *member = &whole->value.type->members.items[i];
        char *base = alloc_format("<%s>", member->type->name ? member->type->name : "");
        add_part(session, children, whole, member->name ? member->name : base, member);
        free(base);
    }
}

static void add_elements(DapSession *session, json_t *children, const Handle *array,
                         const json_t *arguments) {
    const CType *element = array->value.type->target;
    uint64_t first = field_whole(arguments, "start");
    uint64_t count = field_whole(arguments, "count");
    if (count == 0 || count > MOST_CHILDREN)
        count = MOST_CHILDREN;
    for (uint64_t i = first; i < MIN_OF(first + count, array->value.type->count); i++) {
        char name[32];
        SET_FIELD(name, "[%" PRIu64 "]", i);
        add_part(session, children, array, name, &(Member){NULL, element, i * element->size});
    }
}

bool dap_variables(DapSession *session, const json_t *arguments, json_t **body, Error *error) {
    const Handle *found = dap_find_handle(session, arguments, "variablesReference", error);
    if (!found)
        return false;
    Handle parent = *found; /* the handles are about to grow */
    bool is_array = parent.kind == HANDLE_VALUE && parent.value.type->kind == CTYPE_ARRAY;
    json_t *children = json_array();
    *body = json_pack("{so}", "variables", children);
    if (field_equals(arguments, "filter", is_array ? "named" : "indexed"))
        return true;
    if (is_array)
        add_elements(session, children, &parent, arguments);
    else if (parent.kind == HANDLE_VALUE)
        add_members(session, children, &parent);
    else
        add_scope(session, children, &parent);
    return true;
}

/* ---- Expressions. */

/* In the debug console, text that is not an expression may be one of the prompt's commands. */
static bool run_as_command(DapSession *session, const Handle *call, const char *text, json_t **body,
                           Error *error) {
    Debugger *debugger = &session->debugger;
    if (!console_is_command(text))
        return false;
    debugger->focus = call->view.thread;
    debugger->level = call->level;
    session->is_running = true;
    bool ok = console_execute(&session->console, text, error);
    session->is_running = false;
    char *output = console_take_output(&session->console);
    if (ok)
        *body =
            json_pack("{so si}", "result", utf8_json(g_strchomp(output)), "variablesReference", 0);
    free(output);
    return ok;
}

bool dap_evaluate(DapSession *session, const json_t *arguments, json_t **body, Error *error) {
    Handle call = {HANDLE_CALL, debugger_selected_view(&session->debugger),
                   session->debugger.level};
    if (field_whole(arguments, "frameId") > 0) {
        const Handle *found = dap_find_handle(session, arguments, "frameId", error);
        if (!found)
            return false;
        call = (Handle){HANDLE_CALL, found->view, found->level};
    }
    const char *text = field_text(arguments, "expression");
    if (!evaluate_text(&call.view, text, &call.value, error) ||
        !value_bytes(&call.view, &call.value, error))
        return field_equals(arguments, "context", "repl") &&
               run_as_command(session, &call, text, body, error);
    call.expression = alloc_string(text);
    *body = json_object();
    set_value(session, *body, "result", call);
    return true;
}
