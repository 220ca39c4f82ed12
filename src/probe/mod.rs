//! Traffic that is off unless configured: the canary, and the wait at a topic's tail. Neither joins a group.

mod arrivals;
mod canary;
mod fetch;
mod upkeep;
mod writer;

pub use arrivals::ArrivalProbe;
pub use canary::Canary;
