//! The two keys by which a user overrules a learner, in any world that has norms.

/// The user's say over a norm, which outranks the learner's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hold {
    /// It stays in force as it is.
    Pinned,
    /// It stays out of force.
    Off,
}

impl Hold {
    /// The parameter that lists the norms under this hold.
    pub fn key(self) -> &'static str {
        match self {
            Self::Pinned => "pinned",
            Self::Off => "off",
        }
    }
}
