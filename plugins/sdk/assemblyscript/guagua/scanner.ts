import { Buffer } from "./buffer";

/** The typed arrays come first, so that each has the number of its ext type. */
export const enum Type {
  Nil,
  F64s,
  F32s,
  I64s,
  I32s,
  Bool,
  Int,
  Float,
  Text,
  Binary,
  Array,
  Map,
}

export function isTypedArray(type: Type): bool {
  return Type.F64s <= type && type <= Type.I32s;
}

export function elementSize(type: Type): i32 {
  return type == Type.F64s || type == Type.I64s ? 8 : 4;
}

/** Reads MessagePack a token at a time: a whole value, or the header of a map or plain array. */
class Scanner {
  at: usize = 0;
  private end: usize = 0;

  // The latest token.
  type: Type = Type.Nil;
  integer: i64 = 0; // or boolean
  real: f64 = 0;
  data: usize = 0;
  length: i32 = 0; // in bytes, elements or entries

  seek(buffer: Buffer, offset: i32): void {
    this.at = buffer.start + min(offset, buffer.length);
    this.end = buffer.start + buffer.length;
  }

  /** Reads a token. No bytes are nil. */
  next(): Type {
    this.integer = this.length = 0;
    this.real = 0;
    return (this.type = this.at < this.end ? this.token(load<u8>(this.take(1))) : Type.Nil);
  }

  /** Counts the values that follow the latest token and belong to it. */
  get children(): i32 {
    return this.type == Type.Map ? 2 * this.length : this.type == Type.Array ? this.length : 0;
  }

  skipValue(): void {
    for (let pending = 1; pending > 0; pending += this.children - 1) this.next();
  }

  /** Moves past a key among so many entries of a map, if it is there. */
  find(entries: i32, key: usize, length: i32): bool {
    for (; entries > 0; entries--) {
      if (this.next() == Type.Text && this.length == length && memory.compare(this.data, key, length) == 0) return true;
      this.skipValue();
    }
    return false;
  }

  /** Makes an element of a typed array the latest token. */
  element(type: Type, address: usize): void {
    this.type = type <= Type.F32s ? Type.Float : Type.Int;
    if (type == Type.F64s) this.real = load<f64>(address);
    else if (type == Type.F32s) this.real = load<f32>(address);
    else this.integer = type == Type.I64s ? load<i64>(address) : <i64>load<i32>(address);
  }

  private token(tag: i32): Type {
    if (tag <= 0x7f || tag >= 0xe0) return this.int(<i8>tag);
    if (tag <= 0x8f) return this.container(Type.Map, tag - 0x80);
    if (tag <= 0x9f) return this.container(Type.Array, tag - 0x90);
    if (tag <= 0xbf) return this.span(Type.Text, tag - 0xa0);
    if (tag <= 0xc1) return Type.Nil;
    if (tag <= 0xc3) {
      this.integer = tag - 0xc2;
      return Type.Bool;
    }
    if (tag <= 0xc6) return this.span(Type.Binary, this.bigEndian(1 << (tag - 0xc4)));
    if (tag <= 0xc9) return this.typedArray(this.bigEndian(1 << (tag - 0xc7)));
    if (tag == 0xca) return this.float(reinterpret<f32>(<u32>this.bigEndian(4)));
    if (tag == 0xcb) return this.float(reinterpret<f64>(this.bigEndian(8)));
    if (tag <= 0xcf) return this.unsigned(this.bigEndian(1 << (tag - 0xcc)));
    if (tag <= 0xd3) return this.signed(1 << (tag - 0xd0));
    if (tag <= 0xd8) return this.typedArray(1 << (tag - 0xd4));
    if (tag <= 0xdb) return this.span(Type.Text, this.bigEndian(1 << (tag - 0xd9)));
    if (tag <= 0xdd) return this.container(Type.Array, this.bigEndian(2 << (tag - 0xdc)));
    return this.container(Type.Map, this.bigEndian(2 << (tag - 0xde)));
  }

  private need(size: u64): void {
    if (size > <u64>(this.end - this.at)) throw new Error("a result is cut short");
  }

  private take(size: u64): usize {
    this.need(size);
    this.at += <usize>size;
    return this.at - <usize>size;
  }

  private bigEndian(size: i32): u64 {
    let n: u64 = 0;
    for (let at = this.take(size); at < this.at; at++) n = (n << 8) | load<u8>(at);
    return n;
  }

  private int(n: i64): Type {
    this.integer = n;
    return Type.Int;
  }

  private float(x: f64): Type {
    this.real = x;
    return Type.Float;
  }

  private unsigned(n: u64): Type {
    return <i64>n >= 0 ? this.int(n) : this.float(<f64>n);
  }

  private signed(size: i32): Type {
    const spare: i64 = 64 - 8 * size;
    return this.int(((<i64>this.bigEndian(size)) << spare) >> spare);
  }

  private span(type: Type, size: u64): Type {
    this.data = this.take(size);
    this.length = <i32>size;
    return type;
  }

  private container(type: Type, length: u64): Type {
    this.need(length);
    this.length = <i32>length;
    return type;
  }

  private typedArray(size: u64): Type {
    const type = this.span(<Type>this.bigEndian(1), size);
    const start = 1 + <i32>load<u8>(this.data);
    if (!isTypedArray(type) || start > this.length)
      throw new Error("a result holds an ext value that is no typed array");
    this.data += start;
    this.length = (this.length - start) / elementSize(type);
    return type;
  }
}

/** The one scanner, so that reading allocates nothing. */
export const scanner = new Scanner();
