//! Structs that are results.

/// Declares structs that are read and written as maps, with a key for each field.
///
/// ```
/// guagua::record! {
///     #[derive(Clone)]
///     struct Model {
///         weights: Vec<f64>,
///         loss: Option<f64>,
///     }
/// }
/// ```
///
/// Each derives `Default`. Unknown keys are skipped and missing ones give
/// defaults, but a map that has keys, and none of the struct's, is an error.
/// So is one that both has an unknown key and lacks a field that is not an
/// `Option`, as happens when a key is misspelt.
#[macro_export]
macro_rules! record {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty),+ $(,)?
        }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Default)]
        $visibility struct $name {
            $($(#[$field_attribute])* $field_visibility $field: $type),+
        }

        const _: () = {
            const FIELDS: &[(&str, bool)] = &[$((stringify!($field), <$type as $crate::Decode>::REQUIRED)),+];

            impl $crate::Encode for $name {
                fn encode(&self, out: &mut $crate::msgpack::Writer) {
                    out.token($crate::msgpack::Token::Map(FIELDS.len()));
                    $(
                        out.token($crate::msgpack::Token::Str($crate::private::key(stringify!($field))));
                        $crate::Encode::encode(&self.$field, out);
                    )+
                }
            }

            impl $crate::Decode for $name {
                fn decode<'a>(
                    first: $crate::msgpack::Token<'a>,
                    rest: &mut $crate::msgpack::Reader<'a>,
                ) -> $crate::Result<Self> {
                    let mut record = Self::default();
                    $crate::private::fields(FIELDS, &mut [false; FIELDS.len()], first, rest, |key, rest| {
                        $(if key == $crate::private::key(stringify!($field)) {
                            record.$field = $crate::Decode::read(rest)?;
                        })+
                        Ok(())
                    })?;
                    Ok(record)
                }
            }
        };
    )*};
}

/// Returns a field's key: `r#type` is "type".
#[inline]
pub fn key(field: &str) -> &str {
    field.strip_prefix("r#").unwrap_or(field)
}
