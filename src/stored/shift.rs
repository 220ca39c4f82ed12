//! Moves every stored `Time` onto another clock. A moment that must not move is stored as a number.

use crate::model::{Name, Time};

/// `stored!` implements this for its structs. Any other type of a field needs it too, or a place in `timeless!`.
pub trait Shift {
    fn shift(&mut self, millis: i64);
}

/// For types that hold no `Time`.
macro_rules! timeless {
    ($($type:ty),+) => {$(
        impl crate::stored::shift::Shift for $type {
            fn shift(&mut self, _: i64) {}
        }
    )+};
}
pub(super) use timeless;

timeless!(bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, f32, f64, String, Name);

impl Shift for Time {
    fn shift(&mut self, millis: i64) {
        // The default stands for a field that is absent.
        if *self != Time::default() {
            *self = self.plus_millis(millis);
        }
    }
}

impl<T: Shift> Shift for Option<T> {
    fn shift(&mut self, millis: i64) {
        self.as_mut_slice().shift(millis);
    }
}

impl<T: Shift> Shift for Vec<T> {
    fn shift(&mut self, millis: i64) {
        self.as_mut_slice().shift(millis);
    }
}

impl<T: Shift, const N: usize> Shift for [T; N] {
    fn shift(&mut self, millis: i64) {
        self.as_mut_slice().shift(millis);
    }
}

impl<T: Shift> Shift for [T] {
    fn shift(&mut self, millis: i64) {
        self.iter_mut().for_each(|item| item.shift(millis));
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))+) => {$(
        impl<$($type: Shift),+> Shift for ($($type,)+) {
            fn shift(&mut self, millis: i64) {
                $(self.$index.shift(millis);)+
            }
        }
    )+};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
