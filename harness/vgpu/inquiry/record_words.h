/* Words for what a record holds, in the student's own names. */
#ifndef VGPU_INQUIRY_RECORD_WORDS_H
#define VGPU_INQUIRY_RECORD_WORDS_H

#include "vgpu/inquiry/record.h"

/* "image[2][5]" */
Words record_element_name(const Record *record, uint32_t element);
/* "`x`", or "the buffer that `x` was copied to". */
Words record_buffer_name(const Record *record, uint32_t buffer);
/* "thread 3 of block (0, 1)" */
Words record_actor_name(const Record *record, const Node *node);
/* "4 x 2" */
Words shape_name(Dim3 shape);
/* "1 block of 32 x 8 threads" */
Words launch_shape_name(const Launch *launch);

/* What the launch gives a parameter: "37", or a buffer's name. */
Words launch_argument_name(const Record *record, const Launch *launch, size_t index);

#endif
