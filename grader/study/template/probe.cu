/* What `grader doctor` builds and runs. */
__managed__ int answer;

__global__ void set_answer() {
    answer = 42;
}

int main() {
    set_answer<<<1, 1>>>();
    return cudaDeviceSynchronize() == cudaSuccess && answer == 42 ? 0 : 1;
}
