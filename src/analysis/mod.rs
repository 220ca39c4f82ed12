//! Decides what the findings mean. No I/O, clock or async: time arrives as an argument, so days pass in milliseconds
//! under test.

mod checkpoint;
mod cluster;
mod context;
mod groups;
mod logs;
mod spacing;
mod tracker;

pub use tracker::Tracker;
