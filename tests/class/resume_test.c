/* Kills, full disks and two graders at once. */
#include <stdlib.h>

#include "classroom.h"

static void set_up(void) {
    use_two_labs();
    setenv("GRADER", path_join(test_layout()->build.text, "bin/grader").text, 1);
    setenv("XDG_CACHE_HOME", path_join(test_layout()->build.text, "test-cache").text, 1);
}

TestSuite(resume, .init = set_up);

Test(resume, goes_on_after_a_kill_and_shares_a_folder) {
    temp_file("class/a/" ONE ".cu", WRONG);
    temp_file("class/b/" ONE ".cu", "does not compile");
    temp_file("class/c/" ONE ".cu", "nor does this");
    shell("grade=(\"$GRADER\" grade class --out out --jobs 1 --backend virtual)\n"
          "\"${grade[@]}\" & until compgen -G 'out/store/runs/*.json'; do kill -0 $!; sleep 0.02; "
          "done\n"
          "kill -9 $!; wait $! || true; ls out/store/runs | wc -l >done; test ! -e out/grades.csv\n"
          "\"${grade[@]}\" 2>first & \"${grade[@]}\" 2>second; wait $!; cat first second >both");
    assert_grades("a graded 40; b build-failed 0; c build-failed 0; ");
    const char *said = read_text(temp_path("both")), *grading = strstr(said, "Grading ");
    cr_assert(grading && !strstr(grading + 1, "Grading "), "%s", said);
    cr_assert(string_number_after(said, "Grading ") +
                      string_number_after(read_text(temp_path("done")), "") ==
                  3,
              "%s", said);
    assert_contains(said, "s left");
}

Test(resume, gives_the_same_files_after_a_kill_at_any_moment) {
    forbid_compiling();
    for (int i = 0; i < 60; i++)
        temp_file(path_format("class/s%d/" ONE ".cu", i).text, i % 2 ? RIGHT : WRONG);
    shell("cp -r out clean; \"$GRADER\" grade class --seed 1 --out clean\n"
          "for ms in $(seq 2 4 70); do timeout -s KILL \"${ms}e-3\" \"$GRADER\" grade class --seed "
          "1 --out "
          "out || true; done\n"
          "\"$GRADER\" grade class --seed 1 --out out; diff -r -x '.partial*' clean out");
}

Test(resume, redoes_only_what_changed_or_is_damaged) {
    temp_file("class/a/" ONE ".cu", RIGHT);
    temp_file("class/b/" ONE ".cu", WRONG);
    GRADE("class");
    forbid_compiling();
    shell("sed -i 's/points: 60/points: 80/' course/labs/" ONE
          "/lab.yaml; echo x >out/students/a/" ONE ".json");
    Run run = GRADE("class");
    assert_status(run, 0);
    assert_record(stored_record("a", ONE), "graded", 120);
    assert_contains(GRADE("class", "--seed", "2").err, "no nvcc");
    assert_contains(GRADE("class", "--again").err, "no nvcc");
    shell("cp -r course before; echo >>course/solutions/" ONE "/solution.cu");
    assert_contains(GRADE("class").err, "no nvcc");
    shell(
        "rm -r course; mv before course; truncate -s 50 $(grep -l wrong-output out/store/runs/*)");
    unsetenv("CUDACXX");
    assert_contains(GRADE("class").err, "Grading 1 file");
    assert_grades("a graded 120; b graded 40; ");
}

Test(resume, goes_on_after_a_full_disk) {
    forbid_compiling();
    for (int i = 0; i < 20; i++)
        temp_file(path_format("class/s%d/" ONE ".cu", i).text, i % 2 ? RIGHT : WRONG);
    temp_file(
        "fill.sh",
        "cp -r out/store/runs runs; mkdir -p small/out/store; cp -r runs small/out/store\n"
        "for kib in 0 8 40 200; do\n"
        "  rm -f small/filler; cat /dev/zero >small/filler || truncate -s -${kib}K small/filler\n"
        "  \"$GRADER\" grade class --seed 1 --out small/out 2>said && exit 1; grep 'No space left' "
        "said\n"
        "done\n"
        "rm small/filler; \"$GRADER\" grade class --seed 1 --out small/out\n"
        "\"$GRADER\" grade class --seed 1 --out out; diff -r out small/out\n");
    shell("mkdir small; bwrap --unshare-user --dev-bind / / --size 16000000 --tmpfs \"$PWD/small\" "
          "bash -e fill.sh");
}

Test(resume, blames_nobody_for_a_full_scratch_disk) {
    temp_file("class/a/" ONE ".cu", RIGHT);
    shell("mkdir small; TMPDIR=$PWD/small bwrap --unshare-user --dev-bind / / --size 48000000 "
          "--tmpfs \"$PWD/small\" "
          "\"$GRADER\" grade class --out out --backend virtual --no-sandbox 2>said || test $? = 3");
    assert_contains(read_text(temp_path("said")),
                    "less than 64 MiB free; run the same command again");
    assert_contains(GRADER("review", "out").out, "not been graded yet");
}
