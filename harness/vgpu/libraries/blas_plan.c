/* The shape of each routine's operands, as the BLAS defines them. */
#include "support/alloc.h"
#include "vgpu/libraries/blas.h"

/* ---- Operands. */

static Matrix whole(const char *name, BlasArray array, int64_t rows, int64_t columns) {
    return (Matrix){name, array.address, array.type, rows, columns, array.step, .is_read = true};
}

/* An operand that has this many rows and columns once `trans` has been applied to it. */
static Matrix applied(const char *name, BlasArray array, int32_t trans, int64_t rows,
                      int64_t columns) {
    if (trans == BLAS_AS_IS)
        return whole(name, array, rows, columns);
    return whole(name, array, columns, rows);
}

static Matrix triangle(const char *name, BlasArray array, const BlasCall *call, int64_t order) {
    Matrix matrix = whole(name, array, order, order);
    matrix.shape = call->fill == BLAS_UPPER ? MATRIX_UPPER : MATRIX_LOWER;
    matrix.is_packed = call->is_packed;
    matrix.omits_diagonal = call->diagonal == BLAS_UNIT;
    return matrix;
}

/* A vector is one column if its increment is 1, and otherwise one row: see matrix.h. */
static Matrix vector(const char *name, BlasArray array, int64_t length) {
    Matrix matrix = applied(name, array, array.step != 1, MAX_OF(length, 0), 1);
    matrix.is_vector = true;
    return matrix;
}

/* ---- Routines. */

/* A routine of one vector takes it to be empty unless its increment is positive. */
static Matrix lone_vector(BlasArray array, int64_t length) {
    return vector("x", array, array.step > 0 ? length : 0);
}

static void plan_level_1(BlasPlan *plan, const BlasCall *call) {
    Matrix *first = &plan->operands[BLAS_FIRST];
    Matrix *output = &plan->operands[BLAS_OUTPUT];
    plan->multiply_adds = MAX_OF(call->n, 0);
    plan->gives_scalar = call->routine <= BLAS_DOT;
    if (plan->gives_scalar) {
        *output = vector("result", call->output, 1);
        output->is_read = false;
    }
    switch (call->routine) {
    case BLAS_DOT:
        *first = vector("x", call->first, call->n);
        plan->operands[BLAS_SECOND] = vector("y", call->second, call->n);
        break;
    case BLAS_SCAL:
        *output = lone_vector(call->output, call->n);
        break;
    case BLAS_AXPY:
    case BLAS_COPY:
    case BLAS_SWAP:
    case BLAS_ROT:
        *first = vector("x", call->first, call->n);
        *output = vector("y", call->output, call->n);
        first->is_written = call->routine == BLAS_SWAP || call->routine == BLAS_ROT;
        output->is_read = call->routine != BLAS_COPY;
        break;
    default:
        *first = lone_vector(call->first, call->n);
    }
}

static void set_operands(BlasPlan *plan, Matrix first, Matrix second, Matrix output) {
    plan->operands[BLAS_FIRST] = first;
    plan->operands[BLAS_SECOND] = second;
    plan->operands[BLAS_OUTPUT] = output;
}

static void plan_level_2(BlasPlan *plan, const BlasCall *call) {
    const Matrix none = {0};
    int64_t m = call->m;
    int64_t n = call->n;
    bool is_rectangular = call->routine == BLAS_GEMV || call->routine == BLAS_GER;
    plan->multiply_adds = (double)(is_rectangular ? m : n) * (double)n;
    switch (call->routine) {
    case BLAS_GEMV: {
        /* With an empty matrix, the BLAS leaves y alone. */
        Matrix a = {0};
        if (m && n)
            a = applied("A", call->first, call->trans_a, m, n);
        set_operands(plan, whole("A", call->first, m, n), vector("x", call->second, a.columns),
                     vector("y", call->output, a.rows));
        break;
    }
    case BLAS_GER:
        set_operands(plan, vector("x", call->first, m), vector("y", call->second, n),
                     whole("A", call->output, m, n));
        break;
    case BLAS_SYMV:
        set_operands(plan, triangle("A", call->first, call, n), vector("x", call->second, n),
                     vector("y", call->output, n));
        break;
    case BLAS_SYR:
        set_operands(plan, vector("x", call->first, n), none, triangle("A", call->output, call, n));
        break;
    case BLAS_SYR2:
        set_operands(plan, vector("x", call->first, n), vector("y", call->second, n),
                     triangle("A", call->output, call, n));
        break;
    default:
        set_operands(plan, triangle("A", call->first, call, n), none, vector("x", call->output, n));
    }
}

static void plan_level_3(BlasPlan *plan, const BlasCall *call) {
    int64_t m = call->m;
    int64_t n = call->n;
    int64_t k = call->k;
    int64_t order = call->side == BLAS_LEFT ? m : n; /* of a square on that side of the result */
    Matrix c = whole("C", call->output, m, n);
    plan->multiply_adds = (double)m * (double)n;
    switch (call->routine) {
    case BLAS_GEMM:
        set_operands(plan, applied("A", call->first, call->trans_a, m, k),
                     applied("B", call->second, call->trans_b, k, n), c);
        plan->multiply_adds *= (double)k;
        break;
    case BLAS_SYMM:
    case BLAS_TRMM:
        c.is_read = call->routine == BLAS_SYMM;
        set_operands(plan, triangle("A", call->first, call, order), whole("B", call->second, m, n),
                     c);
        plan->multiply_adds *= (double)order;
        break;
    case BLAS_TRSM:
        set_operands(plan, triangle("A", call->first, call, order), (Matrix){0},
                     whole("B", call->output, m, n));
        plan->multiply_adds *= (double)order;
        break;
    case BLAS_SYRK:
    case BLAS_SYR2K:
        set_operands(plan, applied("A", call->first, call->trans_a, n, k), (Matrix){0},
                     triangle("C", call->output, call, n));
        if (call->routine == BLAS_SYR2K)
            plan->operands[BLAS_SECOND] = applied("B", call->second, call->trans_a, n, k);
        plan->multiply_adds = (double)n * (double)n * (double)k;
        break;
    case BLAS_GEAM:
        c.is_read = false;
        set_operands(plan, applied("A", call->first, call->trans_a, m, n),
                     applied("B", call->second, call->trans_b, m, n), c);
        break;
    default:
        c.is_read = false;
        set_operands(plan, whole("A", call->first, m, n), vector("x", call->second, order), c);
    }
}

static bool has_beta(BlasRoutine routine) {
    return routine == BLAS_ROT || routine == BLAS_GEMV || routine == BLAS_SYMV ||
           routine == BLAS_GEMM || routine == BLAS_SYMM || routine == BLAS_SYRK ||
           routine == BLAS_SYR2K || routine == BLAS_GEAM;
}

static bool has_alpha(BlasRoutine routine) {
    return routine > BLAS_DOT && routine != BLAS_COPY && routine != BLAS_SWAP &&
           routine != BLAS_TRMV && routine != BLAS_TRSV && routine != BLAS_DGMM;
}

BlasPlan blas_plan(const BlasCall *call) {
    BlasPlan plan = {call, .alpha = {1}, .needs_alpha = has_alpha(call->routine),
                     .needs_beta = has_beta(call->routine)};
    if (call->routine < BLAS_GEMV)
        plan_level_1(&plan, call);
    else if (call->routine < BLAS_GEMM)
        plan_level_2(&plan, call);
    else
        plan_level_3(&plan, call);
    plan.operands[BLAS_OUTPUT].is_written = true;
    return plan;
}

static bool is_zero(const double scalar[2]) {
    return scalar[0] == 0 && scalar[1] == 0;
}

void blas_skip_zero_terms(BlasPlan *plan) {
    BlasRoutine routine = plan->call->routine;
    if (routine == BLAS_ROT)
        return;
    if (is_zero(plan->alpha)) {
        plan->operands[BLAS_FIRST].is_read = false;
        plan->operands[BLAS_SECOND].is_read &= routine == BLAS_GEAM;
    }
    if (plan->needs_beta && is_zero(plan->beta))
        plan->operands[routine == BLAS_GEAM ? BLAS_SECOND : BLAS_OUTPUT].is_read = false;
}

bool blas_uses_tf32(const BlasCall *call) {
    bool is_fast = call->compute == COMPUTE_32F_FAST_TF32 ||
                   call->compute == COMPUTE_32F_FAST_16F || call->compute == COMPUTE_32F_FAST_16BF;
    return is_fast && (call->first.type == CUDA_R_32F || call->first.type == CUDA_C_32F);
}
