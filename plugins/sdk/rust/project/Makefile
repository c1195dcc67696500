# Builds plugin.wasm. Cargo decides what is out of date, and --demangle makes traps readable.
TARGET = wasm32-unknown-unknown
BUILT = target/$(TARGET)/release/plugin.wasm

.PHONY: plugin.wasm
plugin.wasm:
	@command -v cargo >/dev/null || { echo "cargo is missing: install Rust from https://rustup.rs" >&2; exit 1; }
	@test -d "$$(rustc --print target-libdir --target $(TARGET))" || { echo "Rust cannot build WASM yet: run 'rustup target add $(TARGET)'" >&2; exit 1; }
	cargo rustc --release --target $(TARGET) --target-dir target -- -C link-arg=--demangle
	@cmp -s $(BUILT) $@ || cp $(BUILT) $@
