//! The real binary on real Kafka.

mod ages;
mod api;
mod bad_bytes;
mod brokers;
mod commands;
mod deleted;
mod fixture;
mod groups;
mod kafka_exporter;
mod lag;
mod polling;
mod port;
mod reload;
mod resets;
mod retention;
mod serving;
mod state;
mod twin;
mod uncommitted;
