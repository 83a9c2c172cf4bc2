//! Enums that scenes store as numbers, counted from 0.

pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    /// As the inspector shows them, in the order of [`Self::ALL`].
    const LABELS: &'static [&'static str];

    fn number(self) -> i32;

    fn label(self) -> &'static str {
        Self::LABELS[self.number() as usize]
    }
}

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $label:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($variant),+ }

        impl $crate::choice::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const LABELS: &'static [&'static str] = &[$($label),+];

            fn number(self) -> i32 {
                self as i32
            }
        }
    };
}
pub(crate) use choice;
