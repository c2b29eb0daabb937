#include "debug/breakpoints.h"

#include <stdlib.h>
#include <string.h>

#include "debug/constants.h"
#include "debug/format.h"

bool breakpoint_is_at(const Breakpoint *breakpoint, const Action *reach) {
    for (size_t i = 0; i < breakpoint->location.starts.count; i++)
        if (breakpoint->location.starts.items[i] == reach)
            return true;
    return false;
}

static void free_breakpoint(Breakpoint *breakpoint) {
    free(breakpoint->text);
    free(breakpoint->condition_text);
    expression_free(breakpoint->condition);
    free((void *)breakpoint->location.starts.items);
    expression_free(breakpoint->watch.expression);
    text_free(&breakpoint->watch.bytes);
    text_free(&breakpoint->watch.shown);
}

bool breakpoint_set_condition(Breakpoint *breakpoint, DebugInfo *info, const char *condition,
                              Error *error) {
    Expression *parsed = NULL;
    if (condition && *condition) {
        parsed = constants_parse(info, condition, error);
        bool is_sound = parsed != NULL;
        for (size_t i = 0; is_sound && i < breakpoint->location.starts.count; i++)
            is_sound = evaluate_check_names(info, breakpoint->location.starts.items[i]->scope,
                                            parsed, error);
        if (!is_sound) {
            expression_free(parsed);
            return false;
        }
    }
    expression_free(breakpoint->condition);
    free(breakpoint->condition_text);
    breakpoint->condition = parsed;
    breakpoint->condition_text = parsed ? alloc_string(condition) : NULL;
    return true;
}

static Breakpoint *add(Breakpoints *breakpoints, DebugInfo *info, Breakpoint *made,
                       const char *condition, Error *error) {
    if (!breakpoint_set_condition(made, info, condition, error)) {
        free_breakpoint(made);
        return NULL;
    }
    made->number = ++breakpoints->last_number;
    made->is_enabled = true;
    ARRAY_PUSH(breakpoints->all, *made);
    return &ARRAY_LAST(breakpoints->all);
}

Breakpoint *breakpoints_add(Breakpoints *breakpoints, DebugInfo *info, CodeLocation location,
                            const char *condition, Error *error) {
    return add(breakpoints, info, &(Breakpoint){.location = location}, condition, error);
}

Breakpoint *breakpoints_find(Breakpoints *breakpoints, unsigned number) {
    for (size_t i = 0; i < breakpoints->all.count; i++)
        if (breakpoints->all.items[i].number == number)
            return &breakpoints->all.items[i];
    return NULL;
}

void breakpoints_delete(Breakpoints *breakpoints, Breakpoint *breakpoint) {
    free_breakpoint(breakpoint);
    size_t later = (size_t)(&ARRAY_LAST(breakpoints->all) - breakpoint);
    memmove(breakpoint, breakpoint + 1, later * sizeof *breakpoint);
    breakpoints->all.count--;
}

void breakpoints_free(Breakpoints *breakpoints) {
    for (size_t i = 0; i < breakpoints->all.count; i++)
        free_breakpoint(&breakpoints->all.items[i]);
    free(breakpoints->all.items);
}

/* ---- Watching. */

/* A variable in a register may be watched before it has a value. */
static bool is_unset_variable(const Viewpoint *view, const Expression *expression) {
    if (expression->kind != NODE_NAME)
        return false;
    const DebugVariable *variable =
        debug_info_variable(view->info, view->entry.scope, expression->name);
    return variable && variable->holding == HELD_IN_CELL;
}

Breakpoint *breakpoints_watch(Breakpoints *breakpoints, const Viewpoint *view, const char *text,
                              const char *condition, Error *error) {
    Expression *expression = constants_parse(view->info, text, error);
    Value value = {0};
    if (!expression)
        return NULL;
    if (!is_unset_variable(view, expression) &&
        !(evaluate(view, expression, &value, error) && value_bytes(view, &value, error))) {
        expression_free(expression);
        return NULL;
    }
    Breakpoint made = {.text = alloc_string(text),
                       .watch = {value, expression, view->thread, stack_call_id(view->entry)}};
    watch_update(&made.watch, view->info, view->world, NULL);
    return add(breakpoints, view->info, &made, condition, error);
}

bool watch_update(Watch *watch, DebugInfo *info, const World *world, Text *before) {
    Viewpoint view = {info, world, watch->thread};
    Value value = watch->value;
    Error error;
    bool belongs_to_call = !value.is_in_memory || world_address_is_local(world, value.address);
    if (belongs_to_call)
        view.entry = stack_find(world, watch->thread, watch->call);
    bool is_readable = !belongs_to_call || view.entry.frame;
    /* Within its call, an expression with no value yet is readable, so its first value is
     * a change. */
    bool has_value =
        is_readable && (value.is_in_memory || evaluate(&view, watch->expression, &value, &error));
    const uint8_t *bytes = has_value ? value_bytes(&view, &value, &error) : NULL;
    if (watch->value.is_in_memory && !bytes)
        is_readable = false;
    size_t size = bytes ? value.type->size : 0;

    bool was_readable = watch->is_readable;
    watch->is_readable = is_readable;
    bool is_same =
        size == watch->bytes.length && (size == 0 || memcmp(bytes, watch->bytes.data, size) == 0);
    if (!is_readable || (was_readable && is_same))
        return false;
    if (before && was_readable)
        text_format(before, "%s", text_string(&watch->shown));
    text_free(&watch->bytes);
    text_free(&watch->shown);
    if (size > 0)
        text_append(&watch->bytes, (const char *)bytes, size);
    if (!bytes || !format_value(&watch->shown, &view, value, 0, &error))
        text_format(&watch->shown, "<no value yet>");
    return was_readable;
}
