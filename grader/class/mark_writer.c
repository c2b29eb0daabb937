#include "class/mark_writer.h"

#include <stdlib.h>
#include <string.h>

#include "intake/sheet.h"
#include "report/class_views.h"
#include "report/phrases.h"
#include "score/rescore.h"
#include "system/blobs.h"
#include "system/fields.h"
#include "system/utf8.h"

/* Without it, Excel takes a CSV file for the system's old code page. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    /* With this, 3,000 students' sheet for three questions stays within what can be read back. */
    MOST_ANSWER_BYTES = 3000
};

typedef struct {
    const MarkRow *row;
    Tag alias;
} Line;

typedef ARRAY_OF(Line) Lines;

typedef struct {
    MarkRows *rows;
    const MarkRequest *request;
    Path folder, copies; /* the sheet's folder, and the name there of that for the answers */
    Text sheet;
    Error *error;
} Writer;

bool mark_is_requested(const MarkRequest *request, const MarkRow *row) {
    return row->kind == request->kind && (!request->item || !strcmp(request->item, row->item)) &&
           (!request->only_unmarked || row->is_awaited);
}

/* An anonymous sheet is sorted by pseudonym, since the class's own order would show who is who. */
static int by_alias(const void *left, const void *right) {
    const Line *a = left, *b = right;
    int order = strcmp(field_text(a->row->entry, "lab"), field_text(b->row->entry, "lab"));
    if (order == 0)
        order = strcmp(a->alias.text, b->alias.text);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static Lines lines_for(const MarkRows *rows, const MarkRequest *request) {
    Lines all = {0}, own = {0};
    for (size_t i = 0; i < rows->list.count; i++) {
        const MarkRow *row = &rows->list.items[i];
        if (mark_is_requested(request, row))
            ARRAY_PUSH(all, (Line){row, mark_alias(rows, row->entry)});
    }
    if (request->is_anonymous && all.count > 0)
        qsort(all.items, all.count, sizeof *all.items, by_alias);
    size_t student = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (i > 0 && all.items[i].row->entry != all.items[i - 1].row->entry)
            student++;
        if (student % request->shares == request->share)
            ARRAY_PUSH(own, all.items[i]);
    }
    free(all.items);
    return own;
}

/* ---- Cells. */

/* Anyone's text, with its line breaks, as a cell that no spreadsheet acts on. */
static void put_cell(Writer *writer, const char *value) {
    Strings lines = strings_split(value, '\n');
    char *first = sheet_disarm(lines.count > 0 ? lines.items[0] : "");
    Text cell = {0};
    text_format(&cell, "%s", first);
    for (size_t i = 1; i < lines.count; i++) {
        text_format(&cell, "\n");
        utf8_append_inert(&cell, lines.items[i]);
    }
    sheet_append_cell(&writer->sheet, text_string(&cell));
    text_format(&writer->sheet, ",");
    text_free(&cell);
    strings_free(&lines);
    free(first);
}

static void put_number(Writer *writer, double number, bool is_shown) {
    if (is_shown)
        text_format(&writer->sheet, "%.10g", number);
    text_format(&writer->sheet, ",");
}

static void hide(Text *text, const char *words) {
    Text kept = {0};
    const char *next = text_string(text);
    for (const char *found = strcasestr(next, words); found; found = strcasestr(next, words)) {
        text_format(&kept, "%.*s[name]", (int)(found - next), next);
        next = found + strlen(words);
    }
    text_format(&kept, "%s", next);
    text_free(text);
    *text = kept;
}

/* Students sign their answers, so their full names and addresses are hidden. A single word or a
 * number is left, since it may be part of the answer. */
static void hide_names(Text *text, const MarkRows *rows, const MarkRow *row) {
    EACH_JSON(place, row->members) {
        const json_t *entry = json_array_get(rows->entries, (size_t)json_integer_value(place));
        const char *name = field_text(entry, "name"), *comma = strstr(name, ", ");
        if (*field_text(entry, "email"))
            hide(text, field_text(entry, "email"));
        if (strchr(name, ' '))
            hide(text, name);
        if (comma)
            hide(text, path_format("%s %.*s", comma + 2, (int)(comma - name), name).text);
    }
}

static void put_answer(Writer *writer, const MarkRow *row, Text *answer) {
    if (writer->request->is_anonymous)
        hide_names(answer, writer->rows, row);
    size_t shown = MIN_OF(answer->length, (size_t)MOST_ANSWER_BYTES);
    while (shown > 0 && (unsigned char)text_string(answer)[shown] >> 6 == 2)
        shown--; /* to the start of a character */
    if (field_length(row->entry, "written") == 0) {
        put_cell(writer, "(no written answers were handed in)");
    } else if (answer->length == 0) {
        put_cell(writer, "(see the file)");
    } else {
        char *cell = alloc_format("%.*s%s", (int)shown, answer->data,
                                  shown < answer->length ? "\n(the file has more)" : "");
        put_cell(writer, cell);
        free(cell);
    }
}

/* ---- Copies of the answers, so that a share can be sent to someone without the results. */

static Path copy_name(const Writer *writer, const Line *line, const json_t *file, size_t index) {
    const json_t *record = line->row->record;
    Path own = class_copy_path(record, file);
    const char *who =
        writer->request->is_anonymous ? line->alias.text : path_name(field_text(record, "folder"));
    return path_format("%s/%s-%s-%zu%s", writer->copies.text, field_text(record, "lab"), who,
                       index + 1, strrchr(own.text, '.'));
}

static bool copy_file(Writer *writer, const MarkRow *row, const json_t *file, const char *name) {
    Text saved = {0};
    bool ok = blobs_get(writer->rows->class->store.blobs.text, field_text(file, "sha256"), &saved,
                        writer->error);
    bool is_plain = !string_has_suffix(name, ".pdf") && strlen(text_string(&saved)) == saved.length;
    if (ok && writer->request->is_anonymous && is_plain)
        hide_names(&saved, writer->rows, row);
    ok = ok && file_refresh(path_join(writer->folder.text, name).text, text_string(&saved),
                            saved.length, writer->error);
    text_free(&saved);
    return ok;
}

static bool put_files(Writer *writer, const Line *line, bool copies) {
    Text names = {0};
    bool ok = true;
    EACH_JSON(file, json_object_get(line->row->entry, "written")) {
        Path name = copy_name(writer, line, file, file_index);
        text_format(&names, "%s\n", name.text);
        ok = ok && (!copies || copy_file(writer, line->row, file, name.text));
    }
    put_cell(writer, text_string(&names));
    text_free(&names);
    return ok;
}

/* ---- Rows. */

static void put_who(Writer *writer, const Line *line) {
    const MarkRow *row = line->row;
    put_cell(writer, field_text(row->entry, "lab"));
    if (writer->request->is_anonymous) {
        put_cell(writer, line->alias.text);
        return;
    }
    json_t *names = json_array();
    EACH_JSON(place, row->members) {
        const json_t *entry =
            json_array_get(writer->rows->entries, (size_t)json_integer_value(place));
        json_array_append(names, json_object_get(entry, "name"));
    }
    char *joined = fields_join(names);
    put_cell(writer, field_text(row->entry, "student"));
    put_cell(writer, joined);
    free(joined);
    json_decref(names);
}

/* The cell for points is empty in a split row, so the marker is told here what has been given. */
static void put_prompt(Writer *writer, const MarkRow *row) {
    char *prompt = answer_form_prompt(row->form, row->item);
    Text cell = {0};
    text_format(&cell, "%s", prompt);
    if (row->is_split) {
        char *points = mark_row_list_points(writer->rows, row);
        text_format(&cell, "%s(the group's members differ in their marks; points so far: %s)",
                    *prompt ? "\n" : "", points);
        free(points);
    }
    put_cell(writer, text_string(&cell));
    text_free(&cell);
    free(prompt);
}

static void put_score(Writer *writer, const MarkRow *row) {
    bool is_total = strcmp(row->item, MARK_TOTAL) == 0;
    const json_t *scored = is_total ? row->record : rescore_part(row->record, row->item);
    put_cell(writer, row->is_marked ? "overridden" : phrase_status(scored));
    put_cell(writer, phrase_points(scored, "score").text);
}

static bool put_line(Writer *writer, const Line *line, bool is_first_of_student) {
    const MarkRow *row = line->row;
    Text answer = {0};
    Digest digest = mark_row_answer(writer->rows, row, &answer);
    bool ok = true;
    put_who(writer, line);
    put_cell(writer, row->item);
    if (row->kind == MARK_QUESTION) {
        put_prompt(writer, row);
        put_answer(writer, row, &answer);
        ok = put_files(writer, line, is_first_of_student);
    } else {
        put_score(writer, row);
    }
    put_number(writer, row->points, row->is_marked && row->out_of > 0);
    put_number(writer, row->out_of, true);
    put_cell(writer, row->is_marked ? row->comment : "");
    put_cell(writer, writer->request->marker ? writer->request->marker : "");
    text_format(&writer->sheet, "%s-%s-%s\n", mark_row_id(row, &line->alias).text,
                mark_row_version(row, &digest).text,
                mark_value(row->is_marked, row->points, row->comment).text);
    text_free(&answer);
    return ok;
}

bool mark_write_sheet(MarkRows *rows, const MarkRequest *request, const char *path, size_t *count,
                      Error *error) {
    const char *name = path_name(path);
    Writer writer = {rows, request, path_parent(path),
                     path_format("%.*s-files", (int)(strlen(name) - strlen(".csv")), name),
                     .error = error};
    text_format(&writer.sheet, BYTE_ORDER_MARK "lab,student,%s%s,marker,key\n",
                request->is_anonymous ? "" : "name,",
                request->kind == MARK_QUESTION ? "question,asks,answer,file,points,out_of,comment"
                                               : "part,status,now,points,out_of,reason");
    Lines lines = lines_for(rows, request);
    bool ok = folder_make(writer.folder.text, error);
    for (size_t i = 0; ok && i < lines.count; i++)
        ok = put_line(&writer, &lines.items[i],
                      i == 0 || lines.items[i].row->entry != lines.items[i - 1].row->entry);
    ok = ok && file_replace(path, writer.sheet.data, writer.sheet.length, error);
    *count = lines.count;
    free(lines.items);
    text_free(&writer.sheet);
    return ok;
}
