//! make && guagua run ping -D guagua.master.intercepters=plugin.wasm

use guagua::{Interceptor, Level, Outcome, Plugin, Result, Setup, State, Step};

guagua::export!(
    Plugin::new("my-plugin", "Measures results, and says how the job ended.")
        .interceptor::<Watcher>()
);

struct Watcher;

impl Interceptor for Watcher {
    fn start(_setup: &Setup) -> Result<Self> {
        Ok(Watcher)
    }

    fn after_iteration(&mut self, step: &Step) -> Result {
        guagua::metric("result_bytes", step.result().size() as f64);
        Ok(())
    }

    fn after_application(&mut self, step: &Step, outcome: Outcome) -> Result {
        guagua::log(
            Level::Info,
            format!(
                "the job has ended: outcome={outcome} iterations={}",
                step.iteration
            ),
        );
        Ok(())
    }

    fn state(&mut self) -> State<'_> {
        State::Stateless
    }
}
