#include "study/values.h"

#include "judge/compare.h"
#include "judge/types.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    MOST_IN_A_LIST = 8,
    MOST_ROWS = 4,
    MOST_COLUMNS = 5,
};

/* The elements that are shown. A list is one row. */
typedef struct {
    size_t row_length, first_row, rows, first_column, columns;
} Window;

/* It starts a little before `at`, so that a right value shows too. */
static void centre(size_t at, size_t length, size_t most, size_t *first, size_t *count) {
    *count = MIN_OF(length, most);
    *first = MIN_OF(at - MIN_OF(at, most / 4), length - *count);
}

static Window window_around(const CallArgument *array, size_t element) {
    bool has_rows = array->row_length > 0 && array->count % array->row_length == 0;
    Window window = {has_rows ? array->row_length : array->count};
    centre(element / window.row_length, array->count / window.row_length, MOST_ROWS,
           &window.first_row, &window.rows);
    centre(element % window.row_length, window.row_length, has_rows ? MOST_COLUMNS : MOST_IN_A_LIST,
           &window.first_column, &window.columns);
    return window;
}

/* Six figures, unless it takes more to tell a wrong value from the right one. */
static json_t *number_at(LabType type, const void *values, size_t index, bool in_full) {
    Text text = {0};
    if (call_is_floating(type) && !in_full)
        text_format(&text, "%.6g", call_load_element(type, values, index));
    else
        types_append_number(&text, type, values, index);
    json_t *number = utf8_json(text_string(&text));
    text_free(&text);
    return number;
}

static bool needs_all_figures(const LabCall *call, size_t output, size_t element) {
    LabType type = call->request.arguments[output].type;
    json_t *expected = number_at(type, call->data[output].expected, element, false);
    json_t *actual = number_at(type, call->data[output].actual, element, false);
    bool look_alike = json_equal(expected, actual);
    json_decref(expected);
    json_decref(actual);
    return look_alike;
}

typedef struct {
    const LabCall *call;
    size_t argument;
    Window window;
    bool in_full;
} Showing;

static json_t *array_entry(const Showing *showing, const char *role, const void *values) {
    const CallArgument *array = &showing->call->request.arguments[showing->argument];
    Window window = showing->window;
    bool is_actual = values == showing->call->data[showing->argument].actual;
    json_t *rows = json_array();
    for (size_t y = window.first_row; y < window.first_row + window.rows; y++) {
        json_t *row = json_array();
        for (size_t x = window.first_column; x < window.first_column + window.columns; x++) {
            size_t i = y * window.row_length + x;
            ElementState state =
                is_actual ? compare_element(showing->call, showing->argument, i) : ELEMENT_RIGHT;
            json_t *cell = json_object();
            if (state != ELEMENT_UNWRITTEN || call_is_input(array))
                json_object_set_new(cell, "value",
                                    number_at(array->type, values, i, showing->in_full));
            if (state != ELEMENT_RIGHT)
                json_object_set_new(cell, "wrong", json_true());
            json_array_append_new(row, cell);
        }
        json_array_append_new(rows, row);
    }
    json_t *entry = json_pack("{so ss sI sI so}", "name", utf8_json(array->name), "role", role,
                              "count", (json_int_t)array->count, "first_column",
                              (json_int_t)window.first_column, "rows", rows);
    if (window.row_length == array->row_length)
        json_object_set_new(entry, "first_row", json_integer((json_int_t)window.first_row));
    return entry;
}

/* An input of the output's shape is shown at the same places, and so is one as long as a row or a
 * column. Any other is shown from its start. */
static Window window_of_input(const CallArgument *input, const CallArgument *output,
                              size_t element) {
    size_t row = output->row_length;
    if (input->count == output->count && (input->row_length == row || input->row_length == 0))
        return window_around(input->row_length == row ? output : input, element);
    if (row > 0 && input->count == row)
        return window_around(input, element % row);
    if (row > 0 && input->count == output->count / row)
        return window_around(input, element / row);
    return window_around(input, 0);
}

static json_t *values_around(const LabCall *call, size_t output, size_t element) {
    const CallArgument *arguments = call->request.arguments;
    json_t *values = json_pack("{so so s[] s[]}", "part", utf8_json(call->part->name), "case",
                               utf8_json(call->case_name), "numbers", "arrays");
    for (size_t i = 0; call_is_declared(call, i); i++) {
        const CallArgument *argument = &arguments[i];
        if (!call_is_scalar(argument->type))
            continue;
        if (argument->place == LAB_VALUE)
            json_array_append_new(field_array(values, "numbers"),
                                  json_pack("{so so}", "name", utf8_json(argument->name), "value",
                                            number_at(argument->type, argument->bytes, 0, false)));
        if (!call_is_input(argument) || argument->count == 0)
            continue;
        Showing input = {call, i, window_of_input(argument, &arguments[output], element)};
        json_array_append_new(field_array(values, "arrays"),
                              array_entry(&input, "input", call->data[i].input));
    }
    Showing showing = {call, output, window_around(&arguments[output], element),
                       needs_all_figures(call, output, element)};
    json_array_append_new(field_array(values, "arrays"),
                          array_entry(&showing, "expected", call->data[output].expected));
    json_array_append_new(field_array(values, "arrays"),
                          array_entry(&showing, "actual", call->data[output].actual));
    return values;
}

json_t *values_of(const LabCall *call) {
    if (!call->result.has_data || call->lab_case->hidden || call->request.mode != CALL_CHECK ||
        call->part->is_program || call->expects_error)
        return NULL;
    for (size_t i = 0; call_is_declared(call, i); i++) {
        const CallArgument *array = &call->request.arguments[i];
        if (!call->data[i].expected || !call_is_scalar(array->type) ||
            !compare_is_elementwise(call, i) ||
            compare_stretch(call, i, 0, array->count, call->data[i].actual))
            continue;
        for (size_t element = 0; element < array->count; element++)
            if (compare_element(call, i, element) != ELEMENT_RIGHT)
                return values_around(call, i, element);
    }
    return NULL;
}
