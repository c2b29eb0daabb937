/* Facts of launches and copies: see facts.h. */
#include <inttypes.h>
#include <math.h>

#include "vgpu/inquiry/facts.h"
#include "vgpu/inquiry/record_words.h"

static uint64_t bytes_of(const HostCopy *copy) {
    return copy->fields[COPY_WIDTH] * copy->fields[COPY_HEIGHT] * copy->fields[COPY_DEPTH];
}

static const char *noun_of(const HostCopy *copy) {
    return copy->is_fill ? "fill" : "copy";
}

static const RecordedCopy *last_copy_to(const Record *record, uint32_t buffer) {
    for (size_t i = record->copies.count; i > 0; i--)
        if (record->copies.items[i - 1].to == buffer)
            return &record->copies.items[i - 1];
    return NULL;
}

/* The last of several chunks may honestly be empty, so the line must never move anything. */
bool fact_empty_copy(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    for (size_t i = 0; i < record->copies.count; i++) {
        const HostCopy *copy = &record->copies.items[i].copy;
        bool is_empty = bytes_of(copy) == 0;
        for (size_t j = 0; is_empty && j < record->copies.count; j++) {
            const HostCopy *other = &record->copies.items[j].copy;
            is_empty = !origins_equal(&copy->origin, &other->origin) || bytes_of(other) == 0;
        }
        if (!is_empty)
            continue;
        fact->place = copy->origin;
        SET_FIELD(fact->label, "this %s is of 0 bytes", noun_of(copy));
        SET_FIELD(fact->seen, "a %s of 0 bytes does nothing, and is no error", noun_of(copy));
        if (copy->is_fill && copy->fields[COPY_FILL] != 0)
            SET_FIELD(fact->help, "the size is 0 and the value is not, so they may be swapped: "
                                  "`cudaMemset` takes the pointer, the value and then the bytes");
        else
            SET_FIELD(fact->help, "the size that this %s is given is 0: see how it is worked out",
                      noun_of(copy));
        return true;
    }
    return false;
}

bool fact_no_launch(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    if (record->launches.count > 0)
        return false;
    SET_FIELD(fact->seen, "no kernel was launched");
    SET_FIELD(fact->help, "no kernel ran in this case: follow the host code to its launch");
    fact->is_settled = true;
    /* With no steps to take, say, a case may rightly need no kernel. */
    const RecordedCopy *last = last_copy_to(record, slice->output->buffer);
    if (last && last->from && !buffer_at(record, last->from)->is_copied_to) {
        fact->place = last->copy.origin;
        SET_FIELD(fact->label, "nothing has written what this copies");
        SET_FIELD(fact->help, "no kernel ran in this case. If none should, copy from the buffer "
                              "that holds the values even then; if one should, follow the host "
                              "code to its launch");
    }
    return true;
}

/* Whether copies from one line filled different pieces of the buffer, one for each launch. */
static bool is_filled_in_pieces(const Record *record, uint32_t buffer, size_t launches) {
    const RecordedCopy *first = NULL;
    size_t pieces = 1;
    for (size_t i = 0; i < record->copies.count; i++) {
        const RecordedCopy *copy = &record->copies.items[i];
        if (copy->to != buffer || copy->copy.is_fill)
            continue;
        if (!first)
            first = copy;
        pieces += copy->copy.fields[COPY_TO] != first->copy.fields[COPY_TO];
    }
    return launches > 1 && pieces == launches;
}

static bool children_share_pointer(const Record *record, const Launch *launch, size_t parameter) {
    uint32_t buffer = record_buffer_holding(record, launch_argument(launch, parameter));
    size_t stored = 0;
    for (size_t i = 0; i < launch->kernel->parameters.count; i++) {
        uint32_t other = record_buffer_holding(record, launch_argument(launch, i));
        stored += other && buffer_at(record, other)->is_stored;
    }
    /* With a second integer, each child may be told its own offset. */
    size_t integers = 0;
    for (size_t i = 0; i < launch->kernel->parameters.count; i++)
        integers += launch->kernel->parameters.items[i].is_number &&
                    !launch->kernel->parameters.items[i].is_real;
    return launch->is_child && stored == 1 && integers <= 1 && buffer &&
           buffer_at(record, buffer)->is_stored &&
           !launch->kernel->function->footprint->has_atomics;
}

static bool launches_share_pointer(const Record *record, const Launch *launch, Fact *fact) {
    const Routine *kernel = launch->kernel;
    for (size_t parameter = 0; parameter < kernel->parameters.count; parameter++) {
        uint64_t pointer = launch_argument(launch, parameter);
        size_t launches = 0, same = 0;
        for (size_t i = 0; i < record->launches.count; i++) {
            const Launch *other = &record->launches.items[i];
            bool is_alike =
                other->kernel == kernel && origins_equal(&other->origin, &launch->origin);
            launches += is_alike;
            same += is_alike && launch_argument(other, parameter) == pointer;
        }
        uint32_t buffer = record_buffer_holding(record, pointer);
        bool is_of_children = launches > 1 && children_share_pointer(record, launch, parameter);
        if (!buffer || same < launches ||
            !(is_of_children || is_filled_in_pieces(record, buffer, launches)))
            continue;
        const char *name = kernel->parameters.items[parameter].name.text;
        fact->place = launch->origin;
        SET_FIELD(fact->label, "all %zu launches get the same `%s` here", launches, name);
        if (is_of_children) {
            SET_FIELD(fact->seen, "all %zu launches of `%s` store through the same pointer",
                      launches, kernel->name.text);
            SET_FIELD(fact->help, "each child counts its threads from 0: give it the address at "
                                  "which its own elements start");
            return true;
        }
        SET_FIELD(fact->seen,
                  "all %zu launches of `%s` are given the same pointer as `%s`, while the copies "
                  "fill %zu different pieces of %s",
                  launches, kernel->name.text, name, launches,
                  record_buffer_name(record, buffer).text);
        SET_FIELD(fact->help,
                  "give each launch the address of its own piece, as you do for its copy. "
                  "Waiting would not mend this");
        return true;
    }
    return false;
}

/* A loop copies an array in pieces, but adds the piece's offset to only one of the two pointers. */
static bool copies_share_pointer(const Record *record, const RecordedCopy *copy, Fact *fact) {
    size_t copies = 0, same_to = 0, same_from = 0;
    for (size_t i = 0; i < record->copies.count; i++) {
        const HostCopy *other = &record->copies.items[i].copy;
        if (!origins_equal(&other->origin, &copy->copy.origin))
            continue;
        copies++;
        same_to += other->fields[COPY_TO] == copy->copy.fields[COPY_TO];
        same_from += other->fields[COPY_FROM] == copy->copy.fields[COPY_FROM];
    }
    if (copies < 2 || !copy->to || !copy->from || (same_to == copies) == (same_from == copies))
        return false;
    bool is_destination = same_to == copies;
    const Buffer *stuck = buffer_at(record, is_destination ? copy->to : copy->from);
    if (stuck->argument < 0 || stuck->about.size < 2 * bytes_of(&copy->copy))
        return false;
    const char *end = is_destination ? "destination" : "source";
    fact->place = copy->copy.origin;
    SET_FIELD(fact->label, "all %zu copies get the same %s here", copies, end);
    SET_FIELD(fact->seen,
              "all %zu copies from this line have the same %s in `%s`, while their %s moves on",
              copies, end, stuck->about.name, is_destination ? "source" : "destination");
    SET_FIELD(fact->help, "give the %s its piece's offset too. Waiting would not mend this", end);
    return true;
}

bool fact_one_pointer(const Slice *slice, Fact *fact) {
    enum {
        MOST_TRIED = 16
    };
    const Record *record = slice->record;
    bool is_found = false;
    for (size_t i = 0; !is_found && i < MIN_OF(record->copies.count, (size_t)MOST_TRIED); i++)
        is_found = copies_share_pointer(record, &record->copies.items[i], fact);
    for (size_t i = 0; !is_found && i < MIN_OF(record->launches.count, (size_t)MOST_TRIED); i++)
        is_found = launches_share_pointer(record, &record->launches.items[i], fact);
    fact->is_settled = fact->is_of_index = true;
    return is_found;
}

/* The second copy from any one of the part's inputs; or null. */
static const RecordedCopy *repeated_upload(const Record *record) {
    for (size_t i = 0; i < record->copies.count; i++) {
        const RecordedCopy *copy = &record->copies.items[i];
        for (size_t j = 0; j < i && copy->from && buffer_at(record, copy->from)->argument >= 0; j++)
            if (record->copies.items[j].copy.fields[COPY_FROM] == copy->copy.fields[COPY_FROM])
                return copy;
    }
    return NULL;
}

bool fact_input_not_sent(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    for (size_t i = 0; i < record->request->argument_count && !record->has_host_data; i++) {
        const PartArray *array = &record->arrays[i];
        if (array->argument->place != LAB_HOST || slice_count(slice, array, slice_needs) == 0 ||
            buffer_at(record, array->buffer)->is_copied_from || array->is_loaded)
            continue;
        const char *name = array->argument->name;
        const RecordedCopy *repeat = repeated_upload(record);
        SET_FIELD(fact->seen, "`%s` is never read: no copy takes it to the device", name);
        SET_FIELD(fact->help, "the result depends on `%s`: copy it to the device before the launch",
                  name);
        fact->place = record->launches.items[0].origin;
        SET_FIELD(fact->label, "`%s` has not been copied when this runs", name);
        if (repeat) {
            const char *twice = buffer_at(record, repeat->from)->about.name;
            fact->place = repeat->copy.origin;
            SET_FIELD(fact->label, "this copies `%s` a second time", twice);
            SET_FIELD(fact->seen, "`%s` is never read, and `%s` is uploaded twice", name, twice);
        }
        return true;
    }
    return false;
}

/* A kernel's results that no kernel, copy or host code goes on to read; or 0. */
static uint32_t abandoned_buffer(const Record *record) {
    for (size_t i = record->buffers.count; i > 0; i--) {
        const Buffer *buffer = &record->buffers.items[i - 1];
        bool is_output =
            buffer->argument >= 0 && call_is_compared(record->arrays[buffer->argument].argument);
        if (buffer->is_stored && !buffer->is_loaded && !buffer->is_copied_from && !is_output)
            return (uint32_t)i;
    }
    return 0;
}

bool fact_result_not_fetched(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    const Buffer *output = buffer_at(record, slice->output->buffer);
    const char *name = output->about.name;
    const RecordedCopy *last = last_copy_to(record, slice->output->buffer);
    uint32_t abandoned = abandoned_buffer(record);
    bool is_untouched =
        !last && !output->is_stored && (record->marks[slice->element] & MARK_UNWRITTEN);
    bool lacks_download = is_untouched && output->about.kind == MEMORY_PAGEABLE;
    if (record->is_cut_short || (!abandoned && !lacks_download))
        return false;
    if (abandoned) {
        fact->place = origin_at(buffer_at(record, abandoned)->store);
        SET_FIELD(fact->label, "nothing ever reads what this stores");
        SET_FIELD(fact->seen, "a kernel stores to %s, and no copy or kernel ever reads that",
                  describe_allocation(&buffer_at(record, abandoned)->about).text);
        SET_FIELD(fact->help,
                  "those results never reach `%s`: the copy or kernel that should read them is "
                  "missing, or is given another pointer",
                  name);
    }
    if (lacks_download) {
        fact->place = ARRAY_LAST(record->launches).origin;
        SET_FIELD(fact->label, "nothing brings this launch's results to `%s`", name);
        SET_FIELD(fact->seen, "`%s` is in the host's memory, and no copy goes to it", name);
        SET_FIELD(fact->help, "bring the results back into `%s` itself, after the launch", name);
    } else if (last && last->from && !slice->store) {
        fact->other = fact->place;
        SET_FIELD(fact->other_label, "%s", fact->label);
        fact->place = last->copy.origin;
        SET_FIELD(fact->label, "this fills `%s` from %s", name,
                  record_buffer_name(record, last->from).text);
    }
    return true;
}

static bool is_unknown_in_buffer(const Record *record, const Node *node) {
    return node->kind == NODE_UNKNOWN && node->buffer &&
           buffer_at(record, node->buffer)->is_copied_to;
}

static bool is_leftover_in_filled(const Record *record, const Node *node) {
    return node->kind == NODE_ELEMENT && buffer_at(record, node->buffer)->is_copied_to &&
           !call_is_input(record_array_of(record, node->offset)->argument);
}

/* The one copy or fill of a buffer stopped short of an element that was used, or is wanted. */
bool fact_short_copy(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    const Node *load = slice_find(slice, is_unknown_in_buffer);
    if (!load)
        load = slice_find(slice, is_leftover_in_filled);
    if (!load && slice->tag != (TAG_ELEMENT | slice->element))
        return false;
    uint32_t buffer = load ? load->buffer : slice->output->buffer;
    const RecordedCopy *only = NULL;
    for (size_t i = 0; i < record->copies.count; i++) {
        if (record->copies.items[i].to == buffer && only)
            return false;
        if (record->copies.items[i].to == buffer)
            only = &record->copies.items[i];
    }
    const Allocation *about = &buffer_at(record, buffer)->about;
    if (!only || bytes_of(&only->copy) >= about->size || about->pitch)
        return false;
    const char *noun = noun_of(&only->copy);
    fact->place = only->copy.origin;
    SET_FIELD(fact->label, "this %s sets %" PRIu64 " of %" PRIu64 " bytes", noun,
              bytes_of(&only->copy), about->size);
    SET_FIELD(fact->seen,
              "the only %s of %s sets %" PRIu64 " of its %" PRIu64 " bytes, and `%s` %s the rest",
              noun, describe_allocation(about).text, bytes_of(&only->copy), about->size,
              record_element_name(record, slice->element).text, load ? "is made from" : "lies in");
    SET_FIELD(fact->help, "every byte that is used must be set, and a size is in bytes");
    return true;
}

/* Copies from one line bring an output back in pieces, which add up to less than all of it. */
bool fact_short_pieces(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    const RecordedCopy *last = last_copy_to(record, slice->output->buffer);
    if (!last || !(record->marks[slice->element] & MARK_UNWRITTEN))
        return false;
    uint64_t pieces = 0, bytes = 0;
    for (size_t i = 0; i < record->copies.count; i++) {
        const RecordedCopy *copy = &record->copies.items[i];
        if (copy->to != last->to)
            continue;
        if (!origins_equal(&copy->copy.origin, &last->copy.origin))
            return false;
        pieces++;
        bytes += bytes_of(&copy->copy);
    }
    const CallArgument *output = slice->output->argument;
    if (pieces < 2 || bytes % output->element_size != 0 ||
        bytes >= output->count * output->element_size)
        return false;
    fact->place = last->copy.origin;
    SET_FIELD(fact->label, "this copies %" PRIu64 " pieces", pieces);
    SET_FIELD(fact->seen, "those pieces have %" PRIu64 " elements in all, and `%s` has %" PRIu64,
              bytes / output->element_size, output->name, (uint64_t)output->count);
    SET_FIELD(fact->help, "the pieces must cover the whole array: see how their number and their "
                          "length are worked out. A division of integers rounds down");
    return true;
}

static bool is_handed(const Record *record, double value, bool is_real) {
    for (size_t i = 0; i < record->launches.count; i++) {
        const Launch *launch = &record->launches.items[i];
        for (size_t j = 0; j < launch->kernel->parameters.count; j++) {
            const Parameter *parameter = &launch->kernel->parameters.items[j];
            Number given = launch_argument_number(launch, j);
            if (parameter->is_number && parameter->is_real == is_real &&
                (float)given == (float)value)
                return true;
        }
    }
    return false;
}

/* The host converts an argument to its parameter's type, so no kernel's instruction shows it. */
bool fact_cut_argument(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    const Launch *launch = slice->store ? launch_of(record, slice->store) : NULL;
    for (size_t i = 0; launch && i < record->request->argument_count; i++) {
        const CallArgument *argument = &record->request->arguments[i];
        if (argument->place != LAB_VALUE || argument->value == trunc(argument->value) ||
            is_handed(record, argument->value, true))
            continue;
        for (size_t j = 0; j < launch->kernel->parameters.count; j++) {
            const Parameter *parameter = &launch->kernel->parameters.items[j];
            if (!parameter->is_number || parameter->is_real ||
                launch_argument_number(launch, j) != trunc(argument->value))
                continue;
            fact->place = origin_at(launch->kernel->start);
            fact->other = launch->origin;
            SET_FIELD(fact->label, "`%s` has an integer type", parameter->name.text);
            SET_FIELD(fact->other_label, "%.6g becomes %.0f here", argument->value,
                      trunc(argument->value));
            SET_FIELD(fact->seen, "`%s` is cut to an integer as it is handed to `%s`",
                      argument->name, launch->kernel->name.text);
            SET_FIELD(fact->help, "an integer parameter drops the fraction: give it the type that "
                                  "the argument has, or check the arguments' order");
            return true;
        }
    }
    return false;
}

/* An integer argument that no kernel receives can only count the turns of a loop on the host. This
 * holds if the kernel is launched once more than that, or once less. */
bool fact_launch_count(const Slice *slice, Fact *fact) {
    const Record *record = slice->record;
    if (!slice->store || record->has_children)
        return false;
    const Launch *launch = launch_of(record, slice->store);
    size_t launches = 0;
    for (size_t i = 0; i < record->launches.count; i++)
        launches += origins_equal(&record->launches.items[i].origin, &launch->origin);
    for (size_t i = 0; i < record->request->argument_count; i++) {
        const CallArgument *argument = &record->request->arguments[i];
        if (argument->place != LAB_VALUE || call_is_floating(argument->type) ||
            fabs(argument->value - (double)launches) != 1 ||
            is_handed(record, argument->value, false))
            continue;
        fact->place = launch->origin;
        SET_FIELD(fact->label, "this runs %zu time%s", launches, launches == 1 ? "" : "s");
        SET_FIELD(fact->seen, "`%s` is launched %zu time%s, and `%s` is %.0f",
                  launch->kernel->name.text, launches, launches == 1 ? "" : "s", argument->name,
                  argument->value);
        SET_FIELD(fact->help, "if it is to run `%s` times, see where its loop starts and stops",
                  argument->name);
        return true;
    }
    return false;
}
