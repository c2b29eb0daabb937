/* Encodings, which lab a file answers, and which file is a student's answer. */
#include <unistd.h>

#include "intake/class.h"
#include "intake/encoding.h"
#include "intake/identify.h"
#include "testing.h"

#define CLEAN(literal) encoding_clean(literal, sizeof(literal) - 1)

Test(encoding, gives_the_same_text_however_it_was_saved) {
    const char *texts[] = {
        CLEAN("a \xc3\xa9\nb"),
        CLEAN("\xef\xbb\xbf"
              "a \xc3\xa9\r\nb"),
        CLEAN("a\xc2\xa0\xc3\xa9\rb\x1a"),
        CLEAN("a\xa0\xe9\r\nb"),
        CLEAN("\xff\xfe"
              "a\0 \0\xe9\0\n\0b\0"),
        CLEAN("a\0 \0\xe9\0\n\0b\0"),
        CLEAN("\xfe\xff\0a\0 \0\xe9\0\n\0b"),
        CLEAN("\xff\xfe\0\0a\0\0\0 \0\0\0\xe9\0\0\0\n\0\0\0b\0\0\0"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_str_eq(texts[i], "a \xc3\xa9\nb", "case %zu gives %s", i, texts[i]);
    cr_expect_str_empty(CLEAN(""));
    cr_expect_null(CLEAN("PK\3\4\0\0\1"));
}

static const Course *two_labs(void) {
    static Course course;
    Error error;
    temp_file("labs/01-sums/lab.yaml", "{format: 1, title: a, parts: [{name: add, points: 1}]}");
    temp_file("labs/01-sums/01-sums.cu", "int add() { /* TODO */ }");
    temp_file("labs/02-scans/lab.yaml", "{format: 1, title: b, parts: [{name: scan, points: 1}]}");
    cr_assert(course_load(&course, temp_path(""), &error), "%s", error.message);
    return &course;
}

Test(identify, finds_the_lab_by_name) {
    const Course *course = two_labs();
    cr_expect(identify_by_name(course, "hand-in/02_Scans (1).CU") == &course->labs.items[1]);
    cr_expect_null(identify_by_name(course, "02-scans/mine.cu"));
}

Test(identify, believes_the_parts_over_a_name_that_fits_none) {
    const Course *course = two_labs();
    cr_expect(identify(course, "01-sums.cu", "int scan() {}") == &course->labs.items[1]);
    cr_expect(identify(course, "01-sums.cu", "int add() {} int scan() {}") ==
              &course->labs.items[0]);
    cr_expect(identify(course, "01-sums.cu", "") == &course->labs.items[0]);
}

Test(identify, counts_only_definitions) {
    const Course *course = two_labs();
    cr_expect(identify_by_parts(course,
                                "// add() {\n/* add() { */ int add();\n"
                                "int scan (int a, /* ( */ int b)\n{ puts(\"add() {\");\n"
                                "if (add()) { } }\nint my_add() {}") == &course->labs.items[1]);
    cr_expect_null(identify_by_parts(course, "int add() {} int scan() {}"));
    cr_expect_null(identify_by_parts(course, "int main() {} /* unclosed"));
}

static Class read_class(const Course *course, const Lab *only) {
    Class class;
    Error error;
    cr_assert(class_read(&class, temp_path("class"), course, only, "", &error), "%s",
              error.message);
    return class;
}

static void expect_entry(const ClassEntry *entry, EntryState state, const char *words) {
    cr_assert(entry->state == state, "%s: state %d; %s", entry->student, entry->state,
              entry->reason.message);
    assert_contains(state == ENTRY_FOUND ? entry->name : entry->reason.message, words);
}

Test(class, has_an_entry_for_each_student_and_lab_handed_in) {
    temp_file("class/both/01-sums.cu", "");
    temp_file("class/both/x.cu", "int scan() {}");
    temp_file("class/one.cu", "int scan() {}");
    temp_file("class/__MACOSX/both/01-sums.cu", "junk");
    temp_file("class/both/.ipynb_checkpoints/01-sums.cu", "junk");
    Class class = read_class(two_labs(), NULL);
    cr_assert(class.count == 4);
    expect_entry(&class.items[0], ENTRY_FOUND, "01-sums.cu");
    expect_entry(&class.items[1], ENTRY_FOUND, "x.cu");
    expect_entry(&class.items[2], ENTRY_MISSING, "");
    expect_entry(&class.items[3], ENTRY_FOUND, "one.cu");
}

Test(class, sees_no_rival_in_a_copy_or_the_skeleton) {
    temp_file("class/a/01-sums.cu", "int add() { /* TODO */ }");
    temp_file("class/a/mine.cu", "int add() { return 1; }\n");
    temp_file("class/a/old/mine.cu", "int add() { return 1; }\r\n");
    temp_file("class/a/hello.cu", "int main() {}");
    Class class = read_class(two_labs(), NULL);
    cr_assert(class.count == 1);
    expect_entry(&class.items[0], ENTRY_FOUND, "mine.cu");
}

Test(class, drops_nothing_silently) {
    const Course *course = two_labs();
    temp_file("class/a/work.zip", "");
    temp_file("class/b/01-sums.cu.txt", "int add() {}");
    temp_file("class/c/notes.md", "");
    cr_assert(symlink(temp_file("elsewhere.cu", "int add() {}"), temp_path("class/c/x.cu")) == 0);
    temp_file("class/d/garbled.cu", "???");
    Class class = read_class(course, &course->labs.items[0]);
    cr_assert(class.count == 4);
    expect_entry(&class.items[0], ENTRY_UNCLEAR, "work.zip is an archive");
    expect_entry(&class.items[1], ENTRY_UNCLEAR, "does not end in .cu");
    expect_entry(&class.items[2], ENTRY_UNCLEAR, "x.cu is a link");
    expect_entry(&class.items[3], ENTRY_FOUND, "garbled.cu");

    temp_file("class/e/02-scans.cu", "");
    expect_entry(&read_class(course, NULL).items[6], ENTRY_UNCLEAR, "garbled.cu matches no lab");
}

Test(class, keeps_names_apart_that_are_not_utf8) {
    temp_file("class/b\xe4r/01-sums.cu", "");
    temp_file("class/b\xf6r.cu", "int add() {}");
    Class class = read_class(two_labs(), NULL);
    cr_assert(class.count == 2);
    cr_assert_str_eq(class.items[0].student, "b\xc3\xa4r");
    cr_assert_str_eq(class.items[1].student, "b\xc3\xb6r");
}
