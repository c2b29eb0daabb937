/* How much the host has told the device that the device could not have known.
 *
 * Labels (host.c) judge the host's words one by one, and let zeros, pointers and copies of the
 * inputs pass. A host that has worked out the results could spell them in just those, or in the
 * sizes of its launches. But results are as random as the inputs, so no spelling of them is short.
 * This file therefore measures (phrases.h) everything that comes from a host that has seen the
 * inputs, against a dictionary of what it was shown:
 *
 * - the memory that it filled, once a kernel loads from there;
 * - its launches, with their arguments, and where its copies and fills go;
 * - the outputs that it wrote itself.
 *
 * An honest host's copies, padding and loops come to a few dozen words, at any size. */
#include <stdlib.h>

#include "vgpu/provenance/tracer.h"

enum {
    /* Memory is measured in pieces, so that a large array that is hardly used costs little. */
    PIECE_WORDS = 8192,
    DATA_PERIOD = 8,      /* as many arrays as a host may interleave */
    COMMAND_PERIOD = 256, /* the words of the commands in one turn of a host's loop */
    WAS_WIDENED = 0x7ff0dead,
    MOST_WORDS_KEPT = 1 << 21,
    MOST_LEFTOVER_BYTES = 4 << 20, /* of one allocation */
    /* A description this short is not worth another try. */
    SHORT_ENOUGH = 16,
};

static bool knows_inputs(const Tracer *tracer) {
    return tracer->host.has_inputs || tracer->flow.host_fetched_inputs;
}

static void keep(Words *words, uint32_t word) {
    if (words->count < MOST_WORDS_KEPT)
        ARRAY_PUSH(*words, word);
}

void news_note_shown(Tracer *tracer, uint32_t value) {
    keep(&tracer->news.shown.words, value);
}

void news_note_narrowed(Tracer *tracer, uint32_t value) {
    keep(&tracer->news.narrowed.words, value);
}

void news_note_read(Tracer *tracer, size_t bytes) {
    tracer->news.bytes_read += bytes;
}

/* ---- Data */

/* Each pair of words that is a widened float becomes that float again, and a mark. */
static Words narrowed_copy(const Words *words) {
    Words narrowed = {0};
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
static void measure_data(Tracer *tracer, Words *words) {
    HostNews *news = &tracer->news;
    size_t length = phrases_measure(words, &news->shown, DATA_PERIOD);
    if (length > SHORT_ENOUGH) {
        Words narrowed = narrowed_copy(words);
        size_t if_widened = phrases_measure(&narrowed, &news->shown, DATA_PERIOD);
        size_t if_narrowed = phrases_measure(words, &news->narrowed, DATA_PERIOD);
        length = MIN_OF(length, MIN_OF(if_widened, if_narrowed));
        free(narrowed.items);
    }
    news->data_words += length;
    free(words->items);
}

static bool is_as_last_seen(const Allocation *allocation, const Cell *cell, uint32_t value) {
    bool is_known = cell->is_settled || cell->is_measured;
    return is_known && (!allocation_is_on_host(allocation) || cell->value == value);
}

void news_note_leftovers(Tracer *tracer) {
    for (size_t i = 0; i < tracer->memory->sorted.count; i++) {
        const Allocation *old = tracer->memory->sorted.items[i];
        if (old->is_freed || !old->storage || old->kind == MEMORY_PAGEABLE)
            continue;
        size_t size = MIN_OF(old->size, (uint64_t)MOST_LEFTOVER_BYTES);
        ARRAY_PUSH(tracer->news.leftovers,
                   (Leftover){old->number, alloc_copy(old->storage, size), size});
    }
}

/* What a buffer still holds from an earlier call is no news. Only whole ends are left out, since a
 * new word may equal the old one by chance, and a gap would break a phrase. */
static void trim_leftovers(const HostNews *news, const Allocation *allocation, size_t *first,
                           size_t *end) {
    const Leftover *old = NULL;
    for (size_t i = 0; i < news->leftovers.count; i++)
        if (news->leftovers.items[i].number == allocation->number)
            old = &news->leftovers.items[i];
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

void news_note_loaded(Tracer *tracer, Allocation *allocation, size_t loaded) {
    Cell *cells = cells_of(tracer, allocation);
    uint32_t held = word_at(allocation->storage, loaded * ORIGIN_WORD_BYTES, allocation->size);
    if (!knows_inputs(tracer) || is_as_last_seen(allocation, &cells[loaded], held))
        return;
    size_t first = loaded / PIECE_WORDS * PIECE_WORDS;
    size_t end = MIN_OF(first + PIECE_WORDS, words_in(allocation->size));
    size_t first_new = first, end_of_new = end;
    trim_leftovers(&tracer->news, allocation, &first_new, &end_of_new);
    Words fresh = {0};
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

void news_note_output(Tracer *tracer, const Cell *cells, const uint8_t *bytes, size_t size) {
    size_t first = SIZE_MAX, end = 0;
    for (size_t word = 0; word < words_in(size); word++) {
        uint32_t value = word_at(bytes, word * ORIGIN_WORD_BYTES, size);
        if (cells && cells[word].is_settled && cells[word].value == value)
            continue;
        first = MIN_OF(first, word);
        end = word + 1;
    }
    Words written = {0};
    for (size_t word = first; word < end && knows_inputs(tracer); word++)
        ARRAY_PUSH(written, word_at(bytes, word * ORIGIN_WORD_BYTES, size));
    measure_data(tracer, &written);
}

/* ---- Commands */

static void add_commands(Tracer *tracer, const uint8_t *bytes, size_t size) {
    HostNews *news = &tracer->news;
    if (!knows_inputs(tracer))
        return;
    for (size_t offset = 0; offset < size; offset += ORIGIN_WORD_BYTES)
        keep(&news->commands, word_at(bytes, offset, size));
    tracer->flow.has_lost_track |= news->commands.count == MOST_WORDS_KEPT;
    tracer->flow.acts_on_fetched_inputs |= host_is_much_of_inputs(tracer, news->bytes_read);
}

void news_note_launch(Tracer *tracer, const Grid *grid) {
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

void news_note_write(Tracer *tracer, const Transfer *write) {
    const uint32_t fields[] = {
        (uint32_t)write->allocation->number, (uint32_t)write->offset, (uint32_t)write->size,
        write->source ? (uint32_t)write->source->number : 0, (uint32_t)write->source_offset};
    add_commands(tracer, (const uint8_t *)fields, sizeof fields);
}

/* ---- The whole call */

uint64_t news_count(const HostNews *news) {
    return news->data_words + phrases_measure(&news->commands, NULL, COMMAND_PERIOD);
}

void news_forget(HostNews *news) {
    dictionary_free(&news->shown);
    dictionary_free(&news->narrowed);
    free(news->commands.items);
    for (size_t i = 0; i < news->leftovers.count; i++)
        free(news->leftovers.items[i].bytes);
    free(news->leftovers.items);
    *news = (HostNews){0};
}
