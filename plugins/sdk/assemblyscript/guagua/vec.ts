// The host's vector kernels. A matrix is stored row after row, and its shape
// follows from the other arguments. Lengths that disagree throw.

import * as host from "./guagua";

function check(name: string, length: i32, rows: i32, columns: i32 = 1): void {
  const want = <i64>rows * columns;
  if (length != want) throw new RangeError(`vec.${name} has ${length} elements, but needs ${want}`);
}

/** dst[i] = rows[i] · w */
export function rowDots(dst: Float64Array, rows: Float64Array, w: Float64Array): void {
  check("rowDots: rows", rows.length, dst.length, w.length);
  host.vec_row_dots(dst.dataStart, rows.dataStart, w.dataStart, dst.length, w.length);
}

/** dst += Σ coef[i] × rows[i] */
export function accumulate(dst: Float64Array, rows: Float64Array, coef: Float64Array): void {
  check("accumulate: rows", rows.length, coef.length, dst.length);
  host.vec_accumulate(dst.dataStart, rows.dataStart, coef.dataStart, coef.length, dst.length);
}

/** dst[i] += src[i] */
export function add(dst: Float64Array, src: Float64Array): void {
  check("add: src", src.length, dst.length);
  host.vec_add(dst.dataStart, src.dataStart, dst.length);
}

export function sum(x: Float64Array): f64 {
  return host.vec_sum(x.dataStart, x.length);
}

export function exp(dst: Float64Array, src: Float64Array): void {
  check("exp: src", src.length, dst.length);
  host.vec_exp(dst.dataStart, src.dataStart, dst.length);
}

export function log(dst: Float64Array, src: Float64Array): void {
  check("log: src", src.length, dst.length);
  host.vec_log(dst.dataStart, src.dataStart, dst.length);
}

/** With z = margins[i] + bias and labels of 0 or 1, returns the summed log-loss and sets margins[i] = sigmoid(z) - labels[i]. */
export function logLoss(margins: Float64Array, labels: Float64Array, bias: f64): f64 {
  check("logLoss: labels", labels.length, margins.length);
  return host.vec_log_loss(margins.dataStart, labels.dataStart, margins.length, bias);
}

/** dst (m × n) = a (m × k) × b (k × n) */
export function matMul(dst: Float32Array, a: Float32Array, b: Float32Array, m: i32, k: i32, n: i32): void {
  check("matMul: dst", dst.length, m, n);
  check("matMul: a", a.length, m, k);
  check("matMul: b", b.length, k, n);
  host.vec_mat_mul(dst.dataStart, a.dataStart, b.dataStart, m, k, n);
}

/** Finds each row's nearest centroid, and the squared distance to it. */
export function nearest(
  index: Int32Array,
  distance: Float64Array,
  rows: Float64Array,
  centroids: Float64Array,
  columns: i32,
): void {
  const n = index.length;
  const k = columns > 0 ? centroids.length / columns : 0;
  check("nearest: distance", distance.length, n);
  check("nearest: rows", rows.length, n, columns);
  check("nearest: centroids", centroids.length, k, columns);
  host.vec_nearest(index.dataStart, distance.dataStart, rows.dataStart, centroids.dataStart, n, k, columns);
}
