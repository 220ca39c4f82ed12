//! The real binary on real Kafka.

mod fixture;
mod lag;
