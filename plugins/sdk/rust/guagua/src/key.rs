//! A plugin's options.

use std::marker::PhantomData;
use std::time::Duration;

use crate::Map;

/// An option whose values are of type `T`.
///
/// Declare it as a constant, give it to [`Plugin::option`](crate::Plugin::option)
/// and read it with [`Setup::option`](crate::Setup::option). Its name should
/// start with the plugin's. Defaults and bounds are written as a user would.
pub struct Key<T> {
    pub(crate) name: &'static str,
    kind: &'static str,
    default: &'static str,
    summary: &'static str,
    min: Option<&'static str>,
    max: Option<&'static str>,
    choices: &'static [&'static str],
    value: PhantomData<T>,
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $kind:ident: $type:ty;)*) => {$(
        impl Key<$type> {
            $(#[$doc])*
            pub const fn $kind(name: &'static str, default: &'static str, summary: &'static str) -> Self {
                let kind = stringify!($kind);
                Key { name, kind, default, summary, min: None, max: None, choices: &[], value: PhantomData }
            }
        }
    )*};
}

constructors! {
    /// Declares a whole number.
    int: i64;
    /// Declares a finite number.
    float: f64;
    /// Declares true or false.
    bool: bool;
    /// Declares a string.
    text: String;
    /// Declares strings separated by commas.
    list: Vec<String>;
    /// Declares a time, written as milliseconds or with a unit: `40s`.
    duration: Duration;
    /// Declares a number of bytes, written as MiB or with a unit: `2GiB`.
    size: u64;
}

impl Key<String> {
    /// Allows only these values.
    pub const fn one_of(self, choices: &'static [&'static str]) -> Self {
        Key { choices, ..self }
    }
}

impl<T> Key<T> {
    /// Sets a lower bound.
    pub const fn at_least(self, bound: &'static str) -> Self {
        Key {
            min: Some(bound),
            ..self
        }
    }

    /// Sets an upper bound.
    pub const fn at_most(self, bound: &'static str) -> Self {
        Key {
            max: Some(bound),
            ..self
        }
    }

    pub(crate) fn manifest(&self) -> Map {
        Map::default()
            .with("key", self.name)
            .with("type", self.kind)
            .with("default", self.default)
            .with("summary", self.summary)
            .with("min", self.min)
            .with("max", self.max)
            .with("choices", self.choices)
    }
}
