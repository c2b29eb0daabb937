/* The rows that a sheet of marks can have: one for each student and question, or for each
 * student and part. A group has one row for a question, since its members share the answer.
 *
 * Each row has a key, so that markers can sort, split and join sheets. A key is three short
 * hashes, as in k0123456789ab-v01234567-m01234567:
 *
 *   k  the student and the question. It is salted with a secret of the results folder, so that an
 *      anonymous sheet names nobody.
 *   v  the answer that was to be marked, and its maximum. If this changes, the mark is stale.
 *   m  the mark that was in force when the sheet was written: the base of mark_merge.h. */
#ifndef CLASS_MARK_ROWS_H
#define CLASS_MARK_ROWS_H

#include "class/written.h"

/* In place of a part's name: the lab's final score. */
#define MARK_TOTAL "total"

typedef enum {
    MARK_QUESTION,
    MARK_PART,
} MarkKind;

/* A short hash. It starts with a letter, or a spreadsheet might take it for a number. */
typedef struct {
    char text[16];
} Tag;

typedef struct {
    MarkKind kind;
    const AnswerForm *form;
    json_t *members; /* places among the entries; the first is that of `entry` and `record` */
    json_t *entry, *record;
    const char *item; /* the question, the part or MARK_TOTAL */
    double out_of;
    bool is_marked; /* if so, with these: */
    double points;
    const char *comment;
    bool is_split;   /* a group's members have different marks, so the row has none of its own */
    bool is_awaited; /* some member has no mark */
} MarkRow;

typedef struct {
    Class *class;
    const json_t *entries, *records;
    AnswerForm *forms; /* in step with the policy's labs */
    ARRAY_OF(MarkRow) list;
    Responses responses; /* the last one that was read */
} MarkRows;

/* Lists both kinds of row, for one lab or, if `lab` is null, for all. It gives the ledger its
 * secret if it has none. */
void mark_rows_list(MarkRows *rows, Class *class, const json_t *entries, const json_t *gradebook,
                    const Lab *lab);
void mark_rows_free(MarkRows *rows);

/* The mark that one of a question's `members` has, as in a record's `marks`; or null. */
const json_t *mark_row_of_member(const MarkRows *rows, const MarkRow *row, const json_t *member);
/* "3, 4", the points of those members who have a mark, for the caller to free. */
char *mark_row_list_points(const MarkRows *rows, const MarkRow *row);

/* A student's pseudonym in an anonymous sheet. */
Tag mark_alias(const MarkRows *rows, const json_t *entry);
/* Their pseudonym from when they were known by that id; `field` is "person" or "student". */
Tag mark_alias_as(const MarkRows *rows, const char *lab, const char *field, const char *id);
/* The three pieces of a key. */
Tag mark_row_id(const MarkRow *row, const Tag *alias);
Tag mark_row_version(const MarkRow *row, const Digest *answer);
Tag mark_value(bool is_marked, double points, const char *comment);

/* The digest of what the row marks, and for a question its text, as responses_to gives them.
 * For a part, the digest is of the code and the lab's version. */
Digest mark_row_answer(MarkRows *rows, const MarkRow *row, Text *text);

#endif
