//! The benchmarks behind docs/performance.md. Each prints its figures as a Markdown table.

pub mod cost;
pub mod faults;
pub mod scale;
mod scrape;
mod usage;
pub mod week;

use std::thread::sleep;
use std::time::Instant;

fn sleep_until(moment: Instant) {
    sleep(moment.saturating_duration_since(Instant::now()));
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

fn print_heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
