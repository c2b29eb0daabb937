#include "debug/dap_session.h"

#include <stdlib.h>

#include "system/fields.h"
#include "system/utf8.h"

json_int_t dap_add_handle(DapSession *session, Handle handle) {
    ARRAY_PUSH(session->handles, handle);
    return (json_int_t)session->handles.count;
}

const Handle *dap_find_handle(const DapSession *session, const json_t *arguments, const char *field,
                              Error *error) {
    uint64_t index = field_whole(arguments, field) - 1;
    if (index < session->handles.count)
        return &session->handles.items[index];
    SET_FIELD(error->message, "that %s is not from this stop", field);
    return NULL;
}

void dap_forget_handles(DapSession *session) {
    for (size_t i = 0; i < session->handles.count; i++)
        free(session->handles.items[i].expression);
    session->handles.count = 0;
}

ThreadId dap_thread_of(const DapSession *session, const json_t *arguments) {
    ThreadId thread = session->debugger.focus;
    const Launch *launch = session->debugger.replay.world.launch;
    uint64_t index = field_whole(arguments, "threadId") - 1;
    if (launch && index < launch->threads)
        thread.thread = (uint32_t)index;
    return thread;
}

char *dap_path_of(const DapSession *session, const SourceFile *file) {
    return g_canonicalize_filename(file->name, session->debugger.debuggee->folder);
}

void dap_set_place(const DapSession *session, json_t *object, SourcePlace place) {
    char *path = dap_path_of(session, place.file);
    json_object_set_new(
        object, "source",
        json_pack("{so so}", "name", utf8_json(path_name(path)), "path", utf8_json(path)));
    json_object_set_new(object, "line",
                        json_integer(place.line - session->link->counts_lines_from_0));
    g_free(path);
}
