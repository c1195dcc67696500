//! The half floats of IEEE 754: a sign, 5 bits of exponent and 10 of fraction.

const SIGN: u16 = 0x8000;
const SMALLEST_NORMAL: u16 = 0x0400;
const INFINITY: u16 = 0x7c00;
const NAN: u16 = 0x7e00;

/// The distance between the halves below the smallest normal one.
const UNIT: f32 = 1.0 / (1 << 24) as f32;
/// The least value that would round to infinity.
const OVERFLOW: f64 = 65520.0;

/// Returns the nearest half, or the even one of two, unless that would make a finite value infinite.
pub fn round(x: f64) -> Option<u16> {
    let size = x.abs();
    let bits = if size < value(SMALLEST_NORMAL).into() {
        (size / f64::from(UNIT)).round_ties_even() as u16
    } else if size < OVERFLOW {
        const DROPPED: u32 = 52 - 10;
        let rebiased = size.to_bits() - ((1023 - 15) << 52);
        let odd = (rebiased >> DROPPED) & 1;
        // A carry out of the fraction raises the exponent, as it should.
        ((rebiased + (1 << (DROPPED - 1)) - 1 + odd) >> DROPPED) as u16
    } else if size.is_finite() {
        return None;
    } else if size.is_nan() {
        NAN
    } else {
        INFINITY
    };
    Some(if x.is_sign_negative() {
        bits | SIGN
    } else {
        bits
    })
}

/// Returns the exact value of a half.
pub fn value(half: u16) -> f32 {
    let size = match half & !SIGN {
        bits @ ..SMALLEST_NORMAL => f32::from(bits) * UNIT,
        bits @ SMALLEST_NORMAL..INFINITY => {
            f32::from_bits((u32::from(bits) << (23 - 10)) + ((127 - 15) << 23))
        }
        INFINITY => f32::INFINITY,
        _ => f32::NAN,
    };
    if half & SIGN == 0 { size } else { -size }
}
