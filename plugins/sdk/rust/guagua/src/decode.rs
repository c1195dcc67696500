//! Turns results into values.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::msgpack::{Element, Reader, Token};
use crate::record;
use crate::{Error, Result};

/// A value that can be read from a result, or from part of one.
///
/// Nil, and no result at all, give the default. A number goes into any integer
/// type that holds it exactly, and is rounded into any float type whose range
/// covers it. Typed and plain arrays go into any `Vec` that takes their elements.
pub trait Decode: Default {
    /// Whether a record needs the key of a field of this type.
    #[doc(hidden)]
    const REQUIRED: bool = true;

    /// Reads the value that starts with `first`, which is not nil.
    fn decode<'a>(first: Token<'a>, rest: &mut Reader<'a>) -> Result<Self>;

    /// Reads the next value.
    fn read(from: &mut Reader) -> Result<Self> {
        match from.token()? {
            Token::Nil => Ok(Self::default()),
            first => Self::decode(first, from),
        }
    }

    /// Reads a whole result.
    fn from_bytes(result: &[u8]) -> Result<Self> {
        if result.is_empty() {
            Ok(Self::default())
        } else {
            Self::read(&mut Reader::new(result))
        }
    }

    /// Copies an array whose elements have this very type.
    #[doc(hidden)]
    fn copy_array(_array: Token) -> Option<Vec<Self>> {
        None
    }
}

fn mismatch(wanted: &str, found: Token) -> Error {
    format!("expected {wanted}, but found {found}").into()
}

/// Gives each number's conversion, and the token whose bytes a `Vec` of it can copy.
macro_rules! numbers {
    ($($type:ty: $convert:expr $(, $array:pat => $bytes:ident)?;)*) => {$(
        impl Decode for $type {
            fn decode(first: Token, _: &mut Reader) -> Result<Self> {
                $convert(first).ok_or_else(|| mismatch(concat!("a number that fits ", stringify!($type)), first))
            }

            $(fn copy_array(array: Token) -> Option<Vec<Self>> {
                let $array = array else { return None };
                let length = $bytes.len() / size_of::<Self>();
                let mut items = Vec::<Self>::with_capacity(length);
                // SAFETY: the copy fills the new items, and any bits are a valid number.
                unsafe {
                    items.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping($bytes.as_ptr(), length * size_of::<Self>());
                    items.set_len(length);
                }
                Some(items)
            })?
        }
    )*};
}

numbers! {
    f64: float64, Token::Typed(Element::F64, bytes) => bytes;
    f32: float32, Token::Typed(Element::F32, bytes) => bytes;
    i64: integer, Token::Typed(Element::I64, bytes) => bytes;
    i32: integer, Token::Typed(Element::I32, bytes) => bytes;
    i16: integer;
    i8: integer;
    u64: integer;
    u32: integer;
    u16: integer;
    u8: integer, Token::Bin(bytes) => bytes;
    usize: integer;
}

fn float64(token: Token) -> Option<f64> {
    match token {
        Token::F64(x) => Some(x),
        Token::F32(x) => Some(x.into()),
        Token::Int(n) => Some(n as f64),
        Token::Uint(n) => Some(n as f64),
        _ => None,
    }
}

fn float32(token: Token) -> Option<f32> {
    float64(token)
        .filter(|&x| x.is_finite() == (x as f32).is_finite())
        .map(|x| x as f32)
}

fn integer<T: TryFrom<i128>>(token: Token) -> Option<T> {
    let wide = match token {
        Token::Int(n) => n.into(),
        Token::Uint(n) => n.into(),
        _ => float64(token).filter(|x| x.fract() == 0.0)? as i128,
    };
    T::try_from(wide).ok()
}

/// Skips any value.
impl Decode for () {
    fn decode<'a>(first: Token<'a>, rest: &mut Reader<'a>) -> Result {
        rest.skip(first)
    }
}

impl Decode for bool {
    fn decode(first: Token, _: &mut Reader) -> Result<Self> {
        let Token::Bool(b) = first else {
            return Err(mismatch("true or false", first));
        };
        Ok(b)
    }
}

impl Decode for String {
    fn decode(first: Token, _: &mut Reader) -> Result<Self> {
        let Token::Str(text) = first else {
            return Err(mismatch("a string", first));
        };
        Ok(text.into())
    }
}

/// Reads whole milliseconds, as the host gives a duration.
impl Decode for Duration {
    fn decode<'a>(first: Token<'a>, rest: &mut Reader<'a>) -> Result<Self> {
        u64::decode(first, rest).map(Duration::from_millis)
    }
}

impl<T: Decode> Decode for Option<T> {
    const REQUIRED: bool = false;

    fn decode<'a>(first: Token<'a>, rest: &mut Reader<'a>) -> Result<Self> {
        T::decode(first, rest).map(Some)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode<'a>(first: Token<'a>, rest: &mut Reader<'a>) -> Result<Self> {
        if let Some(items) = T::copy_array(first) {
            return Ok(items);
        }
        let at = |(i, item): (usize, Result<T>)| {
            item.map_err(|cause| format!("element {i}: {cause}").into())
        };
        match first {
            Token::Array(n) => (0..n).map(|_| T::read(rest)).enumerate().map(at).collect(),
            Token::Typed(element, bytes) => element
                .tokens(bytes)
                .map(|t| T::decode(t, rest))
                .enumerate()
                .map(at)
                .collect(),
            _ => Err(mismatch("an array", first)),
        }
    }
}

impl<T: Decode> Decode for BTreeMap<String, T> {
    fn decode<'a>(first: Token<'a>, rest: &mut Reader<'a>) -> Result<Self> {
        let mut map = BTreeMap::new();
        entries(first, rest, |key, rest| {
            map.insert(key.into(), T::read(rest)?);
            Ok(())
        })?;
        Ok(map)
    }
}

/// Has `read` read the value of each key of the map that starts with `first`.
pub fn entries<'a>(
    first: Token<'a>,
    rest: &mut Reader<'a>,
    mut read: impl FnMut(&'a str, &mut Reader<'a>) -> Result,
) -> Result {
    let Token::Map(n) = first else {
        return Err(mismatch("a map", first));
    };
    (0..n).try_for_each(|_| match rest.token()? {
        Token::Str(key) => read(key, rest).map_err(|cause| under(key, cause)),
        other => Err(mismatch("a key", other)),
    })
}

pub fn under(key: &str, cause: Error) -> Error {
    format!("key {key:?}: {cause}").into()
}

/// Reads a record, given each field's name and whether it is required.
/// `read` reads the field with a key, and `seen` has a flag to set for each field.
pub fn fields<'a>(
    fields: &[(&str, bool)],
    seen: &mut [bool],
    first: Token<'a>,
    rest: &mut Reader<'a>,
    mut read: impl FnMut(&str, &mut Reader<'a>) -> Result,
) -> Result {
    let mut unknown = None;
    entries(first, rest, |key, rest| {
        let Some(i) = fields.iter().position(|(name, _)| record::key(name) == key) else {
            unknown = Some(key);
            return <()>::read(rest);
        };
        seen[i] = true;
        read(key, rest)
    })?;
    unknown.map_or(Ok(()), |key| check_skipped(key, fields, seen))
}

/// Decides whether a map may have a key that its record lacks, given which of the fields it had.
fn check_skipped(unknown: &str, fields: &[(&str, bool)], seen: &[bool]) -> Result {
    let shared = seen.contains(&true);
    let wanted: Vec<_> = std::iter::zip(fields, seen)
        .filter(|&(&(_, required), &seen)| !shared || required && !seen)
        .map(|((name, _), _)| record::key(name))
        .collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let mut problem = format!(
        "the map has none of the keys {}, and has the unknown key {unknown:?}: \
         the sender and the receiver must use the same names",
        wanted.join(", ")
    );
    if shared {
        problem += ", and a field that may be absent must be an Option";
    }
    Err(problem.into())
}
