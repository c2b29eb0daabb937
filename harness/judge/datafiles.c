/* The part of lab.h that reads a lab's data files. */
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "judge/call.h"
#include "judge/judge.h"
#include "judge/types.h"

typedef struct {
    char name[PATH_MAX];
    const char *bytes;
    size_t size;
} DataFile;

static bool is_given(const LabHome *home, const char *name) {
    for (const char *const *file = home->files; file && *file; file++)
        if (strcmp(*file, name) == 0)
            return true;
    return false;
}

static FILE *open_in(const char *folder, const char *subfolder, const char *name) {
    char *path = alloc_format("%s/%s%s", folder, subfolder, name);
    FILE *stream = fopen(path, "rbe");
    free(path);
    return stream;
}

/* A file that students are not given would be missing from their copy, so it is refused here. */
static FILE *open_data(const LabCall *call, const char *name) {
    const LabHome *home = call->part->home;
    if (!home || strstr(name, "..") || *name == '/')
        call_misused(call, "%s is not in the lab's folder", name);
    FILE *stream = call->lab_case->hidden ? open_in(home->folder, "hidden/", name) : NULL;
    if (stream)
        return stream;
    stream = open_in(home->folder, "", name);
    if (!stream)
        call_misused(call, "cannot read %s: %s", name, strerror(errno));
    if (!is_given(home, name)) {
        fclose(stream);
        call_misused(
            call,
            "the students' copy would lack %s: list it, or its folder, under `files` in lab.yaml",
            name);
    }
    return stream;
}

static void read_data(LabCall *call, DataFile *file) {
    FILE *stream = open_data(call, file->name);
    Text contents = {0};
    char piece[1 << 14];
    while (!feof(stream) && !ferror(stream))
        text_append(&contents, piece, fread(piece, 1, sizeof piece, stream));
    bool has_failed = ferror(stream);
    fclose(stream);
    file->size = contents.length;
    ARRAY_PUSH(call->files_read, text_take(&contents));
    file->bytes = ARRAY_LAST(call->files_read);
    if (has_failed)
        call_misused(call, "cannot read %s to its end; is it a folder?", file->name);
}

#define READ_DATA(call, file, format)                                                              \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf((file).name, sizeof(file).name, format, arguments);                              \
        va_end(arguments);                                                                         \
        read_data(call, &(file));                                                                  \
    } while (0)

const char *lab_read(LabCall *call, size_t *size, const char *path_format, ...) {
    DataFile file;
    READ_DATA(call, file, path_format);
    if (size)
        *size = file.size;
    return file.bytes;
}

/* ---- Arrays. */

static const char SEPARATORS[] = " \t\r\n,";

/* The text, without the byte order mark that some editors put before UTF-8. */
static const char *text_of(const LabCall *call, const DataFile *file) {
    if (strlen(file->bytes) < file->size)
        call_misused(call,
                     "%s is not text in UTF-8; if it holds the array's bytes, end its name in .bin",
                     file->name);
    return file->bytes + (text_starts_with(file->bytes, "\xef\xbb\xbf") ? 3 : 0);
}

/* False if the word is not a number that the type can hold. */
static bool parse_number(const char *word, size_t length, LabType scalar, void *numbers,
                         size_t index) {
    char *end;
    long double value = strtold(word, &end); /* it holds every 64-bit integer */
    if (end != word + length)
        return false;
    if (call_is_floating(scalar)) {
        call_store_element(scalar, numbers, index, (double)value);
        return true;
    }
    if (!(value >= INT64_MIN && value <= UINT64_MAX))
        return false;
    if (scalar == LAB_INT64 || scalar == LAB_LONG_LONG) {
        if (value > INT64_MAX)
            return false;
        ((int64_t *)numbers)[index] = (int64_t)value;
        return (int64_t)value == value;
    }
    if (call_type_size(scalar) == sizeof(uint64_t)) {
        if (value < 0)
            return false;
        ((uint64_t *)numbers)[index] = (uint64_t)value;
        return (uint64_t)value == value;
    }
    call_store_element(scalar, numbers, index, (double)value);
    return call_load_element(scalar, numbers, index) == value;
}

static void parse_elements(const LabCall *call, const DataFile *file, const Element *element,
                           char *array, size_t count) {
    const char *word = text_of(call, file);
    for (size_t i = 0; i < count; i++) {
        for (const NumberRun *run = element->runs; run < element->runs + element->run_count;
             run++) {
            for (size_t j = 0; j < run->count; j++) {
                word += strspn(word, SEPARATORS);
                size_t length = strcspn(word, SEPARATORS);
                if (!parse_number(word, length, run->scalar,
                                  array + i * element->size + run->offset, j)) {
                    unsigned line = 1;
                    for (const char *at = file->bytes; at < word; at++)
                        line += *at == '\n';
                    call_misused(call, "%s:%u: `%.*s` is not a number that the array can hold",
                                 file->name, line, (int)MIN_OF(length, 40), word);
                }
                word += length;
            }
        }
    }
}

static bool is_binary(const DataFile *file) {
    const char *suffix = strrchr(file->name, '.');
    return suffix && strcmp(suffix, ".bin") == 0;
}

static size_t count_words(const char *text) {
    size_t count = 0;
    text += strspn(text, SEPARATORS);
    for (; *text; count++) {
        text += strcspn(text, SEPARATORS);
        text += strspn(text, SEPARATORS);
    }
    return count;
}

static size_t count_elements(const LabCall *call, const DataFile *file, const Element *element) {
    size_t found = file->size, each = element->size;
    if (!is_binary(file)) {
        found = count_words(text_of(call, file));
        each = 0;
        for (size_t i = 0; i < element->run_count; i++)
            each += element->runs[i].count;
    }
    if (each == 0 || found % each != 0)
        call_misused(call, "%s has %zu %s, and each element takes %zu", file->name, found,
                     is_binary(file) ? "bytes" : "numbers", each);
    return found / each;
}

static void fill(const LabCall *call, const DataFile *file, const Element *element, void *array,
                 size_t count) {
    if (is_binary(file))
        memcpy(array, file->bytes, file->size);
    else
        parse_elements(call, file, element, array, count);
}

size_t lab_array_from_file(LabCall *call, const char *name, const char *path_format, ...) {
    DataFile file;
    READ_DATA(call, file, path_format);
    size_t index = call_find_array(call, name);
    if (call->request.arguments[index].type == LAB_TEXT) {
        if (call->request.arguments[index].direction != LAB_IN)
            call_misused(call, "`%s` is an output: use lab_expected_from_file", name);
        text_append(&call->data[index].text, file.bytes, file.size);
        return file.size;
    }
    Element element;
    types_describe(&call->part->arguments[index], &element);
    size_t count = count_elements(call, &file, &element);
    fill(call, &file, &element, lab_array(call, name, count), count);
    return count;
}

void lab_expected_from_file(LabCall *call, const char *name, const char *path_format, ...) {
    DataFile file;
    READ_DATA(call, file, path_format);
    size_t index = call_find_output(call, name);
    if (call->request.arguments[index].type == LAB_TEXT) {
        text_format(&call->data[index].text, "%s", text_of(call, &file));
        return;
    }
    Element element;
    types_describe(&call->part->arguments[index], &element);
    size_t count = count_elements(call, &file, &element);
    size_t due = lab_count(call, name) - call->data[index].unused;
    if (count != due)
        call_misused(call, "%s has %zu elements, but `%s` has %zu", file.name, count, name, due);
    fill(call, &file, &element, lab_expected(call, name), count);
}
