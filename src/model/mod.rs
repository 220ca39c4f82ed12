//! Plain data, shared by every other module.

mod address;

pub use address::{Address, AddressError};
