// Estimates of pi from a 64-bit generator whose state stays on the device between launches.
#include "example.cuh"

constexpr int threads = 192, throws = 40;

struct Generator {
    Bits state;

    __device__ unsigned next() {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        return unsigned(state >> 32) ^ unsigned(state >> 47);
    }
};

__global__ void seed(Generator *generators) {
    generators[global_thread()].state = Bits(noise(global_thread())) << 32 | global_thread();
}

__global__ void throw_darts(Generator *generators, Bits *hits) {
    Generator mine = generators[global_thread()];
    Bits inside = 0;
    for (int i = 0; i < throws; i++) {
        Bits x = mine.next() >> 1, y = mine.next() >> 1;
        inside += x * x + y * y < 1ull << 62;
    }

    generators[global_thread()] = mine;
    atomicAdd(hits, inside);
}

int main() {
    Buffer<Generator> generators(threads);
    Buffer<Bits> hits(1);
    seed<<<3, threads / 3>>>(generators);
    for (int batch = 1; batch <= 4; batch++) {
        throw_darts<<<3, threads / 3>>>(generators, hits);
        Bits inside = *hits.read();
        printf("%llu hits, pi is near %.5f\n", inside, 4.0 * inside / (batch * threads * throws));
    }

    return 0;
}
