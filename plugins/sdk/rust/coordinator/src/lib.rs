//! make && guagua run ping -D guagua.coordinator=plugin.wasm

use guagua::{Coordinator, Plugin, Result, Setup, Task, links};

guagua::export!(
    Plugin::new("my-plugin", "Counts the bytes that each task sends.").coordinator::<Metered>()
);

struct Metered {
    sent: u64,
}

// `receive` keeps its default, which takes frames from the task's links.
impl Coordinator for Metered {
    fn start(_setup: &Setup) -> Result<Self> {
        Ok(Metered { sent: 0 })
    }

    fn send(&mut self, peer: Task, frame: &[u8]) -> Result {
        self.sent += frame.len() as u64;
        guagua::metric("bytes_sent", self.sent as f64);
        links::send(peer, frame);
        Ok(())
    }
}
