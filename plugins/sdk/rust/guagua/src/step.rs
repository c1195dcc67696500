//! What a plugin sees of the iteration in hand.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::abi::{self, Slot};
use crate::{Decode, Encode, Result, Task};

/// Opens the results of one iteration to a worker, a master or an interceptor.
#[non_exhaustive]
pub struct Step {
    /// Counts from 1. Outside an iteration it is the last completed.
    pub iteration: u32,
}

impl Step {
    /// Returns the master's latest result, which is empty before the first.
    pub fn master(&self) -> View<'_> {
        View {
            slot: Slot::Master,
            step: PhantomData,
        }
    }

    /// Returns this task's own result.
    pub fn result(&self) -> Draft<'_> {
        self.draft(Slot::Result)
    }

    /// On the master, ends the job after this iteration. On a worker, votes to.
    pub fn halt(&self) {
        abi::set_halt(1);
    }

    /// Clears the halt flag of this task's result.
    pub fn carry_on(&self) {
        abi::set_halt(0);
    }

    pub(crate) fn draft(&self, slot: Slot) -> Draft<'_> {
        Draft(View {
            slot,
            step: PhantomData,
        })
    }

    pub(crate) fn results<T>(&self) -> Results<'_, T> {
        Results(PhantomData)
    }
}

/// A result that can be read.
pub struct View<'a> {
    slot: Slot,
    step: PhantomData<&'a Step>,
}

impl View<'_> {
    /// Reads the result as a `T`. An empty one gives the default.
    pub fn read<T: Decode>(&self) -> Result<T> {
        let whose = match self.slot {
            Slot::Master => "the master's",
            Slot::Worker => "a worker's",
            _ => "this task's",
        };
        self.slot
            .load()
            .map_err(|cause| format!("{whose} result: {cause}").into())
    }

    /// Returns its size in bytes.
    pub fn size(&self) -> usize {
        self.slot.len()
    }

    /// Returns its halt flag.
    pub fn halted(&self) -> bool {
        abi::halted(self.slot) != 0
    }
}

/// A result that can be read, as a [`View`] can, and replaced.
pub struct Draft<'a>(View<'a>);

impl Draft<'_> {
    /// Replaces the result, and leaves its halt flag as it is.
    pub fn replace(&self, value: impl Encode) {
        self.0.slot.store(&value);
    }
}

impl<'a> Deref for Draft<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.0
    }
}

/// The workers' numbers and results, in worker order.
///
/// When a fault takes the job back, they end early and what the master returns
/// is discarded. So do not panic if there are none.
pub struct Results<'a, T>(PhantomData<(&'a Step, T)>);

impl<T> Results<'_, T> {
    /// Reports whether the worker whose result `next` has just returned voted to halt.
    pub fn voted(&self) -> bool {
        abi::halted(Slot::Worker) != 0
    }
}

impl<T: Decode> Iterator for Results<'_, T> {
    type Item = Result<(Task, T)>;

    fn next(&mut self) -> Option<Self::Item> {
        let worker = abi::next_result();
        (worker != 0).then(|| match Slot::Worker.load() {
            Ok(result) => Ok((worker, result)),
            Err(cause) => Err(format!("the result of worker {worker}: {cause}").into()),
        })
    }
}
