//! The task's links to its peers, which only a coordinator may use.

use std::time::Duration;

use crate::Task;
use crate::abi::{self, Slot};

/// Sends a frame to a peer.
pub fn send(peer: Task, frame: &[u8]) {
    // SAFETY: the host only reads the slice.
    unsafe { abi::send(peer, frame.as_ptr(), frame.len()) }
}

/// Puts the next frame from any peer in `frame`, and returns its sender.
///
/// It returns `None` when the time is up, or when the link has failed. Pass
/// that on at once: the host knows which it was.
pub fn receive(timeout: Option<Duration>, frame: &mut Vec<u8>) -> Option<Task> {
    let sender = Task::try_from(abi::receive(timeout.map_or(-1, milliseconds))).ok()?;
    Slot::In.read(frame);
    Some(sender)
}

/// Rounds up, so that a wait never ends early.
pub(crate) fn milliseconds(wait: Duration) -> i32 {
    wait.as_nanos()
        .div_ceil(1_000_000)
        .try_into()
        .unwrap_or(i32::MAX)
}
