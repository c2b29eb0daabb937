#include "class/deadline.h"

#include <stdlib.h>
#include <string.h>

#include "intake/matching.h"
#include "system/fields.h"

Deadlines deadlines_open(const Class *class) {
    size_t count = class->policy.extensions.count;
    Deadlines deadlines = {&class->policy, alloc_zeroed(count + 1, sizeof(Person *)),
                           alloc_zeroed(count + 1, sizeof(bool))};
    for (size_t i = 0; i < count; i++) {
        const char *student = class->policy.extensions.items[i].student;
        deadlines.holders[i] = roster_find(&class->roster, &(Identity){"", student, student, ""});
        deadlines.used[i] = deadlines.holders[i] != NULL;
    }
    return deadlines;
}

void deadlines_close(Deadlines *deadlines, json_t *notes) {
    for (size_t i = 0; i < deadlines->policy->extensions.count; i++)
        if (!deadlines->used[i])
            field_add_note(notes, "extension", "`%s` has an extension, but is nobody in the class",
                           deadlines->policy->extensions.items[i].student);
    free(deadlines->holders);
    free(deadlines->used);
}

/* An extension that names nobody in the roster may name an id in a download, or a group. */
static bool is_theirs(const Deadlines *deadlines, size_t index, const json_t *entry,
                      const Person *person) {
    if (deadlines->holders[index])
        return deadlines->holders[index] == person;
    for (const char *const *field = (const char *[]){"student", "name", "email", "group", NULL};
         *field; field++)
        if (strcasecmp(field_text(entry, *field),
                       deadlines->policy->extensions.items[index].student) == 0)
            return true;
    return false;
}

static time_t due_after(const char *written, int days, const char *zone) {
    Moment due;
    Error ignored; /* the course file's dates were checked when it was read */
    moment_parse(written, &due, &ignored);
    due.start.tm_mday += days;
    return moment_last(&due, zone);
}

void deadline_count_days(json_t *entry, time_t due, const LateRule *rule, const char *zone) {
    Moment submitted;
    Error error;
    if (!moment_parse_in(field_text(entry, "submitted"), zone, &submitted, &error))
        field_set_text(entry, "doubt", error.message);
    else if (!submitted.has_offset && !zone)
        field_set_text(entry, "doubt", "its time has no zone; set `timezone` in the course file");
    else if (submitted.whole_day && late_days(rule, due, moment_first(&submitted, zone)) == 0 &&
             late_days(rule, due, moment_last(&submitted, zone)) > 0)
        field_set_text(entry, "doubt",
                       "it came on the day that it was due, at an unknown time; give the time of "
                       "day with --times");
    else
        json_object_set_new(entry, "late_days",
                            json_integer(late_days(rule, due, moment_first(&submitted, zone))));
}

void deadlines_apply(Deadlines *deadlines, const LabPolicy *lab, json_t *entry,
                     const Person *person) {
    const Policy *policy = deadlines->policy;
    time_t due = lab->due ? due_after(lab->due, 0, policy->zone) : 0;
    for (size_t i = 0; i < policy->extensions.count; i++) {
        const Extension *extension = &policy->extensions.items[i];
        if (!is_theirs(deadlines, i, entry, person))
            continue;
        deadlines->used[i] = true;
        if (!lab->due || (extension->lab && extension->lab != lab->lab))
            continue;
        time_t extended =
            due_after(extension->due ? extension->due : lab->due, extension->days, policy->zone);
        due = MAX_OF(due, extended);
        json_object_set_new(entry, "extended", json_true());
    }
    if (!lab->due)
        return;
    field_set_text(entry, "due", moment_format(due, policy->zone).text);
    if (*field_text(entry, "submitted"))
        deadline_count_days(entry, due, &lab->late, policy->zone);
    json_t *written = json_object_get(entry, "written_arrival");
    if (*field_text(written, "submitted"))
        deadline_count_days(written, due, &lab->late, policy->zone);
}
