ZIG ?= zig

plugin.wasm: plugin.zig msgpack.zig Makefile
	@command -v "$(ZIG)" >/dev/null || { echo "install Zig 0.15: https://ziglang.org/download" >&2; exit 1; }
	"$(ZIG)" build-exe plugin.zig -target wasm32-freestanding -O ReleaseSafe -fno-entry -rdynamic
