// A coordinator that uses the task's links, and counts what it sends.
//
//   make && guagua run ping -D guagua.coordinator=plugin.wasm

import { Coordinator, define, metric } from "./guagua";

class Metered extends Coordinator {
  sent: f64 = 0;

  send(peer: i32, frame: Uint8Array): void {
    this.sent += frame.length;
    metric("bytes_sent", this.sent);
    super.send(peer, frame);
  }
}

define("my-plugin", "Counts the bytes that each task sends.").coordinator = new Metered();
