/* The provenance tracer follows data from a call's inputs to its outputs, so that a lab's rules can
 * ask what went into a result. Work that is only for show reaches no output, and leaves no mark.
 * It hears every instruction, so it listens only where rules are judged. */
#ifndef VGPU_PROVENANCE_PROVENANCE_H
#define VGPU_PROVENANCE_PROVENANCE_H

#include "include/tally.h"
#include "vgpu/exec/events.h"

/* Free it with observer_free. */
Observer *provenance_create(Memory *memory);
/* Before every call. */
void provenance_forget(Observer *observer);
/* After that, if the call is to be traced, and before its arrays are placed. */
void provenance_begin(Observer *observer);
/* Call it once the input is in place. `array` is null for a scalar, and only for one. */
void provenance_note_input(Observer *observer, Allocation *array, const uint8_t *values,
                           size_t bytes);
/* Call it for each output in the host's memory, once the part has returned. `array` may be null if
 * it is pageable. */
void provenance_note_output(Observer *observer, Allocation *array, const uint8_t *values,
                            size_t bytes);
/* Gives a WordOrigin for each word. `array` may be null if it is in pageable memory. */
void provenance_origins(Observer *observer, Allocation *array, const uint8_t *before,
                        const uint8_t *after, size_t bytes, void *origins);
void provenance_count(Observer *observer, Tally *tally);

#endif
