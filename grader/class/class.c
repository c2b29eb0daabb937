#include "class/class.h"

#include "intake/roster_file.h"
#include "system/blobs.h"
#include "system/fields.h"

static Path copy_path(const Class *class, const json_t *kept) {
    return blobs_path(class->store.blobs.text, field_text(kept, "sha256"));
}

bool class_load_sheet(const Class *class, const json_t *kept, const Lab *lab, Roster *sheet,
                      Error *error) {
    return roster_load(sheet, copy_path(class, kept).text, field_text(kept, "path"), class->course,
                       lab, error);
}

bool class_reload(Class *class, Error *error) {
    const json_t *course_file = json_object_get(class->store.ledger, "course_file");
    const json_t *roster = json_object_get(class->store.ledger, "roster");
    policy_free(&class->policy);
    roster_free(&class->roster);
    return policy_load(&class->policy, course_file ? copy_path(class, course_file).text : NULL,
                       class->course, error) &&
           (!roster || class_load_sheet(class, roster, NULL, &class->roster, error));
}

bool class_open(Class *class, const char *root, StoreMode mode, const Course *course,
                Error *error) {
    *class = (Class){.course = course};

    return store_open(&class->store, root, mode, error) &&
           (mode == STORE_CREATE || class_reload(class, error));
}

bool class_open_dry_run(Class *class, const char *root, StoreMode mode, const Course *course,
                        Error *error) {
    *class = (Class){.store = store_at(root), .course = course};
    return (mode == STORE_CREATE || store_must_exist(root, error)) &&
           store_open_dry_run(&class->store, root, error) &&
           (mode == STORE_CREATE || class_reload(class, error));
}

void class_close(Class *class) {
    policy_free(&class->policy);
    roster_free(&class->roster);
    store_close(&class->store);
}
