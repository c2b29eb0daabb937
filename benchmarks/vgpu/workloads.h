/* The three jobs that both simulators run, their inputs, and the check of their results.
 * Included from C and from CUDA. */
#ifndef BENCHMARKS_WORKLOADS_H
#define BENCHMARKS_WORKLOADS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    BLOCK = 256,
    RADIUS = 3,
    TILE = 16
};

typedef enum {
    ADD,
    STENCIL,
    MATMUL
} Kernel;

/* The stencil's elements are ints and the others' floats. All are small whole numbers. */
typedef union {
    int whole;
    float real;
} Element;

typedef struct {
    Kernel kernel;
    int n; /* elements, or a matrix's side */
    size_t count;
    Element *a, *b, *out;
} Workload;

static Workload workload_from(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: add|stencil|matmul N\n", stderr);
        exit(2);
    }
    Workload work;
    work.kernel = !strcmp(argv[1], "add") ? ADD : !strcmp(argv[1], "stencil") ? STENCIL : MATMUL;
    work.n = (int)strtol(argv[2], NULL, 10);
    work.count = (size_t)work.n * (size_t)(work.kernel == MATMUL ? work.n : 1);
    work.a = (Element *)calloc(3 * work.count, sizeof(Element));
    if (!work.a)
        exit(3);
    work.b = work.a + work.count;
    work.out = work.b + work.count;
    for (size_t i = 0; i < 3 * work.count; i++) {
        int value = (int)(i * 2654435761U >> 16 & 15);
        if (work.kernel == STENCIL)
            work.a[i].whole = value;
        else
            work.a[i].real = (float)value;
    }
    return work;
}

static int is_right(const Workload *work, int i) {
    int n = work->n, whole = 0;
    float real = 0;
    if (work->kernel == ADD)
        return work->out[i].real == work->a[i].real + work->b[i].real;
    for (int j = i - RADIUS; work->kernel == STENCIL && j <= i + RADIUS; j++)
        whole += j >= 0 && j < n ? work->a[j].whole : 0;
    for (int k = 0; work->kernel == MATMUL && k < n; k++)
        real += work->a[i / n * n + k].real * work->b[k * n + i % n].real;
    return work->kernel == STENCIL ? work->out[i].whole == whole : work->out[i].real == real;
}

/* The process's own, so that other work on the machine counts for little. */
static double processor_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

/* Prints the seconds and the peak memory in MiB; the status says whether the results are right. */
static int workload_finish(Workload *work, double seconds) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%.4f %ld\n", seconds, usage.ru_maxrss / 1024);
    int wrong = 0;
    for (int i = 0; i < (int)work->count; i++)
        wrong += !is_right(work, i);
    if (wrong)
        fprintf(stderr, "%d results are wrong\n", wrong);
    free(work->a);
    return wrong > 0;
}

#endif
