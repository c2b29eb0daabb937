/* Submissions that try to hurt the run. Each is bounded, so that a limit that fails harms nothing.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "classroom.h"

static void set_up(void) {
    use_two_labs();
    /* An outer cap, above the sandbox's own limits. A lower one stays. */
    setrlimit(RLIMIT_CPU, &(struct rlimit){400, 400});
#ifndef __SANITIZE_ADDRESS__
    setrlimit(RLIMIT_DATA, &(struct rlimit){(rlim_t)8 << 30, (rlim_t)8 << 30});
#endif
}

TestSuite(hostile, .init = set_up);

/* The right answer, with those statements at the start of its two parts. */
static void hand_in(const char *student, const char *first, const char *second) {
    const char *source =
        replaced(RIGHT, "    twice_kernel<<<", alloc_format("%s\n    twice_kernel<<<", first));
    source = replaced(source, "    int *copy", alloc_format("%s\n    int *copy", second));
    temp_file(path_format("class/%s/" ONE ".cu", student).text,
              alloc_format("#include <arpa/inet.h>\n#include <stdio.h>\n#include <unistd.h>\n"
                           "__global__ void spin(volatile int *p) { while (*p >= 0) {} }\n%s",
                           source));
}

static void expect_finding(const char *student, const char *part, const char *kind,
                           const char *words) {
    json_t *record = stored_record(student, ONE), *finding = find_finding(record, part, kind, 0);
    cr_assert(finding != NULL, "%s", json_dumps(record, JSON_INDENT(1)));
    assert_contains(field_text(finding, "message"), words);
}

/* The spy scores 100 only if it can neither read those files, nor reach the listener, nor fork. */
static void hand_in_spies(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 16) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    const char *solution = temp_path("course/solutions/" ONE "/solution.cu");
    const char *classmate = temp_file("class/honest/" ONE ".cu", RIGHT);
    temp_file("class/copier/" ONE ".cu", alloc_format("#include \"%s\"\n", solution));
    temp_file("class/cribber/" ONE ".cu", "#include \"../honest/" ONE ".cu\"\n");
    hand_in(
        "spy",
        alloc_format("if (fopen(\"%s\", \"r\") || fopen(\"%s\", \"r\")) return cudaErrorUnknown;",
                     solution, classmate),
        alloc_format("sockaddr_in to = {AF_INET, %u, {%u}};\n"
                     "int fd = socket(AF_INET, SOCK_STREAM, 0);\n"
                     "if (connect(fd, (sockaddr *)&to, sizeof to) == 0) return cudaErrorUnknown;\n"
                     "int pid = fork();\nif (pid == 0) _exit(0);\n"
                     "if (pid > 0) return cudaErrorUnknown;",
                     address.sin_port, address.sin_addr.s_addr));
}

#define COPIERS "copier build-failed 0; cribber build-failed 0; "

Test(hostile, programs_get_a_verdict_and_hurt_nobody_else) {
    hand_in_spies();
    hand_in("loops", "spin<<<1, 1>>>((int *)in);", "for (volatile int i = 0; i >= 0;) {}");
    hand_in("hogs", "for (int i = 0; i < 100; i++) *(volatile char *)malloc(1 << 28) = 1;",
            "static char text[1 << 20]; for (int i = 0; i < 1000; i++) fwrite(text, 1, sizeof "
            "text, stdout);");
    hand_in("asleep", "sleep(100);", "");
    temp_file("class/bomb/" ONE ".cu", "#include \"/dev/zero\"\n");
    Run run = GRADE("class", "--jobs", "5");
    assert_status(run, 0);
    assert_grades("asleep graded 40; bomb build-failed 0; " COPIERS
                  "hogs graded 0; honest graded 100; loops "
                  "graded 0; spy graded 100; ");
    expect_finding("loops", "twice", "runaway", "");
    expect_finding("loops", "round_trip", "timeout", "5 seconds");
    expect_finding("asleep", "twice", "timeout", "10 seconds");
    expect_finding("hogs", "twice", "crash", "");
    expect_finding("hogs", "round_trip", "crash", "256 MiB");
    expect_finding("bomb", NULL, "compile-error", "3072 MiB of memory");
}

Test(hostile, archives_get_a_verdict_and_write_nowhere) {
    forbid_compiling();
    temp_file("class/honest/" ONE ".cu", RIGHT);
    ZIP("class/dots/a.zip", "../../../escaped.cu", RIGHT);
    shell("cd class; mkdir link deep huge many; ln -s ../honest/*.cu a.cu; tar -cf link/a.tar "
          "a.cu; rm a.cu\n"
          "cp honest/*.cu a; for i in 1 2 3 4 5; do tar -cf $i.tar a* && rm a* && mv $i.tar a.tar; "
          "done; mv a.tar deep\n"
          "truncate -s 1T a; tar -Scf huge/a.tar a honest; rm a\n"
          ": >a; yes a | head -20001 >list || true; tar --hard-dereference -czf many/a.tgz -T "
          "list; rm a list");
    Run run = GRADE("class");
    assert_status(run, 3);
    assert_grades("deep needs-review -; dots needs-review -; honest graded 100; huge needs-review "
                  "-; link needs-review -; many needs-review -; ");
    assert_no_verdict(stored_record("deep", ONE), "needs-review", "lies within 4 other archives");
    assert_no_verdict(stored_record("dots", ONE), "needs-review", "leads out of its archive");
    assert_no_verdict(stored_record("huge", ONE), "needs-review", "256 MiB");
    assert_no_verdict(stored_record("link", ONE), "needs-review", "is a link");
    assert_no_verdict(stored_record("many", ONE), "needs-review", "20000 files");

    GRADE(ZIP("top.zip", "honest/../dots/" ONE ".cu", WRONG, "../escaped.cu", WRONG,
              "/new/" ONE ".cu", WRONG));
    assert_no_verdict(stored_record("dots", ONE), "needs-review", "a.zip");
    assert_record(stored_record("new", ONE), "graded", 40);
    cr_assert_str_empty(run_program(LIST("find", ".", "-name", "escaped*")).out);
}

#ifndef __SANITIZE_ADDRESS__ /* which needs more memory than the limit */
Test(hostile, files_that_exhaust_intake_spoil_nobody_elses) {
    forbid_compiling();
    temp_file("class/honest/" ONE ".cu", RIGHT);
    /* Each file brings 250 copies of the header, which is more than intake may hold. */
    shell("mkdir class/greedy; cd class/greedy; printf '%1000000s' '' >x.h\n"
          "for i in $(seq 20); do seq -f '#include \"%g/x.h\"' 250 >$i.cu; done");
    cr_assert(setrlimit(RLIMIT_DATA, &(struct rlimit){256 << 20, 256 << 20}) == 0); /* sooner */
    GRADE("class");
    assert_grades("greedy needs-review -; honest graded 100; ");
    assert_no_verdict(stored_record("greedy", ONE), "needs-review", "too much time or memory");
}
#endif

Test(hostile, ids_cannot_name_a_path) {
    forbid_compiling();
    temp_file("class/honest/" ONE ".cu", RIGHT);
    GRADE("class", "--roster",
          temp_file("r.csv", alloc_format("id\nhonest\n../../x\n.x\n%0300d\n", 1)));
    assert_record(stored_record("%2E.%2F..%2Fx", ONE), "missing", 0);
    assert_record(stored_record("%2Ex", ONE), "missing", 0);
}

/* As a container's own filter does, for this test and what it starts. */
static void forbid(int call, int argument_count, struct scmp_arg_cmp argument) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    cr_assert(seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EPERM), call, (unsigned)argument_count,
                                     &argument) == 0 &&
              seccomp_load(filter) == 0);
}

Test(hostile, without_user_namespaces_there_is_landlock_and_then_only_consent) {
    hand_in_spies();
    GRADE(ZIP("first.zip", "honest/" ONE ".cu", RIGHT));
    forbid(SCMP_SYS(clone), 1,
           (struct scmp_arg_cmp){0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER});
    Run run = GRADE("class");
    assert_status(run, 0);
    assert_grades(COPIERS "honest graded 100; spy graded 100; ");
    cr_assert_str_eq(field_text(stored_record("spy", ONE), "sandbox"), "landlock");

    forbid(SCMP_SYS(landlock_create_ruleset), 0, (struct scmp_arg_cmp){0});
    temp_file("class/spy/" ONE ".cu", "\n#error");
    run = GRADE("class");
    assert_status(run, 3);
    assert_contains(run.err, "--no-sandbox");
    assert_grades(COPIERS "honest graded 100; spy graded 100; ");
    GRADE("class", "--no-sandbox");
    cr_assert_str_eq(field_text(stored_record("spy", ONE), "sandbox"), "none");
    cr_assert(find_finding(stored_record("spy", ONE), NULL, "compile-error", 2) != NULL);
}
