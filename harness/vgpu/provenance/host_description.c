/* Measures the description length of what the host tells the device: how many words it would take
 * to write that down for somebody who knows all that the host has been shown.
 *
 * Labels (host.c) judge the host's words one by one, and let zeros, pointers and copies of the
 * inputs pass. A host that has worked out the results could encode them in just those, or in the
 * sizes of its launches. But results are as random as the inputs, so no encoding of them is short.
 * This file therefore compresses (phrases.h) everything that comes from a host that has seen the
 * inputs, with what the host was shown as the dictionary:
 *
 * - the memory that it filled, once a kernel loads from there;
 * - its launches, with their arguments, and where its copies and fills go;
 * - the outputs that it wrote itself.
 *
 * An honest host's copies, padding and loops come to a few dozen words, at any size. Where that is
 * enough to spell the results, the judge makes a blind call (tokens.h).
 *
 * Invariant: the host never chooses the dictionary's order word by word. If it could, a host that
 * read the inputs in sorted order would have a sort described as one copy. */
#include <stdlib.h>

#include "vgpu/provenance/tracer.h"

enum {
    /* Memory is measured in pieces, so that a large array that is hardly used costs little. */
    PIECE_WORDS = 8192,
    DATA_PERIOD = 8,          /* as many arrays as a host may interleave */
    COMMAND_PERIOD = 256,     /* the words of the commands in one turn of a host's loop */
    WAS_WIDENED = 0x7ff0dead, /* any fixed word would do: see narrowed_copy */
    MOST_WORDS_KEPT = 1 << 21,
    MOST_OLD_BYTES = 4 << 20, /* of one allocation */
    /* A description this short is not worth another try. */
    SHORT_ENOUGH = 16,
};

static bool knows_inputs(const Tracer *tracer) {
    return tracer->host.has_inputs || tracer->flow.host_fetched_inputs;
}

static void keep(WordArray *words, uint32_t word) {
    if (words->count < MOST_WORDS_KEPT)
        ARRAY_PUSH(*words, word);
}

void description_note_shown(Tracer *tracer, uint32_t value) {
    keep(&tracer->description.shown.words, value);
}

void description_note_narrowed(Tracer *tracer, uint32_t value) {
    keep(&tracer->description.narrowed.words, value);
}

/* ---- Data */

/* Replaces each double that is exactly a float with that float, followed by WAS_WIDENED. */
static WordArray narrowed_copy(const WordArray *words) {
    WordArray narrowed = {0};
    for (size_t i = 0; i < words->count; i++)
        ARRAY_PUSH(narrowed, words->items[i]);
    for (size_t i = 0; i + 1 < words->count; i += 2) {
        double wide = 0;
        memcpy(&wide, &words->items[i], sizeof wide);
        float narrow = (float)wide;
        if ((double)narrow != wide)
            continue;
        memcpy(&narrowed.items[i], &narrow, sizeof narrow);
        narrowed.items[i + 1] = WAS_WIDENED;
    }
    return narrowed;
}

/* Frees the words. The host may have widened floats, or narrowed doubles, as it copied them. */
static void measure_data(Tracer *tracer, WordArray *words) {
    HostDescription *description = &tracer->description;
    size_t length = phrases_measure(words, &description->shown, DATA_PERIOD);
    if (length > SHORT_ENOUGH) {
        WordArray narrowed = narrowed_copy(words);
        size_t if_widened = phrases_measure(&narrowed, &description->shown, DATA_PERIOD);
        size_t if_narrowed = phrases_measure(words, &description->narrowed, DATA_PERIOD);
        length = MIN_OF(length, MIN_OF(if_widened, if_narrowed));
        free(narrowed.items);
    }
    description->data_words += length;
    free(words->items);
}

/* Whether the word has been labelled or measured, and the host has not changed it since. */
static bool is_as_last_seen(const Allocation *allocation, const Cell *cell, uint32_t value) {
    bool is_known = cell->is_settled || cell->is_measured;
    return is_known && (!allocation_is_on_host(allocation) || cell->value == value);
}

void description_save_old_contents(Tracer *tracer) {
    for (size_t i = 0; i < tracer->memory->sorted.count; i++) {
        const Allocation *old = tracer->memory->sorted.items[i];
        if (old->is_freed || !old->storage || old->kind == MEMORY_PAGEABLE)
            continue;
        size_t size = MIN_OF(old->size, (uint64_t)MOST_OLD_BYTES);
        ARRAY_PUSH(tracer->description.old_contents,
                   (OldContents){old->number, alloc_copy(old->storage, size), size});
    }
}

/* What a buffer still holds from an earlier call is not counted. Only its ends are trimmed, since a
 * new word may equal the old one by chance, and a gap would break a phrase. */
static void trim_old_contents(const HostDescription *description, const Allocation *allocation,
                              size_t *first, size_t *end) {
    const OldContents *old = NULL;
    for (size_t i = 0; i < description->old_contents.count; i++)
        if (description->old_contents.items[i].number == allocation->number)
            old = &description->old_contents.items[i];
    if (!old || *end > words_in(old->size))
        return;
    size_t low = *first * ORIGIN_WORD_BYTES;
    size_t high = MIN_OF(*end * ORIGIN_WORD_BYTES, old->size);
    while (low < high && old->bytes[low] == allocation->storage[low])
        low++;
    while (low < high && old->bytes[high - 1] == allocation->storage[high - 1])
        high--;
    *first = low / ORIGIN_WORD_BYTES;
    *end = low < high ? words_in(high) : *first;
}

void description_note_loaded(Tracer *tracer, Allocation *allocation, size_t loaded) {
    Cell *cells = cells_of(tracer, allocation);
    uint32_t held = word_at(allocation->storage, loaded * ORIGIN_WORD_BYTES, allocation->size);
    if (!knows_inputs(tracer) || is_as_last_seen(allocation, &cells[loaded], held))
        return;
    size_t first = loaded / PIECE_WORDS * PIECE_WORDS;
    size_t end = MIN_OF(first + PIECE_WORDS, words_in(allocation->size));
    size_t first_new = first, end_of_new = end;
    trim_old_contents(&tracer->description, allocation, &first_new, &end_of_new);
    WordArray fresh = {0};
    for (size_t word = first; word < end; word++) {
        uint32_t value = word_at(allocation->storage, word * ORIGIN_WORD_BYTES, allocation->size);
        if (is_as_last_seen(allocation, &cells[word], value))
            continue;
        cells[word] = (Cell){.value = value, .is_measured = true};
        if (word >= first_new && word < end_of_new)
            ARRAY_PUSH(fresh, value);
    }
    measure_data(tracer, &fresh);
}

void description_note_output(Tracer *tracer, const Cell *cells, const uint8_t *bytes, size_t size) {
    if (!knows_inputs(tracer))
        return;
    /* The span from the first word that the host wrote to the last. */
    size_t first = SIZE_MAX, end = 0;
    for (size_t word = 0; word < words_in(size); word++) {
        uint32_t value = word_at(bytes, word * ORIGIN_WORD_BYTES, size);
        if (cells && cells[word].is_settled && cells[word].value == value)
            continue;
        first = MIN_OF(first, word);
        end = word + 1;
    }
    WordArray written = {0};
    for (size_t word = first; word < end; word++)
        ARRAY_PUSH(written, word_at(bytes, word * ORIGIN_WORD_BYTES, size));
    measure_data(tracer, &written);
}

/* ---- Commands */

static void add_commands(Tracer *tracer, const uint8_t *bytes, size_t size) {
    HostDescription *description = &tracer->description;
    if (!knows_inputs(tracer))
        return;
    for (size_t offset = 0; offset < size; offset += ORIGIN_WORD_BYTES)
        keep(&description->commands, word_at(bytes, offset, size));
    tracer->flow.has_lost_track |= description->commands.count == MOST_WORDS_KEPT;
}

void description_note_launch(Tracer *tracer, const Grid *grid) {
    const uint32_t shape[] = {(uint32_t)grid->kernel->address,
                              grid->blocks.x,
                              grid->blocks.y,
                              grid->blocks.z,
                              grid->threads.x,
                              grid->threads.y,
                              grid->threads.z,
                              (uint32_t)grid->dynamic_shared};
    add_commands(tracer, (const uint8_t *)shape, sizeof shape);
    add_commands(tracer, grid->parameters, grid->kernel->parameter_bytes);
}

void description_note_write(Tracer *tracer, const Transfer *write) {
    const uint32_t fields[] = {
        (uint32_t)write->allocation->number, (uint32_t)write->offset, (uint32_t)write->size,
        write->source ? (uint32_t)write->source->number : 0, (uint32_t)write->source_offset};
    add_commands(tracer, (const uint8_t *)fields, sizeof fields);
}

/* ---- The whole call */

uint64_t description_length(const HostDescription *description) {
    return description->data_words + phrases_measure(&description->commands, NULL, COMMAND_PERIOD);
}

void description_forget(HostDescription *description) {
    dictionary_free(&description->shown);
    dictionary_free(&description->narrowed);
    free(description->commands.items);
    for (size_t i = 0; i < description->old_contents.count; i++)
        free(description->old_contents.items[i].bytes);
    free(description->old_contents.items);
    *description = (HostDescription){0};
}
