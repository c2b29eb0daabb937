/* Includes go one way, as docs/architecture.md says. */
#include <glib.h>

#include "testing.h"

/* A folder may include its own headers, and those of the folders before it. */
static const char *const grader[] = {"system", "sandbox", "course", "intake", "build",
                                     "score",  "report",  "study",  "debug",  "class",
                                     "export", "author",  "cli",    NULL};
static const char *const vgpu[] = {"vgpu/ptx",        "vgpu/translate",
                                   "vgpu/exec",       "vgpu/checkers",
                                   "vgpu/provenance", "vgpu/model",
                                   "vgpu/trace",      "vgpu/inquiry",
                                   "vgpu/debug",      "vgpu/protocol",
                                   "vgpu/libraries",  "vgpu/cudart",
                                   "vgpu/device",     NULL};

static void expect_no_include(const char *folder, const char *const *others) {
    for (; *others; others++) {
        Run run = run_program(
            LIST("grep", "-rn", alloc_format("^#include \"%s/", *others), repo_path(folder)));
        cr_expect(run.status == 1, "%s must not include %s:\n%s%s", folder, *others, run.out,
                  run.err);
    }
}

static void expect_in_order(const char *root, const char *const *folders) {
    for (; *folders; folders++)
        expect_no_include(path_join(root, *folders).text, folders + 1);
}

Test(layers, include_only_those_below) {
    expect_in_order("grader", grader);
    expect_in_order("harness", vgpu);
}

Test(layers, keep_the_judge_apart_from_what_runs_with_a_submission) {
    expect_no_include("harness", grader);
    expect_no_include("grader", LIST("vgpu", "runner"));
    expect_no_include("harness/judge", LIST("vgpu", "runner"));
    expect_no_include("harness/vgpu", LIST("judge", "runner"));
    expect_no_include("harness/runner", LIST("judge", "vgpu/device"));
    expect_no_include("harness/vgpu/device", LIST("vgpu/cudart"));
    expect_no_include("harness/vgpu/cudart", LIST("vgpu/checkers", "vgpu/model"));
}

/* Lines of "MODULE OTHER", for each include of another module. x.c and x.h are the module x. */
static const char *includes_under(const char *root) {
    Run run = run_program(LIST("env", "-C", repo_path(root), "grep", "-r", "--include=*.[ch]",
                               "--exclude-dir=template", "^#include \".*\\.h\""));
    assert_status(run, 0);
    GRegex *include =
        g_regex_new("^(.*)\\.[ch]:#include \"(.*)\\.h\".*$", G_REGEX_MULTILINE, 0, NULL);
    char *pairs = g_regex_replace(include, run.out, -1, 0, "\\1 \\2", 0, NULL);
    g_regex_unref(include);
    return pairs;
}

/* tsort fails on a circle, and names its members. */
Test(layers, have_no_circle_of_includes) {
    for (const char *const *root = LIST("grader", "harness"); *root; root++) {
        Run run = run_program(LIST("tsort", temp_file("includes", includes_under(*root))));
        cr_expect(run.status == 0 && strstr(run.out, "support/alloc"), "%s:\n%s", *root, run.err);
    }
}
