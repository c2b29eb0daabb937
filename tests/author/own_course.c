#include "own_course.h"

#include <stdlib.h>

void use_own_course(void) {
    unsetenv(LAYOUT_COURSE_VARIABLE);
    setenv("XDG_STATE_HOME", temp_path("state"), 1);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    output_in(".", "mkdir course && cd course && grader new-lab " LAB_ID, 0);
}

Run run_in(const char *folder, const char *script) {
    const char *build = test_layout()->build.text;
    return run_program(
        LIST("env", "-C", folder, alloc_format("PATH=%s/bin:%s", build, getenv("PATH")),
             alloc_format("XDG_CACHE_HOME=%s/test-cache", build), "bash", "-ec", script));
}

const char *output_in(const char *folder, const char *script, int status) {
    Run run = run_in(folder, script);
    assert_status(run, status);
    return run.out;
}

void edit(const char *file, const char *from, const char *to) {
    temp_file(file, replaced(read_text(temp_path(file)), from, to));
}

const char *place_of(const char *file, const char *words) {
    const char *text = read_text(temp_path(file)), *found = strstr(text, words);
    cr_assert(found != NULL, "%s lacks `%s`", file, words);
    unsigned line = 1;
    for (; text < found; text++)
        line += *text == '\n';
    return alloc_format("%s:%u:", file + strlen("course/"), line);
}
