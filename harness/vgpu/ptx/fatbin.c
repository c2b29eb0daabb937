/* Finds the PTX in the container that nvcc embeds in an object. NVIDIA does not document it; these
 * are the fields that nvcc 12 and 13 write. */
#include <string.h>

#include "vgpu/ptx/program.h"

static const uint32_t FATBIN_MAGIC = 0xba55ed50;

enum {
    ENTRY_IS_PTX = 1,
    FLAGS_COMPRESSED = 0x2000 | 0x8000,
};

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size; /* of the entries */
} FatbinHeader;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size; /* of what follows the header */
    uint32_t compressed_size, options_offset;
    uint16_t minor, major;
    uint32_t architecture, name_offset, name_size;
    uint64_t flags;
} EntryHeader;

static const char *refuse(Error *error, const char *why) {
    SET_FIELD(error->message, "%s", why);
    return NULL;
}

const char *ptx_from_fatbin(const void *fatbin, size_t available, size_t *length, Error *error) {
    static const char damaged[] = "the program's device code is damaged";
    FatbinHeader header;
    if (available < sizeof header)
        return refuse(error, damaged);
    memcpy(&header, fatbin, sizeof header);
    if (header.magic != FATBIN_MAGIC || header.header_size > available ||
        header.size > available - header.header_size)
        return refuse(error, damaged);

    const char *next = (const char *)fatbin + header.header_size;
    EntryHeader entry;
    for (size_t left = header.size; left >= sizeof entry;) {
        memcpy(&entry, next, sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > left ||
            entry.size > left - entry.header_size)
            return refuse(error, damaged);
        next += entry.header_size;
        if (entry.kind == ENTRY_IS_PTX && (entry.flags & FLAGS_COMPRESSED))
            return refuse(error, "the program's PTX is compressed: compile with --no-compress");
        if (entry.kind == ENTRY_IS_PTX) {
            *length = strnlen(next, entry.size);
            return next;
        }
        next += entry.size;
        left -= entry.header_size + entry.size;
    }
    return refuse(error, "the program holds no PTX: compile with -arch=compute_75");
}
