/* What cuBLAS refuses, and why. The call comes from an untrusted program, so every field is
 * checked. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "support/alloc.h"
#include "vgpu/libraries/blas.h"

static bool refuse(BlasRefusal *refusal, BlasStatus status, const char *help, const char *format,
                   ...) __attribute__((format(printf, 4, 5)));

static bool refuse(BlasRefusal *refusal, BlasStatus status, const char *help, const char *format,
                   ...) {
    *refusal = (BlasRefusal){status, .help = help};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->why.message, sizeof refusal->why.message, format, arguments);
    va_end(arguments);
    return false;
}

/* A Hermitian update has no plain transpose, and a complex symmetric one no conjugate one. */
static bool suits_update(const BlasCall *call) {
    bool is_update = call->routine == BLAS_SYRK || call->routine == BLAS_SYR2K;
    int32_t wrong = call->conjugates ? BLAS_TRANSPOSED : BLAS_CONJUGATE_TRANSPOSED;
    return !is_update || !element_is_complex(call->output.type) || call->trans_a != wrong;
}

static bool check_settings(const BlasCall *call, BlasRefusal *refusal) {
    static const char help[] = "are the arguments in the order that the routine takes them?";
    if ((uint32_t)call->trans_a > BLAS_CONJUGATE_TRANSPOSED ||
        (uint32_t)call->trans_b > BLAS_CONJUGATE_TRANSPOSED || !suits_update(call))
        return refuse(refusal, BLAS_INVALID_VALUE, help,
                      "is given a `CUBLAS_OP_` value that it does not accept");
    if ((uint32_t)(call->fill | call->side | call->diagonal) > 1)
        return refuse(refusal, BLAS_INVALID_VALUE, help,
                      "is given an invalid fill mode, side or diagonal type");
    if (call->has_unfit_shapes)
        return refuse(refusal, BLAS_INVALID_VALUE,
                      "once they are transposed, A must be m by k and B k by n. C and D are m by n",
                      "is given layouts whose rows and columns do not fit together");
    /* Level 1 takes a negative length for 0. */
    if (call->routine >= BLAS_GEMV && (call->m | call->n | call->k | call->batch_count) < 0)
        return refuse(refusal, BLAS_INVALID_VALUE, help, "is given a negative size");
    return true;
}

/* Whether a GEMM with this arithmetic takes inputs of one type and gives an output of the other. */
static bool gemm_has_types(int32_t compute, int32_t input, int32_t output) {
    switch (compute) {
    case COMPUTE_16F:
    case COMPUTE_16F_PEDANTIC:
        return input == CUDA_R_16F && output == input;
    case COMPUTE_32I:
    case COMPUTE_32I_PEDANTIC:
        return input == CUDA_R_8I && output == CUDA_R_32I;
    case COMPUTE_64F:
    case COMPUTE_64F_PEDANTIC:
    case COMPUTE_64F_EMULATED:
        return (input == CUDA_R_64F || input == CUDA_C_64F) && output == input;
    case COMPUTE_32F:
    case COMPUTE_32F_PEDANTIC:
    case COMPUTE_32F_FAST_16F:
    case COMPUTE_32F_FAST_16BF:
    case COMPUTE_32F_FAST_TF32:
    case COMPUTE_32F_EMULATED:
        if (input == CUDA_R_16F || input == CUDA_R_16BF)
            return output == input || output == CUDA_R_32F;
        if (input == CUDA_R_8I)
            return output == CUDA_R_32F;
        return (input == CUDA_R_32F || input == CUDA_C_32F) && output == input;
    default:
        return false;
    }
}

static bool has_known_types(const BlasPlan *plan) {
    const BlasCall *call = plan->call;
    for (size_t i = 0; i < BLAS_OPERANDS; i++)
        if (plan->operands[i].name && element_size(plan->operands[i].type) == 0)
            return false;
    if ((plan->needs_alpha && element_size(call->alpha.type) == 0) ||
        (plan->needs_beta && element_size(call->beta.type) == 0))
        return false;
    return call->routine != BLAS_GEMM ||
           (call->first.type == call->second.type &&
            gemm_has_types(call->compute, call->first.type, call->output.type));
}

static bool check_operand(const BlasCall *call, const Matrix *operand, BlasRefusal *refusal) {
    /* An increment of 0 repeats one element. Level 1 allows that, and so do DGMM and the x of
     * GEMV. */
    bool may_repeat = call->routine < BLAS_GEMV || call->routine == BLAS_DGMM ||
                      (call->routine == BLAS_GEMV && !operand->is_written);
    if (operand->is_vector && operand->pitch == 0 && !may_repeat)
        return refuse(refusal, BLAS_INVALID_VALUE, "the increment of a plain array is 1",
                      "is given an increment of 0 for `%s`", operand->name);
    if (operand->is_vector || operand->is_packed || operand->pitch >= MAX_OF(operand->rows, 1))
        return true;
    return refuse(refusal, BLAS_INVALID_VALUE,
                  "cuBLAS stores a matrix by columns, and its leading dimension is the distance "
                  "from one column to the next. So it sees a row-major matrix as its transpose",
                  "is given a leading dimension of %" PRId64 " for `%s`, which has %" PRId64
                  " rows",
                  operand->pitch, operand->name, operand->rows);
}

static bool can_work_in_place(BlasArray input, int32_t trans, BlasArray output) {
    return input.address != output.address || (trans == BLAS_AS_IS && input.step == output.step);
}

static bool check_pointers(const BlasPlan *plan, BlasRefusal *refusal) {
    const BlasCall *call = plan->call;
    if (blas_is_empty(plan))
        return true;
    if ((plan->needs_alpha && !call->alpha.address) || (plan->needs_beta && !call->beta.address) ||
        (plan->gives_scalar && !call->output.address))
        return refuse(refusal, BLAS_INVALID_VALUE, "cuBLAS takes each scalar by its address",
                      "is given a null pointer for a scalar");
    if (call->routine == BLAS_GEAM &&
        (!can_work_in_place(call->first, call->trans_a, call->output) ||
         !can_work_in_place(call->second, call->trans_b, call->output)))
        return refuse(refusal, BLAS_INVALID_VALUE, "give the result an array of its own",
                      "cannot transpose a matrix in place, or change its leading dimension");
    return true;
}

bool blas_check(const BlasCall *call, BlasRefusal *refusal) {
    if (!call->has_handle)
        return refuse(refusal, BLAS_NOT_INITIALIZED, "make one with `cublasCreate`",
                      "is given a null handle");
    if (call->routine >= BLAS_ROUTINE_COUNT || (call->is_batched && call->routine != BLAS_GEMM))
        return refuse(refusal, BLAS_NOT_SUPPORTED, "", "is not a cuBLAS routine");
    if (!check_settings(call, refusal))
        return false;
    BlasPlan plan = blas_plan(call);
    for (size_t i = 0; i < BLAS_OPERANDS; i++)
        if (plan.operands[i].name && !check_operand(call, &plan.operands[i], refusal))
            return false;
    if (!has_known_types(&plan))
        return refuse(
            refusal, BLAS_NOT_SUPPORTED,
            "both inputs must have the same type, and the output and compute types must suit it",
            "is given types that do not go together");
    return check_pointers(&plan, refusal);
}
