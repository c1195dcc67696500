//! make && guagua run plugin.wasm -i numbers.txt --workers 2 -c 10
//!
//! Each worker adds its numbers to the last sum, and the master adds up the workers.

use guagua::{Input, Key, Master, Plugin, Result, Results, Setup, State, Step, Worker};

guagua::export!(
    Plugin::new("my-plugin", "A running sum of one number on each line.")
        .option(LIMIT)
        .input(Input::Lines)
        .worker::<Share>()
        .master::<Total>()
);

const LIMIT: Key<i64> = Key::int(
    "my-plugin.limit",
    "1000000",
    "The job halts when the sum passes this.",
);

guagua::record! {
    struct Sum {
        sum: i64,
    }
}

fn add(a: i64, b: i64) -> Result<i64> {
    Ok(a.checked_add(b).ok_or("the sum does not fit in 64 bits")?)
}

struct Share(i64);

impl Worker for Share {
    type Input = Sum;
    type Output = Sum;

    fn start(setup: &Setup) -> Result<Self> {
        let mut share = 0;
        setup.each_line(|line| {
            let line = line.trim();
            if !line.is_empty() {
                let number = line
                    .parse()
                    .map_err(|_| format!("\"{line:.40}\" is not a whole number of 64 bits"))?;
                share = add(share, number)?;
            }
            Ok(())
        })?;
        Ok(Share(share))
    }

    fn compute(&mut self, _step: &Step, last: Sum) -> Result<Sum> {
        Ok(Sum {
            sum: add(last.sum, self.0)?,
        })
    }

    fn state(&mut self) -> State<'_> {
        State::Stateless
    }
}

struct Total {
    limit: i64,
}

impl Master for Total {
    type Input = Sum;
    type Output = Sum;

    fn start(setup: &Setup) -> Result<Self> {
        Ok(Total {
            limit: setup.option(LIMIT)?,
        })
    }

    fn compute(&mut self, step: &Step, results: Results<Sum>) -> Result<Sum> {
        let mut sum = 0;
        for result in results {
            let (_worker, result) = result?;
            sum = add(sum, result.sum)?;
        }
        if sum > self.limit {
            step.halt();
        }
        Ok(Sum { sum })
    }

    fn state(&mut self) -> State<'_> {
        State::Stateless
    }
}
