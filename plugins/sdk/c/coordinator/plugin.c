// A coordinator that uses the task's links, and counts what it sends.
//
//   make && guagua run ping -D guagua.coordinator=plugin.wasm
#include "guagua.h"

static int64_t sent;

static void send_frame(int peer, guagua_bytes frame) {
  sent += frame.length;
  guagua_metric("bytes_sent", sent);
  guagua_send(peer, frame);
}

static const guagua_plugin plugin = {
    .name = "my-plugin",
    .summary = "Counts the bytes that each task sends.",
    .coordinator = {.send = send_frame, .receive = guagua_receive},
};

GUAGUA_PLUGINS(&plugin);
