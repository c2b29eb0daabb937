#include "class/mark_merge.h"

#include <stdlib.h>
#include <string.h>

#include "class/marks.h"
#include "class/overrides.h"
#include "report/phrases.h"
#include "system/fields.h"

typedef struct {
    MarkRows *rows;
    const MergeRequest *request;
    json_t *last_by_key; /* the last decision that came from each row of a sheet */
    MergeOutcome outcome;
} Merge;

static Path key_of(const Filled *filled) {
    return path_format("%s-%s-%s", filled->id.text, filled->version.text, filled->base.text);
}

static const char *author_of(const Merge *merge, const Filled *filled) {
    return *filled->marker ? filled->marker : merge->request->author;
}

static Tag value_of(const Filled *filled) {
    return mark_value(!filled->removes, filled->points, filled->comment);
}

static bool are_same(Tag a, Tag b) {
    return strcmp(a.text, b.text) == 0;
}

static json_t *index_decisions(const json_t *ledger) {
    json_t *index = json_object();
    for (const char *const *list = (const char *[]){"overrides", "marks", NULL}; *list; list++)
        EACH_JSON(decision, json_object_get(ledger, *list))
            json_object_set(index, field_text(decision, "row"), decision);
    return index;
}

static void refuse(Merge *merge, const Filled *filled, const char *kind, const char *why) {
    const MarkRow *row = filled->row;
    Text line = {0};
    text_format(&line, "%s: row %zu: %s: ", filled->sheet, filled->line, kind);
    if (row)
        text_format(&line, "%s, %s%s: ", *filled->who ? filled->who : filled->id.text,
                    row->kind == MARK_QUESTION ? "question " : "", row->item);
    text_format(&line, "%s", why);
    strings_take(&merge->outcome.refused, text_take(&line));
}

/* ---- One row by itself. */

/* Whether the mark in force came from this same row, of this file and this marker. */
static bool is_own_mark(const Merge *merge, const Filled *filled, Tag current) {
    const json_t *last = json_object_get(merge->last_by_key, key_of(filled).text);
    return last && field_equals(last, "sheet", path_resolve(filled->sheet).text) &&
           field_equals(last, "author", author_of(merge, filled)) &&
           are_same(current, mark_value(!field_is_true(last, "removed"),
                                        field_number(last, "points"), field_text(last, "reason")));
}

static Tag current_mark(const MarkRow *row) {
    return mark_value(row->is_marked, row->points, row->comment);
}

/* Whether the row still has the mark that it was written with. If this marker has changed that
 * mark since, the row is no longer untouched: they are changing it back. */
static bool is_untouched(const Merge *merge, const Filled *filled) {
    return filled->has_key && !filled->removes && are_same(value_of(filled), filled->base) &&
           !(filled->row && is_own_mark(merge, filled, current_mark(filled->row)));
}

/* Whether the row can be applied at all. If not, it is refused with the reason. */
static bool is_valid(Merge *merge, const Filled *filled) {
    const MarkRow *row = filled->row;
    if (!row) {
        refuse(merge, filled, "stale",
               "its key fits no student and question here; is the sheet for another results "
               "folder, or another lab?");
        return false;
    }
    Digest answer = mark_row_answer(merge->rows, row, NULL);
    if (filled->has_key && !are_same(filled->version, mark_row_version(row, &answer)))
        refuse(
            merge, filled, "stale",
            row->kind == MARK_QUESTION
                ? "the answer, or its maximum, has changed since the sheet was written"
                : "the submission, the lab or the maximum has changed since the sheet was written");
    else if (filled->points > row->out_of + 1e-9)
        refuse(merge, filled, "above the maximum",
               path_format("%g points, out of %g%s", filled->points, row->out_of,
                           row->out_of > 0 ? "" : "; give it points in the course file")
                   .text);
    else if (!filled->has_points && !filled->removes && row->out_of > 0)
        refuse(merge, filled, "incomplete", "it has a comment, but no points");
    else if (row->kind == MARK_PART && !filled->removes && !*filled->comment)
        refuse(merge, filled, "incomplete",
               "an override needs a reason, which the student will see");
    else
        return true;
    return false;
}

/* ---- Against the ledger. */

static json_t *add_decision(Merge *merge, const MarkRow *row, json_t *entry,
                            const Decision *decision) {
    Class *class = merge->rows->class;
    if (row->kind == MARK_QUESTION) {
        Digest answer = mark_row_answer(merge->rows, row, NULL);
        return marks_add(class, entry, decision, row->out_of, &answer);
    }
    Error ignored; /* is_valid has made the same checks */
    if (!overrides_add(class, entry, row->record, decision, &ignored))
        return NULL;
    const json_t *all = json_object_get(class->store.ledger, "overrides");
    return json_array_get(all, json_array_size(all) - 1);
}

static void apply(Merge *merge, const Filled *filled) {
    const MarkRow *row = filled->row;
    bool is_total = row->kind == MARK_PART && strcmp(row->item, MARK_TOTAL) == 0;
    Decision decision = {.part = is_total ? NULL : row->item,
                         .remove = filled->removes,
                         .points = MIN_OF(filled->points, row->out_of),
                         .reason = filled->comment,
                         .author = author_of(merge, filled)};
    merge->outcome.applied++;
    if (merge->request->is_preview)
        return;
    EACH_JSON(place, row->members) {
        json_t *entry = json_array_get(merge->rows->entries, (size_t)json_integer_value(place));
        json_t *added = add_decision(merge, row, entry, &decision);
        field_set_text(added, "row", key_of(filled).text);
        field_set_text(added, "sheet", path_resolve(filled->sheet).text);
    }
}

static bool replaces_a_members_mark(const Merge *merge, const Filled *filled) {
    EACH_JSON(member, filled->row->members) {
        const json_t *mark = mark_row_of_member(merge->rows, filled->row, member);
        if (mark && !are_same(value_of(filled), mark_value(true, field_number(mark, "score"),
                                                           field_text(mark, "comment"))))
            return true;
    }
    return false;
}

/* A split row has no one mark to be the base, so it clashes with each mark that it would change. */
static void merge_split_row(Merge *merge, const Filled *filled) {
    bool is_typed_removal = filled->removes && !filled->has_key;
    if (is_typed_removal || merge->request->replaces || !replaces_a_members_mark(merge, filled)) {
        apply(merge, filled);
        return;
    }
    char *points = mark_row_list_points(merge->rows, filled->row);
    refuse(merge, filled, "clash",
           path_format("the group's members differ in their marks (points so far: %s); --anyway "
                       "gives them all this one",
                       points)
               .text);
    free(points);
}

static void merge_row(Merge *merge, const Filled *filled) {
    const MarkRow *row = filled->row;
    if (row->is_split) {
        merge_split_row(merge, filled);
        return;
    }
    Tag current = current_mark(row);
    bool is_own = is_own_mark(merge, filled, current);
    bool is_typed_removal = filled->removes && !filled->has_key;
    /* A removal is applied even if the row shows no mark, since a stale one does not show. */
    if (are_same(value_of(filled), current) && (!filled->removes || is_own)) {
        merge->outcome.unchanged++;
        return;
    }
    bool loses_no_mark = are_same(filled->base, current) || !row->is_marked || is_own;
    if (loses_no_mark || is_typed_removal || merge->request->replaces) {
        apply(merge, filled);
        return;
    }
    Path has = row->points == filled->points
                   ? path_format("another comment")
                   : path_format("%s points", phrase_amount(row->points).text);
    refuse(merge, filled, "clash",
           path_format("it has %s from elsewhere; --anyway replaces that", has.text).text);
}

/* ---- Against each other. */

static int by_row(const void *left, const void *right) {
    const Filled *a = *(const Filled *const *)left, *b = *(const Filled *const *)right;
    if (a->row != b->row)
        return a->row > b->row ? 1 : -1;
    return (a > b) - (a < b);
}

/* Merges all the filled rows that are about one student's question or part, if they agree. */
static void merge_rivals(Merge *merge, const Filled *const *rivals, size_t count) {
    const Filled *other = NULL;
    for (size_t i = 1; i < count && !other; i++)
        if (!are_same(value_of(rivals[i]), value_of(rivals[0])))
            other = rivals[i];
    if (!other) {
        merge_row(merge, rivals[0]);
        merge->outcome.unchanged += count - 1;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const Filled *own = rivals[i];
        const Filled *rival = are_same(value_of(own), value_of(rivals[0])) ? other : rivals[0];
        Path has = own->points == rival->points
                       ? path_format("another comment")
                       : path_format("%g points, and this row %g", rival->points, own->points);
        refuse(merge, own, "clash",
               path_format("row %zu of %s has %s", rival->line, rival->sheet, has.text).text);
    }
}

MergeOutcome mark_merge(MarkRows *rows, const MarkReader *reader, const MergeRequest *request) {
    Merge merge = {rows, request, index_decisions(rows->class->store.ledger)};
    const Filled **valid = alloc_zeroed(reader->filled.count + 1, sizeof *valid);
    size_t count = 0;
    for (size_t i = 0; i < reader->filled.count; i++) {
        const Filled *filled = &reader->filled.items[i];
        if (is_untouched(&merge, filled))
            merge.outcome.unchanged++;
        else if (is_valid(&merge, filled))
            valid[count++] = filled;
    }
    qsort(valid, count, sizeof *valid, by_row);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && valid[end]->row == valid[first]->row)
            end++;
        merge_rivals(&merge, valid + first, end - first);
    }
    free(valid);
    json_decref(merge.last_by_key);
    return merge.outcome;
}
