//! Turns values into results.

use std::collections::BTreeMap;

use crate::msgpack::{Element, Token, Writer};

/// A value that can be a result, or part of one.
///
/// Slices of `f64`, `f32`, `i64` and `i32` become typed arrays, and those of `u8` bytes.
pub trait Encode {
    /// Writes exactly one value.
    fn encode(&self, out: &mut Writer);

    /// Replaces what `buffer` holds with this value as a result.
    fn to_buffer(&self, buffer: &mut Vec<u8>) {
        self.encode(&mut Writer::new(buffer));
    }

    #[doc(hidden)]
    fn encode_slice(items: &[Self], out: &mut Writer)
    where
        Self: Sized,
    {
        out.token(Token::Array(items.len()));
        items.iter().for_each(|item| item.encode(out));
    }
}

/// Gives the token of each scalar, and that of a slice's bytes where it has one.
macro_rules! scalars {
    ($($type:ty: $token:expr $(, $slice:expr)?;)*) => {$(
        impl Encode for $type {
            fn encode(&self, out: &mut Writer) {
                out.token($token(*self));
            }

            $(fn encode_slice(items: &[Self], out: &mut Writer) {
                // SAFETY: numbers have no padding. WebAssembly is little-endian, as results are.
                let bytes = unsafe { std::slice::from_raw_parts(items.as_ptr().cast::<u8>(), size_of_val(items)) };
                out.token($slice(bytes));
            })?
        }
    )*};
}

scalars! {
    (): |()| Token::Nil;
    bool: Token::Bool;
    f64: Token::F64, |bytes| Token::Typed(Element::F64, bytes);
    f32: Token::F32, |bytes| Token::Typed(Element::F32, bytes);
    i64: int, |bytes| Token::Typed(Element::I64, bytes);
    i32: int, |bytes| Token::Typed(Element::I32, bytes);
    i16: int;
    i8: int;
    u64: Token::from;
    u32: int;
    u16: int;
    u8: int, Token::Bin;
    usize: |n| Token::from(n as u64);
}

fn int(n: impl Into<i64>) -> Token<'static> {
    Token::Int(n.into())
}

impl Encode for str {
    fn encode(&self, out: &mut Writer) {
        out.token(Token::Str(self));
    }
}

impl Encode for String {
    fn encode(&self, out: &mut Writer) {
        self.as_str().encode(out);
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, out: &mut Writer) {
        T::encode_slice(self, out);
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, out: &mut Writer) {
        T::encode_slice(self, out);
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, out: &mut Writer) {
        T::encode(self, out);
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, out: &mut Writer) {
        match self {
            Some(value) => value.encode(out),
            None => out.token(Token::Nil),
        }
    }
}

impl<T: Encode> Encode for BTreeMap<String, T> {
    fn encode(&self, out: &mut Writer) {
        entries(self.iter(), out);
    }
}

pub fn entries<'a, T: Encode + 'a>(
    entries: impl ExactSizeIterator<Item = (&'a String, &'a T)>,
    out: &mut Writer,
) {
    out.token(Token::Map(entries.len()));
    for (key, value) in entries {
        key.encode(out);
        value.encode(out);
    }
}
