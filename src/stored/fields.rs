//! How a stored struct is declared, and the parts that several pieces have.

use serde::{Deserialize, Serialize};

use super::shift::Shift;
use crate::model::Time;

/// A field with its default value is left out, and takes no room. An unknown field is damage, since a newer format is
/// refused before any piece is read.
macro_rules! stored {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)+ })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $(
                $(#[$field_doc])*
                #[serde(skip_serializing_if = "crate::stored::fields::is_default")]
                pub $field: $type,
            )+
        }

        impl crate::stored::shift::Shift for $name {
            fn shift(&mut self, millis: i64) {
                $(crate::stored::shift::Shift::shift(&mut self.$field, millis);)+
            }
        }
    )+};
}
pub(super) use stored;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

stored! {
    Span {
        from: Time,
        until: Time,
    }
}

/// `K` names the condition, by its public name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault<K> {
    pub key: K,
    pub since: Time,
    pub last_seen: Time,
    pub holds: bool,
    #[serde(default)]
    pub has_lapsed: bool,
}

impl<K> Shift for Fault<K> {
    fn shift(&mut self, millis: i64) {
        self.since.shift(millis);
        self.last_seen.shift(millis);
    }
}
