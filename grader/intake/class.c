#include "intake/class.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "intake/encoding.h"
#include "intake/identify.h"
#include "intake/source.h"
#include "system/utf8.h"

enum {
    MAX_DEPTH = 12
};

/* Something handed in that is, or may hold, an answer. */
typedef struct {
    char *student, *path, *name;
    const Lab *lab; /* null if unknown */
    char *problem;  /* why it cannot be graded; null if it can */
    Digest content;
} Item;

typedef struct {
    const Course *course;
    Path ignored;
    Strings students;
    ARRAY_OF(Item) items;
} Survey;

typedef ARRAY_OF(const Item *) Items;

static bool is_archive(const char *name) {
    static const char *const suffixes[] = {".zip", ".tar", ".tgz", ".gz", ".bz2",
                                           ".xz",  ".7z",  ".rar", ".zst"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (string_has_suffix(name, suffixes[i]))
            return true;
    return false;
}

static bool is_misnamed_source(const char *name) {
    return string_has_suffix(name, ".cu.txt") || string_has_suffix(name, ".cpp") ||
           string_has_suffix(name, ".c") || string_has_suffix(name, ".ipynb");
}

static void add_item(Survey *survey, const char *student, const char *path, const char *name,
                     const char *problem) {
    Item item = {.student = alloc_string(student),
                 .path = alloc_string(path),
                 .name = alloc_string(name),
                 .lab = identify_by_name(survey->course, name),
                 .problem = problem ? alloc_format("%s %s", name, problem) : NULL};
    Source source;
    Error error;
    if (!problem && source_load(&source, path, name, &error)) {
        const char *text = source.files.items[0].text;
        digest_add_string(&item.content, text);
        item.lab = identify(survey->course, name, text);
        source_free(&source);
    } else if (!problem) {
        item.problem = alloc_string(error.message);
    }
    ARRAY_PUSH(survey->items, item);
}

static bool is_passed_over(const Survey *survey, const char *path) {
    return strcmp(path_name(path), "__MACOSX") == 0 ||
           (path_is_folder(path) && strcmp(path_resolve(path).text, survey->ignored.text) == 0);
}

/* Links are never followed: one could lead to a solution, or to a classmate's file. */
static void visit(Survey *survey, const char *student, const char *path, const char *name,
                  int depth) {
    struct stat status;
    Strings children = {0};
    Error error;
    if (lstat(path, &status) != 0)
        add_item(survey, student, path, name, "cannot be read");
    else if (S_ISLNK(status.st_mode) && (string_has_suffix(path, ".cu") || path_is_folder(path)))
        add_item(survey, student, path, name, "is a link, which is not followed");
    else if (S_ISDIR(status.st_mode)) {
        if (depth > MAX_DEPTH || !folder_list(path, &children, &error))
            add_item(survey, student, path, name, "is a folder that cannot be read");
    } else if (string_has_suffix(path, ".cu"))
        add_item(survey, student, path, name, NULL);
    else if (is_archive(path))
        add_item(survey, student, path, name, "is an archive; unpack it");
    else if (is_misnamed_source(path))
        add_item(survey, student, path, name,
                 "may be the answer, but its name does not end in .cu");

    for (size_t i = 0; i < children.count; i++) {
        char *child_path = alloc_string(path_join(path, children.items[i]).text);
        char *child_name =
            alloc_format("%s%s%s", depth > 0 ? name : "", depth > 0 ? "/" : "", children.items[i]);
        if (!is_passed_over(survey, child_path))
            visit(survey, student, child_path, child_name, depth + 1);
        free(child_path);
        free(child_name);
    }
    strings_free(&children);
}

/* Unpacking a Windows archive leaves names that are not UTF-8, and they must stay distinct. */
static char *student_of(const char *name, bool is_folder) {
    const char *suffix = is_folder ? NULL : strrchr(name, '.');
    char *student = alloc_substring(name, suffix ? (size_t)(suffix - name) : strlen(name));
    char *converted = utf8_is_valid(student) ? NULL : encoding_clean(student, strlen(student));
    free(converted ? student : NULL);
    return converted ? converted : student;
}

static void visit_student(Survey *survey, const char *folder, const char *name) {
    Path path = path_join(folder, name);
    if (is_passed_over(survey, path.text))
        return;
    bool is_folder = path_is_folder(path.text);
    char *student = student_of(name, is_folder);
    size_t before = survey->items.count;
    visit(survey, student, path.text, name, 0);
    if ((is_folder || survey->items.count > before) && !strings_contain(&survey->students, student))
        STRINGS_ADD(&survey->students, student);
    free(student);
}

static Digest skeleton_content(const Lab *lab) {
    Digest content = {0};
    Source skeleton;
    Error ignored;
    if (source_load(&skeleton, lab->skeleton.text, lab->id, &ignored))
        digest_add_string(&content, skeleton.files.items[0].text);
    source_free(&skeleton);
    return content;
}

static bool has_content(const Item *item, const Digest *content) {
    return !item->problem && strcmp(item->content.hex, content->hex) == 0;
}

/* A student's items for `lab`, or for no known lab if that is null; copies count once. */
static Items items_for(const Survey *survey, const char *student, const Lab *lab) {
    Items found = {0};
    for (size_t i = 0; i < survey->items.count; i++) {
        const Item *item = &survey->items.items[i];
        bool wanted = item->lab == lab && strcmp(item->student, student) == 0;
        for (size_t j = 0; wanted && j < found.count; j++)
            wanted = !has_content(item, &found.items[j]->content);
        if (wanted)
            ARRAY_PUSH(found, item);
    }
    return found;
}

/* An untouched skeleton beside another file is no rival to it. */
static void drop_skeleton(Items *candidates, const Lab *lab) {
    Digest skeleton = skeleton_content(lab);
    for (size_t i = 0; i < candidates->count && candidates->count > 1; i++)
        if (has_content(candidates->items[i], &skeleton))
            candidates->items[i] = candidates->items[--candidates->count];
}

static void explain_rivals(const Items *candidates, ClassEntry *entry) {
    Strings names = {0};
    for (size_t i = 0; i < candidates->count; i++)
        STRINGS_ADD(&names, candidates->items[i]->name);
    char *list = strings_join(&names, ", ");
    SET_FIELD(entry->reason.message, "%zu files could be the answer; keep one of %s",
              candidates->count, list);
    free(list);
    strings_free(&names);
}

static ClassEntry choose(const Survey *survey, const char *student, const Lab *lab, bool sole_lab) {
    ClassEntry entry = {.student = alloc_string(student), .lab = lab, .state = ENTRY_UNCLEAR};
    Items candidates = items_for(survey, student, lab);
    if (candidates.count > 1)
        drop_skeleton(&candidates, lab);
    if (candidates.count == 0)
        candidates = items_for(survey, student, NULL);
    const Item *first = candidates.count > 0 ? candidates.items[0] : NULL;
    if (!first) {
        entry.state = ENTRY_MISSING;
    } else if (candidates.count > 1) {
        explain_rivals(&candidates, &entry);
    } else if (first->problem) {
        SET_FIELD(entry.reason.message, "%s", first->problem);
    } else if (!first->lab && !sole_lab) {
        SET_FIELD(entry.reason.message, "%s matches no lab; if it answers this one, name it %s.cu",
                  first->name, lab->id);
    } else {
        entry.state = ENTRY_FOUND;
        entry.path = alloc_string(first->path);
        entry.name = alloc_string(first->name);
    }
    free(candidates.items);
    return entry;
}

static bool was_handed_in(const Survey *survey, const Lab *lab) {
    for (size_t i = 0; i < survey->items.count; i++)
        if (survey->items.items[i].lab == lab)
            return true;
    return false;
}

static void add_entries(Class *class, const Survey *survey, const Lab *only) {
    ARRAY_OF(const Lab *) labs = {0};
    for (size_t i = 0; i < survey->course->labs.count; i++) {
        const Lab *lab = &survey->course->labs.items[i];
        if (only ? lab == only : was_handed_in(survey, lab))
            ARRAY_PUSH(labs, lab);
    }
    for (size_t i = 0; i < survey->students.count; i++)
        for (size_t j = 0; j < labs.count; j++)
            ARRAY_PUSH(*class,
                       choose(survey, survey->students.items[i], labs.items[j], labs.count == 1));
    free(labs.items);
}

static void survey_free(Survey *survey) {
    for (size_t i = 0; i < survey->items.count; i++) {
        Item *item = &survey->items.items[i];
        free(item->student);
        free(item->path);
        free(item->name);
        free(item->problem);
    }
    free(survey->items.items);
    strings_free(&survey->students);
}

bool class_read(Class *class, const char *folder, const Course *course, const Lab *only,
                const char *ignored, Error *error) {
    *class = (Class){0};
    if (path_exists(folder) && !path_is_folder(folder))
        return error_set(error,
                         is_archive(folder)
                             ? "%s is an archive; unpack it and give the folder"
                             : "%s is not a folder; for one file, use `grader check`",
                         folder);
    Strings names = {0};
    if (!folder_list(folder, &names, error))
        return false;
    Survey survey = {.course = course, .ignored = path_resolve(ignored)};
    for (size_t i = 0; i < names.count; i++)
        visit_student(&survey, folder, names.items[i]);
    strings_sort(&survey.students);
    add_entries(class, &survey, only);
    bool has_students = survey.students.count > 0;
    survey_free(&survey);
    strings_free(&names);
    if (!has_students)
        return error_set(error, "%s has no students; give each a folder or a .cu file", folder);
    return class->count > 0 ||
           error_set(error, "no file in %s matches a lab; name the lab with --lab", folder);
}

void class_free(Class *class) {
    for (size_t i = 0; i < class->count; i++) {
        free(class->items[i].student);
        free(class->items[i].path);
        free(class->items[i].name);
    }
    free(class->items);
    *class = (Class){0};
}
