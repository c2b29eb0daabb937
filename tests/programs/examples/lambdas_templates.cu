// Generic lambdas, functors and a compile-time table composed into one map-and-fold kernel.
#include "example.cuh"

template <class T, int size> struct Array {
    T items[size];
    __device__ T *begin() {
        return items;
    }
    __device__ T *end() {
        return items + size;
    }
};

template <int size> __host__ __device__ constexpr Array<int, size> triangular_numbers() {
    Array<int, size> made = {};
    for (int i = 1; i < size; i++)
        made.items[i] = made.items[i - 1] + i;
    return made;
}

template <class F, class... Rest> __device__ auto chain(F first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0)
        return first;
    else
        return [=](auto x) { return chain(rest...)(first(x)); };
}

struct Larger {
    template <class T> __device__ T operator()(T a, T b) const {
        return a < b ? b : a;
    }
};

struct WeightedSum {
    short weight;
    template <class T> __device__ T operator()(T a, T b) const {
        return a + weight * b;
    }
};

template <class T, class Fold> __global__ void map_fold(Bits *table, Fold fold) {
    auto numbers = triangular_numbers<9>();
    int calls = 0;
    auto counted = [&calls](auto x) {
        calls += x > 20;
        return x;
    };
    auto map = chain([t = threadIdx.x](int x) { return (x + t) * 7 % 31; }, counted,
                     [](auto x) { return T(x) - 3; });
    auto serial = [count = 0]() mutable { return count++; };
    T folded = 0;
    for (int number : numbers)
        folded = fold(folded, map(number + serial()));
    store_column(table, folded, calls);
}

int main() {
    tabulate("largest large_calls", map_fold<int, Larger>, 50, Larger{});
    tabulate("weighted large_calls", map_fold<double, WeightedSum>, 50, WeightedSum{-3});
    return 0;
}
