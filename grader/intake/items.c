/* A student's archive may be a zip bomb, or nest without end, so all that is unpacked for one
 * attempt is counted against limits. A file that cannot be read is not dropped: it becomes an
 * item with a `problem`, so that nobody gets a 0 because of it. */
#include "intake/items.h"

#include <stdlib.h>
#include <string.h>

#include "intake/cleaning.h"
#include "intake/unpacker.h"

/* For one attempt. */
enum {
    MAX_NESTING = 4,
    MAX_MEMBERS = 20000,
    MAX_MIB = 256,
    MAX_TEXT_MIB = 32,
};

/* The list that is being filled, and how much has been counted against the limits. */
typedef struct {
    Items *items;
    uint64_t members, bytes, text_bytes;
} Reader;

static bool is_over_limit(const Reader *reader) {
    return reader->members > MAX_MEMBERS || reader->bytes >> 20 >= MAX_MIB ||
           reader->text_bytes >> 20 >= MAX_TEXT_MIB;
}

static char *too_much(const char *subject) {
    return alloc_format("%s holds more than %d files, %d MiB, or %d MiB of text", subject,
                        MAX_MEMBERS, MAX_MIB, MAX_TEXT_MIB);
}

static void drop_from(Items *items, size_t first) {
    while (items->count > first) {
        Item *item = &items->items[--items->count];
        free(item->name);
        free(item->own_name);
        free(item->text);
        free(item->problem);
        text_free(&item->saved);
    }
}

static void add(Reader *reader, Item item, const char *problem, int nesting);

static void add_member(Reader *reader, const Item *outer, Unpacker *unpacker, int nesting) {
    Item item = {.name = alloc_format("%s/%s", outer->name, unpacker->name),
                 .own_name = alloc_format("%s/%s", outer->own_name, unpacker->name),
                 .upload = outer->upload};
    size_t limit = kind_size_limit(item.name);
    const char *problem = unpacker->problem;
    if (!problem && unpacker->size <= limit && !unpacker_read(unpacker, limit, &item.saved))
        problem = "is damaged";
    if (!problem && MAX_OF(unpacker->size, item.saved.length) > limit)
        problem = listing_too_large;
    add(reader, item, problem, nesting + 1);
}

/* Returns the archive's problem, if it has one. None of its files is used then, since the real
 * answer may be among those that could not be read. */
static char *add_archive(Reader *reader, const Item *item, int nesting) {
    if (nesting >= MAX_NESTING)
        return alloc_format("%s lies within %d other archives", item->name, MAX_NESTING);
    size_t first = reader->items->count;
    Unpacker unpacker;
    unpacker_open_bytes(&unpacker, &item->saved, item->name);
    while (!is_over_limit(reader) && unpacker_next(&unpacker)) {
        reader->members++;
        reader->bytes += MIN_OF(unpacker.size, (uint64_t)MAX_MIB << 20); /* skipping it costs too */
        if (!is_over_limit(reader) && !unpacker.is_folder && !kind_is_junk(unpacker.name))
            add_member(reader, item, &unpacker, nesting);
    }
    Error error;
    bool whole = unpacker_close(&unpacker, &error);
    if (whole && !is_over_limit(reader))
        return NULL;
    drop_from(reader->items, first);
    return whole ? too_much(item->name)
                 : alloc_format("%s cannot be unpacked: %s", item->name, error.message);
}

/* The item's `problem`; null if it could not be an answer anyway. */
static char *describe(const Item *item, const char *problem) {
    if (problem != listing_too_large)
        return alloc_format("%s %s", item->name, problem);
    /* Any other large file is a program, a picture or data. */
    bool may_matter = item->kind == KIND_CUDA || item->kind == KIND_ARCHIVE ||
                      item->kind == KIND_DOCUMENT || string_has_suffix(item->name, ".ipynb");
    if (!may_matter)
        return NULL;
    return alloc_format("%s is larger than %zu MiB", item->name, kind_size_limit(item->name) >> 20);
}

static void add(Reader *reader, Item item, const char *problem, int nesting) {
    item.kind = kind_of(item.name);
    if (item.kind == KIND_DOCUMENT || problem)
        reader->bytes += item.saved.length;
    if (problem) {
        item.problem = describe(&item, problem);
    } else if (item.kind == KIND_ARCHIVE) {
        item.problem = add_archive(reader, &item, nesting);
    } else if (item.kind != KIND_DOCUMENT) {
        item.text = source_clean(&item.saved);
        if (item.text)
            reader->text_bytes += item.saved.length;
        else if (item.kind == KIND_CUDA)
            item.problem = describe(&item, "is not a text file");
    }
    if (problem || (!item.text && item.kind != KIND_DOCUMENT))
        text_free(&item.saved);
    ARRAY_PUSH(*reader->items, item);
}

Items items_read(const Listing *listing, const Attempt *attempt) {
    Items items = {0};
    /* Archives are counted apart, so that one that is too large spoils no file beside it. */
    Reader archives = {&items}, plain_files = {&items};
    for (size_t i = 0; i < attempt->files.count; i++) {
        const AttemptFile *file = &attempt->files.items[i];
        Item item = {alloc_string(file->name), alloc_string(file->own_name), file->upload};
        const char *problem = NULL;
        if (file->typed)
            text_append(&item.saved, file->typed, strlen(file->typed));
        else
            problem = listing_load(listing, file->member, &item.saved);
        Reader *reader = kind_of(file->name) == KIND_ARCHIVE ? &archives : &plain_files;
        reader->members++;
        add(reader, item, problem, 0);
        if (is_over_limit(&plain_files)) {
            drop_from(&items, 0);
            ARRAY_PUSH(items, (Item){alloc_string(""), alloc_string(""), .kind = KIND_ARCHIVE,
                                     .problem = too_much("the submission")});
            break;
        }
    }
    return items;
}

void items_free(Items *items) {
    drop_from(items, 0);
    free(items->items);
    *items = (Items){0};
}
