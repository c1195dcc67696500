//! The running sum as a guest with no SDK: it uses nothing but docs/abi.md.
//! Each worker adds its numbers to the last master result, and the master adds
//! up the workers' results until they pass a million.
//!
//!     make -C examples/wasm/zig
//!     seq 5 > numbers.txt
//!     guagua run examples/wasm/zig/plugin.wasm -i numbers.txt --workers 2 -c 10

const std = @import("std");
const msgpack = @import("msgpack.zig");

const Kind = enum(i32) { worker = 1, master = 2, _ };
const Hook = enum(i32) { compute = 1, _ };
const Slot = enum(i32) { in = 0, out = 1, master = 2, result = 3, worker = 4 };
const stateless = 1;

const host = struct {
    extern "guagua" fn read(slot: Slot, pointer: [*]u8, capacity: usize) usize;
    extern "guagua" fn write(slot: Slot, pointer: [*]const u8, length: usize) void;
    extern "guagua" fn set_halt(flag: i32) void;
    extern "guagua" fn fail(pointer: [*]const u8, length: usize) void;
    extern "guagua" fn next_result() i32;
    extern "guagua" fn next_line() i32;
};

const Error = error{ NotAnInteger, Overflow, OutOfMemory, WrongShape };

// An instance is only ever one worker or one master, so globals will do.
var role: Kind = undefined;
var total: i64 = 0;
var buffer: std.ArrayList(u8) = .empty;

export fn guagua_abi_1() void {}

export fn guagua_describe() void {
    const manifest = comptime msgpack.array(1) ++ msgpack.map(3) ++
        msgpack.text("name") ++ msgpack.text("zig-sum") ++
        msgpack.text("kinds") ++ msgpack.array(2) ++ msgpack.text("worker") ++ msgpack.text("master") ++
        msgpack.text("input") ++ msgpack.map(1) ++ msgpack.text("form") ++ msgpack.text("lines");
    host.write(.out, manifest.ptr, manifest.len);
}

export fn guagua_start(_: i32, kind: Kind) i32 {
    role = kind;
    if (role == .worker) load() catch |err| fail(err);
    return stateless;
}

export fn guagua_call(hook: Hook, _: i32, _: i32) i32 {
    if (hook != .compute) return 0;
    const outcome = if (role == .worker) work() else fold();
    outcome catch |err| fail(err);
    return 0;
}

fn load() Error!void {
    while (host.next_line() >= 0) {
        const line = std.mem.trim(u8, try read(.in), &std.ascii.whitespace);
        if (line.len == 0) continue;
        const number = std.fmt.parseInt(i64, line, 10) catch return error.NotAnInteger;
        total = try std.math.add(i64, total, number);
    }
}

fn work() Error!void {
    writeSum(try std.math.add(i64, total, try readSum(.master)));
}

fn fold() Error!void {
    var sum: i64 = 0;
    while (host.next_result() != 0) sum = try std.math.add(i64, sum, try readSum(.worker));
    writeSum(sum);
    if (sum > 1_000_000) host.set_halt(1);
}

/// Returns a slot's bytes, which last until the next read.
fn read(slot: Slot) Error![]const u8 {
    try buffer.resize(std.heap.wasm_allocator, host.read(slot, buffer.items.ptr, 0));
    return buffer.items[0..host.read(slot, buffer.items.ptr, buffer.items.len)];
}

fn readSum(slot: Slot) Error!i64 {
    const result = try read(slot);
    return if (result.len == 0) 0 else msgpack.onlyInteger(result, "sum");
}

fn writeSum(sum: i64) void {
    const result = (comptime msgpack.map(1) ++ msgpack.text("sum")) ++ msgpack.integer(sum);
    host.write(.result, result.ptr, result.len);
}

fn fail(err: Error) void {
    const message: []const u8 = switch (err) {
        error.NotAnInteger => "the line is not a 64-bit integer",
        error.Overflow => "the sum does not fit in 64 bits",
        error.OutOfMemory => "out of memory",
        error.WrongShape => "a result must be a map that holds only the integer \"sum\"",
    };
    host.fail(message.ptr, message.len);
}
