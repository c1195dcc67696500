//! Two-class logistic regression. In each iteration the workers evaluate one
//! set of weights on the host's vector kernels, and the master chooses the next.
//!
//!     make && guagua run plugin.wasm -i data.csv -D logistic-rust.l2=0.01

mod lbfgs;

use guagua::{
    Input, Key, Label, Level, Master, Plugin, Result, Results, Rows, Setup, State, Step, Table,
    Worker, vec,
};
use lbfgs::Lbfgs;

guagua::export!(
    Plugin::new("logistic-rust", "Logistic regression with two classes.")
        .option(L2)
        .option(TOLERANCE)
        .input(Input::Table {
            label: Some(Label::Class),
            standardise: true
        })
        .iterations(1000)
        .worker::<Evaluator>()
        .master::<Trainer>()
);

const L2: Key<f64> = Key::float(
    "logistic-rust.l2",
    "0",
    "The L2 penalty on the weights of the standardised features.",
)
.at_least("0");
const TOLERANCE: Key<f64> = Key::float(
    "logistic-rust.tolerance",
    "1e-8",
    "The fit has converged when no part of the gradient exceeds this.",
)
.at_least("0");

guagua::record! {
    /// The master's result.
    struct Trial {
        /// The weights to evaluate next, with the intercept last.
        weights: Vec<f64>,
        /// The mean loss of the best weights so far.
        loss: f64,
    }

    /// A worker's result: sums over its rows.
    struct Evaluation {
        rows: u64,
        loss: f64,
        gradient: Vec<f64>,
    }

    /// What the master keeps between iterations.
    struct Fit {
        optimiser: Lbfgs,
        /// The mean loss of the optimiser's best point, without the penalty.
        loss: f64,
    }

    /// The job's result. The probability of the second class is the sigmoid of
    /// the intercept plus the weights times the features, as they are in the input.
    struct Model {
        classes: Vec<String>,
        intercept: f64,
        weights: Vec<f64>,
        loss: f64,
        rows: u64,
        converged: bool,
    }
}

/// How many features make a run of rows, which stays in the cache between its two products.
const RUN_FLOATS: usize = 1536;

struct Evaluator {
    rows: Rows,
    /// For each row of a block, its probability less its label.
    residuals: Vec<f64>,
}

impl Worker for Evaluator {
    type Input = Trial;
    type Output = Evaluation;

    fn start(setup: &Setup) -> Result<Self> {
        Ok(Evaluator {
            rows: setup.rows()?,
            residuals: Vec::new(),
        })
    }

    fn compute(&mut self, _step: &Step, mut trial: Trial) -> Result<Evaluation> {
        let width = self.rows.width();
        if trial.weights.is_empty() {
            trial.weights = vec![0.0; width + 1];
        } else if trial.weights.len() != width + 1 {
            return Err(format!("the master did not send {} weights", width + 1).into());
        }
        let (weights, intercept) = (&trial.weights[..width], trial.weights[width]);
        let run = (RUN_FLOATS / width.max(1)).max(8);

        let mut sums = Evaluation {
            gradient: vec![0.0; width + 1],
            ..Evaluation::default()
        };
        self.rows.each_block(|block| {
            self.residuals.resize(block.rows, 0.0);
            let mut loss = 0.0; // summing by block keeps rounding errors small
            let runs = self.residuals.chunks_mut(run).zip(block.labels.chunks(run));
            for (i, (residuals, labels)) in runs.enumerate() {
                let rows = &block.features[i * run * width..][..labels.len() * width];
                vec::row_dots(residuals, rows, weights);
                loss += vec::log_loss(residuals, labels, intercept);
                vec::accumulate(&mut sums.gradient[..width], rows, residuals);
            }
            sums.gradient[width] += vec::sum(&self.residuals);
            sums.loss += loss;
            sums.rows += block.rows as u64;
        });
        Ok(sums)
    }

    fn state(&mut self) -> State<'_> {
        State::Stateless
    }
}

struct Trainer {
    table: Table,
    l2: f64,
    tolerance: f64,
    fit: Fit,
}

impl Master for Trainer {
    type Input = Evaluation;
    type Output = Trial;

    fn start(setup: &Setup) -> Result<Self> {
        let table = setup.table()?.clone();
        if table.classes.len() != 2 {
            let (label, n) = (&table.label, table.classes.len());
            return Err(format!(
                "it needs two classes, but column {label} has {n}: choose another with --label"
            )
            .into());
        }
        Ok(Trainer {
            l2: setup.option(L2)?,
            tolerance: setup.option(TOLERANCE)?,
            fit: Fit {
                optimiser: Lbfgs::new(table.features.len() + 1),
                loss: 0.0,
            },
            table,
        })
    }

    fn compute(&mut self, step: &Step, results: Results<Evaluation>) -> Result<Trial> {
        let total = add_up(results, self.table.features.len() + 1)?;
        // Sums over some of the rows would mislead the optimiser, so after a
        // partial barrier the same weights are tried again.
        if total.rows == self.table.rows {
            self.observe(total);
            guagua::metric("loss", self.fit.loss);
        }
        if self.separated() || self.fit.optimiser.converged(self.tolerance) {
            step.halt();
        }
        Ok(Trial {
            weights: self.fit.optimiser.next().to_vec(),
            loss: self.fit.loss,
        })
    }

    fn finish(&mut self, step: &Step) -> Result {
        let best = self
            .fit
            .optimiser
            .best()
            .ok_or("no iteration had the results of every worker")?;
        let mut model = Model {
            classes: self.table.classes.clone(),
            intercept: best[best.len() - 1],
            weights: Vec::new(),
            loss: self.fit.loss,
            rows: self.table.rows,
            converged: !self.separated() && self.fit.optimiser.converged(self.tolerance),
        };
        for (feature, weight) in self.table.features.iter().zip(best) {
            let weight = if feature.deviation > 0.0 {
                weight / feature.deviation
            } else {
                0.0
            };
            model.intercept -= weight * feature.mean;
            model.weights.push(weight);
        }
        if self.separated() {
            guagua::log(
                Level::Warn,
                "the classes are separable, so no finite weights are best: set logistic-rust.l2",
            );
        } else if !model.converged {
            guagua::log(
                Level::Warn,
                "the fit has not converged: allow more iterations with -c",
            );
        }
        step.result().replace(model);
        Ok(())
    }

    fn state(&mut self) -> State<'_> {
        State::Saved(&mut self.fit)
    }
}

impl Trainer {
    /// Shows the optimiser the mean loss and its gradient, with the penalty added.
    fn observe(&mut self, total: Evaluation) {
        let rows = total.rows as f64;
        let loss = total.loss / rows;
        let mut objective = loss;
        let mut gradient: Vec<_> = total.gradient.iter().map(|sum| sum / rows).collect();
        let penalised = &self.fit.optimiser.next()[..self.table.features.len()];
        for (slope, weight) in gradient.iter_mut().zip(penalised) {
            objective += self.l2 / 2.0 * weight * weight;
            *slope += self.l2 * weight;
        }
        if self.fit.optimiser.observe(objective, gradient) {
            self.fit.loss = loss;
        }
    }

    /// Reports whether the weights would grow for ever. A row in the wrong
    /// class costs at least ln 2, so a smaller total means that there is none.
    fn separated(&self) -> bool {
        let total = self.fit.loss * self.table.rows as f64;
        self.l2 == 0.0 && self.fit.optimiser.best().is_some() && total < std::f64::consts::LN_2
    }
}

fn add_up(results: Results<Evaluation>, weights: usize) -> Result<Evaluation> {
    let mut total = Evaluation {
        gradient: vec![0.0; weights],
        ..Evaluation::default()
    };
    for result in results {
        let (worker, sums) = result?;
        if sums.gradient.len() != weights {
            return Err(
                format!("the result of worker {worker} is not for {weights} weights").into(),
            );
        }
        total.rows += sums.rows;
        total.loss += sums.loss;
        vec::add(&mut total.gradient, &sums.gradient);
    }
    Ok(total)
}
