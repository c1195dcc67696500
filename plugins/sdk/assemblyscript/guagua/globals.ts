// Stand-ins, which the Makefile names, for what AssemblyScript expects of a JavaScript host.

import * as host from "./guagua";
import { log as logger } from "./services";

/** Reports a throw or a failed assertion. It allocates nothing, for the cause may be a lack of memory. */
@global
export function guaguaAbort(message: string | null, file: string | null, line: u32, column: u32): void {
  const most = 1000; // characters of each string
  const start = memory.data(2 * 3 * most + 32);
  let at = put(start, message === null ? "an assertion failed" : message, most);
  if (file !== null) {
    at = put(put(put(at, " (at ", most), file, most), ":", most);
    at = put(putNumber(put(putNumber(at, line), ":", most), column), ")", most);
  }
  host.fail(start, <i32>(at - start));
  unreachable();
}

function put(at: usize, text: string, most: i32): usize {
  return at + String.UTF8.encodeUnsafe(changetype<usize>(text), min(text.length, most), at);
}

function putNumber(at: usize, n: u32): usize {
  if (n >= 10) at = putNumber(at, n / 10);
  store<u8>(at, 0x30 + (n % 10));
  return at + 1;
}

@global
export namespace guaguaConsole {
  export function log(message: string = ""): void {
    logger.info(message);
  }
  export function warn(message: string = ""): void {
    logger.warn(message);
  }
  export function error(message: string = ""): void {
    logger.error(message);
  }
}

/** Seeds Math.random. */
@global
export function guaguaSeed(): f64 {
  return <f64>host.random();
}
