#include "study/todos.h"

#include <string.h>

Outlines todos_read(const Workspace *workspace, const Lab *lab) {
    return (Outlines){.skeleton = outline_of_file(lab->skeleton.text),
                      .answer = outline_of_file(workspace_lab_file(workspace, lab).text)};
}

void todos_free(Outlines *outlines) {
    outline_free(&outlines->skeleton);
    outline_free(&outlines->answer);
}

const Part *todos_find_part(const Lab *lab, const char *name) {
    for (size_t i = 0; i < lab->parts.count; i++)
        if (strcmp(lab->parts.items[i].name, name) == 0)
            return &lab->parts.items[i];
    return NULL;
}

const char *todos_function(const Outlines *outlines, const Todo *todo) {
    const OutlineTodo *comment = outline_todo(&outlines->skeleton, todo->id);
    return comment ? outline_function_at(&outlines->skeleton, comment->line) : "";
}

bool todos_is_untouched(const Outlines *outlines, const Todo *todo) {
    return outline_is_untouched(&outlines->skeleton, todo->id, &outlines->answer);
}

static bool is_unchanged(const Outlines *outlines, const char *function) {
    return outline_keeps_function(&outlines->skeleton, function, &outlines->answer);
}

bool todos_part_is_untouched(const Workspace *workspace, const Lab *lab, const char *name) {
    const Part *part = todos_find_part(lab, name);
    if (!part || part->todos.count == 0)
        return false;
    Outlines outlines = todos_read(workspace, lab);
    /* A TODO may ask for a change some way from its comment, so whole functions are compared. */
    bool is_untouched = is_unchanged(&outlines, name);
    for (size_t i = 0; is_untouched && i < part->todos.count; i++) {
        const Todo *todo = &part->todos.items[i];
        is_untouched = todos_is_untouched(&outlines, todo) &&
                       is_unchanged(&outlines, todos_function(&outlines, todo));
    }
    todos_free(&outlines);
    return is_untouched;
}
