// Aligned, nested and odd-sized structs, a union and vectors, through calls that are not inlined.
#include "example.cuh"

struct Colour {
    uint8_t channels[3];
};

struct alignas(16) Transform {
    int2 rows[2];
    short3 shift;
    Colour tint;
    bool mirrored;
};

struct Value {
    bool real;
    union {
        double number;
        longlong1 whole;
    };
};

__device__ __noinline__ Colour blend(Colour a, Colour b) {
    for (int c = 0; c < 3; c++)
        a.channels[c] = (a.channels[c] + b.channels[2 - c]) / 2;
    return a;
}

__device__ __noinline__ Transform compose(Transform a, const Transform &b) {
    for (int2 &row : a.rows)
        row = {row.x * b.rows[0].x + row.y * b.rows[1].x,
               row.x * b.rows[0].y + row.y * b.rows[1].y};
    a.shift = make_short3(a.shift.y, a.shift.z, a.shift.x - b.shift.z);
    a.tint = blend(a.tint, b.tint);
    a.mirrored ^= b.mirrored;
    return a;
}

__device__ __noinline__ Value measure(char2 weights, Transform m) {
    Value value;
    value.real = m.mirrored;
    if (value.real)
        value.number = m.rows[0].x / 8.0;
    else
        value.whole = make_longlong1(m.rows[1].y * weights.x + weights.y);
    return value;
}

__global__ void powers(Bits *table, Transform step) {
    Transform m = {{{1, 0}, {0, 1}}, {1, 2, 3}, {{0, 90, 255}}, false};
    for (int i = 0; i < threadIdx.x; i++)
        m = compose(m, step);
    Value value = measure(make_char2(-3, 7), m);
    store_column(table, m.rows[0], m.rows[1], m.shift, m.tint,
                 value.real ? value.number : double(value.whole.x));
}

int main() {
    Transform step = {{{1, 1}, {1, 0}}, {0, 0, 50}, {{200, 10, 60}}, true};
    tabulate("top_row bottom_row shift tint value", powers, 35, step);
    return 0;
}
