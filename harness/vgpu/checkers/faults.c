/* Explains what ended a kernel: a bad address, a barrier that cannot be met, an endless loop. */
#include <inttypes.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

typedef struct {
    Checker checker;
    FailedMalloc failed_malloc;
    Finding repeat; /* where a repeat of an earlier finding is filled in, to no effect */
} Faults;

static Origin origin_of(const Fault *fault) {
    return origin_at(warp_location(fault->warp, fault->instruction));
}

static Finding *begin(Faults *faults, const Fault *fault, FindingKind kind, const char *deed,
                      Origin other) {
    Finding *finding = report_begin(faults->checker.report, kind, origin_of(fault), other);
    if (!finding)
        finding = &faults->repeat;
    SET_FIELD(finding->place.label, "%s %s here", describe_thread(fault->warp, fault->lane).text,
              deed);
    SET_FIELD(finding->note, "%s", describe_block(fault->warp->block).text);
    return finding;
}

static Finding *begin_access(Faults *faults, const Fault *fault, FindingKind kind, Origin other) {
    return begin(faults, fault, kind, describe_verb(fault->access), other);
}

static uint32_t element_size_of(const Fault *fault) {
    return instruction_element_size(fault->instruction, fault->size);
}

/* A wide access can start inside an array and end outside it. */
static int64_t first_byte_outside(uint64_t offset, uint64_t size) {
    return (int64_t)MAX_OF(offset, size);
}

static void explain_overrun(const Fault *fault, Words element, int64_t offset, uint64_t length,
                            Finding *finding) {
    const char *done = describe_participle(fault->access);
    if (offset < 0) {
        SET_FIELD(finding->message, "%s is %s, before the start of the array", element.text, done);
        SET_FIELD(finding->help, "which threads have no neighbour on that side?");
    } else {
        SET_FIELD(finding->message, "%s is %s%s, and there %s only %" PRIu64 " element%s",
                  element.text, done,
                  element_size_of(fault) < fault->size ? " as part of a vector" : "",
                  length == 1 ? "is" : "are", length, length == 1 ? "" : "s");
    }
}

static void explain_shared(Faults *faults, const Fault *fault) {
    Finding *finding = begin_access(faults, fault, FINDING_OUT_OF_BOUNDS, (Origin){0});
    SET_FIELD(finding->help, "does the array have room for every thread, and for any halo?");
    if (!fault->shared) {
        SET_FIELD(finding->message, "shared memory is %s far outside any array",
                  describe_participle(fault->access));
        SET_FIELD(finding->help, "a shared array belongs to one block: index it from `threadIdx`");
        return;
    }
    const Variable *variable = fault->shared->variable;
    uint64_t size = variable->is_extern ? fault->warp->block->grid->dynamic_shared : variable->size;
    int64_t offset = first_byte_outside(fault->address - variable->address, size);
    if (variable->is_extern)
        SET_FIELD(finding->help,
                  "the size of an `extern __shared__` array is the launch's third argument, in "
                  "bytes: here %" PRIu64,
                  size);
    explain_overrun(fault, describe_shared_element(variable, offset, element_size_of(fault)),
                    offset, size / element_size_of(fault), finding);
}

static void help_with_overrun(const Allocation *allocation, Finding *finding) {
    if (allocation->row_length)
        SET_FIELD(finding->help,
                  "which threads have no element, and is the row's number multiplied by the "
                  "length of this array's rows, %" PRIu64 "?",
                  allocation->row_length);
    else if (allocation->name[0])
        SET_FIELD(finding->help, "a grid is rarely an exact fit: which threads have no element?");
    else if (allocation->pitch)
        SET_FIELD(finding->help,
                  "a pitch is in bytes: row y starts at `(char *)start + y * pitch`");
    else
        SET_FIELD(finding->help,
                  "check the index against the length, and that the size allocated is in bytes");
}

static void explain_allocation(Faults *faults, const Fault *fault, const Allocation *allocation) {
    int64_t offset = (int64_t)(fault->address - allocation->address);
    Words element = describe_element(allocation, offset, element_size_of(fault));
    const char *done = describe_participle(fault->access);
    if (allocation->is_freed) {
        Finding *finding = begin_access(faults, fault, FINDING_USE_AFTER_FREE, allocation->freed);
        SET_FIELD(finding->message, "%s is %s after it was freed", element.text, done);
        SET_FIELD(finding->other.label, "freed here");
    } else if (allocation->kind == MEMORY_CONSTANT &&
               allocation_holds(allocation, fault->address, fault->size)) {
        Finding *finding = begin_access(faults, fault, FINDING_CRASH, (Origin){0});
        SET_FIELD(finding->message, "%s is %s, and kernels can only read `__constant__` memory",
                  element.text, done);
    } else {
        Finding *finding = begin_access(faults, fault, FINDING_OUT_OF_BOUNDS,
                                        allocation->name[0] ? (Origin){0} : allocation->made);
        SET_FIELD(finding->other.label, "allocated here");
        help_with_overrun(allocation, finding);
        uint64_t unit =
            allocation->element_size ? allocation->element_size : element_size_of(fault);
        offset = first_byte_outside((uint64_t)offset, allocation->size);
        explain_overrun(fault, describe_element(allocation, offset, element_size_of(fault)), offset,
                        allocation->size / unit, finding);
    }
}

static void explain_null(Faults *faults, const Fault *fault) {
    Finding *finding =
        begin_access(faults, fault, FINDING_OUT_OF_BOUNDS, faults->failed_malloc.origin);
    SET_FIELD(finding->message, "a kernel %s through a null pointer", describe_verb(fault->access));
    SET_FIELD(finding->other.label, "the heap had no room for %" PRIu64 " bytes, so this gave null",
              faults->failed_malloc.size);
    if (!faults->failed_malloc.origin.location)
        SET_FIELD(finding->help,
                  "did the allocation succeed, and did its pointer reach the kernel?");
    else if (faults->failed_malloc.size > faults->failed_malloc.heap_limit)
        SET_FIELD(finding->help,
                  "test what `malloc` returns: the whole heap has only %" PRIu64 " bytes",
                  faults->failed_malloc.heap_limit);
    else
        SET_FIELD(finding->help, "test what `malloc` returns, and raise `cudaLimitMallocHeapSize`");
}

/* Whether the load fetches the address of a function that is about to be called. */
static bool loads_function_address(const Fault *fault) {
    enum {
        FURTHEST_CALL = 32
    };
    const Function *function = fault->warp->frame->function;
    const Instruction *load = fault->instruction;
    const Instruction *end = function->code.items + function->code.count;
    for (const Instruction *call = load; call < end && call - load < FURTHEST_CALL; call++)
        if (call->opcode == OP_CALL && call->operands[0].kind == OPERAND_REGISTER)
            return load->opcode == OP_LD && call->operands[0].offset == load->operands[0].offset;
    return false;
}

static void explain_global(Faults *faults, const Fault *fault) {
    const Allocation *allocation =
        memory_nearest(&executor_of(fault->warp)->memory, fault->address);
    const char *verb = describe_verb(fault->access);
    bool is_near_device =
        fault->address >= DEVICE_ADDRESSES_START / 2 && fault->address < DEVICE_ADDRESSES_END;
    if (allocation && allocation->kind != MEMORY_PAGEABLE) {
        explain_allocation(faults, fault, allocation);
    } else if (fault->address < NULL_REACH) {
        explain_null(faults, fault);
    } else if (is_near_device || fault->address >> 48) {
        Finding *finding = begin_access(faults, fault, FINDING_OUT_OF_BOUNDS, (Origin){0});
        SET_FIELD(finding->message, "a kernel %s far outside any allocation", verb);
        SET_FIELD(finding->help, "an unsigned index wraps around below zero, and an `int` above "
                                 "2^31. Or is the index or the pointer never set?");
    } else if (!allocation && loads_function_address(fault)) {
        Finding *finding = begin_access(faults, fault, FINDING_HOST_POINTER, (Origin){0});
        SET_FIELD(finding->message,
                  "a kernel calls a virtual function of an object that was built on the host");
        SET_FIELD(finding->help,
                  "its table of virtual functions is in the host's memory, and a copy of the "
                  "object still points there: construct the object in a kernel");
    } else {
        Finding *finding = begin_access(faults, fault, FINDING_HOST_POINTER, (Origin){0});
        SET_FIELD(finding->message, "a kernel %s %s%sthe host's memory", verb,
                  allocation ? describe_allocation(allocation).text : "",
                  allocation ? ", which is in " : "");
        SET_FIELD(finding->help, "the device has a memory of its own: copy the data to memory from "
                                 "`cudaMalloc` or `cudaMallocManaged`, and pass that pointer. The "
                                 "same goes for a pointer inside a struct");
    }
}

static void explain_local(Faults *faults, const Fault *fault) {
    Finding *finding = begin_access(faults, fault, FINDING_OUT_OF_BOUNDS, (Origin){0});
    Region region = exec_local_region(fault->warp, fault->address);
    const char *done = describe_participle(fault->access);
    if (region.start == 0) {
        SET_FIELD(finding->message, "a local array is %s outside its bounds", done);
        return;
    }
    if (region.size == 0) {
        SET_FIELD(finding->message, "a local variable is %s after its function has returned", done);
        return;
    }
    int64_t offset = first_byte_outside(fault->address - region.start, region.size);
    SET_FIELD(finding->message, "element %" PRId64 " of a local array is %s, outside its bounds",
              describe_index(offset, element_size_of(fault)), done);
    SET_FIELD(finding->help, "each thread has its own copy of a local array, with only the length "
                             "that it was declared with");
}

static void explain_address(Faults *faults, const Fault *fault) {
    if (fault->space == SPACE_SHARED) {
        explain_shared(faults, fault);
    } else if (fault->space == SPACE_LOCAL) {
        explain_local(faults, fault);
    } else if (fault->space == SPACE_PARAM) {
        Finding *finding = begin_access(faults, fault, FINDING_OUT_OF_BOUNDS, (Origin){0});
        SET_FIELD(finding->message, "a kernel parameter is %s outside its bounds",
                  describe_participle(fault->access));
    } else {
        explain_global(faults, fault);
    }
}

static void explain_misaligned(Faults *faults, const Fault *fault) {
    Finding *finding = begin_access(faults, fault, FINDING_MISALIGNED, (Origin){0});
    SET_FIELD(finding->message, "%u bytes are %s at an address that is not a multiple of %u",
              fault->size, describe_participle(fault->access), fault->size);
    SET_FIELD(finding->help, "a pointer cast to a wider type must be aligned for that type");
}

static void explain_barrier(Faults *faults, const Fault *fault) {
    const Barrier *barrier = fault->barrier;
    Finding *finding = begin(faults, fault, FINDING_BARRIER_DIVERGENCE, "waits",
                             origin_at(barrier ? barrier->first_location : 0));
    SET_FIELD(finding->message, "%s",
              fault->kind == FAULT_DEADLOCK ? "threads wait for others that will never arrive"
                                            : "threads of one block wait at different barriers");
    if (barrier)
        SET_FIELD(
            finding->other.label, "%s waits here",
            describe_position("thread", fault->warp->block->grid->threads, barrier->first_thread)
                .text);
    SET_FIELD(
        finding->help, "%s",
        fault->kind == FAULT_DEADLOCK
            ? "every lane that a `_sync` function's mask names must call it, or have exited"
            : "an `if` around a barrier must go the same way for all the threads that wait there");
}

static void explain_runaway(Faults *faults, const Fault *fault) {
    const Grid *grid = fault->warp->block->grid;
    const Worker *worker = fault->warp->worker;
    Finding *finding = begin(faults, fault, FINDING_RUNAWAY, "is still", (Origin){0});
    SET_FIELD(finding->message, "%s was stopped after %" PRIu64 " million warp instructions",
              describe_name(grid->kernel->name).text,
              (worker->steps - worker->steps_at_progress) / 1000000);
    SET_FIELD(
        finding->help, "%s",
        grid->blocks_run > 1 && !worker->block_allowance
            ? "does each thread repeat the whole job, or is the grid far larger than the data?"
            : "does the loop's condition ever become false?");
}

static void explain_crash(Faults *faults, const Fault *fault) {
    Finding *finding = begin(faults, fault, FINDING_CRASH, "stops", (Origin){0});
    if (fault->kind == FAULT_ASSERT) {
        SET_FIELD(finding->message, "the assertion `%s` failed", fault->text);
    } else if (fault->kind == FAULT_STACK_OVERFLOW) {
        SET_FIELD(finding->message, "calls of %s, %u deep, outgrew the thread's stack",
                  describe_name(fault->text).text, fault->warp->frame->depth + 1);
        SET_FIELD(
            finding->help,
            "the stack has %zu bytes: use a loop, or raise `cudaLimitStackSize` before the launch",
            executor_of(fault->warp)->stack_limit);
    } else if (fault->kind == FAULT_TRAP) {
        SET_FIELD(finding->message, "a kernel reached a trap");
    } else {
        SET_FIELD(finding->message,
                  "a kernel called through a pointer that is not a device function's");
    }
}

static bool explain_feature(Faults *faults, const Fault *fault) {
    Finding told = {0};
    if (!explain_feature_fault(fault, &told))
        return false;
    Finding *finding = begin(faults, fault, told.kind, "is", (Origin){0});
    SET_FIELD(finding->message, "%s", told.message);
    SET_FIELD(finding->help, "%s", told.help);
    report_flush(faults->checker.report);
    return true;
}

static void on_fault(Observer *self, const Fault *fault) {
    Faults *faults = (Faults *)self;
    const Executor *executor = executor_of(fault->warp);
    if (fault->kind == FAULT_RUNAWAY && executor->may_await_host)
        report_unsupported(faults->checker.report,
                           "a kernel that goes on this long while the host polls",
                           origin_of(fault));
    if (fault->kind == FAULT_RUNAWAY && executor->may_await_kernel)
        report_unsupported(faults->checker.report,
                           "a kernel that waits for one in another stream or on another GPU",
                           origin_of(fault));
    if (explain_feature(faults, fault))
        return;
    Words what;
    switch (fault->kind) {
    case FAULT_ADDRESS:
        explain_address(faults, fault);
        break;
    case FAULT_MISALIGNED:
        explain_misaligned(faults, fault);
        break;
    case FAULT_BARRIER_MISMATCH:
    case FAULT_DEADLOCK:
        explain_barrier(faults, fault);
        break;
    case FAULT_RUNAWAY:
        explain_runaway(faults, fault);
        report_and_stop(faults->checker.report, 1);
    case FAULT_UNSUPPORTED:
        SET_FIELD(what.text, "`%s` in device code", fault->text);
        report_unsupported(faults->checker.report, what.text, origin_of(fault));
    default:
        explain_crash(faults, fault);
    }
    report_flush(faults->checker.report);
}

Observer *fault_checker_create(Report *report) {
    return checker_create(sizeof(Faults), (Observer){.fault = on_fault}, report);
}

void fault_checker_note_malloc(Observer *checker, FailedMalloc failed) {
    ((Faults *)checker)->failed_malloc = failed;
}
