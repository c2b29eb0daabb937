/* Sheets as people keep them: workbooks, footers, and dates in many spellings. */
#include "classroom.h"
#include "intake/roster_file.h"
#include "system/moment.h"

#define NEW_YORK "America/New_York"

static const char *in_utc(const char *text, const char *zone) {
    Moment moment;
    Error error;
    if (!moment_parse_in(text, zone, &moment, &error))
        return alloc_string(error.message);
    return alloc_format("%.16s", moment_format(moment_first(&moment, zone), NULL).text);
}

Test(dates, are_read_in_every_spelling) {
    static const char *const forms[] = {"24-Sep-26 21:26",
                                        "9/24/26 21:26",
                                        "24.09.26 21.26",
                                        "24-09-2026 21h26",
                                        "9/24/26 9:26\u202fp.m.",
                                        "20260925T012600Z",
                                        "2026-09-24 21:26 EDT",
                                        "2026-09-24 18:26 PDT",
                                        "2026-09-25 03:26 CEST",
                                        "2026-09-25 03:26 Europe/Paris",
                                        "2026-09-25T03:26+02:00[Europe/Paris]",
                                        "2026-09-24 20:26 CT",
                                        "2026-09-25 06:56 UTC+5:30",
                                        "2026-09-24 21:26 (Eastern Time)",
                                        "Thu Sep 24 21:26:00 2026 -0400",
                                        "Thu Sep 24 21:26:00 EDT 2026",
                                        "Thu Sep 24 2026 21:26:00 GMT-0400 (Eastern Daylight Time)",
                                        "Thursday, September 24th, 2026 9:26:00 PM EDT",
                                        "jeudi 24 septembre 2026, 21:26",
                                        "Donnerstag, 24. September 2026, 21:26 Uhr",
                                        "jueves, 24 de septiembre de 2026, 21:26",
                                        "четверг, 24 сентября 2026, 21:26",
                                        "2026年9月24日 21:26",
                                        "2026年 09月 24日(木曜日) 21:26",
                                        "24-sept.-26 21 h 26",
                                        "24.сен.26 21:26",
                                        "mar. 24Sep2026 2126",
                                        "24/9-2026 kl. 21.26",
                                        "21:26 24/09/2026",
                                        "24 Sept. 2026 926 PM",
                                        "Thu, 24 Sep 2026 21:26:00 -0400",
                                        "2026-09-24T21:26",
                                        " 2026-09-24  21:26:00.5 "};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        cr_expect_str_eq(in_utc(forms[i], NEW_YORK), "2026-09-25 01:26", "%s: %s", forms[i],
                         in_utc(forms[i], NEW_YORK));
    cr_expect_str_eq(in_utc("2026-09-25 06:56 IST", "Asia/Kolkata"), "2026-09-25 01:26");
    cr_expect_str_eq(in_utc("2026-09-25 02:26 IST", "Europe/Dublin"), "2026-09-25 01:26");
    cr_expect_str_eq(in_utc("2026-09-24 +0200", NULL), "2026-09-23 22:00");
    cr_expect_str_eq(in_utc("2026-09-24 126 PM", NULL), "2026-09-24 13:26");
    cr_expect_str_eq(in_utc("24. Mrz 26", NULL), "2026-03-24 00:00");
    cr_expect_str_eq(in_utc("2026-09-24 12 AM", NULL), "2026-09-24 00:00");
    cr_expect_str_eq(in_utc("2026-03-08 02:30", NEW_YORK), "2026-03-08 07:30");
}

Test(dates, are_refused_with_the_cause) {
    assert_contains(in_utc("01/02/2026", NULL), "the day or the month could come first");
    assert_contains(in_utc("26/09/24", NULL), "the day or the year could come first");
    assert_contains(in_utc("2026-09-24 10:00 IST", NEW_YORK), "`IST` has more than one meaning");
    assert_contains(in_utc("2026-09-24 10:00 soon", NULL), "`soon` is no time of day or time zone");
    assert_contains(in_utc("2026-09-24 18", NULL), "`18` is no time of day");
    assert_contains(in_utc("2026-09-24 13:00 PM", NULL), "no such time of day");
    assert_contains(in_utc("2026-09-24 21.5", NULL), "`21.5` is no time of day");
    assert_contains(in_utc("2026年9月24日 午後 9:26", NULL), "is no time of day");
    assert_contains(in_utc("24 jui 2026", NULL), "no day, month and year");
    assert_contains(in_utc("31 Sep 2026", NULL), "no such day");
    assert_contains(in_utc("24 Sep 21:26", NULL), "no day, month and year");
    assert_contains(in_utc("18:05", NULL), "it has no date");
}

Test(sheets, have_numbers_with_either_decimal_mark) {
    double value;
    for (const char *const *cell = LIST("1250.5", "1250,50", "1,250.5", "1.250,5", "1\u00a0250,5");
         *cell; cell++)
        cr_expect(sheet_number(*cell, &value) && value == 1250.5, "%s", *cell);
    for (const char *const *cell = LIST("", ".", "-1", "1e3", "NaN", "1.2.3", "12 5", "7/10");
         *cell; cell++)
        cr_expect(!sheet_number(*cell, &value), "%s", *cell);
}

/* "id=time; " for each person, or the error. */
static const char *rows_of(const char *path) {
    Roster roster;
    Error error;
    if (!roster_load(&roster, path, "s", NULL, NULL, &error) ||
        !roster_check_times(&roster, "s", NULL, &error))
        return alloc_string(error.message);
    Text rows = {0};
    for (size_t i = 0; i < roster.people.count; i++) {
        const Person *person = &roster.people.items[i];
        text_format(&rows, "%s=%s; ", person->id,
                    *person->time ? in_utc(person->time, NULL) : person->name);
    }
    return text_string(&rows);
}

#define expect_rows(text, expected)                                                                \
    do {                                                                                           \
        const char *got = rows_of(temp_file("s.csv", (text)));                                     \
        cr_expect(strstr(got, (expected)) && (strstr(got, "s: ") || !strcmp(got, (expected))),     \
                  "%s\ngives %s", (text), got);                                                    \
    } while (0)

Test(sheets, join_a_date_with_its_time_of_day) {
    for (const char *const *text = LIST(
             "id,date,time\n1,2026-09-25,18:05\n", "Time;ID;Date\n6:05 PM;1;25.09.2026\n",
             "id,submitted,\n1,25-Sep-26,18h05\n", "id,date,time\n1,2026-09-25 00:00:00,18:05:00\n",
             "id,date,time,time zone\n1,9/25/26,20:05,Europe/Paris\n",
             "id,submitted\n1,46290.753472\n", "id,date,timestamp\n1,2026-09-25,2026-09-25 18:05\n",
             "id,submitted\n1,1790359500\n");
         *text; text++)
        expect_rows(*text, "1=2026-09-25 18:05; ");
    expect_rows("id,date,when\n1,2026-09-25,18:05\n", "the column `when` may hold it");
    expect_rows("id,date,time\n1,2026-09-25,6ish\n", "row 2: `2026-09-25 6ish`");
}

Test(sheets, let_a_column_settle_day_against_month) {
    expect_rows("id,time\n1,01/10/26 9:00\n2,30/09/26 9:00\n",
                "1=2026-10-01 09:00; 2=2026-09-30 09:00; ");
    expect_rows("id,time\n1,10/1/2026 9:00\n2,9/30/2026 9:00\n",
                "1=2026-10-01 09:00; 2=2026-09-30 09:00; ");
    expect_rows("id,time\n1,10/1/2026\n2,10/2/2026\n",
                "row 2: `10/1/2026` is not a date that has one meaning");
    expect_rows("id,time\n1,9/30/2026\n2,30/9/2026\n3,1/10/2026\n", "row 4");
    expect_rows("id,time\n1,26/09/24\n2,26/09/25\n", "the day or the year");
}

Test(sheets, take_no_footer_for_a_student) {
    for (const char *const *footer =
             LIST("Total: 2 students,", "Total,2", "2 students", ",Total: 2", "Count,2", "Average,",
                  "End of list", "Printed 24/09/2026,Page 1 of 1",
                  "Note: see me, if this is wrong, please", "Section B:", "Registrar's office");
         *footer; footer++)
        expect_rows(alloc_format("id,name\n1001,Ann Lee\n1002,Bo Roy\n\n%s\n", *footer),
                    "1001=Ann Lee; 1002=Bo Roy; ");
    expect_rows("name,id\nAnn Lee,1\nBo Roy,2\nTotal,2\n", "1=Ann Lee; 2=Bo Roy; ");
    expect_rows("name\nAnn Lee\nTotal: 1\n", "Ann Lee=Ann Lee; ");
}

Test(sheets, take_no_student_for_a_footer) {
    expect_rows("id,name\n1,Ann Lee\n,Bo Roy\n3,\n", "1=Ann Lee; Bo Roy=Bo Roy; 3=; ");
    expect_rows("login,name\nann,Ann Lee\ntotal,Tom Otal\n", "ann=Ann Lee; total=Tom Otal; ");
    expect_rows("name\nAnn Lee\nAnn Lee 2\nSum Wu\n",
                "Ann Lee=Ann Lee; Ann Lee 2=Ann Lee 2; Sum Wu=Sum Wu; ");
    expect_rows("id\ncs:1\ncs:2\n", "cs:1=; cs:2=; ");
}

#define RELATION(id, type, target)                                                                 \
    "<Relationship Id='" id "' Type='http://x/relationships/" type "' Target='" target "'/>"

static const char *workbook(const char *settings, const char *rows) {
    return temp_path(ZIP(
        "s.xlsx", "xl/workbook.xml",
        alloc_format(
            "<?xml version='1.0'?><workbook><sheets><sheet name='Notes' r:id='n'/>"
            "<sheet name='Now' r:id='a'/><sheet name='Old' r:id='b' %s/></sheets>%s</workbook>",
            strstr(settings, "shown") ? "" : "state='hidden'", settings),
        "xl/_rels/workbook.xml.rels",
        "<Relationships>" RELATION("a", "worksheet", "/xl/w/2.xml")
            RELATION("b", "worksheet", "w/1.xml") RELATION("n", "worksheet", "w/3.xml")
                RELATION("s", "sharedStrings", "text.xml")
                    RELATION("t", "styles", "styles.xml") "</Relationships>",
        "xl/text.xml",
        "<sst><si><t>id</t></si><si><r><t>na</t></r><r><t>me</t></r><rPh><t>x</t></rPh></si>"
        "<si><t>date</t></si><si><t>time</t></si><si><t>Zo&#235; &amp;_x0020_co</t></si></sst>",
        "xl/styles.xml",
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[$-409]d\\-mmm\\-yy;@'/>"
        "<numFmt numFmtId='165' formatCode='0000'/><numFmt numFmtId='166' formatCode='0&quot; "
        "days&quot;'/></numFmts>"
        "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/><xf "
        "numFmtId='164'/>"
        "<xf numFmtId='20'/><xf numFmtId='165'/><xf numFmtId='166'/></cellXfs></styleSheet>",
        "xl/w/3.xml", "<worksheet><sheetData/></worksheet>", "xl/w/1.xml",
        "<worksheet><row><c t='s'><v>0</v></c><c t='s'><v>1</v></c><c t='s'><v>2</v></c><c "
        "t='s'><v>3</v></c></row></worksheet>",
        "xl/w/2.xml",
        alloc_format(
            "<x:worksheet><x:row r='3'><x:c r='B3' t='s'><x:v>0</x:v></x:c><x:c "
            "t='s'><x:v>1</x:v></x:c>"
            "<x:c t='s'><x:v>2</x:v></x:c><x:c t='s'><x:v>3</x:v></x:c></x:row>%s</x:worksheet>",
            rows)));
}

Test(sheets, may_be_workbooks) {
    const char *rows =
        "<row><c r='B4' s='3'><v>7</v></c><c r='D4' s='1'><v>46290</v></c><c "
        "s='2'><v>0.75347222222222221</v></c></row>"
        "<row r='9'><c r='B9' s='4'><f>1+7</f><v>8</v></c><c t='s'><v>4</v></c></row>"
        "<row><c r='B10'><v>1.23456789012E11</v></c><c t='inlineStr'><is><t>Bo</t></is></c></row>";
    const char *got = rows_of(workbook("", rows));
    cr_expect_str_eq(got, "0007=2026-09-25 18:05; 8=Zoë & co; 123456789012=Bo; ", "%s", got);
    assert_contains(rows_of(workbook("<workbookPr date1904='1'/>", rows)),
                    "0007=2030-09-26 18:05; ");
    /* A format may hide the time of day. */
    assert_contains(
        rows_of(
            workbook("", "<row><c r='B4'><v>1</v></c><c r='D4' s='1'><v>46290.75</v></c></row>")),
        "1=2026-09-25 18:00; ");
}

Test(sheets, that_are_unsound_workbooks_are_refused_with_the_cause) {
    assert_contains(rows_of(workbook("<!-- shown -->", "")), "`Now` and `Old` could both be meant");
    assert_contains(rows_of(workbook("", "<row>")), "xl/w/2.xml is not sound XML");
    assert_contains(rows_of(workbook("", "<row r='4000000000'><c><v>1</v></c></row>")),
                    "more than 8388608 cells");
    assert_contains(
        rows_of(workbook("", "<row r='7'><c r='B7'><v>12345678901234567890</v></c></row>")),
        "row 7 has the id 1.23456789012346E+19");
    assert_contains(rows_of(temp_path(ZIP("s.ods", "content.xml", ""))), "no .xlsx workbook");
}

Test(sheets, with_the_time_in_its_own_column_make_a_late_student_late, .init = use_two_labs) {
    forbid_compiling();
    temp_file("class/1001/" ONE ".cu", RIGHT);
    temp_file("c.yaml", "{format: 1, timezone: UTC, late: {percent_per_day: 10}, labs: [{id: 1, "
                        "due: 2026-09-25 17:00}]}");
    GRADE("class", "--course", "c.yaml", "--times",
          temp_file("t.csv", "id,lab,date,time\n1001,Lab 1,2026-09-25,18:05\nTotal: 1,,,\n"));
    assert_grades("1001 graded 90; ");
    GRADER("rescore", "out", "--times", temp_file("t.csv", "id,date\n1001,2026-09-25\n"));
    assert_grades("1001 needs-review -; ");
}
