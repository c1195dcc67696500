import { Buffer, utf8 } from "./buffer";
import { elementSize, isTypedArray, scanner, Type } from "./scanner";

const typeNames = ["a boolean", "an integer", "a float", "text", "binary data", "an array", "a map"];

/**
 * A result, or a part of one. Each method reads the value under a key or, given none, this value itself.
 * Nil reads as zero or empty. Any other value of the wrong shape throws, as does a missing key.
 */
export class Value {
  constructor(
    private readonly source: Buffer,
    private readonly offset: i32 = 0,
    /** The key under which it was found. */
    readonly key: string | null = null,
  ) {}

  /** For the SDK's own use. */
  buffer(): Buffer {
    return this.source;
  }

  has(key: string): bool {
    return this.find(this.entries(), key);
  }

  isNil(key: string | null = null): bool {
    return this.scan(key) == Type.Nil;
  }

  get(key: string): Value {
    this.seek(key);
    return this.here(key);
  }

  /** Reads any number that is whole. */
  int(key: string | null = null): i64 {
    this.scan(key);
    return this.number<i64>(key);
  }

  float(key: string | null = null): f64 {
    this.scan(key);
    return this.number<f64>(key);
  }

  bool(key: string | null = null): bool {
    this.expect(this.scan(key) == Type.Bool, key, "a boolean");
    return scanner.integer != 0;
  }

  text(key: string | null = null): string {
    this.expect(this.scan(key) == Type.Text, key, "text");
    return String.UTF8.decodeUnsafe(scanner.data, scanner.length);
  }

  texts(key: string | null = null): string[] {
    return this.items(key).map<string>((item: Value) => item.text());
  }

  bytes(key: string | null = null): Uint8Array {
    const type = this.scan(key);
    this.expect(type == Type.Binary || type == Type.Text, key, "binary data");
    const bytes = new Uint8Array(scanner.length);
    memory.copy(bytes.dataStart, scanner.data, scanner.length);
    return bytes;
  }

  // These four read any array of numbers.

  f64s(key: string | null = null): Float64Array {
    return this.fill<Float64Array, f64>(new Float64Array(this.scanArray(key)), Type.F64s, key);
  }

  f32s(key: string | null = null): Float32Array {
    return this.fill<Float32Array, f32>(new Float32Array(this.scanArray(key)), Type.F32s, key);
  }

  i64s(key: string | null = null): Int64Array {
    return this.fill<Int64Array, i64>(new Int64Array(this.scanArray(key)), Type.I64s, key);
  }

  i32s(key: string | null = null): Int32Array {
    return this.fill<Int32Array, i32>(new Int32Array(this.scanArray(key)), Type.I32s, key);
  }

  /** Lists the elements of a plain array, or the values of a map with their keys. */
  items(key: string | null = null): Value[] {
    const type = this.scan(key);
    this.expect(type == Type.Array || type == Type.Map, key, "a map or a plain array");
    const items = new Array<Value>();
    for (let left = scanner.length; left > 0; left--) {
      if (type == Type.Map) scanner.next();
      items.push(this.here(type == Type.Map ? String.UTF8.decodeUnsafe(scanner.data, scanner.length) : this.name(key)));
      scanner.skipValue();
    }
    return items;
  }

  /** For the SDK's own use: puts the scanner at this map's first key, and counts its entries. */
  entries(): i32 {
    this.expect(this.scan(null) == Type.Map, null, "a map");
    return scanner.length;
  }

  private find(entries: i32, key: string): bool {
    const wanted = utf8(key);
    return scanner.find(entries, wanted.start, wanted.length);
  }

  private seek(key: string | null): void {
    if (key === null) {
      scanner.seek(this.buffer(), this.offset);
      return;
    }
    const entries = this.entries();
    if (entries == 0) scanner.seek(this.source, this.source.length);
    else if (!this.find(entries, key)) throw new Error(`a result lacks the key "${key}"`);
  }

  private scan(key: string | null): Type {
    this.seek(key);
    return scanner.next();
  }

  private here(key: string | null): Value {
    return new Value(this.source, <i32>(scanner.at - this.source.start), key);
  }

  private name(key: string | null): string | null {
    return key === null ? this.key : key;
  }

  /** Throws unless the latest token is nil or suits the caller. */
  private expect(suits: bool, key: string | null, want: string): void {
    if (suits || scanner.type == Type.Nil) return;
    const name = this.name(key);
    const is = isTypedArray(scanner.type) ? "a typed array" : typeNames[scanner.type - Type.Bool];
    throw new Error(`${name === null ? "" : `"${name}" in `}a result is ${is}, not ${want}`);
  }

  /** Converts the latest token. */
  private number<T>(key: string | null): T {
    const type = scanner.type;
    if (isFloat<T>()) {
      this.expect(type == Type.Int || type == Type.Float, key, "a number");
      return type == Type.Int ? <T>scanner.integer : <T>scanner.real;
    } else {
      const real = scanner.real;
      const whole = type == Type.Float && real == trunc(real) && real >= -(2.0 ** 63) && real < 2.0 ** 63;
      const n = whole ? <i64>real : scanner.integer;
      const want = sizeof<T>() == 8 ? "a 64-bit integer" : "a 32-bit integer";
      this.expect((whole || type == Type.Int) && <i64>(<T>n) == n, key, want);
      return <T>n;
    }
  }

  private scanArray(key: string | null): i32 {
    const type = this.scan(key);
    this.expect(type == Type.Array || isTypedArray(type), key, "an array");
    return scanner.length;
  }

  /** Copies the array whose token is the latest. */
  private fill<A extends ArrayBufferView, T>(array: A, own: Type, key: string | null): A {
    const type = scanner.type;
    const data = scanner.data;
    if (type == own) {
      memory.copy(array.dataStart, data, array.byteLength);
      return array;
    }
    for (let i = 0, length = scanner.length; i < length; i++) {
      if (type == Type.Array) scanner.next();
      else scanner.element(type, data + i * elementSize(type));
      store<T>(array.dataStart + i * sizeof<T>(), this.number<T>(key));
    }
    return array;
  }
}
