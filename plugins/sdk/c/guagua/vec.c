#include "internal.h"

IMPORT(vec_row_dots) void host_row_dots(double *dst, double *rows, double *w, size_t n, size_t d);
IMPORT(vec_accumulate) void host_accumulate(double *dst, double *rows, double *coef, size_t n, size_t d);
IMPORT(vec_add) void host_add(double *dst, double *src, size_t n);
IMPORT(vec_sum) double host_sum(double *x, size_t n);
IMPORT(vec_exp) void host_exp(double *dst, double *src, size_t n);
IMPORT(vec_log) void host_ln(double *dst, double *src, size_t n);
IMPORT(vec_log_loss) double host_log_loss(double *margins, double *labels, size_t n, double bias);
IMPORT(vec_mat_mul) void host_mat_mul(float *dst, float *a, float *b, size_t m, size_t k, size_t n);
IMPORT(vec_nearest)
void host_nearest(int32_t *index, double *distance, double *rows, double *centroids, size_t n, size_t k, size_t d);

static bool has_length(const char *kernel, const char *array, size_t length, uint64_t want) {
  if (length != want) guagua_fail("%s: %s has %zu elements, but needs %llu", kernel, array, length, want);
  return length == want;
}

#define SHAPED(array, rows, columns) has_length(__func__, #array, array.length, (uint64_t)(rows) * (columns))

void guagua_vec_row_dots(guagua_f64s dst, guagua_f64s rows, guagua_f64s w) {
  if (SHAPED(rows, dst.length, w.length)) host_row_dots(dst.data, rows.data, w.data, dst.length, w.length);
}

void guagua_vec_accumulate(guagua_f64s dst, guagua_f64s rows, guagua_f64s coef) {
  if (SHAPED(rows, coef.length, dst.length)) host_accumulate(dst.data, rows.data, coef.data, coef.length, dst.length);
}

void guagua_vec_add(guagua_f64s dst, guagua_f64s src) {
  if (SHAPED(src, dst.length, 1)) host_add(dst.data, src.data, dst.length);
}

double guagua_vec_sum(guagua_f64s x) { return host_sum(x.data, x.length); }

void guagua_vec_exp(guagua_f64s dst, guagua_f64s src) {
  if (SHAPED(src, dst.length, 1)) host_exp(dst.data, src.data, dst.length);
}

void guagua_vec_log(guagua_f64s dst, guagua_f64s src) {
  if (SHAPED(src, dst.length, 1)) host_ln(dst.data, src.data, dst.length);
}

double guagua_vec_log_loss(guagua_f64s margins, guagua_f64s labels, double bias) {
  return SHAPED(labels, margins.length, 1) ? host_log_loss(margins.data, labels.data, margins.length, bias) : 0;
}

void guagua_vec_mat_mul(guagua_f32s dst, guagua_f32s a, guagua_f32s b, size_t m, size_t k, size_t n) {
  if (SHAPED(dst, m, n) && SHAPED(a, m, k) && SHAPED(b, k, n)) host_mat_mul(dst.data, a.data, b.data, m, k, n);
}

void guagua_vec_nearest(guagua_i32s index, guagua_f64s distance, guagua_f64s rows, guagua_f64s centroids,
                        size_t columns) {
  size_t n = index.length, k = columns ? centroids.length / columns : 0;
  if (SHAPED(distance, n, 1) && SHAPED(rows, n, columns) && SHAPED(centroids, k, columns))
    host_nearest(index.data, distance.data, rows.data, centroids.data, n, k, columns);
}
