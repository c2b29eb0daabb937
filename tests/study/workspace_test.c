/* The loop without `watch`: init, status, list, check, reset, solution and pack. */
#include "learner.h"

#include "study/answers.h"

TestSuite(workspace, .init = use_workspace);

Test(workspace, leads_from_the_skeleton_to_the_next_lab_and_can_be_moved) {
    add_lab("02-again");
    assert_contains(out_of(GRADER("list"), 0), "02-again  absent");
    GRADER("init");
    assert_contains(out_of(run_grader(NULL), 0), "next: read handouts/01-twice.md");
    const char *blank = out_of(GRADER("check"), 1);
    assert_contains(blank, "twice  not started");
    assert_lacks(blank, "error[");

    temp_file("02-again.cu", twice_solution());
    assert_contains(run_grader(NULL).out, "02-again has changes that are not checked");
    assert_contains(out_of(shell("cd playground && grader check"), 0),
                    "02-again is done. Its questions");
    const char *moved = out_of(shell("mkdir moved && cp -R .grader *.cu moved && rm -r .grader && "
                                     "cd moved && grader && ! grep -r \"$OLDPWD\" .grader"),
                               0);
    assert_contains(moved, "*  02-again  done         1 of 1  100 / 100");
    assert_contains(moved, "Then read handouts/01-twice.md");
    assert_refused(GRADER("list"), 2, "not in a workspace");
}

Test(workspace, shows_the_findings_of_a_part_changed_away_from_its_todos) {
    shell("sed -i 's|/\\* TODO 2 \\*/|& int first_of_several_values = 1, second_value = 2, "
          "third = 3;|' course/labs/01-twice/01-twice.cu");
    GRADER("init");
    assert_contains(out_of(GRADER("check"), 1), "twice  not started");
    temp_file("01-twice.cu", replaced(read_text(temp_path("01-twice.cu")), "= 3;", "= 4;"));
    assert_contains(out_of(GRADER("check"), 1), "error[wrong-output]");
}

Test(workspace, takes_a_newer_course_and_keeps_work) {
    add_lab("02-again");
    GRADER("init");
    const char *work = temp_file("01-twice.cu", "my work");
    shell("sed -i '0,/Answer:/s//Answer: ages/' answers.md && "
          "echo '// newer' | tee -a course/labs/*/*.cu");
    add_lab("03-new");
    const char *out = out_of(GRADER("init"), 0);
    assert_contains(out, "Files added: 3. Updated: 1.");
    assert_contains(out, "the course has a newer 01-twice.cu, and yours is kept");
    cr_assert_str_eq(read_text(work), "my work");
    assert_contains(read_text(temp_path("02-again.cu")), "// newer");
    const char *answers = read_text(temp_path("answers.md"));
    assert_contains(answers, "## 01-twice\n\n1. How long\n   does it take?\n\n   Answer: ages\n");
    assert_contains(answers, "## 03-new\n\n1. How long");
    GRADER("init");
    cr_assert_str_eq(read_text(temp_path("answers.md")), answers);
    cr_assert_str_empty(shell("grep -rl 'in\\[i\\]' . --exclude-dir=course --exclude=.std*").out);
}

Test(answers, are_not_taken_from_a_lab_whose_id_starts_the_same) {
    Course course = {0};
    ARRAY_PUSH(course.labs, (Lab){.id = "lab1"});
    ARRAY_PUSH(course.labs, (Lab){.id = "lab10"});
    const char *all = "## lab10\nten\n## Lab1: copies\none\n";
    cr_assert_str_eq(answers_section(all, &course, &course.labs.items[0]),
                     "## Lab1: copies\none\n");
    cr_assert_str_eq(answers_section(all, &course, &course.labs.items[1]), "## lab10\nten\n");
}

Test(workspace, makes_pages_of_handouts) {
    const char *page = read_text(temp_path("handouts/01-twice.html"));
    assert_contains(page, "<title>Twice &lt;b&gt;</title>");
    assert_contains(page, "href=\"02-other.html#top\"");
    assert_contains(page, "href=\"https://example.org/a.md\"");
}

Test(workspace, keeps_a_backup_at_every_reset) {
    temp_file("01-twice.cu", "first");
    assert_contains(out_of(GRADER("reset", "01"), 0), "backups/01-twice.cu.1");
    temp_file("01-twice.cu", "second");
    GRADER("reset", "01-twice.cu");
    assert_lacks(out_of(GRADER("reset", "01"), 0), "backups");
    cr_assert_str_eq(shell("cat backups/*").out, "firstsecond");
    assert_contains(read_text(temp_path("01-twice.cu")), "TODO 1");
    assert_refused(GRADER("reset"), 2, "usage: grader reset LAB");
    assert_refused(GRADER("reset", temp_file("copy.cu", twice_solution())), 2, "not a lab's file");
}

Test(workspace, mends_damaged_progress_and_leaves_a_newer_format_alone) {
    temp_file(".grader/progress.json", "{\"format\": 1, \"hin");
    assert_refused(GRADER("list"), 2, "damaged; `grader init` mends it");
    out_of(GRADER("init"), 0);
    out_of(GRADER("list"), 0);
    assert_contains(read_text(temp_path("backups/progress.json.1")), "\"hin");
    const char *newer = temp_file(".grader/progress.json", "{\"format\": 2}");
    assert_refused(GRADER("init"), 2, "from a newer grader");
    cr_assert_str_eq(read_text(newer), "{\"format\": 2}");
    assert_refused(GRADER("init", "course"), 2, "is the course itself");
}

Test(workspace, shows_solutions_as_the_course_allows) {
    assert_refused(GRADER("solution"), 1, "add --anyway");
    cr_assert(!path_exists(temp_path("solutions")));
    assert_lacks(out_of(GRADER("solution", "--anyway"), 0), "tuned.cu");
    cr_assert_str_eq(read_text(temp_path("solutions/01-twice/par.cu")), twice_solution());

    temp_file("course/course.yaml", "format: 1\nsolutions: after-pass\n");
    assert_refused(GRADER("solution", "--anyway"), 1, "once every part is correct");
    save_answer("", "");
    temp_file("course/solutions/01-twice/tuned.cu", "// the tuned one\n");
    assert_contains(out_of(GRADER("solution"), 0), "solutions/01-twice/tuned.cu");
    assert_contains(read_text(temp_path("solutions/01-twice/compare.html")), "the tuned one");

    temp_file("course.yaml", "format: 1\nsolutions: on-request\n");
    temp_file("course/course.yaml", "format: 1\n");
    assert_refused(GRADER("solution", "--anyway"), 1, "withholds");
    temp_file("course/course.yaml", "format: 1\nsolutions: later\n");
    assert_refused(GRADER("solution"), 2, "on-request, after-pass or withheld, not `later`");
}

Test(workspace, packs_the_file_and_its_answers_and_names_differences) {
    add_lab("02-again");
    GRADER("init");
    save_answer("", "");
    temp_file("course.yaml", "format: 1\ntoolkit: 11\ntiming: {source: measured}\n"
                             "labs: [{id: 1, written_points: 5, parts: {twice: {points: 50}}}]\n");
    shell("sed -i '0,/Answer:/s//Answer: ages/' answers.md");
    const char *out = out_of(GRADER("pack"), 0);
    assert_contains(out, "total  graded  50 / 50");
    assert_lacks(out, "by its own points");
    assert_contains(out, "warning: the course builds with CUDA 11");
    assert_contains(out, "time is measured on a GPU, and here it is modelled");
    assert_contains(out, "hand in hand-in/01-twice.zip");
    out_of(shell("mkdir out && cd out && cmake -E tar xf ../hand-in/01-twice.zip"), 0);
    cr_assert_str_eq(read_text(temp_path("out/01-twice.cu")), twice_solution());
    assert_contains(read_text(temp_path("out/answers.md")), "Answer: ages");
    assert_lacks(read_text(temp_path("out/answers.md")), "02-again");
    assert_refused(GRADER("pack", "--out", "01-twice.cu"), 2, "ends in .zip");
}

Test(workspace, shows_the_courses_score_beside_the_labs_where_they_differ) {
    save_answer("", "");
    temp_file("course.yaml", "format: 1\nlabs: [{id: 1, written_points: 5}]\n");
    assert_lacks(out_of(GRADER("check", "--json"), 0), "in_course");
    temp_file("course.yaml", "format: 1\nlabs: [{id: 1, parts: {twice: {points: 50}}}]\n");
    json_t *record = parse_json(out_of(GRADER("check", "--json"), 0));
    cr_assert_eq(field_number(record, "score"), 100);
    cr_assert_eq(field_number(json_object_get(record, "in_course"), "score"), 50);
    assert_contains(out_of(GRADER("check"), 0), "50 / 50    by its own points and curves");
    assert_contains(GRADER("list").out, "100 / 100 (course: 50 / 50)");
}

Test(workspace, follows_and_packs_the_learners_own_headers) {
    temp_file("mine/all.cuh", twice_solution());
    temp_file("01-twice.cu", "#include \"mine/all.cuh\"\n");
    assert_contains(out_of(GRADER("pack"), 0), "100 / 100");
    out_of(shell("mkdir out && cd out && cmake -E tar xf ../hand-in/01-twice.zip && "
                 "cmp 01-twice.cu ../01-twice.cu && cmp mine/all.cuh ../mine/all.cuh"),
           0);
    assert_contains(GRADER("list").out, "01-twice  done");
    temp_file("mine/all.cuh", "broken");
    assert_contains(GRADER("list").out, "01-twice  edited");
}
