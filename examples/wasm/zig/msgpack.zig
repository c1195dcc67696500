//! As much of MessagePack as the running sum needs.

const std = @import("std");

pub fn map(comptime entries: u4) *const [1]u8 {
    return &.{0x80 | @as(u8, entries)};
}

pub fn array(comptime items: u4) *const [1]u8 {
    return &.{0x90 | @as(u8, items)};
}

pub fn text(comptime s: []const u8) *const [1 + s.len]u8 {
    return [_]u8{0xa0 | @as(u8, @as(u5, s.len))} ++ s[0..s.len];
}

pub fn integer(n: i64) [9]u8 {
    return [_]u8{0xd3} ++ std.mem.toBytes(std.mem.nativeToBig(i64, n));
}

/// Reads the map {key: integer}, whichever encodings the map and the integer have.
pub fn onlyInteger(bytes: []const u8, comptime key: []const u8) error{WrongShape}!i64 {
    inline for (.{ "\x81", "\xde\x00\x01", "\xdf\x00\x00\x00\x01" }) |one_entry| {
        const head = comptime one_entry ++ text(key);
        if (bytes.len > head.len and std.mem.startsWith(u8, bytes, head))
            return readInteger(bytes[head.len], bytes[head.len + 1 ..]);
    }
    return error.WrongShape;
}

fn readInteger(tag: u8, digits: []const u8) error{WrongShape}!i64 {
    return switch (tag) {
        0x00...0x7f, 0xe0...0xff => @as(i8, @bitCast(tag)),
        0xcc => bigEndian(u8, digits),
        0xcd => bigEndian(u16, digits),
        0xce => bigEndian(u32, digits),
        0xcf => bigEndian(u64, digits),
        0xd0 => bigEndian(i8, digits),
        0xd1 => bigEndian(i16, digits),
        0xd2 => bigEndian(i32, digits),
        0xd3 => bigEndian(i64, digits),
        else => error.WrongShape,
    };
}

fn bigEndian(comptime T: type, digits: []const u8) error{WrongShape}!i64 {
    if (digits.len != @sizeOf(T)) return error.WrongShape;
    return std.math.cast(i64, std.mem.readInt(T, digits[0..@sizeOf(T)], .big)) orelse error.WrongShape;
}
