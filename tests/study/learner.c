#include "learner.h"

#include <stdlib.h>

#include "system/utf8.h"

void use_workspace(void) {
    Run copy = run_program(LIST("cp", "-R", repo_path("tests/study/course"), "course"));
    assert_status(copy, 0);
    setenv(LAYOUT_COURSE_VARIABLE, temp_path("course"), 1);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    Run init = GRADER("init", ".");
    assert_status(init, 0);
}

void add_lab(const char *id) {
    Run copy = shell(alloc_format("id=%s; cd course && cp -R labs/01-twice labs/$id && "
                                  "mv labs/$id/01-twice.cu labs/$id/$id.cu && "
                                  "cp -R solutions/01-twice solutions/$id && "
                                  "cp handouts/01-twice.md handouts/$id.md",
                                  id));
    assert_status(copy, 0);
}

const char *twice_solution(void) {
    return read_text(repo_path("tests/study/course/solutions/01-twice/solution.cu"));
}

void save_answer(const char *from, const char *to) {
    temp_file("01-twice.cu", replaced(twice_solution(), from, to));
}

const char *need_program(const char *const *names) {
    Path found;
    for (const char *const *name = names; *name; name++)
        if (path_find_program(*name, &found))
            return *name;
    cr_assert(!getenv("CUDA_LABS_TEST_ALL"), "%s is not installed", *names);
    cr_skip_test("%s is not installed", *names);
    return NULL;
}

Run shell(const char *command) {
    const char *build = test_layout()->build.text;
    return run_program(LIST("env", alloc_format("PATH=%s/bin:%s", build, getenv("PATH")),
                            alloc_format("XDG_CACHE_HOME=%s/test-cache", build), "bash", "-c",
                            command));
}

void assert_fits_80_columns(const char *text) {
    Strings lines = strings_split(text, '\n');
    for (size_t i = 0; i < lines.count; i++)
        cr_assert(utf8_width(lines.items[i]) <= 80, "too wide: %s", lines.items[i]);
}

const char *out_of(Run run, int status) {
    assert_status(run, status);
    return run.out;
}
