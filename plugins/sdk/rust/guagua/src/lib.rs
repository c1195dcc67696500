//! The SDK for Guagua plugins.
//!
//! Implement [`Worker`], [`Master`], [`Interceptor`], [`Serializer`] or
//! [`Coordinator`], declare results with [`record!`], and list the module's
//! plugins in [`export!`]. An error or a panic fails the task with its message.

#![warn(missing_docs)]

mod abi;
mod decode;
mod dispatch;
mod encode;
mod host;
mod key;
mod kinds;
pub mod links;
mod map;
pub mod msgpack;
mod plugin;
mod record;
mod setup;
mod step;
pub mod vec;

pub use decode::Decode;
pub use encode::Encode;
pub use host::{Level, clock, emit, log, memory_used, metric, process_memory, random, random_f64};
pub use key::Key;
pub use kinds::{
    Coordinator, Interceptor, Master, Outcome, Saved, Serializer, State, TooLarge, Worker,
};
pub use map::Map;
pub use plugin::{Input, Label, Plugin};
pub use setup::{Block, Feature, Rows, Setup, Table};
pub use step::{Draft, Results, Step, View};

/// What the macros need.
#[doc(hidden)]
pub mod private {
    pub use crate::decode::fields;
    pub use crate::dispatch::{alloc, call, describe, start};
    pub use crate::record::key;
}

/// Any error. Text becomes one with `.into()` or `?`.
pub type Error = Box<dyn std::error::Error>;

/// What a plugin's functions return.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// A task's number: 0 for the master, and from 1 for the workers.
pub type Task = u32;
