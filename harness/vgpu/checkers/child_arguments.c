/* Finds a child grid that is given a pointer to memory which only its parent can use. */
#include <string.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

static void explain(Report *report, const Grid *child, size_t parameter, Space space) {
    Finding *finding = report_begin(report, FINDING_CHILD_ARGUMENT, child->origin, (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message, "argument %zu of the child grid %s points to %s memory",
              parameter + 1, describe_name(child->kernel->name).text,
              space == SPACE_SHARED ? "its parent's shared" : "its parent's local");
    SET_FIELD(finding->place.label, "launched here");
    SET_FIELD(finding->help, "a child can use only global memory: pass the value itself");
    report_send(report, finding);
}

bool check_child_arguments(Report *report, const Grid *child) {
    const Slots *parameters = &child->kernel->parameters;
    for (size_t i = 0; i < parameters->count; i++) {
        Slot slot = parameters->items[i];
        for (size_t at = round_up(slot.offset, 8); at + 8 <= slot.offset + slot.size; at += 8) {
            uint64_t value = 0;
            memcpy(&value, child->parameters + at, sizeof value);
            /* Only the first 4 GiB of a window count, or a number might be taken for an address. */
            Space space = space_of_address(value);
            if (space != SPACE_GLOBAL && value - window_origin(space) <= UINT32_MAX) {
                explain(report, child, i, space);
                return false;
            }
        }
    }
    return true;
}
