// The exports through which the host starts a plugin and runs its hooks.

import { incoming } from "./buffer";
import "./globals";
import * as host from "./guagua";
import { job, setUpJob } from "./job";
import { describe, plugins } from "./plugin";
import {
  Computable,
  Coordinator,
  Interceptor,
  Master,
  masterResult,
  ownResult,
  Recoverable,
  Role,
  Serializer,
  workerResult,
} from "./roles";
import { call } from "./services";
import { Value } from "./value";
import { Writer } from "./writer";

const enum Hook {
  Compute = 1,
  Finish,
  BeforeApplication,
  BeforeIteration,
  AfterIteration,
  AfterApplication,
  WorkerResult,
  Save,
  Restore,
  Encode,
  Decode,
  Send,
  Receive,
  Patience,
}

const writer = new Writer();
const given = new Value(incoming);

/** What this instance is. The host runs only the hooks of its kind. */
let role: Role | null = null;

export function guagua_abi_1(): void {}

export function guagua_describe(): void {
  writer.openArray(null);
  for (let i = 0; i < plugins.length; i++) describe(plugins[i], writer);
  writer.flush(host.Slot.Out);
}

let spareStart: u64 = 0;
let spareEnd: u64 = 0;

/** Keeps rows outside the heap, where they would put off the collection of garbage. */
export function guagua_alloc(bytes: u32): usize {
  const size = (<u64>bytes + 7) & ~7;
  if (size > spareEnd - spareStart) {
    const top = (<u64>memory.size()) << 16;
    if (memory.grow(<i32>((size + 0xffff) >> 16)) < 0) return 0;
    if (spareEnd != top) spareStart = top;
    spareEnd = (<u64>memory.size()) << 16;
  }
  spareStart += size;
  return <usize>(spareStart - size);
}

export function guagua_start(index: i32, kind: i32): i32 {
  const plugin = plugins[index];
  incoming.read(host.Slot.In);
  setUpJob(given);
  const options = plugin.options;
  for (let i = 0; i < options.length; i++) options[i].set(given.get("options").get(options[i].key));

  const roles: (Role | null)[] = [
    plugin.worker,
    plugin.master,
    plugin.interceptor,
    plugin.serializer,
    plugin.coordinator,
  ];
  const started = (role = roles[kind - 1])!;
  started.start();
  return started instanceof Recoverable ? (<Recoverable>started).state : 0;
}

export function guagua_call(hook: Hook, iteration: i32, argument: i32): i32 {
  call.failed = false;
  job.iteration = iteration;
  masterResult.renew();
  ownResult.renew();
  if (hook <= Hook.Finish) compute(changetype<Computable>(role), hook);
  else if (hook <= Hook.WorkerResult) intercept(changetype<Interceptor>(role), hook, argument);
  else if (hook <= Hook.Restore) keep(changetype<Recoverable>(role), hook);
  else if (hook <= Hook.Decode) serialize(changetype<Serializer>(role), hook, argument);
  else if (hook <= Hook.Patience) return coordinate(changetype<Coordinator>(role), hook, argument);
  return 0;
}

function compute(computable: Computable, hook: Hook): void {
  if (hook == Hook.Compute) computable.compute(masterResult, writer);
  else computable.finish(computable instanceof Master ? ownResult : masterResult, writer);
  writer.flush(host.Slot.Result);
}

function intercept(interceptor: Interceptor, hook: Hook, argument: i32): void {
  if (hook == Hook.BeforeApplication) interceptor.beforeApplication();
  else if (hook == Hook.BeforeIteration) interceptor.beforeIteration();
  else if (hook == Hook.WorkerResult) interceptor.workerResult(workerResult.renew(argument), writer);
  else if (hook == Hook.AfterIteration) interceptor.afterIteration(ownResult, writer);
  else interceptor.afterApplication(argument);
  writer.flush(hook == Hook.WorkerResult ? host.Slot.Worker : host.Slot.Result);
}

function keep(recoverable: Recoverable, hook: Hook): void {
  if (hook == Hook.Save) {
    recoverable.save(writer);
    writer.flush(host.Slot.Out);
  } else {
    incoming.read(host.Slot.In);
    recoverable.restore(given);
  }
}

function serialize(serializer: Serializer, hook: Hook, limit: i32): void {
  const source = incoming.read(host.Slot.In).bytes;
  answer(hook == Hook.Encode ? serializer.encode(source) : serializer.decode(source, limit));
}

function coordinate(coordinator: Coordinator, hook: Hook, argument: i32): i32 {
  if (hook == Hook.Patience) return coordinator.patience(argument);
  if (hook == Hook.Send) {
    coordinator.send(argument, incoming.read(host.Slot.In).bytes);
    return 0;
  }
  const frame = coordinator.receive(argument);
  if (!frame) return -1;
  answer(frame.bytes);
  return frame.peer;
}

function answer(bytes: Uint8Array): void {
  if (!call.failed) host.write(host.Slot.Out, bytes.dataStart, bytes.length);
}
