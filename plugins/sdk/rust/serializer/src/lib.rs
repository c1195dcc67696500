//! make && guagua run ping -D guagua.worker.io.serializer=plugin.wasm

use guagua::{Plugin, Result, Serializer, Setup, TooLarge};

guagua::export!(
    Plugin::new("my-plugin", "Adds a checksum to each result.").serializer::<Checksummed>()
);

struct Checksummed;

impl Serializer for Checksummed {
    fn start(_setup: &Setup) -> Result<Self> {
        Ok(Checksummed)
    }

    fn encode(&mut self, result: &[u8], out: &mut Vec<u8>) -> Result {
        out.extend(result);
        out.extend(checksum(result));
        Ok(())
    }

    fn decode(&mut self, wire: &[u8], out: &mut Vec<u8>, limit: usize) -> Result {
        match wire.split_last_chunk() {
            Some((result, _)) if result.len() > limit => return Err(TooLarge.into()),
            Some((result, sum)) if *sum == checksum(result) => out.extend(result),
            _ => return Err("a result was damaged on its way".into()),
        }
        Ok(())
    }
}

/// The 32-bit FNV-1a hash.
fn checksum(bytes: &[u8]) -> [u8; 4] {
    bytes
        .iter()
        .fold(0x811c_9dc5_u32, |hash, &byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        })
        .to_le_bytes()
}
