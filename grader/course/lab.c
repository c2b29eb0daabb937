#include "course/lab.h"

#include <stdlib.h>
#include <string.h>

bool lab_file_is_of_checks(const char *name) {
    return strcmp(name, "check.c") == 0 || strcmp(name, LAB_REFERENCE_FILE) == 0 ||
           string_has_suffix(name, ".h");
}

long lab_number(const Lab *lab) {
    if (lab->short_name || strspn(lab->id, "0123456789") == 0)
        return -1;
    return strtol(lab->id, NULL, 10);
}

const char *lab_shown(const Lab *lab, const char *path) {
    size_t length = strlen(lab->home.text);
    return text_starts_with(path, lab->home.text) && path[length] == '/' ? path + length + 1 : path;
}

Path lab_tuned_answer(const Lab *lab) {
    return path_join(path_parent(lab->solution.text).text, "tuned.cu");
}

bool lab_is_without_solution(const Lab *lab) {
    return lab->release && !path_exists(lab->solution.text);
}

bool lab_needs_solution(const Lab *lab, const char *purpose, Error *error) {
    return !lab_is_without_solution(lab) ||
           error_set(error, "this is the students' copy of %s, with no solution to %s", lab->id,
                     purpose);
}

void lab_free(Lab *lab) {
    for (size_t i = 0; i < lab->parts.count; i++)
        part_free(&lab->parts.items[i]);
    free(lab->parts.items);
    strings_free(&lab->nvcc_flags);
    strings_free(&lab->files);
    strings_free(&lab->sources);
    strings_free(&lab->included);
    json_decref(lab->release);
    free(lab->short_name);
    free(lab->title);
    free(lab->id);
}
