/* The inquiry as an observer: it sends each event to the record, the patch or the path, as the step
 * asks. The record and the edits last from INQUIRY_RECORD until the next one. */
#include "vgpu/inquiry/inquiry.h"

#include <stdlib.h>
#include <string.h>

#include "vgpu/inquiry/derivation.h"
#include "vgpu/inquiry/edit_words.h"
#include "vgpu/inquiry/graph.h"
#include "vgpu/inquiry/host_edits.h"
#include "vgpu/inquiry/host_patch.h"
#include "vgpu/inquiry/kernel_edits.h"
#include "vgpu/inquiry/patch.h"
#include "vgpu/inquiry/path.h"
#include "vgpu/inquiry/record_words.h"
#include "vgpu/inquiry/stray.h"

struct Inquiry {
    Observer observer;
    Report *report;
    Executor *executor;
    InquiryStep step;
    Trial trial;

    CallRequest recorded;
    Record record;
    ThreadPath path;

    Edits edits;
    const Edit *edit; /* the one that is in force, if any */
    Patch patch;
    uint64_t screened_block; /* from 1; 0 if edits cannot be tried on one block */
};

static void forget_record(Inquiry *inquiry) {
    graph_free(&inquiry->record);
    record_free(&inquiry->record);
}

static bool is_recording(const Inquiry *inquiry) {
    return inquiry->step == INQUIRY_RECORD || inquiry->step == INQUIRY_FOLLOW;
}

/* ---- While recording. */

static Record *record_of(Observer *self) {
    return &((Inquiry *)self)->record;
}

static void on_task_begins(Observer *self, const Task *task) {
    record_of(self)->is_filling = task->what && strstr(task->what, "memset");
}

static void on_transfer(Observer *self, const Transfer *transfer) {
    record_transfer(record_of(self), transfer);
}

static void on_grid_begins(Observer *self, Grid *grid) {
    Inquiry *inquiry = (Inquiry *)self;
    record_launch(&inquiry->record, grid);
    if (inquiry->step == INQUIRY_FOLLOW)
        thread_path_begin_launch(&inquiry->path, &inquiry->record);
}

static void on_block_begins(Observer *self, Block *block) {
    graph_begin_block(record_of(self), block);
}

static void on_barrier(Observer *self, Block *block) {
    graph_pass_barrier(record_of(self), block);
}

static void on_instruction(Observer *self, Warp *warp, const Instruction *instruction,
                           uint32_t lanes, uint32_t active) {
    Inquiry *inquiry = (Inquiry *)self;
    graph_step(&inquiry->record, warp, instruction, active);
    if (inquiry->step == INQUIRY_FOLLOW)
        thread_path_step(&inquiry->path, &inquiry->record, warp, instruction, lanes, active);
}

static void on_access(Observer *self, const Access *access) {
    Inquiry *inquiry = (Inquiry *)self;
    graph_access(&inquiry->record, access);
    if (inquiry->step == INQUIRY_FOLLOW)
        thread_path_access(&inquiry->path, &inquiry->record, access);
}

static void on_local_access(Observer *self, const Access *access) {
    graph_local_access(record_of(self), access);
}

static void on_fault(Observer *self, const Fault *fault) {
    stray_note_fault(record_of(self), fault);
}

static void on_barrier_reached(Observer *self, Warp *warp, const Path *path) {
    graph_reach_barrier(record_of(self), warp, path);
}

static const Observer recording_hooks = {.task_begins = on_task_begins,
                                         .transfer = on_transfer,
                                         .grid_begins = on_grid_begins,
                                         .block_begins = on_block_begins,
                                         .barrier_reached = on_barrier_reached,
                                         .barrier = on_barrier,
                                         .instruction = on_instruction,
                                         .access = on_access,
                                         .local_access = on_local_access,
                                         .fault = on_fault};

/* ---- While an edit is in force. */

static void edit_grid(Observer *self, Grid *grid) {
    Inquiry *inquiry = (Inquiry *)self;
    const Edit *edit = inquiry->edit;
    if (inquiry->step == INQUIRY_SCREEN && (!edit || edit_is_of_kernel(edit)))
        grid->only_block = inquiry->screened_block;
    if (edit)
        host_patch_launch(edit, &inquiry->trial, grid);
}

static void edit_instruction(Observer *self, Warp *warp, const Instruction *instruction,
                             uint32_t lanes, uint32_t active) {
    (void)lanes;
    Patch *patch = &((Inquiry *)self)->patch;
    if (patch->waiting || instruction == patch->target)
        patch_step(patch, warp, instruction, active);
}

static void confirm_instruction(Observer *self, Warp *warp, const Instruction *instruction,
                                uint32_t lanes, uint32_t active) {
    Routine *routine = record_routine(record_of(self), warp->frame->function);
    routine->sites[instruction - routine->function->code.items].has_run_edited |= active != 0;
    edit_instruction(self, warp, instruction, lanes, active);
}

/* Whether one of the student's stores or calls ran in the recorded call, and not in this one. The
 * edit has then only steered round the faulty code. This clears the marks for the next edit. */
static bool has_avoided_code(const Record *record) {
    bool has_avoided = false;
    for (size_t i = 0; i < record->routines.count; i++) {
        Routine *routine = record->routines.items[i];
        for (size_t at = 0; at < routine->function->code.count; at++) {
            Site *site = &routine->sites[at];
            Opcode opcode = routine_code(routine, at)->opcode;
            bool has_effect = routine->is_users && (opcode == OP_ST || opcode == OP_CALL);
            if (has_effect && site->has_run && !site->has_run_edited)
                has_avoided = true;
            site->has_run_edited = false;
        }
    }
    return has_avoided;
}

/* ---- A call. */

Inquiry *inquiry_create(Report *report, Executor *executor) {
    Inquiry *inquiry = alloc_zeroed(1, sizeof *inquiry);
    inquiry->report = report;
    inquiry->executor = executor;
    return inquiry;
}

void inquiry_destroy(Inquiry *inquiry) {
    patch_revert(&inquiry->patch);
    forget_record(inquiry);
    text_free(&inquiry->path.text);
    free(inquiry->edits.items);
    free(inquiry);
}

void inquiry_begin(Inquiry *inquiry, const CallRequest *request) {
    const Memory *memory = &inquiry->executor->memory;
    inquiry->step = (InquiryStep)request->inquiry.step;
    inquiry->trial = (Trial){request, memory, .first_allocation = memory->next_number};
    if (inquiry->step != INQUIRY_NONE && inquiry->step != INQUIRY_CONFIRM)
        exec_stop_listening(inquiry->executor);
}

static void listen(Inquiry *inquiry, Observer hooks) {
    hooks.slot = inquiry->observer.slot;
    inquiry->observer = hooks;
    exec_listen(inquiry->executor, &inquiry->observer);
}

static void begin_recording(Inquiry *inquiry, const char *brief) {
    listen(inquiry, recording_hooks);
    inquiry->edits.count = 0;
    inquiry->recorded = *inquiry->trial.request;
    forget_record(inquiry);
    inquiry->record = (Record){&inquiry->recorded, &inquiry->executor->memory,
                               inquiry->observer.slot, inquiry->trial.first_allocation,
                               .listing.source_map = &inquiry->report->source_map};
    record_begin(&inquiry->record, inquiry->trial.addresses, brief ? brief : "");
}

/* `edit` may be null. */
static void begin_edit(Inquiry *inquiry, const Edit *edit) {
    inquiry->edit = edit;
    if (edit && edit_is_of_kernel(edit))
        patch_apply(&inquiry->patch, edit);
    Observer hooks = {.grid_begins = edit_grid};
    if (inquiry->step == INQUIRY_CONFIRM)
        hooks.instruction = confirm_instruction;
    else if (inquiry->patch.target)
        hooks.instruction = edit_instruction;
    listen(inquiry, hooks);
}

void inquiry_take_arrays(Inquiry *inquiry, const uint64_t *addresses, char *brief) {
    uint32_t edit = inquiry->trial.request->inquiry.edit;
    memcpy(inquiry->trial.addresses, addresses, sizeof inquiry->trial.addresses);
    if (is_recording(inquiry))
        begin_recording(inquiry, brief);
    else if (inquiry->step >= INQUIRY_TRY)
        begin_edit(inquiry, edit < inquiry->edits.count ? &inquiry->edits.items[edit] : NULL);
    free(brief);
}

bool inquiry_issue_copy(Inquiry *inquiry, HostCopy *copy) {
    HostCopy issued = *copy;
    if (is_recording(inquiry))
        record_copy(&inquiry->record, copy);
    else if (inquiry->edit)
        host_patch_copy(inquiry->edit, &inquiry->trial, copy);
    return copy->fields[COPY_TO] != issued.fields[COPY_TO] ||
           copy->fields[COPY_FROM] != issued.fields[COPY_FROM];
}

/* ---- What is sent back. */

static void send_fact(Inquiry *inquiry, const Fact *fact, const char *evidence) {
    report_forget(inquiry->report);
    Finding *finding =
        report_begin(inquiry->report, FINDING_WRONG_OUTPUT, fact->place, fact->other);
    if (fact->line > 0)
        finding->place.line = fact->line;
    SET_FIELD(finding->place.label, "%s", fact->label);
    SET_FIELD(finding->other.label, "%s", fact->other_label);
    SET_FIELD(finding->message, "%s", fact->seen);
    SET_FIELD(finding->help, "%s", fact->help);
    SET_FIELD(finding->evidence, "%s", evidence);
    report_send(inquiry->report, finding);
}

/* With no better place, the finding points at the store of the wrong element. If the lab gave that
 * code, the slip cannot be there, so it points at the student's launch of it. */
static void point_at_learners_line(const Slice *slice, Fact *fact, Text *notes) {
    const Record *record = slice->record;
    if (!*fact->seen && slice->store)
        fact->place = origin_at(slice->store->location);
    if (!*fact->label && slice->store)
        SET_FIELD(fact->label, "%s stores the value of `%s` here",
                  record_actor_name(record, slice->store).text,
                  record_element_name(record, slice->element).text);
    if (!listing_is_given(&record->listing, fact->place.location) || record->launches.count == 0)
        return;
    const Launch *launch =
        slice->store ? launch_of(record, slice->store) : &ARRAY_LAST(record->launches);
    if (listing_launch_is_given(&record->listing, launch->kernel->name.text))
        return;
    fact->other = fact->place;
    SET_FIELD(fact->other_label, "%s", fact->label);
    fact->place = launch->origin;
    SET_FIELD(fact->label, "the lab gave you this kernel, so check its arguments here");
    const Parameters *parameters = &launch->kernel->parameters;
    for (size_t i = 0; i < parameters->count; i++)
        text_format(notes, "%s%s as `%s`%s", i == 0 ? "the launch hands it " : ", ",
                    launch_argument_name(record, launch, i).text, parameters->items[i].name.text,
                    i + 1 == parameters->count ? "\n" : "");
}

static int compare_ranks(const void *a, const void *b) {
    unsigned x = ((const Edit *)a)->rank, y = ((const Edit *)b)->rank;
    return (x > y) - (x < y);
}

/* Within a rank they keep their order, in which a variable's definition comes before its uses. */
static void list_edits(Inquiry *inquiry, const Slice *slice) {
    Edits *edits = &inquiry->edits;
    host_edits_list(slice, edits);
    kernel_edits_list(&inquiry->record, edits);
    /* qsort is not stable, so each rank is made unique. */
    for (size_t i = 0; i < edits->count; i++)
        edits->items[i].rank = edits->items[i].rank * (unsigned)edits->count + (unsigned)i;
    if (edits->count > 0)
        qsort(edits->items, edits->count, sizeof(Edit), compare_ranks);
}

/* Edits can be *screened* cheaply by running only the block that went wrong. That is sound if a
 * right kernel would then leave each output either right or untouched. Gives 1 + that block, or
 * else 0. */
static uint64_t block_to_screen(const Slice *slice) {
    const Record *record = slice->record;
    const Launch *launch = record->launches.items;
    if (record->launches.count != 1 || record->has_unseen_work ||
        launch->kernel->function->footprint->has_atomics)
        return 0;
    for (size_t i = 0; i < record->buffers.count; i++) {
        const Buffer *buffer = &record->buffers.items[i];
        if (buffer->is_stored && (buffer->argument < 0 || buffer->is_copied_to))
            return 0;
    }
    if (record->has_faulted)
        return record->stray.block + 1;
    return slice->store ? record->warps.items[slice->store->actor / WARP_SIZE].block + 1 : 0;
}

static void conclude_recording(Inquiry *inquiry, InquiryResult *result) {
    Slice slice = slice_of(&inquiry->record);
    Fact fact = facts_find(&slice);
    Text notes = {0};
    derivation_append(&notes, &slice);
    point_at_learners_line(&slice, &fact, &notes);
    send_fact(inquiry, &fact, text_string(&notes));
    if (!fact.is_settled)
        list_edits(inquiry, &slice);
    result->edits = (uint32_t)inquiry->edits.count;
    inquiry->screened_block = block_to_screen(&slice);
    result->can_screen = inquiry->screened_block > 0;
    result->has_answered = true;
    result->is_of_index = fact.is_of_index;
    result->is_general = fact.is_general;
    text_free(&notes);
    slice_free(&slice);
}

static void send_path(Inquiry *inquiry) {
    thread_path_conclude(&inquiry->path, &inquiry->record);
    const Text *text = &inquiry->path.text;
    WireTrace piece;
    for (size_t sent = 0; sent < text->length; sent += strlen(piece.text)) {
        piece = (WireTrace){0};
        memcpy(piece.text, text->data + sent, MIN_OF(text->length - sent, sizeof piece.text - 1));
        wire_send(inquiry->report->channel, WIRE_TRACE, &piece, sizeof piece);
    }
    text_free(&inquiry->path.text);
    inquiry->path = (ThreadPath){0};
}

InquiryResult inquiry_conclude(Inquiry *inquiry) {
    InquiryResult result = {.steps = inquiry->executor->worker.steps};
    patch_revert(&inquiry->patch);
    if (inquiry->step == INQUIRY_RECORD) {
        conclude_recording(inquiry, &result);
    } else if (inquiry->step == INQUIRY_CONFIRM) {
        result.avoids_code = has_avoided_code(&inquiry->record);
    } else if (inquiry->step == INQUIRY_FOLLOW) {
        send_path(inquiry);
    } else if (inquiry->step == INQUIRY_DESCRIBE && inquiry->edit) {
        Fact fact = edit_describe(&inquiry->record, inquiry->edit);
        send_fact(inquiry, &fact, "");
        result.has_answered = true;
        result.is_of_index = fact.is_of_index;
    }
    inquiry->edit = NULL;
    inquiry->step = INQUIRY_NONE;
    return result;
}
