/* Any bytes, as a roster, a list of times or a gradebook. */
#include "fuzz.h"
#include "intake/attempts.h"
#include "intake/matching.h"
#include "intake/roster_file.h"

/* An export must keep every cell that it does not fill in. Blank lines are dropped. */
static void write_and_read_again(const Sheet *sheet) {
    Text text = {0};
    Sheet again;
    sheet_append(&text, sheet);
    FUZZ_REQUIRE(sheet_parse(&again, text_string(&text), sheet->separator));
    for (size_t row = 0, written = 0; row < sheet->rows.count; row++) {
        size_t width = sheet->rows.items[row].count;
        for (size_t i = 0; i < width; i++) {
            double number;
            sheet_number(sheet_cell(sheet, row, i), &number);
            FUZZ_REQUIRE(strcmp(sheet_cell(sheet, row, i), sheet_cell(&again, written, i)) == 0);
        }
        written += width > 0;
    }
    sheet_free(&again);
    text_free(&text);
}

static void find_everyone(const Roster *roster) {
    static const char *const layouts[] = {"", LAYOUT_PLAIN, LAYOUT_CANVAS, LAYOUT_MOODLE};
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        FUZZ_REQUIRE(roster_person(roster, person->id) == person);
        for (size_t j = 0; j < COUNT_OF(layouts); j++)
            roster_find(roster, &(Identity){layouts[j], person->id, person->name, person->email});
    }
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    Roster roster;
    Error error;
    if (roster_load(&roster, fuzz_file("sheet.csv", bytes, size).text, "sheet.csv", fuzz_course(),
                    fuzz_course()->labs.items, &error)) {
        find_everyone(&roster);
        write_and_read_again(&roster.sheet);
    }
    roster_free(&roster);
    return 0;
}
