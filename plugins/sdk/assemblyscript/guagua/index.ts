// The Guagua SDK for AssemblyScript. Call define for each plugin, and give it
// objects that extend Worker, Master, Interceptor, Serializer or Coordinator.
//
// What the SDK hands to a hook lasts until the hook returns. The strings and
// arrays that are read from a Value are copies, which may be kept.

import * as vec from "./vec";

export { vec };
export { Block, block, Feature, job, nextLine, parseInteger, Table } from "./job";
export { Option } from "./options";
export { define, Input, Plugin } from "./plugin";
export {
  Coordinator,
  Frame,
  Interceptor,
  Master,
  Outcome,
  Result,
  Serializer,
  State,
  Worker,
  masterResult,
  ownResult,
} from "./roles";
export {
  emit,
  fail,
  instanceMemory,
  log,
  metric,
  nanoseconds,
  processMemory,
  random,
  randomBits,
  setHalt,
} from "./services";
export { Value } from "./value";
export { Writer } from "./writer";
