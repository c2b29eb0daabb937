/* cudaGraphDebugDotPrint: a graph's nodes and edges, in the language of Graphviz. */
#include <stdio.h>
#include <stdlib.h>

#include "vgpu/cudart/cudart.h"

static const char *label_of(const AnswerNode *node) {
    static const char *const names[] = {[cudaGraphNodeTypeMemcpy] = "MEMCPY",
                                        [cudaGraphNodeTypeMemset] = "MEMSET",
                                        [cudaGraphNodeTypeHost] = "HOST",
                                        [cudaGraphNodeTypeGraph] = "CHILD_GRAPH",
                                        [cudaGraphNodeTypeEmpty] = "EMPTY",
                                        [cudaGraphNodeTypeWaitEvent] = "EVENT_WAIT",
                                        [cudaGraphNodeTypeEventRecord] = "EVENT_RECORD",
                                        [cudaGraphNodeTypeMemAlloc] = "MEM_ALLOC",
                                        [cudaGraphNodeTypeMemFree] = "MEM_FREE"};
    if (node->type < COUNT_OF(names) && names[node->type])
        return names[node->type];
    const char *kernel = modules_kernel_name(pointer_at(node->function));
    return kernel ? kernel : "KERNEL";
}

/* Free the result. */
static uint64_t *list_of(NodeList which, RequestNode about, size_t *count) {
    Request request = {REQUEST_GRAPH_LIST, .setting = (int32_t)which, .node = about};
    *count = 0;
    link_ask(&request, NULL, count, sizeof *count);
    uint64_t *nodes = alloc_zeroed(*count + 1, sizeof *nodes);
    request.node.nodes = NUMBER(nodes);
    request.node.count = *count;
    link_ask(&request, NULL, NULL, 0);
    return nodes;
}

static void draw(FILE *file, uint64_t graph) {
    size_t count;
    uint64_t *nodes = list_of(LIST_NODES, (RequestNode){.graph = graph}, &count);
    fprintf(file, "subgraph cluster_%u {\n", (unsigned)graph);
    for (size_t i = 0; i < count; i++) {
        AnswerNode node = {0};
        link_ask(&(Request){REQUEST_NODE_DESCRIBE, .node.handle = nodes[i]}, NULL, &node,
                 sizeof node);
        fprintf(file, "node_%u [label=\"%zu\\n%s\"];\n", (unsigned)nodes[i], i, label_of(&node));
        size_t edges;
        uint64_t *before = list_of(LIST_DEPENDENCIES, (RequestNode){.handle = nodes[i]}, &edges);
        for (size_t j = 0; j < edges; j++)
            fprintf(file, "node_%u -> node_%u;\n", (unsigned)before[j], (unsigned)nodes[i]);
        free(before);
        if (node.type == cudaGraphNodeTypeGraph)
            draw(file, node.handle);
    }
    fprintf(file, "}\n");
    free(nodes);
}

/* The flags ask for more detail than is kept. */
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
    (void)flags;
    cudaError_t status = ASK(REQUEST_GRAPH_LIST, .refusal = refuse_unless(path != NULL),
                             .node.graph = NUMBER(graph));
    if (status != cudaSuccess || !path)
        return status;
    FILE *file = fopen(path, "we");
    if (!file)
        return ASK(REQUEST_NOTHING, .refusal = cudaErrorOperatingSystem);
    fprintf(file, "digraph dot {\n");
    draw(file, NUMBER(graph));
    fprintf(file, "}\n");
    if (fclose(file) != 0)
        return ASK(REQUEST_NOTHING, .refusal = cudaErrorOperatingSystem);
    return cudaSuccess;
}
