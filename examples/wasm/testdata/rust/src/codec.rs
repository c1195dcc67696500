//! Decodes a result and encodes it again: as a record in `encode`, and as a `Map` in `decode`.

use std::collections::BTreeMap;

use guagua::{Decode, Encode, Map, Plugin, Result, Serializer, Setup};

pub fn plugin() -> Plugin {
    Plugin::new("codec", "").serializer::<Codec>()
}

guagua::record! {
    struct Everything {
        flag: bool,
        int: i64,
        uint: u64,
        small: i8,
        float64: f64,
        float32: f32,
        r#type: String,
        bytes: Vec<u8>,
        float64s: Vec<f64>,
        float32s: Vec<f32>,
        int64s: Vec<i64>,
        int32s: Vec<i32>,
        texts: Vec<String>,
        counts: BTreeMap<String, u32>,
        maybe: Option<f64>,
        children: Vec<Everything>,
    }
}

struct Codec;

impl Serializer for Codec {
    fn start(_: &Setup) -> Result<Self> {
        Ok(Codec)
    }

    fn encode(&mut self, result: &[u8], out: &mut Vec<u8>) -> Result {
        Everything::from_bytes(result).map(|value| value.to_buffer(out))
    }

    fn decode(&mut self, wire: &[u8], out: &mut Vec<u8>, _: usize) -> Result {
        Map::from_bytes(wire).map(|value| value.to_buffer(out))
    }
}
