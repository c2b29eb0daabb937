/* What a program has said about ranges of managed memory, kept so that it can read that back. The
 * model keeps its own account, of only what costs time. */
#include "vgpu/device/services.h"

static bool lies_within(const ManagedNote *note, uint64_t low, uint64_t high) {
    return note->low >= low && note->high <= high;
}

void managed_note(Device *device, ManagedNote note) {
    ManagedNotes *notes = &device->managed_notes;
    size_t kept = 0;
    for (size_t i = 0; i < notes->count; i++) {
        const ManagedNote *old = &notes->items[i];
        bool is_replaced = old->attribute == note.attribute && old->about == note.about &&
                           lies_within(old, note.low, note.high);
        if (!is_replaced && !device_find(device, old->low)->is_freed)
            notes->items[kept++] = *old;
    }
    notes->count = kept;
    ARRAY_PUSH(*notes, note);
    serve_charge_steps(device, kept);
}

/* `question` has the value to give if nothing was said. */
static int value_at(const ManagedNotes *notes, ManagedNote question, uint64_t address) {
    for (size_t i = notes->count; i > 0; i--) {
        const ManagedNote *note = &notes->items[i - 1];
        if (note->attribute == question.attribute && note->about == question.about &&
            address >= note->low && address < note->high)
            return note->value;
    }
    return question.value;
}

/* Returns the question's default value unless the whole range has one value. The value can
 * change only where a note begins or ends, so only those addresses are tried. */
static int value_throughout(const ManagedNotes *notes, ManagedNote question) {
    int value = value_at(notes, question, question.low);
    for (size_t i = 0; i < notes->count; i++) {
        uint64_t ends[] = {notes->items[i].low, notes->items[i].high};
        for (size_t j = 0; j < COUNT_OF(ends); j++)
            if (ends[j] > question.low && ends[j] < question.high &&
                value_at(notes, question, ends[j]) != value)
                return question.value;
    }
    return value;
}

/* The answer is a list of ints, which the program's side cuts or pads to its array. */
cudaError_t serve_range_attribute(Device *device, const Request *request) {
    const ManagedNotes *notes = &device->managed_notes;
    const Allocation *allocation = device_find(device, request->address);
    if (!allocation || allocation->kind != MEMORY_MANAGED || allocation->is_freed ||
        request->size == 0 || !allocation_holds(allocation, request->address, request->size))
        return cudaErrorInvalidValue;
    serve_charge_steps(device, notes->count * notes->count);
    ManagedNote question = {request->address, request->address + request->size, request->setting};
    switch (request->setting) {
    case cudaMemRangeAttributeReadMostly:
        return ANSWER(device, int, value_throughout(notes, question));
    case cudaMemRangeAttributePreferredLocation:
    case cudaMemRangeAttributeLastPrefetchLocation:
        question.value = cudaInvalidDeviceId;
        return ANSWER(device, int, value_throughout(notes, question));
    case cudaMemRangeAttributeAccessedBy:
        break;
    default:
        report_unsupported(&device->report, "this attribute of a range", device->call.origin);
    }
    int users[MOST_GPUS + 1];
    size_t count = 0;
    for (question.about = cudaCpuDeviceId; question.about < MOST_GPUS; question.about++)
        if (value_throughout(notes, question))
            users[count++] = question.about;
    return serve_answer(device, users, count * sizeof *users);
}
