/* All the arrays go in one table, so that their columns line up. A list takes one line, and an
 * image a line for each row. Indices head an array only if they differ from those above it. */
#include "report/value_view.h"

#include <string.h>

#include "report/table.h"
#include "system/fields.h"
#include "system/files.h"
#include "system/utf8.h"

static const json_t *first_row_of(const json_t *array) {
    return json_array_get(json_object_get(array, "rows"), 0);
}

static bool has_same_columns(const json_t *array, const json_t *above) {
    return above && field_whole(array, "first_column") == field_whole(above, "first_column") &&
           json_array_size(first_row_of(array)) <= json_array_size(first_row_of(above));
}

static void finish_row(Table *table, Strings *cells) {
    table_add_row(table, strings_list(cells));
    strings_free(cells);
}

static void add_indices(Table *table, const json_t *array) {
    Strings cells = {0};
    STRINGS_ADD(&cells, "", "");
    for (size_t i = 0; i < json_array_size(first_row_of(array)); i++)
        strings_take(&cells, alloc_format("[%zu]", (size_t)field_whole(array, "first_column") + i));
    finish_row(table, &cells);
}

static char *title_of(const json_t *array) {
    const char *name = field_text(array, "name");
    if (field_equals(array, "role", "expected"))
        return alloc_format("%s should be", name);
    return alloc_format(field_equals(array, "role", "actual") ? "%s is" : "%s holds", name);
}

static char *cell_text(const json_t *cell) {
    const char *value = json_object_get(cell, "value") ? field_text(cell, "value") : ".";
    return alloc_format("%s%s", value, field_is_true(cell, "wrong") ? " !" : "");
}

static void add_array(Table *table, const json_t *array) {
    size_t first_row = field_whole(array, "first_row");
    EACH_JSON(row, json_object_get(array, "rows")) {
        Strings cells = {0};
        strings_take(&cells, row_index == 0 ? title_of(array) : alloc_string(""));
        if (json_object_get(array, "first_row"))
            strings_take(&cells, alloc_format("[%zu]", first_row + row_index));
        else
            STRINGS_ADD(&cells, "");
        EACH_JSON(cell, row)
            strings_take(&cells, cell_text(cell));
        finish_row(table, &cells);
    }
}

static void append_heading(Text *text, const json_t *values) {
    utf8_format_inert(text, "`%s` with %s", field_text(values, "part"), field_text(values, "case"));
    EACH_JSON(number, json_object_get(values, "numbers"))
        if (!strstr(field_text(values, "case"),
                    path_format("%s = ", field_text(number, "name")).text))
            utf8_format_inert(text, ", %s = %s", field_text(number, "name"),
                              field_text(number, "value"));
    text_format(text, " (! is wrong, and . was never written):\n");
}

void value_view_append(Text *text, const json_t *values) {
    if (!values)
        return;
    Table table = {0};
    const json_t *headed = NULL;
    EACH_JSON(array, json_object_get(values, "arrays")) {
        if (!has_same_columns(array, headed)) {
            add_indices(&table, array);
            headed = array;
        }
        add_array(&table, array);
    }
    Text laid_out = {0};
    table_finish(&table, &laid_out);
    Strings lines = strings_split(text_string(&laid_out), '\n');
    append_heading(text, values);
    for (size_t i = 0; i < lines.count; i++)
        text_format(text, "    %s\n", lines.items[i]);
    text_format(text, "\n");
    strings_free(&lines);
    text_free(&laid_out);
}
