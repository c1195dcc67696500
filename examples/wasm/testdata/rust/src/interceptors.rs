use std::time::Duration;

use guagua::{Draft, Interceptor, Level, Map, Outcome, Plugin, Result, Setup, State, Step, Task};

/// Multiplies each worker's sum by its number, adds the hooks so far to the
/// master's result, and halts in iteration 2.
pub fn editor() -> Plugin {
    Plugin::new("editor", "").interceptor::<Editor>()
}

struct Editor {
    hooks: Vec<String>,
}

impl Interceptor for Editor {
    fn start(_: &Setup) -> Result<Self> {
        Ok(Editor { hooks: Vec::new() })
    }

    fn before_application(&mut self, step: &Step) -> Result {
        self.hooks.push(format!("start {}", step.iteration));
        Ok(())
    }

    fn before_iteration(&mut self, step: &Step) -> Result {
        let last: i64 = step.master().read::<Map>()?.get("sum")?;
        self.hooks
            .push(format!("iteration {} from {last}", step.iteration));
        Ok(())
    }

    fn worker_result(&mut self, _: &Step, worker: Task, result: Draft) -> Result {
        let mut map: Map = result.read()?;
        map.set("sum", map.get::<u32>("sum")? * worker);
        result.replace(map);
        Ok(())
    }

    fn after_iteration(&mut self, step: &Step) -> Result {
        step.halt();
        if step.iteration < 2 {
            step.carry_on();
        }
        self.hooks
            .push(format!("halted {}", step.result().halted()));
        let mut map: Map = step.result().read()?;
        map.set("hooks", &self.hooks);
        step.result().replace(map);
        Ok(())
    }

    fn after_application(&mut self, _: &Step, outcome: Outcome) -> Result {
        guagua::log(
            Level::Warn,
            format_args!("the editor saw a job that {outcome}"),
        );
        Ok(())
    }

    fn state(&mut self) -> State<'_> {
        State::Saved(&mut self.hooks)
    }
}

/// Hangs its task at the iteration limit, so that the supervisor kills it.
pub fn freezer() -> Plugin {
    Plugin::new("freezer", "").interceptor::<Freezer>()
}

struct Freezer {
    limit: u64,
}

impl Interceptor for Freezer {
    fn start(setup: &Setup) -> Result<Self> {
        Ok(Freezer {
            limit: setup.iterations,
        })
    }

    fn after_iteration(&mut self, step: &Step) -> Result {
        crate::spin(match self.limit - u64::from(step.iteration) {
            0 => Duration::from_secs(20),
            1..8 => Duration::from_millis(100), // leaves time for a checkpoint
            _ => Duration::ZERO,
        });
        Ok(())
    }

    fn state(&mut self) -> State<'_> {
        State::Stateless
    }
}
