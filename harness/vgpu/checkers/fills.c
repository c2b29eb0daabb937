/* Finds cudaMemset being used to store a number. It sets bytes, so 1 reads back as 16843009. */
#include <string.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

/* Larger bytes, such as 0x3f and 0x7f, are well-known ways to make large integers. */
enum {
    LARGEST_DOUBTFUL = 15
};

typedef struct {
    uint32_t word; /* 0 once it has been reported or filled again */
    Origin origin;
} Fill;

static void on_access(Observer *self, const Access *access) {
    Fill *fill =
        access->allocation ? memory_shadows(access->allocation, self->slot).fixed.bytes : NULL;
    if (!fill || !fill->word || access->kind == ACCESS_STORE ||
        type_bits(access->instruction->type) < 32 ||
        (access->instruction->flags & FLAG_ONLY_COPIED))
        return;
    unsigned lane = first_lane(access->lanes);
    uint32_t found = access->kind == ACCESS_ATOMIC ? (uint32_t)access->previous[lane] : 0;
    if (access->kind == ACCESS_LOAD)
        memcpy(&found, access->storage + access->offsets[lane], sizeof found);
    if (found != fill->word)
        return;
    fill->word = 0;
    Finding *finding = report_begin(report_of(self), FINDING_BYTE_FILL, fill->origin,
                                    origin_at(warp_location(access->warp, access->instruction)));
    if (!finding)
        return;
    SET_FIELD(finding->message, "this sets every byte to %u, so %s is not %u: as an `int` it is %u",
              found & UINT8_MAX, describe_accessed(access, access->offsets[lane]).text,
              found & UINT8_MAX, found);
    SET_FIELD(finding->other.label, "read here");
    SET_FIELD(finding->help, "`cudaMemset` sets single bytes. To store a number other than zero, "
                             "use a kernel or a copy");
    report_send(report_of(self), finding);
}

static void on_transfer(Observer *self, const Transfer *transfer) {
    bool is_doubtful = transfer->fill > 0 && transfer->fill <= LARGEST_DOUBTFUL;
    if (is_doubtful)
        self->access = on_access;
    if (is_doubtful ||
        (transfer->is_write && memory_shadows(transfer->allocation, self->slot).fixed.bytes)) {
        Fill *fill = memory_shadow(transfer->allocation, self->slot, sizeof *fill);
        *fill = is_doubtful ? (Fill){transfer->fill * 0x01010101U, *transfer->origin} : (Fill){0};
    }
}

Observer *fill_checker_create(Report *report) {
    Observer hooks = {.transfer = on_transfer};
    return checker_create(sizeof(Checker), hooks, report);
}
