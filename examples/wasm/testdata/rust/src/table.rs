//! A worker that emits its rows.

use guagua::{Input, Label, Plugin, Result, Rows, Setup, Step, Worker};

pub fn plugin() -> Plugin {
    let input = Input::Table {
        label: Some(Label::Number),
        standardise: false,
    };
    Plugin::new("table", "").input(input).worker::<Copier>()
}

struct Copier(Rows);

impl Worker for Copier {
    type Input = ();
    type Output = ();

    fn start(setup: &Setup) -> Result<Self> {
        setup.rows().map(Copier)
    }

    fn compute(&mut self, _: &Step, (): ()) -> Result {
        Ok(())
    }

    fn finish(&mut self, _: &Step) -> Result {
        self.0.each_block(|block| {
            for (row, label) in block.features.chunks(self.0.width()).zip(block.labels) {
                guagua::emit(format_args!("{row:?} {label}"));
            }
        });
        Ok(())
    }
}
