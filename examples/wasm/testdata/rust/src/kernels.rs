//! A master that calls each kernel once.

use guagua::{Map, Master, Plugin, Result, Results, Setup, Step, vec};

pub fn plugin() -> Plugin {
    Plugin::new("kernels", "").iterations(1).master::<Kernels>()
}

struct Kernels;

impl Master for Kernels {
    type Input = ();
    type Output = Map;

    fn start(_: &Setup) -> Result<Self> {
        Ok(Kernels)
    }

    fn compute(&mut self, _: &Step, _: Results<()>) -> Result<Map> {
        let rows = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        let mut answers = Map::default();
        let mut try_on = |key, kernel: &dyn Fn(&mut [f64])| {
            let mut dst = [1.0, 2.0, 3.0];
            kernel(&mut dst);
            answers.set(key, &dst[..]);
        };
        try_on("row_dots", &|dst| vec::row_dots(dst, &rows, &[10.0, 1.0]));
        try_on("accumulate", &|dst| {
            vec::accumulate(dst, &rows, &[10.0, 1.0])
        });
        try_on("add", &|dst| vec::add(dst, &rows[3..]));
        try_on("sum", &|dst| dst[0] = vec::sum(&rows));
        try_on("exp", &|dst| vec::exp(dst, &rows[3..]));
        try_on("log", &|dst| vec::log(dst, &rows[3..]));
        try_on("log_loss", &|dst| {
            dst[2] = vec::log_loss(&mut dst[..2], &[0.0, 1.0], -1.0)
        });
        // The import `log` must not take the place of the mathematical library's.
        try_on("ln", &|dst| dst[0] = std::hint::black_box(2.0f64).ln());

        let mut product = [0.0; 3];
        vec::mat_mul(&mut product, &[10.0, 1.0], &rows.map(|x| x as f32), 1, 2, 3);
        answers.set("mat_mul", &product[..]);

        let (mut index, mut distance) = ([0; 3], [0.0; 3]);
        vec::nearest(&mut index, &mut distance, &rows, &[5.0, 5.0, 0.0, 0.0], 2);
        answers.set("index", &index[..]);
        answers.set("distance", &distance[..]);
        Ok(answers)
    }
}
