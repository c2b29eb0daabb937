#include "intake/sheet_file.h"

#include <stdlib.h>
#include <string.h>

#include "intake/workbook.h"
#include "system/encoding.h"

enum {
    MOST_TITLE_ROWS = 40
};

typedef struct {
    size_t row, score;
} Header;

static Header best_header(const Sheet *sheet, HeaderScore score) {
    Header best = {0};
    for (size_t row = 0; row < sheet->rows.count && row < MOST_TITLE_ROWS; row++) {
        Header header = {row, score(sheet, row)};
        if (header.score > best.score)
            best = header;
    }
    return best;
}

static bool load_text(Sheet *sheet, const Text *saved, HeaderScore score, Header *best,
                      Error *error) {
    char *text = encoding_decode(text_string(saved), saved->length);
    if (!text)
        return error_set(error, "it is not text; save it as .xlsx, with no password, or as CSV");
    bool is_whole = true;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        Sheet tried;
        bool is_closed = sheet_parse(&tried, text, *separator);
        Header header = best_header(&tried, score);
        if (header.score <= best->score) {
            sheet_free(&tried);
            continue;
        }
        sheet_free(sheet);
        *sheet = tried;
        *best = header;
        is_whole = is_closed;
    }
    free(text);
    return is_whole ||
           error_set(error, "row %zu opens a quotation that is never closed", sheet->rows.count);
}

static bool choose_worksheet(Sheet *sheet, Workbook *workbook, HeaderScore score, Header *best,
                             Error *error) {
    size_t chosen = 0, rival = 0;
    for (size_t i = 0; i < workbook->sheets.count; i++) {
        Header header = best_header(&workbook->sheets.items[i], score);
        if (header.score > best->score) {
            *best = header;
            chosen = rival = i;
        } else if (header.score > 0 && header.score == best->score) {
            rival = i;
        }
    }
    if (rival != chosen)
        return error_set(error,
                         "the worksheets `%s` and `%s` could both be meant; hide one, or put "
                         "their rows together",
                         workbook->names.items[chosen], workbook->names.items[rival]);
    if (best->score > 0) {
        *sheet = workbook->sheets.items[chosen];
        workbook->sheets.items[chosen] = (Sheet){0};
    }
    return true;
}

static bool load_workbook(Sheet *sheet, const Text *saved, HeaderScore score, Header *best,
                          Error *error) {
    Workbook workbook;
    bool ok = workbook_read(&workbook, saved, error) &&
              choose_worksheet(sheet, &workbook, score, best, error);
    workbook_free(&workbook);
    return ok;
}

bool sheet_load(Sheet *sheet, const Text *saved, HeaderScore score, size_t *header, Error *error) {
    *sheet = (Sheet){0};
    Header best = {0};
    bool is_zip = text_starts_with(text_string(saved), "PK\3\4");
    bool is_loaded = is_zip ? load_workbook(sheet, saved, score, &best, error)
                            : load_text(sheet, saved, score, &best, error);
    if (!is_loaded)
        return false;
    *header = best.row;
    return best.score > 0 || error_set(error, SHEET_NO_HEADER);
}
