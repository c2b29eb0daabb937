/* A workspace in which something has changed the JSON. A path starts at "progress" or "record". */
#include "fuzz.h"
#include "report/feedback.h"
#include "report/json_text.h"
#include "study/focus.h"
#include "study/hints.h"
#include "study/standing.h"

#define RECORD WORKSPACE_STATE "/01-scale.json"

static json_t *original(const char *name) {
    return json_load_file(path_join(fuzz_fixture("workspace").text, name).text, 0, NULL);
}

static Path write_workspace(const uint8_t *bytes, size_t size) {
    Path folder = fuzz_copy("workspace");
    json_t *progress = original(WORKSPACE_PROGRESS), *record = original(RECORD);
    json_t *root = json_pack("{so so}", "progress", progress, "record", record);
    fuzz_change(root, bytes, size);
    FUZZ_REQUIRE(json_dump_file(progress, path_join(folder.text, WORKSPACE_PROGRESS).text, 0) ==
                     0 &&
                 json_dump_file(record, path_join(folder.text, RECORD).text, 0) == 0);
    json_decref(root);
    return folder;
}

static void view_record(Workspace *workspace, const Lab *lab, const json_t *record) {
    json_t *first = focus_on_first(record, workspace, lab);
    fuzz_view(feedback_append_record, first);
    json_decref(first);
    Layout layout;
    Text text = {0};
    Error error;
    FUZZ_REQUIRE(layout_find(&layout, &error));
    hints_reveal(&text, workspace, &layout, lab, record, 0, &error);
    fuzz_show(&text);
}

static void view_all(Workspace *workspace) {
    const Lab *lab = workspace_current(workspace);
    Text text = {0};
    standing_append_list(&text, workspace);
    standing_append_next(&text, workspace, lab);
    fuzz_show(&text);
    json_t *list = standing_list(workspace), *record = workspace_record(workspace, lab);
    fuzz_view(json_text_append, list);
    if (record)
        view_record(workspace, lab, record);
    json_decref(list);
    json_decref(record);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    Workspace workspace;
    Error error;
    if (workspace_open(&workspace, write_workspace(bytes, size).text, fuzz_course(), &error))
        view_all(&workspace);
    workspace_close(&workspace);
    return 0;
}
