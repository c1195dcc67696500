//! The host's imports, and its slots.

use std::cell::Cell;

use crate::{Decode, Encode, Result};

#[link(wasm_import_module = "guagua")]
unsafe extern "C" {
    fn read(slot: Slot, to: *mut u8, capacity: usize) -> usize;
    pub fn write(slot: Slot, from: *const u8, length: usize);
    pub safe fn halted(slot: Slot) -> u32;
    pub safe fn set_halt(flag: u32);
    pub fn fail(message: *const u8, length: usize);
    pub safe fn next_result() -> u32;
    pub safe fn next_line() -> i32;
    pub fn block(index: u32, addresses: &mut [*const f64; 2]) -> usize;
    pub fn emit(line: *const u8, length: usize);
    pub fn log(level: u32, text: *const u8, length: usize);
    pub fn metric(name: *const u8, length: usize, value: f64);
    pub safe fn clock() -> u64;
    pub safe fn memory_used(of: u32) -> u64;
    pub safe fn random() -> u64;
    pub fn send(peer: u32, frame: *const u8, length: usize);
    pub safe fn receive(milliseconds: i32) -> i32;
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Slot {
    In,
    Out,
    Master,
    Result,
    Worker,
}

impl Slot {
    pub fn len(self) -> usize {
        // SAFETY: with no capacity, the host writes nothing.
        unsafe { read(self, std::ptr::null_mut(), 0) }
    }

    /// Replaces what `buffer` holds with the slot's bytes.
    pub fn read(self, buffer: &mut Vec<u8>) {
        buffer.clear();
        loop {
            // SAFETY: the host writes within the capacity.
            let length = unsafe { read(self, buffer.as_mut_ptr(), buffer.capacity()) };
            if length <= buffer.capacity() {
                // SAFETY: the bytes fitted, so the host has written them all.
                return unsafe { buffer.set_len(length) };
            }
            buffer.reserve(length);
        }
    }

    pub fn write(self, bytes: &[u8]) {
        // SAFETY: the host only reads the slice.
        unsafe { write(self, bytes.as_ptr(), bytes.len()) }
    }

    pub fn load<T: Decode>(self) -> Result<T> {
        with_scratch(|buffer| {
            self.read(buffer);
            T::from_bytes(buffer)
        })
    }

    pub fn store(self, value: &(impl Encode + ?Sized)) {
        with_scratch(|buffer| {
            value.to_buffer(buffer);
            self.write(buffer);
        })
    }
}

/// Lends an empty buffer that keeps its capacity from one use to the next.
pub fn with_scratch<T>(work: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    thread_local!(static SCRATCH: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut buffer = SCRATCH.take();
    buffer.clear();
    let answer = work(&mut buffer);
    SCRATCH.set(buffer);
    answer
}
