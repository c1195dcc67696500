//! The five kinds of plugin.

use std::fmt;
use std::time::Duration;

use crate::{Decode, Draft, Encode, Result, Results, Setup, Step, Task, links};

/// Computes a result from its share of the data, in every iteration.
pub trait Worker: Sized + 'static {
    /// The master's result. `()` ignores it.
    type Input: Decode;
    /// This worker's result.
    type Output: Encode;

    /// Makes the worker, and loads its data.
    fn start(setup: &Setup) -> Result<Self>;

    /// Computes from the master's last result, which at first is the default.
    fn compute(&mut self, step: &Step, last: Self::Input) -> Result<Self::Output>;

    /// Runs after the last iteration, and may [`emit`](crate::emit) rows.
    fn finish(&mut self, _step: &Step) -> Result {
        Ok(())
    }

    /// Says what the worker keeps between iterations.
    fn state(&mut self) -> State<'_> {
        State::Unknown
    }
}

/// Folds the workers' results into one, in every iteration.
pub trait Master: Sized + 'static {
    /// A worker's result.
    type Input: Decode;
    /// The master's result.
    type Output: Encode;

    /// Makes the master.
    fn start(setup: &Setup) -> Result<Self>;

    /// Computes from the workers' results. Its own last result is [`Step::master`].
    fn compute(&mut self, step: &Step, results: Results<Self::Input>) -> Result<Self::Output>;

    /// Runs after the last iteration. It may [`emit`](crate::emit) rows, and
    /// replace [`Step::result`] with the job's final result.
    fn finish(&mut self, _step: &Step) -> Result {
        Ok(())
    }

    /// Says what the master keeps between iterations.
    fn state(&mut self) -> State<'_> {
        State::Unknown
    }
}

/// Runs around a worker or a master.
pub trait Interceptor: Sized + 'static {
    /// Makes the interceptor.
    fn start(setup: &Setup) -> Result<Self>;

    /// Runs before the task's first iteration.
    fn before_application(&mut self, _step: &Step) -> Result {
        Ok(())
    }

    /// Runs before each iteration.
    fn before_iteration(&mut self, _step: &Step) -> Result {
        Ok(())
    }

    /// Runs on the master as each worker's result is read, and may replace it.
    fn worker_result(&mut self, _step: &Step, _worker: Task, _result: Draft) -> Result {
        Ok(())
    }

    /// Runs after each iteration. It may replace [`Step::result`], and halt.
    fn after_iteration(&mut self, _step: &Step) -> Result {
        Ok(())
    }

    /// Runs when the job has ended.
    fn after_application(&mut self, _step: &Step, _outcome: Outcome) -> Result {
        Ok(())
    }

    /// Says what the interceptor keeps between iterations.
    fn state(&mut self) -> State<'_> {
        State::Unknown
    }
}

/// Maps results to the bytes that cross the wire, and back. Both functions get an empty `out`.
pub trait Serializer: Sized + 'static {
    /// Makes the serializer.
    fn start(setup: &Setup) -> Result<Self>;

    /// Writes the wire form of a result.
    fn encode(&mut self, result: &[u8], out: &mut Vec<u8>) -> Result;

    /// Undoes `encode`; `wire` may be damaged. It should fail with [`TooLarge`]
    /// before `out` passes `limit` bytes.
    fn decode(&mut self, wire: &[u8], out: &mut Vec<u8>, limit: usize) -> Result;
}

/// Carries frames between tasks, whole and in order, and empty ones too. By
/// default it passes them over the task's [`links`].
pub trait Coordinator: Sized + 'static {
    /// Makes the coordinator.
    fn start(setup: &Setup) -> Result<Self>;

    /// Delivers a frame to a peer.
    fn send(&mut self, peer: Task, frame: &[u8]) -> Result {
        links::send(peer, frame);
        Ok(())
    }

    /// Puts the next frame in `frame` and returns its sender, or `None` when the time is up.
    fn receive(&mut self, timeout: Option<Duration>, frame: &mut Vec<u8>) -> Result<Option<Task>> {
        Ok(links::receive(timeout, frame))
    }

    /// Says how long after it formed the barrier may open with this many
    /// workers present. `None` leaves that to the settings.
    fn patience(&mut self, _present: u32) -> Option<Duration> {
        None
    }
}

/// What a plugin keeps between iterations, which decides how a job recovers.
/// A plugin must give the same variant every time.
pub enum State<'a> {
    /// It does not say, so a fault starts the job again from iteration 1.
    Unknown,
    /// Nothing but its loaded data.
    Stateless,
    /// This value, which goes into checkpoints and is replaced from them.
    Saved(&'a mut dyn Saved),
}

/// A value that can go into a checkpoint. Anything that can be a result is one.
pub trait Saved {
    /// Writes the value to the empty `out`.
    fn save(&self, out: &mut Vec<u8>);

    /// Replaces the value with one that `save` wrote.
    fn restore(&mut self, saved: &[u8]) -> Result;
}

impl<T: Encode + Decode> Saved for T {
    fn save(&self, out: &mut Vec<u8>) {
        self.to_buffer(out);
    }

    fn restore(&mut self, saved: &[u8]) -> Result {
        *self = T::from_bytes(saved)?;
        Ok(())
    }
}

/// How a job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Outcome {
    Succeeded,
    Failed,
    Interrupted,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Outcome::Succeeded => "succeeded",
            Outcome::Failed => "failed",
            Outcome::Interrupted => "interrupted",
        })
    }
}

/// The error of a [`Serializer::decode`] that would pass its limit.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad("the result is too large")
    }
}

impl std::error::Error for TooLarge {}
