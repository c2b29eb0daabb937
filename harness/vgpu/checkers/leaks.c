/* Finds memory that was allocated and never freed. */
#include <inttypes.h>

#include "vgpu/checkers/checkers.h"

static bool must_be_released(const Allocation *allocation) {
    if (allocation->is_freed || allocation->is_given_up || allocation->is_static)
        return false;
    return allocation->kind != MEMORY_ARGUMENTS && allocation->kind != MEMORY_PAGEABLE;
}

static const char *release_function(const Allocation *allocation) {
    if (allocation->kind == MEMORY_REGISTERED)
        return "cudaHostUnregister";
    if (allocation->kind == MEMORY_PINNED)
        return "cudaFreeHost";
    if (allocation->is_array)
        return "cudaFreeArray";
    return allocation->kind == MEMORY_HEAP ? "free" : "cudaFree";
}

void check_leaks(Report *report, const Memory *memory, uint64_t first_number) {
    for (size_t i = 0; i < memory->sorted.count; i++) {
        const Allocation *allocation = memory->sorted.items[i];
        if (allocation->number < first_number || !must_be_released(allocation))
            continue;
        Finding *finding = report_begin(report, FINDING_LEAK, allocation->made, (Origin){0});
        if (!finding)
            continue;
        bool is_registered = allocation->kind == MEMORY_REGISTERED;
        SET_FIELD(finding->message, "%" PRIu64 " bytes are %s", allocation->size,
                  is_registered ? "registered and never unregistered"
                                : "allocated and never freed");
        SET_FIELD(finding->place.label, "%s here", is_registered ? "registered" : "allocated");
        SET_FIELD(finding->help, "release them with `%s` before every `return`",
                  release_function(allocation));
        report_send(report, finding);
    }
}
