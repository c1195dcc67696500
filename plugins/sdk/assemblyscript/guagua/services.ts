// What a plugin asks of the host.

import { utf8 } from "./buffer";
import * as host from "./guagua";

/** The current call into the guest. */
export namespace call {
  export let failed = false;
}

/**
 * Fails the current hook, which should then return. A throw fails it too, but ends the guest, so a serializer
 * uses this to refuse damaged input.
 */
export function fail(message: string): void {
  call.failed = true;
  const text = utf8(message);
  host.fail(text.start, text.length);
}

/** The master's flag halts the job, and a worker's is a vote to. */
export function setHalt(halt: bool = true): void {
  host.set_halt(halt);
}

/** In finish, adds a line to the task's file in the output folder. */
export function emit(line: string): void {
  const text = utf8(line);
  host.emit(text.start, text.length);
}

function logAt(level: i32, message: string): void {
  const text = utf8(message);
  host.log(level, text.start, text.length);
}

export namespace log {
  export function trace(message: string): void {
    logAt(1, message);
  }
  export function debug(message: string): void {
    logAt(2, message);
  }
  export function info(message: string): void {
    logAt(3, message);
  }
  export function warn(message: string): void {
    logAt(4, message);
  }
  export function error(message: string): void {
    logAt(5, message);
  }
}

/** Records a figure. The master's "loss" is shown in the job's progress. */
export function metric(name: string, value: f64): void {
  const text = utf8(name);
  host.metric(text.start, text.length, value);
}

/** Reads a clock that never goes back. */
export function nanoseconds(): i64 {
  return host.clock();
}

export function instanceMemory(): i64 {
  return host.memory_used(0);
}

export function processMemory(): i64 {
  return host.memory_used(1);
}

/** The sequence depends only on guagua.seed, the task and the iteration. */
export function randomBits(): u64 {
  return host.random();
}

/** Is at least 0, and below 1. */
export function random(): f64 {
  return <f64>(host.random() >> 11) / <f64>((<u64>1) << 53);
}
