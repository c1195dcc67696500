// A serializer that adds a checksum to each result.
//
//   make && guagua run ping -D guagua.worker.io.serializer=plugin.wasm

import { define, fail, Serializer } from "./guagua";

const checksumSize = 4;

function fnv1a(bytes: Uint8Array): u32 {
  let hash: u32 = 2166136261;
  for (let i = 0; i < bytes.length; i++) hash = (hash ^ bytes[i]) * 16777619;
  return hash;
}

function trailer(wire: Uint8Array): DataView {
  return new DataView(wire.buffer, wire.byteOffset + wire.length - checksumSize, checksumSize);
}

class Checksummed extends Serializer {
  encode(result: Uint8Array): Uint8Array {
    const wire = new Uint8Array(result.length + checksumSize);
    wire.set(result);
    trailer(wire).setUint32(0, fnv1a(result), true);
    return wire;
  }

  decode(wire: Uint8Array, limit: i32): Uint8Array {
    const result = wire.subarray(0, -checksumSize);
    if (result.length > limit) return this.tooLarge(limit);
    if (wire.length < checksumSize || trailer(wire).getUint32(0, true) != fnv1a(result)) {
      fail("a result was damaged on its way");
    }
    return result;
  }
}

define("my-plugin", "Adds a checksum to each result.").serializer = new Checksummed();
