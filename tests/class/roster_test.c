/* Rosters as people save them, and who is who. */
#include "classroom.h"
#include "intake/attempts.h"
#include "intake/matching.h"
#include "intake/roster_file.h"

static Roster roster;

static const char *people_in(const char *text) {
    Error error;
    if (!roster_load(&roster, temp_file("r.csv", text), "r.csv", NULL, NULL, &error))
        return alloc_string(error.message);
    Text people = {0};
    for (size_t i = 0; i < roster.people.count; i++)
        text_format(&people, "%s=%s; ", roster.people.items[i].id, roster.people.items[i].name);
    return text_string(&people);
}

Test(roster, is_the_same_however_it_was_saved) {
    static const char *const forms[] = {
        "id,name\n007,Student \xc3\x96ne\n8,Student Two",
        "\xef\xbb\xbfStudent ID;FULL NAME\r\n007;Student \xc3\x96ne\r\n8;Student Two\r\n",
        "Name\tID\rStudent \xd6ne\t007\rStudent Two\t8\r",
        "sep=|\nid | name\n 007 | Student \xc3\x96ne \n8|\"Student Two\"\n",
        "Class list, autumn\nStudent\n\n,,\nid,name,\n=\"007\",Student "
        "\xc3\x96ne,\n\n,,\nid,name,\n8.0,Student Two,\n8,Student Two,\n",
        "Last Name,First Name,OrgDefinedId\n\xc3\x96ne,Student,#007\nTwo,Student,'8\n",
        "Student,ID,Section\nStudent \xc3\x96ne,007,A\n---,,\nStudent Two,8,A\n",
        "student,name\n007,Student \xc3\x96ne\n8,Student Two\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        cr_expect_str_eq(people_in(forms[i]), "007=Student \xc3\x96ne; 8=Student Two; ",
                         "form %zu: %s", i, people_in(forms[i]));
}

Test(roster, reads_canvass_export_and_moodles_worksheet) {
    cr_expect_str_eq(
        people_in("Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\n,,,,,Manual Posting\n"
                  "    Points Possible,,,,,10.00\n\"One, Student\",101,007,one,A,\n\"Student, "
                  "Test\",999,,abc,A,\n"),
        "101=One, Student; ");
    cr_expect_str_eq(
        people_in("Section,ID,Student,Lab (1)\n,,    Points Possible,10.00\nA,101,One,\n"),
        "101=One; ");
    cr_expect_str_eq(people_in("Tunniste,Koko nimi,Osoite,Tila,Arviointi,Korkein,Muutettavissa\n"
                               "Osallistuja11,Student One,one@example.edu,,,\"10,00\",K\n"),
                     "one@example.edu=Student One; ");
    cr_expect_str_eq(roster.people.items[0].participant, "11");
}

Test(roster, names_what_is_wrong_with_it) {
    assert_contains(people_in("007,Student One\n"), "r.csv: no row names the columns");
    assert_contains(people_in("id,name\n"), "lists nobody");
    assert_contains(people_in("id,name\n1,A\n1,B\n"), "row 3 repeats `1`");
    assert_contains(people_in("name\nA\nA\n"), "row 3 repeats `A`");
    assert_contains(people_in("name,id\nOne, Student,1\n"), "row 2 has more cells than the header");
    assert_contains(people_in("id,name\n1.23E+11,A\n"), "a spreadsheet has rounded");
    assert_contains(people_in("id,name\n1,\"A\n2,B\n"), "row 2 opens a quotation");
}

static const char *who(const char *layout, const char *id, const char *name) {
    Match match = roster_match(&roster, &(Identity){layout, id, name, ""});
    return match.person ? match.person->id : match.maybe.count > 0 ? "unclear" : "nobody";
}

Test(roster, knows_people_by_id_and_else_by_name) {
    people_in("id,name,email\n007,Student \xc3\x96ne,one@example.edu\n12,Student Two,\n012,Student "
              "Twin,\n13,Student Twin,\n");
    cr_expect_str_eq(who(LAYOUT_PLAIN, "7", "7"), "007");
    cr_expect_str_eq(who(LAYOUT_PLAIN, "012", "012"), "012");
    cr_expect_str_eq(who("blackboard", "ONE", "ONE"), "007");
    cr_expect_str_eq(who("gradescope", "one@elsewhere.example", ""), "nobody");
    cr_expect_str_eq(who(LAYOUT_CANVAS, "555", "onestudent"), "007");
    cr_expect_str_eq(who(LAYOUT_CANVAS, "13", "twinstudent"), "13");
    cr_expect_str_eq(who(LAYOUT_CANVAS, "12", "onestudent"), "unclear");
    cr_expect_str_eq(who(LAYOUT_MOODLE, "12", "Student O\xcc\x88ne"), "007");
    cr_expect_str_eq(who(LAYOUT_MOODLE, "12", "Someone Else"), "nobody");
    cr_expect_str_eq(who(LAYOUT_MOODLE, "13", "Student Twin"), "unclear");
}

Test(roster, makes_the_absent_missing_and_lists_strangers, .init = use_two_labs) {
    forbid_compiling();
    temp_file("roster.txt", "ID;Name\n007;Student One\n008;Student Two\n");
    shell("iconv -t UTF-16 roster.txt >roster.csv");
    temp_file("class/7/" ONE ".cu", RIGHT);
    temp_file("class/auditor/" ONE ".cu", WRONG);
    Run run = GRADE("class", "--roster", "roster.csv");
    assert_status(run, 3);
    assert_contains(run.out, "Not in the roster: auditor");
    GRADER("match", "out", "--student", "auditor", "--nobody");
    assert_columns("008 008 Student Two missing 0; 7 007 Student One graded 100; auditor - auditor "
                   "graded 40; ",
                   "student", "person", "name", "status", "score");
    GRADER("rescore", "out", "--roster", "none");
    assert_grades("7 graded 100; auditor graded 40; ");
    cr_assert(!path_exists(temp_path("out/students/008")));
}

Test(roster, gives_no_namesake_anothers_grade_or_a_zero, .init = use_two_labs) {
    forbid_compiling();
    temp_file("roster.csv", "id,name\na,Student Twin\nb,Student Twin\nc,Student One\n");
    Run run = GRADE(ZIP("lab.zip", "Student Twin_11_assignsubmission_file/" ONE ".cu", RIGHT,
                        "Student One_12_assignsubmission_file/" ONE ".cu", RIGHT,
                        "Student One_13_assignsubmission_file/mine.md", "My own words.",
                        "Student One_13_assignsubmission_file/" ONE ".cu", WRONG),
                    "--roster", "roster.csv");
    assert_status(run, 3);
    assert_columns("- 100; c -; a -; b -; ", "person", "score");
    assert_lacks(read_text(temp_path("out/students/13/" ONE ".html")), "in[i]");
    assert_lacks(read_text(temp_path("out/students/13/" ONE ".html")), "wrong-output");
    shell("! grep -rE 'tiny[.]cu|mine[.]md|own words|round_trip' out/students/13");
    assert_contains(GRADER("review", "out").out, "out/store/withheld/13/" ONE "/mine.md");
    assert_contains(read_text(temp_path("out/store/withheld/13/" ONE "/mine.md")), "own words");
    temp_file("roster.csv", "id,name,participant\na,Student Twin,\nb,Student Twin,11\nc,Student "
                            "One,12\nd,Student One,13\n");
    GRADE("lab.zip");
    assert_columns("b 100; c 100; d 40; a 0; ", "person", "score");
    shell("test ! -e out/store/withheld; grep -q 'own words' out/students/13/" ONE "/mine.md");
}

Test(roster, gives_nobody_a_namesakes_written_answers, .init = use_two_labs) {
    forbid_compiling();
    GRADE(ZIP("lab.zip", "Student One_12_assignsubmission_file/" ONE ".cu", RIGHT,
              "Student One_13_assignsubmission_file/mine.md", "My own words."),
          "--roster", temp_file("roster.csv", "id,name\nc,Student One\n"));
    assert_contains(GRADER("review", "out").out, "fit one person, by name alone");
    shell("! grep -rE 'mine[.]md|own words' out/students");
}

Test(roster, shares_a_grade_within_listed_groups_for_that_lab_only, .init = use_two_labs) {
    forbid_compiling();
    temp_file("groups.csv", "id,team\n101,A\n102,A\n103,B\n104,B\n105,C\n106,C\n");
    temp_file("class/101/" ONE ".cu", RIGHT);
    temp_file("class/B/" ONE ".cu", WRONG);
    temp_file("class/105/" ONE ".cu", RIGHT);
    temp_file("class/106/" ONE ".cu", WRONG);
    GRADE("class", "--groups", "groups.csv");
    assert_columns("101 A 100; 102 A 100; 103 B 40; 104 B 40; 105 C -; 106 C -; ", "student",
                   "group", "score");
    temp_file("next/101/" TWO ".cu", RIGHT_TWO);
    temp_file("next/102/.keep", "");
    GRADE("next");
    assert_record(stored_record("102", TWO), "missing", 0);
}
