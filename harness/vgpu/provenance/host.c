/* What becomes of labels on the host. Host code cannot be watched, but the device sees every word
 * that crosses the bus. A word that the host sends, or keeps as a result, takes the label of the
 * same value if the host has been shown one: the host has only copied it. Any other is the host's
 * own work.
 *
 * A host that has fetched the inputs from the device could also do the work by choosing and
 * ordering them, as in a sort. There, a word counts as copied only if it still has a neighbour that
 * it had. */
#include "support/random.h"
#include "vgpu/provenance/tracer.h"
#include "wire/call.h"

enum {
    MOST_ENTRIES = 1 << 21,
    /* The host can have done the work only if it has seen at least one part in this many. */
    FETCHED_SHARE = 10,
};

/* One table holds values and pairs of neighbours. The lowest bit of a key tells which. */
static uint64_t value_key(uint32_t value) {
    return (uint64_t)value << 1 | 1;
}

static uint64_t pair_key(uint32_t first, uint32_t second) {
    return (random_mix((uint64_t)first << 32 | second) | 2) & ~(uint64_t)1;
}

static HostEntry *slot_for(const HostKnowledge *host, uint64_t key) {
    size_t at = random_mix(key) & (host->capacity - 1);
    while (host->entries[at].key && host->entries[at].key != key)
        at = (at + 1) & (host->capacity - 1);
    return &host->entries[at];
}

static HostEntry *find(const HostKnowledge *host, uint64_t key) {
    if (!host->entries)
        return NULL;
    HostEntry *entry = slot_for(host, key);
    return entry->key ? entry : NULL;
}

static void grow(HostKnowledge *host) {
    HostEntry *old = host->entries;
    size_t old_capacity = host->capacity;
    host->capacity = MAX_OF(4 * old_capacity, (size_t)1 << 12);
    host->entries = alloc_required(alloc_large(host->capacity * sizeof *old));
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            *slot_for(host, old[i].key) = old[i];
    alloc_release_large(old, old_capacity * sizeof *old);
}

/* Null if the table is full. */
static HostEntry *add(Tracer *tracer, uint64_t key) {
    HostKnowledge *host = &tracer->host;
    HostEntry *entry = find(host, key);
    if (entry)
        return entry;
    if (host->count >= MOST_ENTRIES) {
        tracer->flow.has_lost_track = true;
        return NULL;
    }
    if (2 * host->count >= host->capacity)
        grow(host);
    entry = slot_for(host, key);
    entry->key = key;
    host->count++;
    return entry;
}

static const HostEntry *find_shown(const Tracer *tracer, uint32_t value) {
    const HostEntry *entry = find(&tracer->host, value_key(value));
    return entry && entry->is_shown ? entry : NULL;
}

void host_note_input(Tracer *tracer, uint32_t value, Label label, bool is_shown) {
    HostEntry *entry = add(tracer, value_key(value));
    if (entry && is_shown) {
        entry->is_shown = true;
        entry->label = label;
    }
}

void host_note_loaded(Tracer *tracer, uint32_t value) {
    HostEntry *entry = find(&tracer->host, value_key(value));
    if (entry)
        entry->was_loaded = true;
}

bool host_was_loaded(const Tracer *tracer, uint32_t value) {
    const HostEntry *entry = find(&tracer->host, value_key(value));
    return entry && entry->was_loaded;
}

/* Host code may widen floats as it copies them in, and narrow doubles as it copies them out. False
 * if the word is not part of an aligned pair. */
static bool double_around(WordIn word, double *wide, uint32_t *narrowed) {
    size_t start = word.offset / sizeof *wide * sizeof *wide;
    if (word.size - start < sizeof *wide)
        return false;
    memcpy(wide, word.bytes + start, sizeof *wide);
    float narrow = (float)*wide;
    memcpy(narrowed, &narrow, sizeof narrow);
    return true;
}

/* The keys of the word with each neighbour that it has; returns how many. */
static size_t pair_keys(WordIn word, uint32_t value, uint64_t keys[2]) {
    size_t count = 0;
    if (word.offset >= ORIGIN_WORD_BYTES)
        keys[count++] =
            pair_key(word_at(word.bytes, word.offset - ORIGIN_WORD_BYTES, word.size), value);
    if (word.size - word.offset > ORIGIN_WORD_BYTES)
        keys[count++] =
            pair_key(value, word_at(word.bytes, word.offset + ORIGIN_WORD_BYTES, word.size));
    return count;
}

void host_count_fetched(Tracer *tracer, size_t bytes) {
    TallyFlow *flow = &tracer->flow;
    uint64_t inputs = tracer->host.device_input_bytes;
    flow->fetched_bytes += bytes;
    flow->host_fetched_inputs = inputs > 0 && FETCHED_SHARE * flow->fetched_bytes >= inputs;
}

static bool is_worth_showing(Label label) {
    return label.flags & (ORIGIN_FROM_INPUT | ORIGIN_STORED | ORIGIN_STORED_BY_LIBRARY);
}

/* If the word is the upper half of an aligned double, gives that double as a float's bits. */
static bool completes_double(WordIn word, uint32_t *narrowed) {
    double wide = 0;
    return word.offset % sizeof wide != 0 && double_around(word, &wide, narrowed);
}

void host_add_to_dictionary(Tracer *tracer, WordIn word, Label label) {
    if (!is_worth_showing(label))
        return;
    description_note_shown(tracer, word_at(word.bytes, word.offset, word.size));
    uint32_t narrowed = 0;
    if (completes_double(word, &narrowed))
        description_note_narrowed(tracer, narrowed);
}

void host_show(Tracer *tracer, WordIn word, Label label) {
    if (!is_worth_showing(label))
        return;
    uint32_t value = word_at(word.bytes, word.offset, word.size);
    host_note_input(tracer, value, label, true);
    host_add_to_dictionary(tracer, word, label);

    uint32_t narrowed = 0;
    if (completes_double(word, &narrowed) && !find_shown(tracer, narrowed))
        host_note_input(tracer, narrowed, label, true);

    uint64_t keys[2];
    size_t count = tracer->host.device_input_bytes ? pair_keys(word, value, keys) : 0;
    for (size_t i = 0; i < count; i++)
        add(tracer, keys[i]);
}

static bool has_old_neighbour(const Tracer *tracer, WordIn word, uint32_t value) {
    uint64_t keys[2];
    size_t count = pair_keys(word, value, keys);
    for (size_t i = 0; i < count; i++)
        if (find(&tracer->host, keys[i]))
            return true;
    return false;
}

static const HostEntry *find_widened(Tracer *tracer, WordIn word) {
    double wide = 0;
    uint32_t narrowed = 0;
    if (!double_around(word, &wide, &narrowed) || (double)(float)wide != wide)
        return NULL;
    const HostEntry *entry = find_shown(tracer, narrowed);
    if (entry)
        host_note_loaded(tracer, narrowed);
    return entry;
}

static bool is_part_of_pointer(const Tracer *tracer, WordIn word) {
    uint64_t address = 0;
    size_t start = word.offset / sizeof address * sizeof address;
    if (word.size - start < sizeof address)
        return false;
    memcpy(&address, word.bytes + start, sizeof address);
    return memory_find(tracer->memory, address) != NULL;
}

static Label mark_as_hosts(Tracer *tracer, Label label, uint32_t value) {
    tracer->flow.host_words++;
    uint16_t hash = (uint16_t)random_mix(value);
    label.host = hash ? hash : 1;
    label.flags |= ORIGIN_HOST_DATA;
    return label;
}

Label host_label_sent(Tracer *tracer, WordIn word, uint32_t value) {
    bool has_seen_inputs = tracer->host.has_inputs || tracer->flow.fetched_bytes > 0;
    /* Zeros and pointers are everywhere, so one alone tells nothing. They are measured together, by
     * host_description.c. */
    if (value == 0 || !has_seen_inputs || is_part_of_pointer(tracer, word))
        return (Label){0};
    const HostEntry *entry = find_shown(tracer, value);
    if (!entry)
        entry = find_widened(tracer, word);
    if (!entry)
        return mark_as_hosts(tracer, (Label){.flags = ORIGIN_HOST_MADE}, value);
    bool is_scalar_argument = entry->label.flags == 0;
    if (tracer->flow.host_fetched_inputs && !is_scalar_argument &&
        !has_old_neighbour(tracer, word, value))
        return mark_as_hosts(tracer, entry->label, value);
    return entry->label;
}

bool host_may_have_made(const Tracer *tracer, uint32_t value, uint32_t mask) {
    uint32_t output_poison = 0;
    call_poison(&output_poison, sizeof output_poison);
    const uint32_t blanks[] = {0, UINT32_MAX, POISON, output_poison};
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        if ((value & mask) == (blanks[i] & mask))
            return false;
    return tracer->host.has_inputs || tracer->flow.host_fetched_inputs;
}

Label host_label_kept(const Tracer *tracer, uint32_t value) {
    const HostEntry *entry = find_shown(tracer, value);
    return entry ? entry->label : (Label){0};
}

void host_forget(HostKnowledge *host) {
    alloc_release_large(host->entries, host->capacity * sizeof *host->entries);
    *host = (HostKnowledge){0};
}
