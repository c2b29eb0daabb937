// A runtime call that the virtual GPU lacks still links, and is named when it is made.
// status: 3

int main() {
    cudaGraph_t graph;
    // expect unsupported: `cudaGraphCreate`
    return cudaGraphCreate(&graph, 0);
}
