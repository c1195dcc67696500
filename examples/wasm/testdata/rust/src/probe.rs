//! Reports its setup and what the host offers, or fails as it is told to.

use std::time::Duration;

use guagua::{Key, Map, Master, Plugin, Result, Results, Setup, State, Step, Worker, vec};

const INT: Key<i64> = Key::int("probe.int", "-1", "").at_least("-5").at_most("5");
const FLOAT: Key<f64> = Key::float("probe.float", "2", "");
const BOOL: Key<bool> = Key::bool("probe.bool", "false", "");
const TEXT: Key<String> = Key::text("probe.text", "", "");
const LIST: Key<Vec<String>> = Key::list("probe.list", "", "");
const DURATION: Key<Duration> = Key::duration("probe.duration", "2s", "");
const SIZE: Key<u64> = Key::size("probe.size", "1KiB", "");
const FAULT: Key<String> =
    Key::text("probe.fault", "none", "").one_of(&["none", "panic", "length", "option", "table"]);

pub fn plugin() -> Plugin {
    Plugin::new("probe", "")
        .option(INT)
        .option(FLOAT)
        .option(BOOL)
        .option(TEXT)
        .option(LIST)
        .option(DURATION)
        .option(SIZE)
        .option(FAULT)
        .worker::<Voter>()
        .master::<Probe>()
}

/// Only the first worker votes to halt.
struct Voter(bool);

impl Worker for Voter {
    type Input = Map;
    type Output = Vec<f64>;

    fn start(setup: &Setup) -> Result<Self> {
        Ok(Voter(setup.task == 1))
    }

    fn compute(&mut self, step: &Step, _: Map) -> Result<Vec<f64>> {
        if self.0 {
            step.halt();
        }
        Ok(vec![guagua::random_f64()])
    }

    fn state(&mut self) -> State<'_> {
        State::Stateless
    }
}

struct Probe(Map);

impl Master for Probe {
    type Input = Vec<f64>;
    type Output = Map;

    fn start(setup: &Setup) -> Result<Self> {
        match setup.option(FAULT)?.as_str() {
            "panic" => explode(),
            "length" => vec::row_dots(&mut [0.0; 2], &[0.0; 5], &[0.0; 3]),
            "option" => _ = setup.option(Key::int("probe.other", "0", ""))?,
            "table" => _ = setup.table()?,
            _ => {}
        }
        let mut options = Map::default();
        options.set("int", setup.option(INT)?);
        options.set("float", setup.option(FLOAT)?);
        options.set("bool", setup.option(BOOL)?);
        options.set("text", setup.option(TEXT)?);
        options.set("list", setup.option(LIST)?);
        options.set("seconds", setup.option(DURATION)?.as_secs_f64());
        options.set("size", setup.option(SIZE)?);
        let mut report = Map::default();
        report.set("options", options);
        report.set("job", &setup.job);
        report.set("workers", setup.workers);
        report.set("iterations", setup.iterations);
        Ok(Probe(report))
    }

    fn compute(&mut self, _: &Step, mut results: Results<Vec<f64>>) -> Result<Map> {
        let (mut draws, mut votes) = (Vec::new(), Vec::new());
        while let Some(result) = results.next() {
            draws.extend(result?.1);
            votes.push(results.voted());
        }
        self.0.set("draws", draws);
        self.0.set("votes", votes);
        self.0.set("memory", guagua::memory_used());
        self.0.set("process", guagua::process_memory());
        Ok(self.0.clone())
    }
}

#[inline(never)]
fn explode() {
    panic!("the probe has exploded");
}
