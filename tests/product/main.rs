//! The real binary on real Kafka.

mod ages;
mod brokers;
mod fixture;
mod groups;
mod lag;
mod polling;
mod resets;
mod retention;
mod serving;
mod state;
