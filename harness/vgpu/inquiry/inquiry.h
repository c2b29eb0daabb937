/* The device's side of an inquiry (wire/inquiry.h): further calls of a part that has failed, made
 * to find the student's mistake, or *slip*. There are two ways to find it.
 *
 * Evidence. One call is recorded: every launch and copy (record.h), and where each value came from
 * (graph.h). The wrong element is followed back through that (slice.h), and a list of known slips
 * is checked against the record (facts.h).
 *
 * Experiment. Small edits to the code that ran are listed (edit.h), such as `+=` for `=`, and the
 * judge has them tried one at a time. An edit with which the cases pass shows the faulty line.
 *
 * Both are meant for unoptimised PTX, in which an instruction is one operator of the source
 * (routine.h). Neither knows any lab or program, and nothing here changes a verdict. */
#ifndef VGPU_INQUIRY_INQUIRY_H
#define VGPU_INQUIRY_INQUIRY_H

#include "vgpu/checkers/report.h"
#include "vgpu/exec/exec.h"
#include "vgpu/inquiry/host_copy.h"
#include "wire/call.h"

typedef struct Inquiry Inquiry;

Inquiry *inquiry_create(Report *report, Executor *executor);
void inquiry_destroy(Inquiry *inquiry);

/* Starts a call, before its arrays are placed. The request must outlast the call. Unless the step
 * is INQUIRY_CONFIRM, the executor's other observers stop listening. */
void inquiry_begin(Inquiry *inquiry, const CallRequest *request);
/* Once the arrays are filled. `addresses` has one for each argument. The inquiry takes over
 * `brief`, which is null-ended, or null if the request has none. */
void inquiry_take_arrays(Inquiry *inquiry, const uint64_t *addresses, char *brief);
/* The host is issuing a copy or a fill. True if an edit has changed where it goes from or to. */
bool inquiry_issue_copy(Inquiry *inquiry, HostCopy *copy);
/* Ends the call, and sends what its step asks for. */
InquiryResult inquiry_conclude(Inquiry *inquiry);

#endif
