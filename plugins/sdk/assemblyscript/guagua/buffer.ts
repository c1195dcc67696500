import * as host from "./guagua";

/** Points a typed array at other memory, which something else must keep alive. */
export function aim<T extends ArrayBufferView>(array: T, start: usize, bytes: i32): T {
  store<usize>(changetype<usize>(array), start, offsetof<T>("dataStart"));
  store<i32>(changetype<usize>(array), bytes, offsetof<T>("byteLength"));
  return array;
}

/** Bytes that grow, and whose memory is used again from call to call. */
export class Buffer {
  private room: Uint8Array = new Uint8Array(64);
  private capacity: i32 = 64;
  length: i32 = 0;

  get start(): usize {
    return this.room.dataStart;
  }

  /** The contents, as an array that lasts until they change. */
  get bytes(): Uint8Array {
    return aim(this.room, this.start, this.length);
  }

  /** Adds size bytes, and returns their address. */
  extend(size: i32): usize {
    const length = this.length;
    if (size > this.capacity - length) this.grow(<i64>length + size);
    this.length += size;
    return this.start + length;
  }

  private grow(needed: i64): void {
    const most = (1 << 30) - 64; // in one object
    if (needed > most) throw new Error("AssemblyScript cannot hold more than 1 GiB in one piece");
    this.capacity = <i32>min(needed + needed / 4, most);
    const room = new Uint8Array(this.capacity);
    memory.copy(room.dataStart, this.start, this.length);
    this.room = room;
  }

  append(data: usize, size: i32): void {
    memory.copy(this.extend(size), data, size);
  }

  appendText(text: string): void {
    const to = this.extend(String.UTF8.byteLength(text));
    String.UTF8.encodeUnsafe(changetype<usize>(text), text.length, to, false, String.UTF8.ErrorMode.REPLACE);
  }

  /** Replaces the contents with a slot's. */
  read(slot: host.Slot): Buffer {
    const length = host.read(slot, this.start, this.capacity);
    this.length = 0;
    if (length > this.capacity) host.read(slot, this.extend(length), length);
    this.length = length;
    return this;
  }
}

/** Holds slot IN. */
export const incoming = new Buffer();

const scratch = new Buffer();

/** Returns text as UTF-8, which lasts until the next call. */
export function utf8(text: string): Buffer {
  scratch.length = 0;
  scratch.appendText(text);
  return scratch;
}
