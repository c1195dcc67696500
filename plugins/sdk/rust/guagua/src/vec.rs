//! Kernels that run on the host's vector units.
//!
//! Matrices are stored row after row. Each function panics if the lengths of
//! its arguments disagree. A pass over many rows is fastest if it calls
//! [`row_dots`] and then [`accumulate`] on runs of about 12 KB, and of at least
//! 8 rows, which stay in the cache between the two.

// SAFETY, for every call: the checks before it keep the host within the slices.
#[link(wasm_import_module = "guagua")]
unsafe extern "C" {
    fn vec_row_dots(dst: *mut f64, rows: *const f64, w: *const f64, n: usize, d: usize);
    fn vec_accumulate(dst: *mut f64, rows: *const f64, coef: *const f64, n: usize, d: usize);
    fn vec_add(dst: *mut f64, src: *const f64, n: usize);
    fn vec_sum(x: *const f64, n: usize) -> f64;
    fn vec_exp(dst: *mut f64, src: *const f64, n: usize);
    fn vec_log(dst: *mut f64, src: *const f64, n: usize);
    fn vec_log_loss(margins: *mut f64, labels: *const f64, n: usize, bias: f64) -> f64;
    fn vec_mat_mul(dst: *mut f32, a: *const f32, b: *const f32, m: usize, k: usize, n: usize);
    fn vec_nearest(
        index: *mut u32,
        distance: *mut f64,
        rows: *const f64,
        centroids: *const f64,
        n: usize,
        k: usize,
        d: usize,
    );
}

/// Sets `dst[i]` to the dot product of row `i` and `w`.
#[track_caller]
pub fn row_dots(dst: &mut [f64], rows: &[f64], w: &[f64]) {
    check("row_dots: rows", rows, dst.len(), w.len());
    unsafe {
        vec_row_dots(
            dst.as_mut_ptr(),
            rows.as_ptr(),
            w.as_ptr(),
            dst.len(),
            w.len(),
        )
    }
}

/// Adds `coef[i]` times row `i` to `dst`, for every row.
#[track_caller]
pub fn accumulate(dst: &mut [f64], rows: &[f64], coef: &[f64]) {
    check("accumulate: rows", rows, coef.len(), dst.len());
    unsafe {
        vec_accumulate(
            dst.as_mut_ptr(),
            rows.as_ptr(),
            coef.as_ptr(),
            coef.len(),
            dst.len(),
        )
    }
}

/// Adds `src[i]` to `dst[i]`.
#[track_caller]
pub fn add(dst: &mut [f64], src: &[f64]) {
    check("add: src", src, dst.len(), 1);
    unsafe { vec_add(dst.as_mut_ptr(), src.as_ptr(), dst.len()) }
}

/// Returns the sum of `x`.
pub fn sum(x: &[f64]) -> f64 {
    unsafe { vec_sum(x.as_ptr(), x.len()) }
}

/// Sets `dst[i]` to e to the power of `src[i]`.
#[track_caller]
pub fn exp(dst: &mut [f64], src: &[f64]) {
    check("exp: src", src, dst.len(), 1);
    unsafe { vec_exp(dst.as_mut_ptr(), src.as_ptr(), dst.len()) }
}

/// Sets `dst[i]` to the natural logarithm of `src[i]`.
#[track_caller]
pub fn log(dst: &mut [f64], src: &[f64]) {
    check("log: src", src, dst.len(), 1);
    unsafe { vec_log(dst.as_mut_ptr(), src.as_ptr(), dst.len()) }
}

/// Returns the summed log-loss of `margins[i] + bias` for labels of 0 or 1, and
/// replaces each margin with its probability less its label.
#[track_caller]
pub fn log_loss(margins: &mut [f64], labels: &[f64], bias: f64) -> f64 {
    check("log_loss: labels", labels, margins.len(), 1);
    unsafe { vec_log_loss(margins.as_mut_ptr(), labels.as_ptr(), margins.len(), bias) }
}

/// Sets `dst` (m × n) to `a` (m × k) times `b` (k × n).
#[track_caller]
pub fn mat_mul(dst: &mut [f32], a: &[f32], b: &[f32], m: usize, k: usize, n: usize) {
    check("mat_mul: dst", dst, m, n);
    check("mat_mul: a", a, m, k);
    check("mat_mul: b", b, k, n);
    unsafe { vec_mat_mul(dst.as_mut_ptr(), a.as_ptr(), b.as_ptr(), m, k, n) }
}

/// Finds the centroid nearest to each row, and the squared distance to it.
#[track_caller]
pub fn nearest(
    index: &mut [u32],
    distance: &mut [f64],
    rows: &[f64],
    centroids: &[f64],
    columns: usize,
) {
    assert!(
        columns > 0 && !centroids.is_empty(),
        "vec::nearest needs at least one column and one centroid"
    );
    let (n, k) = (index.len(), centroids.len() / columns);
    check("nearest: distance", distance, n, 1);
    check("nearest: rows", rows, n, columns);
    check("nearest: centroids", centroids, k, columns);
    unsafe {
        vec_nearest(
            index.as_mut_ptr(),
            distance.as_mut_ptr(),
            rows.as_ptr(),
            centroids.as_ptr(),
            n,
            k,
            columns,
        )
    }
}

#[track_caller]
fn check<T>(what: &str, matrix: &[T], rows: usize, columns: usize) {
    let length = matrix.len();
    assert!(
        length as u64 == rows as u64 * columns as u64,
        "vec::{what} has {length} elements, and needs {rows} x {columns}"
    );
}
