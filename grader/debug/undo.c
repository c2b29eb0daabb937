#include "debug/undo.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"

enum {
    CHUNK_EVENTS = 1024,
    ALIGNMENT = 8,
};

/* Its bytes follow it, and then its size again, so that changes can be walked backwards. */
typedef struct {
    uint8_t *where;
    size_t size;
} Change;

/* Events are forgotten a chunk at a time. In `bytes`, each has its changes, then
 * its description. */
typedef struct UndoChunk {
    Text bytes;
    size_t starts[CHUNK_EVENTS + 1], descriptions[CHUNK_EVENTS];
    ARRAY_OF(void *) retired;
    size_t cost;
} UndoChunk;

static void add_chunk(UndoLog *log) {
    UndoChunk *chunk = alloc_zeroed(1, sizeof *chunk);
    chunk->cost = sizeof *chunk;
    ARRAY_PUSH(log->chunks, chunk);
}

static void free_chunk(UndoChunk *chunk) {
    for (size_t i = 0; i < chunk->retired.count; i++)
        free(chunk->retired.items[i]);
    free(chunk->retired.items);
    text_free(&chunk->bytes);
    free(chunk);
}

void undo_open(UndoLog *log, size_t budget) {
    *log = (UndoLog){.budget = budget, .objects = g_hash_table_new_full(NULL, NULL, free, NULL)};
    add_chunk(log);
}

void undo_close(UndoLog *log) {
    for (size_t i = 0; i < log->chunks.count; i++)
        free_chunk(log->chunks.items[i]);
    free(log->chunks.items);
    if (log->objects)
        g_hash_table_destroy(log->objects);
    *log = (UndoLog){0};
}

void *undo_allocate(UndoLog *log, size_t size) {
    void *object = alloc_zeroed(1, size);
    g_hash_table_insert(log->objects, object, GSIZE_TO_POINTER(size));
    return object;
}

void undo_retire(UndoLog *log, void *object) {
    UndoChunk *chunk = ARRAY_LAST(log->chunks);
    chunk->cost += GPOINTER_TO_SIZE(g_hash_table_lookup(log->objects, object));
    if (g_hash_table_steal(log->objects, object))
        ARRAY_PUSH(chunk->retired, object);
}

static void append_aligned(Text *text, const void *bytes, size_t size) {
    static const char padding[ALIGNMENT];
    text_append(text, bytes, size);
    if (size % ALIGNMENT != 0)
        text_append(text, padding, ALIGNMENT - size % ALIGNMENT);
}

bool undo_change(UndoLog *log, void *where, const void *bytes, size_t size) {
    if (memcmp(where, bytes, size) == 0)
        return false;
    Text *kept = &ARRAY_LAST(log->chunks)->bytes;
    append_aligned(kept, &(Change){where, size}, sizeof(Change));
    append_aligned(kept, where, size);
    append_aligned(kept, &size, sizeof size);
    memcpy(where, bytes, size);
    return true;
}

static void close_chunk(UndoLog *log) {
    UndoChunk *full = ARRAY_LAST(log->chunks);
    full->bytes.capacity = full->bytes.length + 1;
    full->bytes.data = alloc_resize(full->bytes.data, full->bytes.capacity, 1);
    full->cost += full->bytes.capacity;
    log->bytes += full->cost;
    while (log->bytes > log->budget && log->chunks.count > 1) {
        log->bytes -= log->chunks.items[0]->cost;
        free_chunk(log->chunks.items[0]);
        memmove(log->chunks.items, log->chunks.items + 1,
                --log->chunks.count * sizeof(UndoChunk *));
        log->oldest += CHUNK_EVENTS;
    }
    add_chunk(log);
}

void undo_commit(UndoLog *log, const void *description, size_t size) {
    UndoChunk *chunk = ARRAY_LAST(log->chunks);
    size_t index = log->end % CHUNK_EVENTS;
    chunk->descriptions[index] = chunk->bytes.length;
    append_aligned(&chunk->bytes, description, size);
    chunk->starts[index + 1] = chunk->bytes.length;
    log->position = ++log->end;
    if (log->end % CHUNK_EVENTS == 0)
        close_chunk(log);
}

static UndoChunk *chunk_of(const UndoLog *log, uint64_t event) {
    return log->chunks.items[(event - log->oldest) / CHUNK_EVENTS];
}

static void swap_bytes(uint8_t *a, uint8_t *b, size_t size) {
    uint8_t spare[256];
    for (size_t done = 0; done < size; done += sizeof spare) {
        size_t piece = MIN_OF(size - done, sizeof spare);
        memcpy(spare, a + done, piece);
        memcpy(a + done, b + done, piece);
        memcpy(b + done, spare, piece);
    }
}

static size_t stored_size(size_t size) {
    return sizeof(Change) + round_up(size, ALIGNMENT) + round_up(sizeof size, ALIGNMENT);
}

/* Gives the room that it takes in the chunk. */
static size_t swap_change(UndoChunk *chunk, size_t at) {
    Change change;
    memcpy(&change, chunk->bytes.data + at, sizeof change);
    swap_bytes(change.where, (uint8_t *)chunk->bytes.data + at + sizeof change, change.size);
    return stored_size(change.size);
}

bool undo_back(UndoLog *log) {
    if (log->position <= log->oldest + 1)
        return false;
    UndoChunk *chunk = chunk_of(log, --log->position);
    size_t index = log->position % CHUNK_EVENTS;
    for (size_t end = chunk->descriptions[index]; end > chunk->starts[index];) {
        size_t size;
        memcpy(&size, chunk->bytes.data + end - round_up(sizeof size, ALIGNMENT), sizeof size);
        end -= swap_change(chunk, end - stored_size(size));
    }
    return true;
}

bool undo_forward(UndoLog *log) {
    if (log->position == log->end)
        return false;
    UndoChunk *chunk = chunk_of(log, log->position);
    size_t index = log->position++ % CHUNK_EVENTS;
    for (size_t at = chunk->starts[index]; at < chunk->descriptions[index];)
        at += swap_change(chunk, at);
    return true;
}

const void *undo_latest(const UndoLog *log) {
    if (log->position == 0)
        return NULL;
    const UndoChunk *chunk = chunk_of(log, log->position - 1);
    return chunk->bytes.data + chunk->descriptions[(log->position - 1) % CHUNK_EVENTS];
}
