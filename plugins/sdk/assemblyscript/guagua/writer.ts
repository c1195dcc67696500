import { Buffer } from "./buffer";
import * as host from "./guagua";
import { elementSize, isTypedArray, scanner, Type } from "./scanner";
import { Value } from "./value";

// Maps and arrays have 32-bit counts, which are raised in place as they grow.
const array32: u8 = 0xdd;
const map32: u8 = 0xdf;

/**
 * Builds a result, which becomes a map at the first key. The key is null for an element of an array, and for a
 * result that is not a map. Calls can be chained.
 */
export class Writer {
  private readonly out: Buffer = new Buffer();
  /** Where each open map or array starts. */
  private readonly headers: i32[] = [];

  nil(key: string | null): Writer {
    return this.entry(key).tagged(0xc0);
  }

  bool(key: string | null, value: bool): Writer {
    return this.entry(key).tagged(value ? 0xc3 : 0xc2);
  }

  int(key: string | null, value: i64): Writer {
    this.entry(key);
    return -32 <= value && value < 128 ? this.tagged(<u8>value) : this.tagged(0xd3, value, 8);
  }

  float(key: string | null, value: f64): Writer {
    return this.entry(key).tagged(0xcb, reinterpret<u64>(value), 8);
  }

  text(key: string | null, value: string): Writer {
    return this.entry(key).string(value);
  }

  texts(key: string | null, values: string[]): Writer {
    this.openArray(key);
    for (let i = 0; i < values.length; i++) this.text(null, values[i]);
    return this.close();
  }

  bytes(key: string | null, value: Uint8Array): Writer {
    this.entry(key).tagged(0xc6, value.length, 4).out.append(value.dataStart, value.length);
    return this;
  }

  f64s(key: string | null, array: Float64Array): Writer {
    return this.entry(key).typedArray(Type.F64s, array.dataStart, array.length);
  }

  f32s(key: string | null, array: Float32Array): Writer {
    return this.entry(key).typedArray(Type.F32s, array.dataStart, array.length);
  }

  i64s(key: string | null, array: Int64Array): Writer {
    return this.entry(key).typedArray(Type.I64s, array.dataStart, array.length);
  }

  i32s(key: string | null, array: Int32Array): Writer {
    return this.entry(key).typedArray(Type.I32s, array.dataStart, array.length);
  }

  /** What is written until the matching close goes inside. */
  openMap(key: string | null): Writer {
    return this.entry(key).open(map32);
  }

  openArray(key: string | null): Writer {
    return this.entry(key).open(array32);
  }

  close(): Writer {
    if (this.headers.length == 0) throw new Error("close: no map or array is open");
    this.headers.pop();
    return this;
  }

  /**
   * Copies a map's entries, except those whose keys have been written already. That is how an interceptor changes
   * a part of a result.
   */
  rest(map: Value): Writer {
    const source = map.buffer();
    const own = this.headers.length > 0 ? <i32>bswap(load<u32>(this.out.start + this.header, 1)) : 0;
    for (let left = map.entries(); left > 0; left--) {
      const entry = <i32>(scanner.at - source.start);
      scanner.next();
      const written = own > 0 && this.holds(own, scanner.data, scanner.length);
      scanner.seek(source, entry);
      if (!written) this.count(true);
      for (let pending = 2; pending > 0; pending += scanner.children - 1) {
        if (written) scanner.next();
        else this.copyToken();
      }
    }
    return this;
  }

  /** For the SDK's own use: hands what has been written, if anything, to the host. */
  flush(slot: host.Slot): void {
    if (this.out.length == 0) return;
    host.write(slot, this.out.start, this.out.length);
    this.out.length = 0;
    this.headers.length = 0;
  }

  private get header(): i32 {
    return this.headers[this.headers.length - 1];
  }

  /** Looks for a key among the first entries of the open map. */
  private holds(entries: i32, key: usize, length: i32): bool {
    scanner.seek(this.out, this.header);
    scanner.next();
    return scanner.find(entries, key, length);
  }

  /** Copies the scanner's next token. A typed array is aligned for its new place. */
  private copyToken(): void {
    const start = scanner.at;
    if (isTypedArray(scanner.next())) this.typedArray(scanner.type, scanner.data, scanner.length);
    else this.out.append(start, <i32>(scanner.at - start));
  }

  private entry(key: string | null): Writer {
    this.count(key !== null);
    return key === null ? this : this.string(key);
  }

  /** Counts one more value in the open map or array. */
  private count(keyed: bool): void {
    if (this.out.length == 0) {
      if (!keyed) return;
      this.open(map32);
    }
    if (this.headers.length == 0) {
      throw new Error("a result is one value, and this one is complete: put its parts under keys");
    }
    const header = this.out.start + this.header;
    if (keyed != (load<u8>(header) == map32)) {
      throw new Error("a value needs a key in a map, and must have none in an array");
    }
    store<u32>(header, bswap(bswap(load<u32>(header, 1)) + 1), 1);
  }

  private open(tag: u8): Writer {
    this.headers.push(this.out.length);
    return this.tagged(tag, 0, 4);
  }

  /** Writes a tag, and then size bytes of n in big-endian order. */
  private tagged(tag: u8, n: u64 = 0, size: i32 = 0): Writer {
    const at = this.out.extend(1 + size);
    store<u8>(at, tag);
    for (let i = size; i > 0; i--, n >>= 8) store<u8>(at + i, <u8>n);
    return this;
  }

  private string(text: string): Writer {
    const length = String.UTF8.byteLength(text);
    if (length < 32) this.tagged(<u8>(0xa0 + length));
    else this.tagged(0xdb, length, 4);
    this.out.appendText(text);
    return this;
  }

  private typedArray(type: Type, data: usize, length: i32): Writer {
    const header = 7; // the tag, the size, the type and the padding's length
    const padding = -(this.out.length + header) & 7;
    const size = length * elementSize(type);
    this.tagged(0xc9, 1 + padding + size, 4)
      .tagged(<u8>type)
      .tagged(<u8>padding, 0, padding);
    this.out.append(data, size);
    return this;
  }
}
