/* An inverted index. People are indexed by the words of their names, their whole names and their
 * ids. A submission is looked up by the pieces of its name, of its files' names and of its first
 * lines, where students sign their work. A piece that many people share says nothing, and is
 * skipped, so the work for one submission does not grow with the class. */
#include "class/fuzzy_match.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "intake/attempts.h"
#include "system/blobs.h"
#include "system/encoding.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    MOST_HOLDERS = 8,
    SHORTEST_PIECE = 3,
    LONGEST_NAME = 40,
    SIGNATURE_BYTES = 400,
    WHOLE = 50, /* what a whole name or id adds to a score; a word adds its length */
};

/* A key is one of these letters, and then squashed text. */
typedef enum {
    PIECE_WHOLE = 'w',
    PIECE_WORD = 'p',
    PIECE_DELETION = 's', /* an id, or one with a letter left out */
} PieceKind;

FuzzyIndex fuzzy_open(const char *blobs) {
    return (FuzzyIndex){
        g_hash_table_new_full(g_str_hash, g_str_equal, free, (GDestroyNotify)g_ptr_array_unref),
        blobs};
}

void fuzzy_close(FuzzyIndex *index) {
    g_hash_table_unref(index->holders);
}

static void add_key(FuzzyIndex *index, PieceKind kind, const char *text, const Person *person) {
    if (strlen(text) < SHORTEST_PIECE)
        return;
    g_autofree char *key = alloc_format("%c%s", kind, text);
    GPtrArray *holders = g_hash_table_lookup(index->holders, key);
    if (!holders) {
        holders = g_ptr_array_new();
        g_hash_table_insert(index->holders, g_steal_pointer(&key), holders);
    }
    if (holders->len == 0 || holders->pdata[holders->len - 1] != person)
        g_ptr_array_add(holders, (void *)person);
}

/* The word, and the word without each of its letters in turn. Two words that differ by one added,
 * dropped or changed letter have one of these in common. Digits are never left out: ids are given
 * out in sequence, so 1005 is no misspelling of 1004, but the next student. */
static Strings deletions_of(const char *word) {
    Strings deletions = {0};
    size_t length = strlen(word);
    for (size_t i = 0; i <= length && length > SHORTEST_PIECE && length < LONGEST_NAME; i++)
        if (!isdigit((unsigned char)word[i]))
            strings_take(&deletions,
                         alloc_format("%.*s%s", (int)i, word, word + MIN_OF(i + 1, length)));
    return deletions;
}

static void add_id(FuzzyIndex *index, const char *id, const Person *person, bool allows_typos) {
    g_autofree char *local = alloc_substring(id, strcspn(id, "@"));
    g_autofree char *squashed = utf8_squash(local);
    add_key(index, PIECE_WHOLE, squashed, person);
    if (!string_is_number(squashed))
        add_key(index, PIECE_WORD, squashed, person);
    Strings deletions = allows_typos ? deletions_of(squashed) : (Strings){0};
    for (size_t i = 0; i < deletions.count; i++)
        add_key(index, PIECE_DELETION, deletions.items[i], person);
    strings_free(&deletions);
}

void fuzzy_add(FuzzyIndex *index, const Person *person, bool has_no_submission) {
    Strings words = utf8_words(person->name);
    for (size_t i = 0; i < words.count; i++)
        add_key(index, PIECE_WORD, words.items[i], person);
    if (words.count > 1) {
        g_autofree char *forwards = alloc_format("%s%s", words.items[0], ARRAY_LAST(words));
        g_autofree char *backwards = alloc_format("%s%s", ARRAY_LAST(words), words.items[0]);
        add_key(index, PIECE_WHOLE, forwards, person);
        add_key(index, PIECE_WHOLE, backwards, person);
    }
    strings_free(&words);
    for (size_t i = 0; i < person->aliases.count; i++)
        add_id(index, person->aliases.items[i], person, has_no_submission);
}

typedef struct {
    const FuzzyIndex *index;
    Suggestions found;
    const char *why;
    bool is_own_name; /* the text is the submission's own name */
} Search;

/* Adds `score` to everyone who has that piece. */
static void credit(Search *search, PieceKind kind, const char *text, size_t length, size_t score) {
    char key[2 * LONGEST_NAME + 2] = {(char)kind};
    strncat(key, text, MIN_OF(length, sizeof key - 2));
    const GPtrArray *holders = g_hash_table_lookup(search->index->holders, key);
    for (size_t i = 0; holders && holders->len <= MOST_HOLDERS && i < holders->len; i++) {
        size_t place = 0;
        while (place < search->found.count &&
               search->found.items[place].person != holders->pdata[i])
            place++;
        if (place == search->found.count)
            ARRAY_PUSH(search->found, (Suggestion){holders->pdata[i], .why = search->why});
        Suggestion *likely = &search->found.items[place];
        likely->score += score;
        likely->is_named |= kind == PIECE_WHOLE && search->is_own_name;
    }
}

static bool is_inside_number(const char *word, size_t place) {
    return place > 0 && isdigit((unsigned char)word[place - 1]) &&
           isdigit((unsigned char)word[place]);
}

/* Systems run the words of a name together, so any part of a word may be one. */
static void search_within(Search *search, const char *word) {
    size_t length = MIN_OF(strlen(word), (size_t)LONGEST_NAME);
    for (size_t start = 0; start < length; start++)
        for (size_t size = SHORTEST_PIECE; start + size <= length; size++)
            if (!is_inside_number(word, start) && !is_inside_number(word, start + size))
                credit(search, PIECE_WORD, word + start, size, size);
    Strings deletions = deletions_of(word);
    for (size_t i = 0; i < deletions.count; i++)
        credit(search, PIECE_DELETION, deletions.items[i], strlen(deletions.items[i]), 2);
    strings_free(&deletions);
}

static void search_text(Search *search, const char *text, const char *why) {
    Strings words = utf8_words(text);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        search->why = search->is_own_name && string_is_number(word) ? "it has their id" : why;
        g_autofree char *pair =
            alloc_format("%s%s", word, i + 1 < words.count ? words.items[i + 1] : "-");
        credit(search, PIECE_WHOLE, word, strlen(word), WHOLE);
        credit(search, PIECE_WHOLE, pair, strlen(pair), WHOLE);
        if (search->is_own_name)
            search_within(search, word);
    }
    strings_free(&words);
}

static void search_file(Search *search, const json_t *file) {
    search_text(search, field_text(file, "name"), "a file is named for them");
    Text saved = {0};
    Error ignored;
    if (blobs_get(search->index->blobs, field_text(file, "sha256"), &saved, &ignored)) {
        g_autofree char *text = encoding_decode(text_string(&saved), saved.length);
        g_autofree char *start =
            g_utf8_make_valid(text ? text : "", (gssize)strnlen(text ? text : "", SIGNATURE_BYTES));
        search_text(search, start, "a file's first lines name them");
    }
    text_free(&saved);
}

static int by_score(const void *left, const void *right) {
    const Suggestion *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return strcmp(a->person->id, b->person->id);
}

Suggestions fuzzy_find(const FuzzyIndex *index, const Identity *submitter, const json_t *hand_in) {
    Search search = {index, .is_own_name = true};
    bool has_own_numbers = strcmp(submitter->layout, LAYOUT_MOODLE) == 0 ||
                           strcmp(submitter->layout, LAYOUT_BRIGHTSPACE) == 0;
    if (!identity_is_anonymous(submitter)) {
        search_text(&search, submitter->name, "the names are alike");
        if (!has_own_numbers && strcmp(submitter->id, submitter->name) != 0)
            search_text(&search, submitter->id, "the ids are alike");
        g_autofree char *local = alloc_substring(submitter->email, strcspn(submitter->email, "@"));
        search_text(&search, local, "the e-mail addresses are alike");
    }
    search.is_own_name = false;
    EACH_JSON(files, json_object_get(hand_in, "candidates"))
        search_file(&search, json_array_get(files, 0));
    EACH_JSON(file, json_object_get(hand_in, "written"))
        search_text(&search, field_text(file, "name"), "a file is named for them");
    if (search.found.count > 1)
        qsort(search.found.items, search.found.count, sizeof(Suggestion), by_score);
    return search.found;
}
