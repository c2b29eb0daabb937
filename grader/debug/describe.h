/* Words for calls, threads and lines, as cuda-gdb has them. The text comes from the program, so
 * callers must make its control characters harmless before they print it. */
#ifndef DEBUG_DESCRIBE_H
#define DEBUG_DESCRIBE_H

#include "debug/value.h"

/* "block (0,0,0), thread (5,0,0)". Its launch must be running. */
void describe_thread_id(Text *text, const Launch *launch, ThreadId thread);
/* "scale<<<(4,1,1),(256,1,1)>>>" */
void describe_launch(Text *text, const char *kernel, const RecordGrid *shape);
/* "scale<<<(4,1,1),(256,1,1)>>> (n=1000) at scale.cu:8", of the view's call. */
void describe_call(Text *text, const Viewpoint *view);
/* The line's number and text, and a newline. False if the file has no such line. */
bool describe_line(Text *text, SourcePlace place);
/* "waits at a barrier", "not started" and so on. Its launch must be running. */
const char *describe_state(const World *world, ThreadId thread);

typedef ARRAY_OF(const DebugVariable *) VariableList;

/* Those of the view's call that are in scope, outermost first. Free its items. */
VariableList variables_in_view(const Viewpoint *view, bool parameters);

#endif
