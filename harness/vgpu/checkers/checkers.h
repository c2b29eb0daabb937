/* The checkers: each subscribes to events, and reports one kind of mistake. */
#ifndef VGPU_CHECKERS_CHECKERS_H
#define VGPU_CHECKERS_CHECKERS_H

#include "vgpu/exec/events.h"
#include "wire/element.h"

extern Observer fault_checker;         /* bad addresses, barriers, endless loops */
extern Observer ordering_observer;     /* what happens before what; it goes before race_checker */
extern Observer race_checker;          /* shared, global and stream races */
extern Observer uninitialized_checker; /* reads of what nothing wrote */
extern Observer luck_checker;          /* answers that rest on what CUDA does not promise */
extern Observer fill_checker;          /* cudaMemset given a number */
extern Observer progress_observer;     /* not a checker: see progress.c */
extern Observer value_tracer;          /* not a checker: see values.c */
extern Observer writer_finder;         /* not a checker: see writers.c */

/* The kernel's malloc that last gave null, for the fault that is likely to follow. */
typedef struct {
    Origin origin;
    uint64_t size, heap_limit;
} FailedMalloc;

extern FailedMalloc failed_malloc;

/* Downloads of words that nothing had written. `flags` has a byte for each word, 0 for those. */
void downloads_note(uint64_t destination, uint64_t size, const uint8_t *flags, Origin copy);
/* It covers all such words. */
extern AddressRange downloads_unwritten;
void downloads_check_read(uint64_t address, size_t size, uint64_t host_code);

/* Reports what was allocated from `first_number` on and is still there. */
void check_leaks(uint64_t first_number);
/* Reports a child grid that is given a pointer to its parent's local or shared memory. */
bool check_child_arguments(const Grid *child);

void values_forget(void);
void values_note_inputs(const uint8_t *values, size_t bytes);
void values_origins(const uint8_t *values, size_t bytes, uint8_t *origins);

/* The array is a named one. The answer is a `wrong-output` finding that has only places. */
void writers_ask(const Allocation *array, const WrongElement *wrong);
void writers_answer(void);

#endif
