/* Facts of what the kernels' code has and lacks: see facts.h. */
#include <ctype.h>
#include <string.h>

#include "vgpu/inquiry/facts.h"
#include "vgpu/inquiry/record_words.h"

enum {
    DEEPEST_HELPER = 4
};

bool fact_empty_body(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    for (size_t i = 0; i < record->routines.count; i++) {
        const Routine *routine = record->routines.items[i];
        for (size_t at = 0; routine->is_users && at < routine->function->code.count; at++) {
            Location line = routine_code(routine, at)->location;
            if (!routine->sites[at].has_run || routine_code(routine, at)->opcode != OP_SETP)
                continue;
            const char *keyword = listing_empty_statement(listing_line(&record->listing, line));
            if (!keyword)
                continue;
            fact->place = origin_at(line);
            SET_FIELD(fact->label, "the `;` is the whole body of this `%s`", keyword);
            SET_FIELD(fact->seen, "the `%s` on line %u controls nothing", keyword,
                      listing_number(&record->listing, line));
            SET_FIELD(fact->help, "a `;` straight after the brackets ends the statement, so what "
                                  "follows it runs once in every thread");
            fact->is_settled = strcmp(keyword, "if") == 0;
            return true;
        }
    }
    return false;
}

/* Whether the line has `x = atomicAdd(&x, ...)`, for any x and any atomic. */
static bool assigns_atomic_to_its_cell(const char *line) {
    Text bare = {0};
    for (; *line; line++)
        if (!isspace((unsigned char)*line))
            text_append(&bare, line, 1);
    const char *code = text_string(&bare), *equals = strstr(code, "=atomic");
    const char *cell = equals ? strstr(equals, "(&") : NULL;
    size_t length = cell ? strcspn(cell + 2, ",") : 0;
    bool does = length > 0 && length <= (size_t)(equals - code) &&
                strncmp(equals - length, cell + 2, length) == 0;
    /* In `old_x = atomicAdd(&x, ...)`, the cell's name is only the end of another. */
    if (does && equals - length > code) {
        char before = *(equals - length - 1);
        does = !isalnum((unsigned char)before) && !strchr("_.>*", before);
    }
    text_free(&bare);
    return does;
}

bool fact_assigned_atomic(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    for (size_t i = 0; i < record->routines.count; i++) {
        const Routine *routine = record->routines.items[i];
        for (size_t at = 0; routine->is_users && at < routine->function->code.count; at++) {
            const Instruction *store = routine_code(routine, at);
            if (!routine->sites[at].has_run || store->opcode != OP_ST ||
                store->space == SPACE_LOCAL ||
                !assigns_atomic_to_its_cell(listing_line(&record->listing, store->location)))
                continue;
            fact->place = origin_at(store->location);
            SET_FIELD(fact->label, "the `=` stores the old value back");
            SET_FIELD(fact->seen, "what an atomic returns is stored in the cell that it updated");
            SET_FIELD(fact->help, "an atomic changes the cell itself, and returns what it held "
                                  "before. Call it, and leave out the assignment");
            fact->is_settled = true;
            return true;
        }
    }
    return false;
}

bool fact_skipped_barrier(const Slice *slice, Fact *fact) {
    SkippedBarrier seen = slice->record->skipped_barrier;
    if (!seen.location)
        return false;
    fact->place = origin_at(seen.location);
    SET_FIELD(fact->label, "only %u of the block's %u threads come here", seen.arrived,
              seen.threads);
    SET_FIELD(fact->seen, "some threads skip the barrier on line %u, and read shared memory",
              listing_number(&slice->record->listing, seen.location));
    SET_FIELD(fact->help, "a barrier holds back only the threads that reach it: move it out of the "
                          "condition, so that every thread of the block reaches it");
    fact->is_settled = record_is_of_race(slice->record);
    return true;
}

bool fact_private_array(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    PrivateArray seen = record->private_array;
    if (!seen.store)
        return false;
    Name array = listing_assigned_array(listing_line(&record->listing, seen.store));
    Words name = {"an array"};
    if (*array.text)
        SET_FIELD(name.text, "`%s`", array.text);
    fact->place = origin_at(seen.store);
    fact->line = listing_first_use(&record->listing, seen.function, seen.store, array.text);
    fact->other = origin_at(seen.load);
    SET_FIELD(fact->label, "each thread has its own copy of this array");
    SET_FIELD(fact->other_label, "this reads the thread's own copy");
    SET_FIELD(fact->seen,
              "%s is private to each thread: one thread fills a cell on line %u, and after the "
              "barrier another reads that cell of its own copy",
              name.text, listing_number(&record->listing, seen.store));
    SET_FIELD(fact->help, "an array that a block's threads fill together must be `__shared__`");
    fact->is_settled = true;
    return true;
}

/* A barrier may rightly be there to order global memory. So edits are still tried, unless the wrong
 * value also comes from a variable that its own thread never assigned. */
bool fact_nothing_shared(const Slice *slice, Fact *fact) {
    if (!slice->store)
        return false;
    const Launch *launch = launch_of(slice->record, slice->store);
    if (!launch->has_barrier || launch->kernel->function->footprint->shared.count > 0 ||
        launch->kernel->is_given)
        return false;
    fact->place = origin_at(launch->kernel->start);
    SET_FIELD(fact->label, "this kernel uses no shared memory");
    SET_FIELD(fact->seen, "`%s` waits at a barrier, but uses nothing that is `__shared__`",
              launch->kernel->name.text);
    SET_FIELD(fact->help, "each thread has its own copy of a plain variable, and never sees what "
                          "another put there: one that they are to share must be `__shared__`");
    fact->is_settled = slice_find_unset(slice) != NULL;
    return true;
}

/* Whether it may change memory other than its own stack, or wait for the block. */
static bool has_effects(const Function *function, int depth) {
    if (!function || !function->is_defined || depth > DEEPEST_HELPER)
        return true;
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *instruction = &function->code.items[at];
        Opcode opcode = instruction->opcode;
        if ((opcode == OP_ST && instruction->space != SPACE_LOCAL) || opcode == OP_ATOM ||
            opcode == OP_RED || opcode == OP_BAR || opcode == OP_BARRIER || opcode == OP_MEMBAR ||
            opcode == OP_FENCE || opcode == OP_TRAP || opcode == OP_NANOSLEEP)
            return true;
        if (opcode == OP_CALL &&
            has_effects(function->calls.items[instruction->target].callee, depth + 1))
            return true;
    }
    return false;
}

/* A struct comes back in several loads, one after another, and any member of it may be used. */
static bool is_result_used(const Routine *caller, size_t call) {
    if (!routine_result_loaded(caller, call + 1))
        return false;
    for (size_t at = call + 1; routine_code(caller, at)->opcode == OP_LD; at++)
        if (caller->sites[at].uses > 0)
            return true;
    const CallSite *site = &caller->function->calls.items[routine_code(caller, call)->target];
    return site->result.size > sizeof(uint64_t);
}

static bool find_idle_call(const Routine *caller, Fact *fact) {
    for (size_t at = 0; at + 1 < caller->function->code.count; at++) {
        const Instruction *call = routine_code(caller, at);
        if (call->opcode != OP_CALL || !caller->sites[at].has_run)
            continue;
        const CallSite *site = &caller->function->calls.items[call->target];
        if (is_result_used(caller, at) || has_effects(site->callee, 0))
            continue;
        Name name = source_name(site->callee->name);
        fact->place = origin_at(call->location);
        if (site->result.size > 0) {
            SET_FIELD(fact->label, "the result of `%s` is not used", name.text);
            SET_FIELD(fact->seen, "`%s` is called, and what it returns is never used", name.text);
            SET_FIELD(fact->help,
                      "`%s` does not change its arguments: keep the value that it "
                      "returns, and use that",
                      name.text);
        } else {
            SET_FIELD(fact->label, "this call of `%s` changes nothing", name.text);
            SET_FIELD(fact->seen, "`%s` returns nothing, and stores nothing", name.text);
            SET_FIELD(fact->help, "a function gets copies of its arguments: have it return its "
                                  "result, or store it through a pointer");
        }
        return true;
    }
    return false;
}

static bool only_returns_argument(const Routine *routine) {
    const Function *function = routine->function;
    bool loads_parameter = false;
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *instruction = routine_code(routine, at);
        Opcode opcode = instruction->opcode;
        uint32_t source = 0;
        if (opcode == OP_ST && instruction->space == SPACE_LOCAL &&
            routine_definition(routine, instruction->operands[1], &source))
            loads_parameter = routine_parameter_loaded(routine, routine_code(routine, source)) >= 0;
        else if (opcode != OP_RET && routine_parameter_loaded(routine, instruction) < 0)
            return false;
    }
    return loads_parameter;
}

bool fact_idle_helper(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    for (size_t i = 0; i < record->routines.count; i++) {
        const Routine *routine = record->routines.items[i];
        if (!routine->is_users || routine->is_given)
            continue;
        fact->is_settled = true;
        if (find_idle_call(routine, fact))
            return true;
        if (routine->function->is_kernel || !only_returns_argument(routine))
            continue;
        fact->place = origin_at(routine->start);
        SET_FIELD(fact->label, "this does nothing but return its argument");
        SET_FIELD(fact->seen, "`%s` returns its argument as it came", routine->name.text);
        SET_FIELD(fact->help, "the result passes through `%s`, which has yet to do its work",
                  routine->name.text);
        return true;
    }
    return false;
}

/* A bit for each special register that the kernel, or any function that it calls, reads. */
static uint32_t specials_read_by(const Function *kernel) {
    uint32_t specials = 0;
    for (size_t i = 0; i < kernel->footprint->functions.count; i++) {
        const Function *function = kernel->footprint->functions.items[i];
        for (size_t at = 0; at < function->code.count; at++)
            for (size_t j = 0; j < function->code.items[at].operand_count; j++)
                if (function->code.items[at].operands[j].kind == OPERAND_SPECIAL)
                    specials |= 1U << special_of(function->code.items[at].operands[j]);
    }
    return specials;
}

static bool find_unused_axis(const Launch *launch, Fact *fact) {
    const struct {
        SpecialRegister special;
        uint32_t length;
    } axes[] = {{SPECIAL_TID_X, launch->threads.x},  {SPECIAL_TID_Y, launch->threads.y},
                {SPECIAL_TID_Z, launch->threads.z},  {SPECIAL_CTAID_X, launch->blocks.x},
                {SPECIAL_CTAID_Y, launch->blocks.y}, {SPECIAL_CTAID_Z, launch->blocks.z}};
    const Routine *kernel = launch->kernel;
    uint32_t specials = specials_read_by(kernel->function);
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (axes[i].length > 1 && !(specials >> axes[i].special & 1))
            text_format(&names, "%s`%s`", names.length ? " or " : "",
                        special_name(axes[i].special));
    if (names.length == 0)
        return false;
    fact->place = origin_at(kernel->start);
    fact->other = launch->origin;
    SET_FIELD(fact->label, "this never uses %s", names.data);
    SET_FIELD(fact->other_label, "launched here, as %s", launch_shape_name(launch).text);
    SET_FIELD(fact->seen, "`%s` never uses %s, so %s", kernel->name.text, names.data,
              specials ? "threads that differ only in that all do the same work"
                       : "every thread does all of the same work");
    SET_FIELD(fact->help, "a thread must work out which elements are its own from %s", names.data);
    if (kernel->is_given)
        SET_FIELD(fact->help, "the launch's shape must suit the indices that the kernel uses");
    fact->is_of_index = true;
    fact->is_settled = specials == 0 && !launch->kernel->function->footprint->has_atomics &&
                       dim3_volume(launch->blocks) > 1;
    text_free(&names);
    return true;
}

bool fact_unused_axis(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    for (size_t i = 0; i < record->launches.count; i++) {
        const Launch *launch = &record->launches.items[i];
        if (!launch->kernel->is_users || !launch->has_stored ||
            launch->kernel->function->footprint->draws_tickets || !find_unused_axis(launch, fact))
            continue;
        const Node *store = &record->nodes.items[record->collision.later];
        if (record->collision.later && launch_of(record, store) == launch &&
            !launch->kernel->is_given) {
            fact->place = origin_at(store->location);
            SET_FIELD(fact->label, "different threads store to %s here",
                      record->collision.element.text);
        }
        return true;
    }
    return false;
}

/* Integers do not count, since a right kernel may have no use for a size. */
bool fact_unused_parameter(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    for (size_t i = 0; i < record->routines.count; i++) {
        const Routine *routine = record->routines.items[i];
        for (size_t j = 0; j < routine->parameters.count && !routine->is_given; j++) {
            const Parameter *parameter = &routine->parameters.items[j];
            if ((!parameter->is_real && !parameter->is_pointer) ||
                routine_uses_parameter(routine, j))
                continue;
            fact->place = origin_at(routine->start);
            SET_FIELD(fact->label, "`%s` is never used", parameter->name.text);
            SET_FIELD(fact->seen, "`%s` is given `%s`, and never uses it", routine->name.text,
                      parameter->name.text);
            SET_FIELD(fact->help, "reread the task to see how `%s` should affect the result",
                      parameter->name.text);
            return true;
        }
    }
    return false;
}

/* The last test to have run before the kernel's first store; 0 if it has no store, or no test. */
static Location test_before_store(const Routine *kernel, Location *store) {
    Location test = 0;
    for (size_t at = 0; at < kernel->function->code.count; at++) {
        const Instruction *instruction = routine_code(kernel, at);
        if (instruction->opcode == OP_SETP && kernel->sites[at].has_run)
            test = instruction->location;
        bool has_effect = instruction->opcode == OP_ST && instruction->space != SPACE_LOCAL;
        if (instruction->opcode == OP_CALL)
            has_effect = has_effects(kernel->function->calls.items[instruction->target].callee, 0);
        if (has_effect && !kernel->sites[at].has_run) {
            *store = instruction->location;
            return test;
        }
    }
    return 0;
}

bool fact_no_store(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    for (size_t i = 0; i < record->launches.count && !record->has_children; i++) {
        const Launch *launch = &record->launches.items[i];
        const Routine *kernel = launch->kernel;
        if (launch->has_stored || !kernel->is_users)
            continue;
        Location store = 0, test = test_before_store(kernel, &store);
        SET_FIELD(fact->seen, "no thread of `%s` stores anything to global memory",
                  kernel->name.text);
        fact->place = origin_at(test ? test : kernel->start);
        if (test) {
            fact->other = origin_at(store);
            SET_FIELD(fact->label, "no thread gets past this test");
            SET_FIELD(fact->other_label, "this never runs");
            SET_FIELD(fact->help, "work out the test by hand for thread 0, with the arguments that "
                                  "the launch gives");
        } else {
            SET_FIELD(fact->label, "this kernel leaves no result");
            SET_FIELD(fact->help, "a thread's variables and its block's shared memory end with the "
                                  "kernel: a result must be stored through a pointer");
        }
        return true;
    }
    return false;
}
