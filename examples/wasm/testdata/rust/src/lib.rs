//! Plugins that test what the examples leave out of the SDK.

mod codec;
mod interceptors;
mod kernels;
mod probe;
mod straggler;
mod table;

use std::time::Duration;

guagua::export!(
    codec::plugin(),
    interceptors::editor(),
    interceptors::freezer(),
    kernels::plugin(),
    probe::plugin(),
    straggler::plugin(),
    table::plugin(),
);

fn spin(time: Duration) {
    let start = guagua::clock();
    while guagua::clock() - start < time {}
}
