/* Any bytes, as the page that `explain` shows for a kind of finding. */
#include "fuzz.h"
#include "study/lessons.h"

static size_t lines_in_program(const Lesson *lesson, bool is_right) {
    Text program = {0};
    lesson_append_program(&program, lesson, is_right);
    size_t lines = 0;
    for (size_t i = 0; i < program.length; i++)
        lines += program.data[i] == '\n';
    text_free(&program);
    return lines;
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    fuzz_file("handouts/findings/leak.md", bytes, size);
    Lesson lesson;
    Error error;
    if (lesson_load(&lesson, &(Layout){.root = fuzz_path("")}, "leak", &error)) {
        Text page = {0};
        lesson_append(&page, &lesson);
        FUZZ_REQUIRE(text_starts_with(text_string(&page), lesson.title));
        text_free(&page);
        FUZZ_REQUIRE(lines_in_program(&lesson, true) + lines_in_program(&lesson, false) >=
                     lesson.diff.count);
        lesson_is_about_a_part(&lesson);
    }
    lesson_free(&lesson);
    return 0;
}
