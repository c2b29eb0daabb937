#include "vgpu/provenance/tokens.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The tokens are quiet NaNs that no arithmetic gives, and stop short of the upper half of a
     * double's infinity. */
    FIRST_TOKEN = 0x7fd00000,
    MOST_TOKENS = 1 << 21,
    MOST_BYTES_AT_ONCE = 128 << 20,
    WORD_BYTES = sizeof(uint32_t),
};

/* Every launch copies all of memory, so a loop of launches could otherwise take minutes. */
static const uint64_t MOST_BYTES_COPIED = (uint64_t)2 << 30;

static uint32_t load_word(const uint8_t *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void store_word(uint8_t *bytes, uint32_t word) {
    memcpy(bytes, &word, sizeof word);
}

static uint32_t token_for(Tokens *tokens, uint32_t value) {
    uint32_t token = FIRST_TOKEN + (uint32_t)tokens->values.count;
    if (tokens->values.count < MOST_TOKENS)
        ARRAY_PUSH(tokens->values, value);
    return token;
}

/* A word that is no token stands for itself. */
static uint32_t value_of(const Tokens *tokens, uint32_t word) {
    uint32_t number = word - FIRST_TOKEN;
    return number < tokens->values.count ? tokens->values.items[number] : word;
}

void tokens_issue(Tokens *tokens, uint8_t *bytes, size_t size) {
    for (size_t at = 0; at + WORD_BYTES <= size; at += WORD_BYTES)
        store_word(bytes + at, token_for(tokens, load_word(bytes + at)));
}

void tokens_redeem(const Tokens *tokens, uint8_t *bytes, size_t size) {
    for (size_t at = 0; at + WORD_BYTES <= size; at += WORD_BYTES)
        store_word(bytes + at, value_of(tokens, load_word(bytes + at)));
}

/* What a kernel allocates is out of the host's reach, and the kernel may free it as it runs. */
static bool is_shared_with_host(const Allocation *allocation) {
    MemoryKind kind = allocation->kind;
    return !allocation->is_freed && kind != MEMORY_PAGEABLE && kind != MEMORY_HEAP &&
           kind != MEMORY_ARGUMENTS;
}

void tokens_reveal(Tokens *tokens, const Memory *memory) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < memory->sorted.count; i++)
        if (is_shared_with_host(memory->sorted.items[i]))
            bytes += memory->sorted.items[i]->size;
    /* It is all or none, or a kernel could copy values into memory that is not concealed again. */
    if (bytes > MOST_BYTES_AT_ONCE || tokens->bytes_copied + bytes > MOST_BYTES_COPIED)
        return;
    tokens->bytes_copied += bytes;
    for (size_t i = 0; i < memory->sorted.count; i++) {
        Allocation *allocation = memory->sorted.items[i];
        if (!is_shared_with_host(allocation))
            continue;
        ARRAY_PUSH(tokens->revealed, (Revealed){allocation, allocation->storage});
        allocation->storage = alloc_copy(allocation->storage, allocation->size);
        tokens_redeem(tokens, allocation->storage, allocation->size);
    }
}

static void keep_changes(Tokens *tokens, uint8_t *storage, const uint8_t *copy, size_t size) {
    size_t at = 0;
    for (; at + WORD_BYTES <= size; at += WORD_BYTES) {
        uint32_t value = load_word(copy + at);
        if (value != value_of(tokens, load_word(storage + at)))
            store_word(storage + at, token_for(tokens, value));
    }
    memcpy(storage + at, copy + at, size - at);
}

void tokens_conceal(Tokens *tokens) {
    for (size_t i = 0; i < tokens->revealed.count; i++) {
        Revealed revealed = tokens->revealed.items[i];
        Allocation *allocation = revealed.allocation;
        keep_changes(tokens, revealed.storage, allocation->storage, allocation->size);
        free(allocation->storage);
        allocation->storage = revealed.storage;
    }
    tokens->revealed.count = 0;
}

void tokens_free(Tokens *tokens) {
    free(tokens->values.items);
    free(tokens->revealed.items);
}
