#include "intake/column_titles.h"

#include <stdlib.h>
#include <string.h>

#include "intake/sheet_file.h"
#include "intake/worksheet.h"
#include "system/utf8.h"

enum {
    LONGEST_TITLE = 60
};

/* The titles of each role, as utf8_squash gives them, with a space on both sides of each. */
static const char *const titles[] = {
    [COLUMN_ID] = " id person studentid personid studentidnumber ",
    [COLUMN_NUMBER] = " idnumber sid sisuserid sisid studentnumber studentno studentnr number uid "
                      "userid universityid orgdefinedid matriculationnumber matrikelnummer "
                      "numerodidentification numerodeid ",
    [COLUMN_LOGIN] = " username user login loginid sisloginid netid githubusername github "
                     "anmeldename benutzername ",
    [COLUMN_EMAIL] = " email emailaddress mail studentemail emailadresse adressedecourriel "
                     "direcciondecorreo ",
    [COLUMN_LMS_ID] = " canvasid canvasuserid lmsid identifier rosteridentifier ",
    [COLUMN_PARTICIPANT] = " participant participantid ",
    [COLUMN_NAME] = " name fullname studentname displayname sortablename nomcomplet "
                    "nombrecompleto vollstandigername ",
    [COLUMN_FIRST_NAME] = " firstname first givenname givennames forename vorname prenom nombre ",
    [COLUMN_LAST_NAME] = " lastname last surname familyname nachname nom nomdefamille apellidos ",
    [COLUMN_STUDENT] = " student ",
    [COLUMN_GROUP] = " group groupname team teamname gruppe groupe grupo gruppo groep skupina ",
    [COLUMN_TIME] = " time submitted submittedat submissiontime submissiondate datesubmitted "
                    "timestamp date lastmodifiedsubmission submittedon timesubmitted "
                    "submissiontimestamp datetime dateandtime handedin received hour timeofday "
                    "datum abgabe zeit uhrzeit heure fecha hora ",
    [COLUMN_ZONE] = " timezone zone tz ",
    [COLUMN_SUBMISSION] = " submissionid anonymousid anonid folder repository repo "
                          "studentrepositoryname ",
    [COLUMN_LAB] = " lab ",
};

static ColumnRole role_of(const char *title) {
    if (strlen(title) > LONGEST_TITLE) /* as a whole line is, with the wrong separator */
        return COLUMN_OTHER;
    char *squashed = utf8_squash(title), *word = alloc_format(" %s ", squashed);
    ColumnRole role = COLUMN_OTHER;
    for (size_t i = COLUMN_ID; i < COUNT_OF(titles) && *squashed; i++)
        if (titles[i] && strstr(titles[i], word))
            role = (ColumnRole)i;
    free(word);
    free(squashed);
    return role;
}

/* How many of the row's cells are known titles, if one of them says who a person is. A
 * translated Moodle worksheet has no such title, and is recognised by its contents. */
static size_t header_score(const Sheet *sheet, size_t row) {
    size_t score = 0;
    bool identifies = false;
    for (size_t i = 0; i < sheet->rows.items[row].count; i++) {
        ColumnRole role = role_of(sheet_cell(sheet, row, i));
        score += role != COLUMN_OTHER;
        identifies |= role != COLUMN_OTHER && role <= COLUMN_STUDENT;
    }
    if (identifies)
        return score;
    return worksheet_maximum(sheet, row) > 0 ? 1 : 0;
}

/* A registrar's list may have Student, ID and Section too, but no SIS ids or points possible. */
static bool is_canvas_export(const Columns *columns, const Sheet *sheet) {
    size_t ids = columns_index(columns, COLUMN_ID);
    bool has_section = false, has_own_sign = false;
    for (size_t i = 0; i < columns->roles.count; i++) {
        const char *title = sheet_cell(sheet, columns->header, i);
        has_section |= strcasecmp(title, "Section") == 0;
        has_own_sign |= strcasecmp(title, "SIS Login ID") == 0;
    }
    for (size_t row = columns->header + 1; row <= columns->header + 3; row++)
        has_own_sign |= *sheet_cell(sheet, row, 0) && !*sheet_cell(sheet, row, ids);
    /* Its ID follows the name, which is one column, Student, or two. */
    size_t name_columns = columns_have(columns, COLUMN_STUDENT) ? 1 : 2;
    bool has_canvas_id =
        ids == name_columns && strcasecmp(sheet_cell(sheet, columns->header, ids), "ID") == 0;
    return has_section && has_own_sign && has_canvas_id && !columns_have(columns, COLUMN_NAME);
}

static void assign_roles(Columns *columns, const Sheet *sheet) {
    for (size_t i = 0; i < sheet->rows.items[columns->header].count; i++)
        ARRAY_PUSH(columns->roles, role_of(sheet_cell(sheet, columns->header, i)));
    columns->is_canvas = is_canvas_export(columns, sheet);
    columns->moodle_maximum = worksheet_maximum(sheet, columns->header);
    size_t student = columns_index(columns, COLUMN_STUDENT);
    bool has_names = columns_have(columns, COLUMN_NAME) || columns_have(columns, COLUMN_LAST_NAME);
    if (columns->moodle_maximum > 0)
        worksheet_assign_roles(columns, sheet);
    else if (student != SIZE_MAX && has_names)
        columns->roles.items[student] = COLUMN_NUMBER;
    /* "Name" beside "First name" is the last name. */
    if (columns_have(columns, COLUMN_NAME) && columns_have(columns, COLUMN_FIRST_NAME) &&
        !columns_have(columns, COLUMN_LAST_NAME))
        columns->roles.items[columns_index(columns, COLUMN_NAME)] = COLUMN_LAST_NAME;
}

bool columns_find(Columns *columns, Sheet *sheet, const Text *saved, Error *error) {
    *columns = (Columns){0};
    if (!sheet_load(sheet, saved, header_score, &columns->header, error)) {
        if (strcmp(error->message, SHEET_NO_HEADER) == 0)
            SET_FIELD(error->message, SHEET_NO_HEADER "; add one such as `id,name,email`");
        return false;
    }
    assign_roles(columns, sheet);
    return true;
}
