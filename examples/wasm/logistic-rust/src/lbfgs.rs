//! L-BFGS with a backtracking line search, for a smooth convex function that
//! the caller evaluates at one point at a time.

/// How many moves the estimate of curvature remembers.
const MEMORY: usize = 20;
/// The part of the decrease that the slope promises which a step must achieve.
const SUFFICIENT: f64 = 1e-4;
/// Values that differ by this fraction may differ by rounding alone.
const ROUNDING: f64 = 1e-13;

guagua::record! {
    /// The optimiser's whole state, so that it can go into a checkpoint.
    pub struct Lbfgs {
        next: Vec<f64>,
        best: Option<Point>,
        history: Vec<Move>,
    }

    struct Point {
        x: Vec<f64>,
        value: f64,
        gradient: Vec<f64>,
    }

    /// A step `s`, and the change `y` that it made to the gradient.
    struct Move {
        s: Vec<f64>,
        y: Vec<f64>,
    }
}

impl Lbfgs {
    /// Starts at the origin.
    pub fn new(dimensions: usize) -> Self {
        Lbfgs {
            next: vec![0.0; dimensions],
            ..Lbfgs::default()
        }
    }

    /// Returns the point to evaluate.
    pub fn next(&self) -> &[f64] {
        &self.next
    }

    pub fn best(&self) -> Option<&[f64]> {
        self.best.as_ref().map(|best| &best.x[..])
    }

    pub fn converged(&self, tolerance: f64) -> bool {
        self.best
            .as_ref()
            .is_some_and(|best| best.gradient.iter().all(|g| g.abs() <= tolerance))
    }

    /// Takes the value and gradient at `next`, and reports whether that is the new best point.
    pub fn observe(&mut self, value: f64, gradient: Vec<f64>) -> bool {
        if let Some(best) = &self.best {
            let (s, y) = (
                difference(&self.next, &best.x),
                difference(&gradient, &best.gradient),
            );
            let enough =
                best.value + SUFFICIENT * dot(&best.gradient, &s) + ROUNDING * best.value.abs();
            if value > enough || value.is_nan() {
                add_scaled(&mut self.next, -0.5, &s);
                return false;
            }
            self.remember(Move { s, y });
        }
        let next = difference(&self.next, &self.newton_step(&gradient));
        let x = std::mem::replace(&mut self.next, next);
        self.best = Some(Point { x, value, gradient });
        true
    }

    fn remember(&mut self, latest: Move) {
        if dot(&latest.s, &latest.y) > 0.0 {
            self.history.push(latest);
        }
        if self.history.len() > MEMORY {
            self.history.remove(0);
        }
    }

    /// Multiplies the gradient by the estimate of the inverse Hessian.
    fn newton_step(&self, gradient: &[f64]) -> Vec<f64> {
        let mut step = gradient.to_vec();
        let mut alphas = Vec::new();
        for Move { s, y } in self.history.iter().rev() {
            let alpha = dot(s, &step) / dot(s, y);
            add_scaled(&mut step, -alpha, y);
            alphas.push(alpha);
        }
        if let Some(Move { s, y }) = self.history.last() {
            let scale = dot(s, y) / dot(y, y);
            step.iter_mut().for_each(|x| *x *= scale);
        }
        for (Move { s, y }, alpha) in self.history.iter().zip(alphas.iter().rev()) {
            let beta = dot(y, &step) / dot(s, y);
            add_scaled(&mut step, alpha - beta, s);
        }
        step
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn add_scaled(to: &mut [f64], scale: f64, x: &[f64]) {
    to.iter_mut().zip(x).for_each(|(to, x)| *to += scale * x);
}
