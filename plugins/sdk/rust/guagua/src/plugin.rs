//! What a module says of its plugins.

use crate::dispatch::{self, Kind, Start};
use crate::{Coordinator, Interceptor, Key, Map, Master, Serializer, Worker};

/// Makes the module hold these [`Plugin`]s. Use it once in a crate.
#[macro_export]
macro_rules! export {
    ($($plugin:expr),+ $(,)?) => {
        const _: () = {
            fn guagua_plugins() -> ::std::vec::Vec<$crate::Plugin> {
                ::std::vec![$($plugin),+]
            }

            #[unsafe(no_mangle)]
            extern "C" fn guagua_abi_1() {}

            #[unsafe(no_mangle)]
            extern "C" fn guagua_describe() {
                $crate::private::describe(guagua_plugins)
            }

            #[unsafe(no_mangle)]
            extern "C" fn guagua_start(plugin: usize, kind: u32) -> i32 {
                $crate::private::start(&guagua_plugins()[plugin], kind)
            }

            #[unsafe(no_mangle)]
            extern "C" fn guagua_call(hook: u32, iteration: u32, argument: i32) -> i32 {
                $crate::private::call(hook, iteration, argument)
            }

            #[unsafe(no_mangle)]
            extern "C" fn guagua_alloc(bytes: usize) -> *mut u64 {
                $crate::private::alloc(bytes)
            }
        };
    };
}

/// The form in which a worker reads its share of the input.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// Text, for [`Setup::each_line`](crate::Setup::each_line).
    Lines,
    /// Rows of numbers, for [`Setup::rows`](crate::Setup::rows).
    Table {
        /// What the label column holds, if there is one.
        label: Option<Label>,
        /// Whether each feature is scaled to a mean of 0 and a deviation of 1.
        standardise: bool,
    },
}

/// What a table's label column holds.
#[derive(Clone, Copy, Debug)]
pub enum Label {
    /// A number.
    Number,
    /// A class, which becomes an index into [`Table::classes`](crate::Table::classes).
    Class,
}

/// A name, options, and a type for each kind that the plugin can be.
#[must_use]
pub struct Plugin {
    manifest: Map,
    options: Vec<Map>,
    pub(crate) kinds: Vec<(Kind, Start)>,
}

impl Plugin {
    /// Starts a plugin. Its name has letters, digits, `-` and `_`, and its summary is one line.
    pub fn new(name: &str, summary: &str) -> Self {
        let manifest = Map::default().with("name", name).with("summary", summary);
        Plugin {
            manifest,
            options: Vec::new(),
            kinds: Vec::new(),
        }
    }

    /// Adds an option.
    pub fn option<T>(mut self, key: Key<T>) -> Self {
        self.options.push(key.manifest());
        self
    }

    /// Says how the worker reads its input.
    pub fn input(mut self, input: Input) -> Self {
        let need = match input {
            Input::Lines => Map::default().with("form", "lines"),
            Input::Table { label, standardise } => {
                let label = label.map(|label| match label {
                    Label::Number => "number",
                    Label::Class => "class",
                });
                Map::default()
                    .with("form", "table")
                    .with("label", label)
                    .with("standardise", standardise)
            }
        };
        self.manifest.set("input", need);
        self
    }

    /// Gives the master its own default for the iteration limit.
    pub fn iterations(mut self, limit: u32) -> Self {
        self.manifest.set("iterations", limit);
        self
    }

    /// Lets the plugin be a worker.
    pub fn worker<T: Worker>(self) -> Self {
        self.kind(Kind::Worker, dispatch::worker::<T>)
    }

    /// Lets the plugin be a master.
    pub fn master<T: Master>(self) -> Self {
        self.kind(Kind::Master, dispatch::master::<T>)
    }

    /// Lets the plugin be an interceptor.
    pub fn interceptor<T: Interceptor>(self) -> Self {
        self.kind(Kind::Interceptor, dispatch::interceptor::<T>)
    }

    /// Lets the plugin be a serializer.
    pub fn serializer<T: Serializer>(self) -> Self {
        self.kind(Kind::Serializer, dispatch::serializer::<T>)
    }

    /// Lets the plugin be a coordinator.
    pub fn coordinator<T: Coordinator>(self) -> Self {
        self.kind(Kind::Coordinator, dispatch::coordinator::<T>)
    }

    fn kind(mut self, kind: Kind, start: Start) -> Self {
        self.kinds.push((kind, start));
        self
    }

    pub(crate) fn into_manifest(self) -> Map {
        let kinds: Vec<_> = self.kinds.iter().map(|(kind, _)| kind.name()).collect();
        self.manifest
            .with("kinds", kinds)
            .with("options", self.options)
    }
}
