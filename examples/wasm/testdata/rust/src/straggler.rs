//! A worker whose result is a sum of 1. The first worker is slow in iteration 2.

use std::time::Duration;

use guagua::{Key, Plugin, Result, Setup, State, Step, Worker};

const DELAY: Key<Duration> = Key::duration("straggler.delay", "0", "How slow.");

pub fn plugin() -> Plugin {
    Plugin::new("straggler", "")
        .option(DELAY)
        .worker::<Straggler>()
}

guagua::record! {
    struct Sum {
        sum: i64,
    }
}

struct Straggler(Duration);

impl Worker for Straggler {
    type Input = ();
    type Output = Sum;

    fn start(setup: &Setup) -> Result<Self> {
        Ok(Straggler(if setup.task == 1 {
            setup.option(DELAY)?
        } else {
            Duration::ZERO
        }))
    }

    fn compute(&mut self, step: &Step, (): ()) -> Result<Sum> {
        if step.iteration == 2 {
            crate::spin(self.0);
        }
        Ok(Sum { sum: 1 })
    }

    fn state(&mut self) -> State<'_> {
        State::Stateless
    }
}
