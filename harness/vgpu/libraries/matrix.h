/* One array that a library's routine uses, and where its elements lie.
 *
 * Every operand is a matrix in column-major order. A vector is one column if its elements are
 * neighbours, and else one row. So the elements in use are always a run of neighbours in each
 * column, and checking, announcing and converting them need know nothing else. */
#ifndef VGPU_LIBRARIES_MATRIX_H
#define VGPU_LIBRARIES_MATRIX_H

#include "vgpu/protocol/library.h"

typedef enum {
    MATRIX_WHOLE,
    MATRIX_UPPER, /* of a square: the triangle, with the diagonal */
    MATRIX_LOWER,
} MatrixShape;

typedef struct {
    const char *name; /* in the library's manual; null if the routine has no such operand */
    uint64_t address; /* of the lowest element */
    int32_t type;
    int64_t rows, columns;
    int64_t pitch; /* elements from one column to the next; if negative, the last column is first */
    MatrixShape shape;
    bool is_vector;
    bool is_packed;      /* a triangle whose columns follow each other with no gaps */
    bool omits_diagonal; /* it is taken to be all ones */
    bool is_read, is_written;
    uint8_t *storage; /* the device's own bytes for `address`, once that has been checked */
} Matrix;

/* The elements in use in one column. */
typedef struct {
    int64_t first_row, count;
    int64_t offset; /* of the first, in elements from the operand's address */
} ColumnRun;

ColumnRun matrix_column(const Matrix *matrix, int64_t column);
/* The bytes from its address to the end of its last element; UINT64_MAX if that is absurd. */
uint64_t matrix_span(const Matrix *matrix);
/* The bytes of the elements in use, near enough for a count. */
double matrix_bytes(const Matrix *matrix);
/* A rectangle of a whole matrix that has its storage. */
Matrix matrix_window(const Matrix *matrix, int64_t row, int64_t rows, int64_t column,
                     int64_t columns);

/* `dense` is the same matrix in doubles, with no gaps. Each of its elements has `parts` doubles: 1,
 * or 2 for a complex number. */
void matrix_gather(const Matrix *matrix, double *dense, size_t parts);
void matrix_scatter(const Matrix *matrix, const double *dense, size_t parts);
/* One element, as a complex number. */
void element_load(const void *element, int32_t type, double value[2]);
/* Rounds to `fraction_bits` bits of fraction, with ties to even, as TF32 and bfloat16 need. */
float element_shorten(float value, int fraction_bits);

#endif
