// The host's vector kernels. A matrix is stored row after row, and its shape
// follows from the other arguments. Lengths that disagree fail the hook.
#ifndef GUAGUA_VEC_H
#define GUAGUA_VEC_H

#include "arrays.h"

// dst[i] = rows[i] · w
void guagua_vec_row_dots(guagua_f64s dst, guagua_f64s rows, guagua_f64s w);
// dst += Σ coef[i] × rows[i]
void guagua_vec_accumulate(guagua_f64s dst, guagua_f64s rows, guagua_f64s coef);
// dst[i] += src[i]
void guagua_vec_add(guagua_f64s dst, guagua_f64s src);
double guagua_vec_sum(guagua_f64s x);
void guagua_vec_exp(guagua_f64s dst, guagua_f64s src);
void guagua_vec_log(guagua_f64s dst, guagua_f64s src);
// With z = margins[i] + bias and labels of 0 or 1, returns the summed log-loss
// and sets margins[i] = sigmoid(z) - labels[i].
double guagua_vec_log_loss(guagua_f64s margins, guagua_f64s labels, double bias);
// dst (m × n) = a (m × k) × b (k × n)
void guagua_vec_mat_mul(guagua_f32s dst, guagua_f32s a, guagua_f32s b, size_t m, size_t k, size_t n);
// Finds each row's nearest centroid, and the squared distance to it.
void guagua_vec_nearest(guagua_i32s index, guagua_f64s distance, guagua_f64s rows, guagua_f64s centroids,
                        size_t columns);

#endif
