// Device new and delete of objects with two bases, member pointers, and arrays with destructors.
#include "example.cuh"

__device__ int destroyed;

struct Source {
    __device__ virtual ~Source() {
        atomicAdd(&destroyed, 1);
    }
    __device__ virtual int next() = 0;
};

struct Sink {
    int received = 0;
    __device__ virtual ~Sink() {
        atomicAdd(&destroyed, 1000);
    }
    __device__ virtual void accept(int value) {
        received += value;
    }
};

struct Counter final : Source {
    int count = 0;
    __device__ int next() override {
        return ++count;
    }
};

struct Doubler : Source, Sink {
    __device__ int next() override {
        return 2 * received;
    }
    __device__ void accept(int value) override {
        Sink::accept(value + 1);
    }
};

__global__ void pipeline(Bits *table) {
    int t = threadIdx.x;
    Counter *counters = new Counter[1 + t % 3];
    Doubler *doubler = new Doubler;
    Sink *plain = new Sink, *sinks[] = {plain, doubler};
    Source *sources[] = {&counters[t % 3], doubler};
    void (Sink::*deliver)(int) = &Sink::accept;
    for (int i = 0; i < 10; i++)
        (sinks[noise(t, i) % 2]->*deliver)(sources[noise(t, i + 10) % 2]->next());
    store_column(table, plain->received, doubler->received, counters[t % 3].count);
    for (Sink *sink : sinks)
        delete sink;
    delete[] counters;
}

int main() {
    tabulate("plain doubler counter", pipeline, 40);
    int count;
    CHECK(cudaMemcpyFromSymbol(&count, destroyed, sizeof count));
    printf("destroyed %d sinks and %d sources\n", count / 1000, count % 1000);
    return 0;
}
