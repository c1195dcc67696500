// A serializer that adds a checksum to each result.
//
//   make && guagua run ping -D guagua.worker.io.serializer=plugin.wasm
#include <string.h>

#include "guagua.h"

static uint32_t fnv1a(const uint8_t *data, size_t length) {
  uint32_t hash = 2166136261;
  for (size_t i = 0; i < length; i++) hash = (hash ^ data[i]) * 16777619;
  return hash;
}

static void encode(guagua_bytes result, guagua_buffer *wire) {
  uint32_t checksum = fnv1a(result.data, result.length);
  guagua_append(wire, result.data, result.length);
  guagua_append(wire, &checksum, sizeof checksum);
}

static void decode(guagua_bytes wire, size_t limit, guagua_buffer *result) {
  size_t length = wire.length < sizeof(uint32_t) ? 0 : wire.length - sizeof(uint32_t);
  uint32_t checksum = fnv1a(wire.data, length);
  if (length > limit)
    guagua_fail_too_large();
  else if (wire.length < sizeof checksum || memcmp(wire.data + length, &checksum, sizeof checksum) != 0)
    guagua_fail("a result was damaged on its way");
  else
    guagua_append(result, wire.data, length);
}

static const guagua_plugin plugin = {
    .name = "my-plugin",
    .summary = "Adds a checksum to each result.",
    .serializer = {.encode = encode, .decode = decode},
};

GUAGUA_PLUGINS(&plugin);
