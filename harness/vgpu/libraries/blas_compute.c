/* The arithmetic of cuBLAS's routines. Each operand is gathered into a dense matrix of doubles,
 * the system's BLAS works on those, and the output is scattered back in its own type. blas.h
 * says why. */
#include <complex.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/alloc.h"
#include "vgpu/libraries/blas.h"

enum {
    /* A GEMM is done in tiles of the output, so that its dense copies stay small. */
    GEMM_TILE = 1024,
    TF32_FRACTION_BITS = 10,
    MOST_ARGUMENTS = 16,
};

/* ---- The system's BLAS, through its Fortran interface, which every BLAS has. */

static void *system_blas;

/* It is loaded only when it is needed, so that nothing else depends on it or pays for it. */
bool blas_is_available(void) {
    static const char *const names[] = {"libopenblas.so.0", "libblas.so.3"};
    for (size_t i = 0; !system_blas && i < COUNT_OF(names); i++) {
        /* With threads, the order of a sum would depend on the number of cores. */
        setenv("OPENBLAS_NUM_THREADS", "1", 1);
        setenv("OMP_NUM_THREADS", "1", 1);
        system_blas = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
    }
    return system_blas != NULL;
}

/* Fortran passes everything by address, and then the length of each string, which is always 1 here.
 * A routine ignores what follows its own arguments, so one type of function serves for all. */
typedef const void *Word;
typedef double FortranRoutine(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                              Word, Word, Word, Word, Word);

/* `given` ends with null. The result means something only if the routine is a function. */
static double call_fortran(char prefix, const char *name, const Word *given) {
    char symbol[16];
    SET_FIELD(symbol, "%c%s_", prefix, name);
    FortranRoutine *routine = NULL;
    *(void **)&routine = alloc_required(dlsym(system_blas, symbol));
    Word w[MOST_ARGUMENTS];
    size_t count = 0;
    for (; given[count]; count++)
        w[count] = given[count];
    for (; count < MOST_ARGUMENTS; count++)
        w[count] = (Word)1; /* the length of a string */
    return routine(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
                   w[13], w[14], w[15]);
}

/* ---- Dense copies. */

typedef struct {
    double *values;
    size_t count; /* of elements */
    int rows;     /* its leading dimension, so at least 1 */
} Dense;

/* A call, in the BLAS's own terms. */
typedef struct {
    const BlasPlan *plan;
    size_t parts; /* 2 if the numbers are complex */
    char prefix;
    int m, n, k;
    char trans_a, trans_b, fill, side, diagonal;
    Dense first, second, output;
} Problem;

#define CALL(problem, name, ...) call_fortran((problem)->prefix, name, (Word[]){__VA_ARGS__, NULL})
#define MATRIX(dense) (dense).values, &(dense).rows
#define VECTOR(dense) (dense).values, &ONE

static const int ONE = 1;

/* What is not read is left as zeros. */
static bool make_dense(Dense *dense, const Matrix *matrix, size_t parts) {
    dense->count = (size_t)matrix->rows * (size_t)matrix->columns;
    dense->rows = (int)MAX_OF(matrix->is_vector ? (int64_t)dense->count : matrix->rows, 1);
    dense->values = calloc(dense->count + 1, parts * sizeof(double));
    if (dense->values && dense->count > 0 && matrix->is_read)
        matrix_gather(matrix, dense->values, parts);
    return dense->values != NULL;
}

/* C11's CMPLX, which glibc does not define for clang. */
static double complex complex_of(double real, double imaginary) {
    return __builtin_complex(real, imaginary);
}

static double complex get(const Problem *p, const Dense *dense, size_t index) {
    const double *element = dense->values + index * p->parts;
    return p->parts == 2 ? complex_of(element[0], element[1]) : element[0];
}

static void put_output(const Problem *p, size_t index, double complex value) {
    double *element = p->output.values + index * p->parts;
    element[0] = creal(value);
    if (p->parts == 2)
        element[1] = cimag(value);
}

/* ---- The routines that the BLAS lacks. */

/* Counted from 1; 0 for an empty vector. The first of equals wins. */
static double index_of_extreme(const Problem *p, double sign) {
    size_t best = 0;
    double best_size = 0;
    for (size_t i = 0; i < p->first.count; i++) {
        double complex element = get(p, &p->first, i);
        double size = sign * (fabs(creal(element)) + fabs(cimag(element)));
        if (best == 0 || size > best_size) {
            best = i + 1;
            best_size = size;
        }
    }
    return (double)best;
}

static double complex scaled(const Problem *p, const double scalar[2], double complex element) {
    if (p->parts == 1)
        return scalar[0] * creal(element);
    return complex_of(scalar[0], scalar[1]) * element;
}

static double complex applied_element(const Problem *p, const Dense *dense, char trans, size_t row,
                                      size_t column) {
    if (trans == 'N')
        return get(p, dense, column * (size_t)dense->rows + row);
    double complex element = get(p, dense, row * (size_t)dense->rows + column);
    return trans == 'C' ? conj(element) : element;
}

static void geam(const Problem *p) {
    for (size_t column = 0; column < (size_t)p->n; column++) {
        for (size_t row = 0; row < (size_t)p->m; row++) {
            double complex a = applied_element(p, &p->first, p->trans_a, row, column);
            double complex b = applied_element(p, &p->second, p->trans_b, row, column);
            put_output(p, column * (size_t)p->m + row,
                       scaled(p, p->plan->alpha, a) + scaled(p, p->plan->beta, b));
        }
    }
}

static void dgmm(const Problem *p) {
    for (size_t i = 0; i < p->output.count; i++) {
        size_t along = p->side == 'L' ? i % (size_t)p->m : i / (size_t)p->m;
        double complex factor = get(p, &p->second, along);
        put_output(p, i, scaled(p, (double[]){creal(factor), cimag(factor)}, get(p, &p->first, i)));
    }
}

/* ---- The routines that it has. */

static void level_1(const Problem *p) {
    const double *alpha = p->plan->alpha;
    const double *beta = p->plan->beta;
    int n = (int)MAX_OF(p->first.count, p->plan->gives_scalar ? 0 : p->output.count);
    int reals = n * (int)p->parts;
    double *result = p->output.values;
    switch (p->plan->call->routine) {
    case BLAS_IAMAX:
        *result = index_of_extreme(p, 1);
        break;
    case BLAS_IAMIN:
        *result = index_of_extreme(p, -1);
        break;
    case BLAS_ASUM:
        *result = call_fortran('d', "asum", (Word[]){&reals, VECTOR(p->first), NULL});
        break;
    case BLAS_NRM2:
        *result = call_fortran('d', "nrm2", (Word[]){&reals, VECTOR(p->first), NULL});
        break;
    case BLAS_DOT: /* as a product, since libraries differ in how they return a complex number */
        CALL(p, "gemv", p->plan->call->conjugates ? "C" : "T", &n, &ONE, alpha, MATRIX(p->first),
             VECTOR(p->second), beta, VECTOR(p->output));
        break;
    case BLAS_AXPY:
        CALL(p, "axpy", &n, alpha, VECTOR(p->first), VECTOR(p->output));
        break;
    case BLAS_SCAL: /* libraries differ in whether 0 times NaN is NaN, as it is in cuBLAS */
        for (size_t i = 0; i < p->output.count; i++)
            put_output(p, i, scaled(p, alpha, get(p, &p->output, i)));
        break;
    case BLAS_COPY:
    case BLAS_SWAP: /* a copy's first operand is not stored again */
        CALL(p, "swap", &n, VECTOR(p->first), VECTOR(p->output));
        break;
    default:
        call_fortran('d', "rot",
                     (Word[]){&reals, VECTOR(p->first), VECTOR(p->output), alpha, beta, NULL});
    }
}

static void level_2(const Problem *p) {
    const double *alpha = p->plan->alpha;
    const double *beta = p->plan->beta;
    bool is_complex = p->parts == 2;
    const char *complex_ger = p->plan->call->conjugates ? "gerc" : "geru";
    switch (p->plan->call->routine) {
    case BLAS_GEMV:
        CALL(p, "gemv", &p->trans_a, &p->m, &p->n, alpha, MATRIX(p->first), VECTOR(p->second), beta,
             VECTOR(p->output));
        break;
    case BLAS_GER:
        CALL(p, is_complex ? complex_ger : "ger", &p->m, &p->n, alpha, VECTOR(p->first),
             VECTOR(p->second), MATRIX(p->output));
        break;
    case BLAS_SYMV:
        CALL(p, is_complex ? "hemv" : "symv", &p->fill, &p->n, alpha, MATRIX(p->first),
             VECTOR(p->second), beta, VECTOR(p->output));
        break;
    case BLAS_SYR:
        CALL(p, is_complex ? "her" : "syr", &p->fill, &p->n, alpha, VECTOR(p->first),
             MATRIX(p->output));
        break;
    case BLAS_SYR2:
        CALL(p, is_complex ? "her2" : "syr2", &p->fill, &p->n, alpha, VECTOR(p->first),
             VECTOR(p->second), MATRIX(p->output));
        break;
    default:
        CALL(p, p->plan->call->routine == BLAS_TRMV ? "trmv" : "trsv", &p->fill, &p->trans_a,
             &p->diagonal, &p->n, MATRIX(p->first), VECTOR(p->output));
    }
}

static void round_to_tf32(const Dense *dense, size_t parts) {
    for (size_t i = 0; i < dense->count * parts; i++)
        dense->values[i] = element_shorten((float)dense->values[i], TF32_FRACTION_BITS);
}

static void level_3(const Problem *p) {
    const BlasCall *call = p->plan->call;
    const double *alpha = p->plan->alpha;
    const double *beta = p->plan->beta;
    bool is_hermitian = p->parts == 2 && call->conjugates;
    switch (call->routine) {
    case BLAS_GEMM:
        if (blas_uses_tf32(call)) {
            round_to_tf32(&p->first, p->parts);
            round_to_tf32(&p->second, p->parts);
        }
        CALL(p, "gemm", &p->trans_a, &p->trans_b, &p->m, &p->n, &p->k, alpha, MATRIX(p->first),
             MATRIX(p->second), beta, MATRIX(p->output));
        break;
    case BLAS_SYMM:
        CALL(p, is_hermitian ? "hemm" : "symm", &p->side, &p->fill, &p->m, &p->n, alpha,
             MATRIX(p->first), MATRIX(p->second), beta, MATRIX(p->output));
        break;
    case BLAS_SYRK:
        CALL(p, is_hermitian ? "herk" : "syrk", &p->fill, &p->trans_a, &p->n, &p->k, alpha,
             MATRIX(p->first), beta, MATRIX(p->output));
        break;
    case BLAS_SYR2K:
        CALL(p, is_hermitian ? "her2k" : "syr2k", &p->fill, &p->trans_a, &p->n, &p->k, alpha,
             MATRIX(p->first), MATRIX(p->second), beta, MATRIX(p->output));
        break;
    case BLAS_TRMM:
    case BLAS_TRSM: /* both of the BLAS's work in place, but cuBLAS's TRMM has an output */
        memcpy(p->output.values, p->second.values, p->second.count * p->parts * sizeof(double));
        CALL(p, call->routine == BLAS_TRMM ? "trmm" : "trsm", &p->side, &p->fill, &p->trans_a,
             &p->diagonal, &p->m, &p->n, alpha, MATRIX(p->first), MATRIX(p->output));
        break;
    case BLAS_GEAM:
        geam(p);
        break;
    default:
        dgmm(p);
    }
}

/* ---- A whole call. */

static Problem problem_for(const BlasPlan *plan) {
    const BlasCall *call = plan->call;
    bool is_complex = element_is_complex(plan->gives_scalar ? call->first.type : call->output.type);
    return (Problem){.plan = plan,
                     .parts = is_complex ? 2 : 1,
                     .prefix = is_complex ? 'z' : 'd',
                     .m = call->m,
                     .n = call->n,
                     .k = call->k,
                     .trans_a = "NTC"[call->trans_a],
                     .trans_b = "NTC"[call->trans_b],
                     .fill = "LU"[call->fill],
                     .side = "LR"[call->side],
                     .diagonal = "NU"[call->diagonal]};
}

static bool solve(Problem p, const Matrix operands[BLAS_OPERANDS]) {
    bool has_room = make_dense(&p.first, &operands[BLAS_FIRST], p.parts) &&
                    make_dense(&p.second, &operands[BLAS_SECOND], p.parts) &&
                    make_dense(&p.output, &operands[BLAS_OUTPUT], p.parts);
    if (has_room) {
        if (p.plan->call->routine < BLAS_GEMV)
            level_1(&p);
        else if (p.plan->call->routine < BLAS_GEMM)
            level_2(&p);
        else
            level_3(&p);
        if (operands[BLAS_FIRST].is_written)
            matrix_scatter(&operands[BLAS_FIRST], p.first.values, p.parts);
        matrix_scatter(&operands[BLAS_OUTPUT], p.output.values, p.parts);
    }
    free(p.first.values);
    free(p.second.values);
    free(p.output.values);
    return has_room;
}

static bool solve_tile(Problem p, int64_t row, int64_t column) {
    const Matrix *a = &p.plan->operands[BLAS_FIRST];
    const Matrix *b = &p.plan->operands[BLAS_SECOND];
    p.m = (int)MIN_OF(p.m - row, GEMM_TILE);
    p.n = (int)MIN_OF(p.n - column, GEMM_TILE);
    Matrix tile[BLAS_OPERANDS] = {
        matrix_window(a, row, p.m, 0, p.k),
        matrix_window(b, 0, p.k, column, p.n),
        matrix_window(&p.plan->operands[BLAS_OUTPUT], row, p.m, column, p.n),
    };
    if (p.trans_a != 'N')
        tile[BLAS_FIRST] = matrix_window(a, 0, p.k, row, p.m);
    if (p.trans_b != 'N')
        tile[BLAS_SECOND] = matrix_window(b, column, p.n, 0, p.k);
    return solve(p, tile);
}

bool blas_compute(const BlasPlan *plan) {
    Problem whole = problem_for(plan);
    if (plan->call->routine != BLAS_GEMM)
        return solve(whole, plan->operands);
    for (int64_t column = 0; column < whole.n; column += GEMM_TILE)
        for (int64_t row = 0; row < whole.m; row += GEMM_TILE)
            if (!solve_tile(whole, row, column))
                return false;
    return true;
}
