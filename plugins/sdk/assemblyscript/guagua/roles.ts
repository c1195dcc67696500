// The classes that plugins extend.

import { Buffer, incoming } from "./buffer";
import * as host from "./guagua";
import { call } from "./services";
import { Value } from "./value";
import { Writer } from "./writer";

/** A whole result. Its bytes come from the host only if they are read. */
export class Result extends Value {
  private fetched: bool = false;
  /** The worker that sent it, on the master. */
  worker: i32 = 0;

  constructor(private readonly slot: host.Slot) {
    super(new Buffer());
  }

  /** The master's halt flag, or a worker's vote. */
  get halted(): bool {
    return host.halted(this.slot);
  }

  /** For the SDK's own use. */
  buffer(): Buffer {
    if (!this.fetched) super.buffer().read(this.slot);
    this.fetched = true;
    return super.buffer();
  }

  /** For the SDK's own use: notes that the slot may have changed. */
  renew(worker: i32 = 0): Result {
    this.fetched = false;
    this.worker = worker;
    return this;
  }
}

/** The latest master result, which is nil before the first. */
export const masterResult = new Result(host.Slot.Master);
/** This task's own result. */
export const ownResult = new Result(host.Slot.Result);
export const workerResult = new Result(host.Slot.Worker);

/** What a plugin keeps between iterations. */
export enum State {
  /** It does not say, so a fault starts the job again. */
  Unknown,
  /** Nothing but its loaded data. */
  Stateless,
  /** What it saves and restores. */
  Saved,
}

export enum Outcome {
  Succeeded,
  Failed,
  Interrupted,
}

export abstract class Role {
  /** Runs once the job and the options are known. A worker loads its data here. */
  start(): void {}
}

export abstract class Recoverable extends Role {
  state: State = State.Unknown;

  save(saved: Writer): void {
    throw new Error("a plugin whose state is Saved must override save");
  }

  restore(saved: Value): void {
    throw new Error("a plugin whose state is Saved must override restore");
  }
}

/** In both hooks, last is the latest master result. */
export abstract class Computable extends Recoverable {
  abstract compute(last: Result, result: Writer): void;

  /** Runs after the last iteration. What the master writes here, if anything, is the job's final result. */
  finish(last: Result, result: Writer): void {}
}

export abstract class Worker extends Computable {}

export abstract class Master extends Computable {
  /** In compute, returns the next worker's result, which lasts until the next call, or null after the last. */
  nextResult(): Result | null {
    const worker = host.next_result();
    return worker ? workerResult.renew(worker) : null;
  }
}

/** A result stays as it is unless a hook writes a replacement. */
export abstract class Interceptor extends Recoverable {
  beforeApplication(): void {}
  beforeIteration(): void {}
  /** Runs on the master, as it reads each worker's result. */
  workerResult(result: Result, replacement: Writer): void {}
  afterIteration(result: Result, replacement: Writer): void {}
  afterApplication(outcome: Outcome): void {}
}

export abstract class Serializer extends Role {
  abstract encode(result: Uint8Array): Uint8Array;
  /** Returns at most limit bytes, or else tooLarge(limit). */
  abstract decode(wire: Uint8Array, limit: i32): Uint8Array;

  /** In decode, fails because the result would pass the limit. */
  tooLarge(limit: i32): Uint8Array {
    call.failed = true;
    host.write(host.Slot.Out, 0, limit + 1); // the host refuses the length before it looks for the bytes
    return new Uint8Array(0);
  }
}

export class Frame {
  constructor(
    public peer: i32,
    public bytes: Uint8Array,
  ) {}
}

const received = new Frame(0, incoming.bytes);

/** Delivers frames whole and in order, empty ones too. Its own methods use the task's links: call them with super. */
export abstract class Coordinator extends Role {
  send(peer: i32, frame: Uint8Array): void {
    host.send(peer, frame.dataStart, frame.length);
  }

  /** Returns a frame from any peer, which lasts until the next, or null when the time is up. -1 is no limit. */
  receive(milliseconds: i32): Frame | null {
    received.peer = host.receive(milliseconds);
    if (received.peer < 0) return null;
    received.bytes = incoming.read(host.Slot.In).bytes;
    return received;
  }

  /** Returns the milliseconds after which the barrier may open with so many workers, or 0 to leave it to the settings. */
  patience(present: i32): i32 {
    return 0;
  }
}
