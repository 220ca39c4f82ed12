//! Sections of the file, in which each key is optional and overrides a default.

/// A value as the user wrote it, which replaces or adds to the setting `T`.
pub(super) trait Override<T> {
    fn apply(&self, setting: &mut T);
}

impl Override<bool> for bool {
    fn apply(&self, setting: &mut bool) {
        *setting = *self;
    }
}

impl<T, W: Override<T>> Override<T> for Option<W> {
    fn apply(&self, setting: &mut T) {
        if let Some(written) = self {
            written.apply(setting);
        }
    }
}

/// Declares a public struct of settings, its defaults, and the private struct of keys that overrides it.
///
/// Each line reads `key: SettingType as WrittenType = default`, where `WrittenType: Override<SettingType>`.
/// Its doc comment is what the manual says of it. A section's keys can be the written type of another section. Keys after `also` are read but set
/// nothing, and fields after `derived` are set by no key.
macro_rules! section {
    (
        $(#[$doc:meta])*
        $settings:ident from $keys:ident {
            $($(#[doc = $meaning:literal])+ $key:ident: $setting:ty as $written:ty = $default:expr,)+
        }
        $(also { $($extra:ident: $extra_type:ty,)+ })?
        $(derived { $($derived:ident: $derived_type:ty,)+ })?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $settings {
            $($(#[doc = $meaning])+ pub $key: $setting,)+
            $($(pub $derived: $derived_type,)+)?
        }

        impl Default for $settings {
            fn default() -> Self {
                Self { $($key: $default,)+ $($($derived: Default::default(),)+)? }
            }
        }

        // Not `serde(flatten)` for the extra keys: it loses line numbers and lets unknown keys through.
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $keys {
            $($($extra: $extra_type,)+)?
            $($key: Option<$written>,)+
        }

        impl $crate::config::section::Override<$settings> for $keys {
            fn apply(&self, settings: &mut $settings) {
                $($crate::config::section::Override::apply(&self.$key, &mut settings.$key);)+
            }
        }

        #[cfg(test)]
        impl $crate::config::reference::Documented for $settings {
            fn rows(&self, path: &str, _: &str) -> String {
                [$(self.$key.rows(&format!("{path}.{}", stringify!($key)), concat!($($meaning),+))),+].concat()
            }
        }
    };
}
pub(super) use section;

/// Declares a struct of keys that are resolved by hand. Their doc comments are what the manual says of them.
macro_rules! keys {
    ($keys:ident { $($(#[doc = $meaning:literal])+ $key:ident: $written:ty,)+ }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $keys {
            $($(#[doc = $meaning])+ pub $key: $written,)+
        }

        #[cfg(test)]
        impl $keys {
            pub const MEANINGS: &[(&str, &str)] = &[$((stringify!($key), concat!($($meaning),+))),+];
        }
    };
}
pub(super) use keys;

/// The defaults, overridden by each layer in turn.
pub(super) fn layered<T: Default>(layers: &[&dyn Override<T>]) -> T {
    let mut settings = T::default();
    for layer in layers {
        layer.apply(&mut settings);
    }
    settings
}
