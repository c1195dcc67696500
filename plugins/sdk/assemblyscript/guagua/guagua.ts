// The imports of the host. The compiler names their module after this file.

export const enum Slot {
  In,
  Out,
  Master,
  Result,
  Worker,
}

export declare function read(slot: Slot, data: usize, capacity: i32): i32;
export declare function write(slot: Slot, data: usize, length: i32): void;
export declare function halted(slot: Slot): bool;
export declare function set_halt(flag: bool): void;
export declare function fail(message: usize, length: i32): void;
export declare function next_result(): i32;
export declare function next_line(): i32;
export declare function block(index: i32, addresses: usize): i32;
export declare function emit(line: usize, length: i32): void;
export declare function log(level: i32, message: usize, length: i32): void;
export declare function metric(name: usize, length: i32, value: f64): void;
export declare function clock(): i64;
export declare function memory_used(scope: i32): i64;
export declare function random(): u64;
export declare function send(peer: i32, frame: usize, length: i32): void;
export declare function receive(milliseconds: i32): i32;
export declare function vec_row_dots(dst: usize, rows: usize, w: usize, n: i32, d: i32): void;
export declare function vec_accumulate(dst: usize, rows: usize, coef: usize, n: i32, d: i32): void;
export declare function vec_add(dst: usize, src: usize, n: i32): void;
export declare function vec_sum(x: usize, n: i32): f64;
export declare function vec_exp(dst: usize, src: usize, n: i32): void;
export declare function vec_log(dst: usize, src: usize, n: i32): void;
export declare function vec_log_loss(margins: usize, labels: usize, n: i32, bias: f64): f64;
export declare function vec_mat_mul(dst: usize, a: usize, b: usize, m: i32, k: i32, n: i32): void;
export declare function vec_nearest(
  index: usize,
  distance: usize,
  rows: usize,
  centroids: usize,
  n: i32,
  k: i32,
  d: i32,
): void;
