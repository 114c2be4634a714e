//! The macros with which parameters are declared.

/// Declares a struct whose fields are parameters. A field's doc comment is its help text.
///
/// ```
/// use giveway::param::{Param, Parameters, Settings};
///
/// giveway::parameters! {
///     /// How people drive.
///     pub struct Drivers in "Drivers" {
///         /// The chance that a driver ignores a norm.
///         infringement: f64 = 0.3, Param::number(0.0, 1.0).live();
///     }
/// }
///
/// let mut settings = Settings::new(Drivers::declare());
/// settings.set("infringement", "0.5")?;
/// assert_eq!(Drivers::read(&settings).infringement, 0.5);
/// assert!(settings.set("infringement", "2").is_err());
/// # Ok::<(), giveway::param::SettingError>(())
/// ```
#[macro_export]
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident in $group:literal {
            $($(#[doc = $help:literal])+ $key:ident: $type:ty = $default:expr, $param:expr;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name {
            $($(#[doc = $help])+ pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl $crate::param::Parameters for $name {
            fn declare() -> Vec<$crate::param::Param> {
                vec![$($param.declared(
                    stringify!($key),
                    $group,
                    concat!($($help),+),
                    <$type as $crate::param::Field>::into_value($default),
                ),)*]
            }

            fn read(settings: &$crate::param::Settings) -> Self {
                Self { $($key: settings.field(stringify!($key)),)* }
            }
        }
    };
}

/// Declares an enum whose variants have names, for use as a parameter or a command-line flag.
///
/// ```
/// giveway::choice! {
///     /// The side of the road that cars keep to.
///     pub enum Side {
///         /// As in Japan.
///         Left = "left",
///         /// As in Spain.
///         Right = "right",
///     }
/// }
///
/// assert_eq!(Side::NAMES, ["left", "right"]);
/// assert_eq!("right".parse(), Ok(Side::Right));
/// ```
#[macro_export]
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// Their names, in the same order.
            pub const NAMES: &[&str] = &[$($text),*];

            /// Its name in scenes and on the command line.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let named = Self::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(text));
                named.copied().ok_or_else(|| format!("expected one of {}", Self::NAMES.join(", ")))
            }
        }

        impl $crate::param::Field for $name {
            fn into_value(self) -> $crate::param::Value {
                $crate::param::Value::Text(self.name().to_owned())
            }

            fn from_value(value: &$crate::param::Value) -> Option<Self> {
                value.to_string().parse().ok()
            }
        }
    };
}
