//! Results whose keys are not known in advance.

use crate::msgpack::{Reader, Token, Writer};
use crate::{Decode, Encode, Result, decode, encode};

/// A map of any values, in order. With it an interceptor can change one key of
/// a result and keep the others.
#[derive(Clone, Debug, Default)]
pub struct Map(Vec<(String, Encoded)>);

impl Map {
    /// Returns the keys.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    /// Reads the value of a key. A missing one gives the default.
    pub fn get<T: Decode>(&self, key: &str) -> Result<T> {
        let bytes = self.position(key).map_or(&[][..], |i| &self.0[i].1.0);
        T::from_bytes(bytes).map_err(|cause| decode::under(key, cause))
    }

    /// Replaces the value of a key, or adds it at the end.
    pub fn set(&mut self, key: &str, value: impl Encode) {
        let mut encoded = Encoded::default();
        value.to_buffer(&mut encoded.0);
        match self.position(key) {
            Some(i) => self.0[i].1 = encoded,
            None => self.0.push((key.into(), encoded)),
        }
    }

    pub(crate) fn with(mut self, key: &str, value: impl Encode) -> Self {
        self.set(key, value);
        self
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.keys().position(|k| k == key)
    }
}

impl Encode for Map {
    fn encode(&self, out: &mut Writer) {
        encode::entries(self.0.iter().map(|(key, value)| (key, value)), out);
    }
}

impl Decode for Map {
    fn decode<'a>(first: Token<'a>, rest: &mut Reader<'a>) -> Result<Self> {
        let mut map = Map::default();
        decode::entries(first, rest, |key, rest| {
            let start = rest.rest();
            <()>::read(rest)?;
            map.0.push((
                key.into(),
                Encoded(start[..start.len() - rest.rest().len()].into()),
            ));
            Ok(())
        })?;
        Ok(map)
    }
}

/// The bytes of one whole value.
#[derive(Clone, Debug, Default)]
struct Encoded(Vec<u8>);

impl Encode for Encoded {
    /// Goes by tokens, so that typed arrays are aligned in their new place.
    fn encode(&self, out: &mut Writer) {
        let mut reader = Reader::new(&self.0);
        while !reader.rest().is_empty() {
            out.token(reader.token().expect("a map holds only whole values"));
        }
    }
}
