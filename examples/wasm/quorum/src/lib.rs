//! A coordinator that does not wait for stragglers. The barrier opens once it
//! has stood for `quorum.wait` and `quorum.percent` of the workers are present.
//! Only workers that keep no state are ever left behind.
//!
//!     make && guagua run ping --workers 4 -D guagua.coordinator=plugin.wasm -D quorum.wait=50ms

use std::time::Duration;

use guagua::{Coordinator, Key, Plugin, Result, Setup};

guagua::export!(
    Plugin::new(
        "quorum",
        "Opens the barrier when enough workers are present."
    )
    .option(PERCENT)
    .option(WAIT)
    .coordinator::<Quorum>()
);

const PERCENT: Key<i64> = Key::int(
    "quorum.percent",
    "75",
    "The percentage of the workers that must be present.",
)
.at_least("1")
.at_most("100");
const WAIT: Key<Duration> = Key::duration(
    "quorum.wait",
    "1s",
    "How long each barrier waits for all of the workers.",
)
.at_least("1");

struct Quorum {
    enough: u32,
    wait: Duration,
}

// `send` and `receive` keep their defaults, which pass frames over the task's links.
impl Coordinator for Quorum {
    fn start(setup: &Setup) -> Result<Self> {
        let percent = u32::try_from(setup.option(PERCENT)?)?;
        Ok(Quorum {
            enough: (setup.workers * percent).div_ceil(100),
            wait: setup.option(WAIT)?,
        })
    }

    fn patience(&mut self, present: u32) -> Option<Duration> {
        (present >= self.enough).then_some(self.wait)
    }
}
