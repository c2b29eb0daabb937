/* CUDA's graphs: work that is described once and launched many times.
 *
 * A node keeps a Work, just as a stream would queue it, and the nodes that it depends on. An
 * executable graph is a copy of a graph whose nodes have been sorted. To launch one is to queue a
 * copy of each node's work, so the checkers, the counters and the model see nothing new.
 *
 * Handles are never given out twice. Within a graph, edges are pointers; everything else that
 * remembers a node keeps its handle, and so survives its being destroyed. */
#ifndef VGPU_DEVICE_GRAPHS_H
#define VGPU_DEVICE_GRAPHS_H

#include "vgpu/device/streams.h"

typedef struct Graph Graph;
typedef struct Node Node;
typedef ARRAY_OF(Node *) Nodes;

/* What a node does. It owns what its work points to, and its child. */
typedef struct {
    enum cudaGraphNodeType type;
    Work work;         /* WORK_EVENT for those that have none */
    uint64_t function; /* the program's address of a kernel's stub */
    uint64_t event;
    Graph *child;
    Issue issue;
} NodeAction;

struct Node {
    uint64_t handle;
    uint64_t original; /* the handle of the node that it is a copy of, or 0 */
    Graph *graph;
    size_t place; /* among its graph's nodes */
    NodeAction action;
    Nodes after;
    bool is_disabled;
    uint64_t mark; /* see graphs_new_mark */
};

typedef enum {
    GRAPH_PLAIN,
    GRAPH_CHILD, /* it belongs to a node */
    GRAPH_EXECUTABLE,
    GRAPH_EXECUTABLE_CHILD,
} GraphKind;

struct Graph {
    uint64_t handle;
    GraphKind kind;
    unsigned depth; /* how many graphs it lies within */
    Nodes nodes;    /* in the order in which they were added */
    bool is_being_captured;
    uint64_t instance; /* the latest executable graph that was made of it */

    /* Of an executable graph. */
    Nodes sorted; /* each comes after all that it depends on */
    unsigned long long flags;
    bool is_uploaded;
    Streams branches;
    StreamClock launched; /* it covers the latest launch */
};

/* What graph_memory.c knows of an address that an allocation node gave out. */
typedef struct {
    uint64_t address;
    bool is_allocated; /* once all that has been issued is done */
    bool has_free_node;
    uint32_t allocations_queued;
} GraphMemory;

struct Graphs {
    ARRAY_OF(Graph *) graphs; /* by handle; null once it is destroyed */
    Nodes nodes;              /* the same */
    size_t live_nodes;
    uint64_t marks;
    ARRAY_OF(Capture *) captures; /* those that have begun and not ended */
    uint64_t captures_begun;
    ARRAY_OF(GraphMemory) memory;
    uint64_t most_memory; /* bytes that have been allocated at once */
};

/* ---- graphs.c */

Graph *graph_create(Device *device, GraphKind kind);
/* `depth` is the copy's. */
Graph *graph_copy(Device *device, const Graph *graph, GraphKind kind, unsigned depth);
void graph_destroy(Device *device, Graph *graph);
/* Each gives null if the handle is nothing of that sort. */
Graph *graph_find(const Device *device, uint64_t handle);
Graph *graph_find_executable(const Device *device, uint64_t handle);
Node *node_find(const Device *device, uint64_t handle);
/* The copy of a node in the graph, or in a graph within it. */
Node *node_find_copy(const Graph *graph, uint64_t original);
/* Takes over the action. `after` lists nodes of this graph; destroyed ones are skipped. */
Node *graph_add(Device *device, Graph *graph, NodeAction action, const Handles *after);
void node_action_free(Device *device, NodeAction *action);
/* Reads the request's list of nodes from the program. False unless they are different nodes of
 * this graph. It uses the Mailbox's buffer. Free the items either way. */
bool graph_read_nodes(Device *device, const Graph *graph, const RequestNode *list, Handles *nodes);
/* A number that no node's `mark` has yet, for a search to mark those that it has reached. */
uint64_t graphs_new_mark(Device *device);

/* ---- graph_executables.c */

/* Gives an executable graph the work of a graph with the same shape. */
cudaError_t graph_update(Device *device, Graph *executable, const Graph *newer,
                         cudaGraphExecUpdateResultInfo *result);

/* ---- graph_memory.c */

/* Each gives the action of a node, for the call being served. */
cudaError_t graph_memory_allocation(Device *device, uint64_t size, uint32_t gpu,
                                    NodeAction *action);
cudaError_t graph_memory_release(Device *device, uint64_t address, NodeAction *action);
bool graph_has_memory_nodes(const Graph *graph);
/* Refuses a launch that would allocate or free twice. */
cudaError_t graph_memory_check(Device *device, const Graph *executable);
/* A node's work is about to be queued. */
void graph_memory_note_queued(Device *device, const Work *work);

/* ---- capture.c */

/* An event's latest record, if that was in a capture. */
typedef struct {
    uint64_t capture; /* its id; 0 if it was not */
    Handles nodes;
} CapturedRecord;

/* The rules that apply to a call while some stream is being captured. */
typedef enum {
    CAPTURE_IGNORES = 0,
    CAPTURE_IN_STREAM = 1, /* it uses the request's stream */
    CAPTURE_CANNOT = 2,    /* and that must not be one which is being captured */
    CAPTURE_IS_UNSAFE = 4, /* only cudaStreamCaptureModeRelaxed allows it */
    CAPTURE_NEEDS_GPU = 8, /* no stream of the GPU may be being captured */
} CaptureRule;

/* `rules` is a set of CaptureRule. Anything but success is the call's answer. */
cudaError_t capture_admit(Device *device, const Request *request, unsigned rules);
/* Adds a node after the stream's last. It takes over the action. */
void capture_action(Device *device, Stream *stream, NodeAction action);
/* Refuses the call being served as one that cannot be captured. */
cudaError_t capture_refuse(Device *device, const Stream *stream);
/* A call in the stream has failed, and its capture, if it has one, fails too. */
void capture_invalidate(const Stream *stream);
void capture_record(const Stream *stream, CapturedRecord *record);
/* The stream waits for an event that was recorded in a capture, and so joins that capture. */
cudaError_t capture_wait(Device *device, Stream *stream, const CapturedRecord *record);
/* Refuses a wait, by a stream that is being captured, for work outside the capture. */
cudaError_t capture_refuse_outside_wait(Device *device, const Stream *stream);
/* Refuses to query, time or wait for an event that was recorded in a capture. */
cudaError_t capture_refuse_event(Device *device, const CapturedRecord *record);
void captures_free(Graphs *graphs);

#endif
