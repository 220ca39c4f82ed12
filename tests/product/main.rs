//! The real binary on real Kafka.

mod brokers;
mod fixture;
mod groups;
mod lag;
mod polling;
mod resets;
mod serving;
