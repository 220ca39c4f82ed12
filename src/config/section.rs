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
/// A section's keys can be the written type of another section. Keys after `also` are read but set nothing.
macro_rules! section {
    (
        $(#[$doc:meta])*
        $settings:ident from $keys:ident {
            $($(#[$key_doc:meta])* $key:ident: $setting:ty as $written:ty = $default:expr,)+
        }
        $(also { $($extra:ident: $extra_type:ty,)+ })?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $settings {
            $($(#[$key_doc])* pub $key: $setting,)+
        }

        impl Default for $settings {
            fn default() -> Self {
                Self { $($key: $default,)+ }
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
    };
}
pub(super) use section;

/// The defaults, overridden by each layer in turn.
pub(super) fn layered<T: Default>(layers: &[&dyn Override<T>]) -> T {
    let mut settings = T::default();
    for layer in layers {
        layer.apply(&mut settings);
    }
    settings
}
