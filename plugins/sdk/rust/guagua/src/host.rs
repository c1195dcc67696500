//! What the host offers to a plugin of any kind.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use crate::abi;

/// How much a line of the log matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Level {
    Trace = 1,
    Debug,
    Info,
    Warn,
    Error,
}

/// Adds a line to the task's log. Use it in place of `println!`, which prints nowhere.
pub fn log(level: Level, line: impl Display) {
    // SAFETY: the host only reads the slice.
    with_text(line, |text| unsafe {
        abi::log(level as u32, text.as_ptr(), text.len())
    })
}

/// Adds a line to the task's file in the output folder. Call it from `finish`.
pub fn emit(line: impl Display) {
    // SAFETY: the host only reads the slice.
    with_text(line, |text| unsafe { abi::emit(text.as_ptr(), text.len()) })
}

/// Makes the current call fail once it returns.
pub(crate) fn fail(message: impl Display) {
    // SAFETY: the host only reads the slice.
    with_text(message, |text| unsafe {
        abi::fail(text.as_ptr(), text.len())
    })
}

fn with_text(text: impl Display, pass: impl FnOnce(&[u8])) {
    abi::with_scratch(|buffer| {
        write!(buffer, "{text}").expect("a Vec takes any text");
        pass(buffer)
    })
}

/// Records the latest value of a figure. The master's `loss` is shown in the job's progress.
pub fn metric(name: &str, value: f64) {
    // SAFETY: the host only reads the name.
    unsafe { abi::metric(name.as_ptr(), name.len(), value) }
}

/// Reads a clock that never goes back. Use it in place of `Instant::now`, which panics.
pub fn clock() -> Duration {
    Duration::from_nanos(abi::clock())
}

/// Returns how many bytes this plugin uses.
pub fn memory_used() -> u64 {
    abi::memory_used(0)
}

/// Returns how many bytes the task's whole process uses.
pub fn process_memory() -> u64 {
    abi::memory_used(1)
}

/// Returns random bits that depend only on `guagua.seed`, the task and the iteration.
pub fn random() -> u64 {
    abi::random()
}

/// Turns [`random`] into a number that is at least 0 and below 1.
pub fn random_f64() -> f64 {
    (random() >> (u64::BITS - f64::MANTISSA_DIGITS)) as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64
}
