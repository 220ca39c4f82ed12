//! The Prometheus text format.

use std::io::{self, Write};
use std::time::Duration;

use crate::model::{Histogram, Labels};

const FLUSH_AT: usize = 64 * 1024;

/// Labels are added in nested scopes, so those that many series share are escaped once.
pub struct Text<'a> {
    output: &'a mut dyn Write,
    buffer: Vec<u8>,
    /// The family's name, and then the labels in force, each followed by a comma.
    series: Vec<u8>,
    name_length: usize,
    /// Held back until the first sample, so that an empty family leaves no trace.
    header: Option<String>,
    result: io::Result<()>,
}

impl<'a> Text<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self {
            output,
            buffer: Vec::with_capacity(2 * FLUSH_AT),
            series: Vec::new(),
            name_length: 0,
            header: None,
            result: Ok(()),
        }
    }

    pub fn begin(&mut self, name: &str, kind: &str, help: &str) {
        self.header = Some(format!("# HELP {name} {help}\n# TYPE {name} {kind}\n"));
        self.name_length = name.len();
        self.series = format!("{name}{{").into_bytes();
    }

    pub fn with(&mut self, label: &str, value: &str, write: impl FnOnce(&mut Self)) {
        let outer = self.series.len();
        self.push_label(label, value);
        write(self);
        self.series.truncate(outer);
    }

    pub fn with_number(&mut self, label: &str, value: impl itoa::Integer, write: impl FnOnce(&mut Self)) {
        let outer = self.series.len();
        self.push_plain(label, itoa::Buffer::new().format(value));
        write(self);
        self.series.truncate(outer);
    }

    pub fn with_all(&mut self, labels: &Labels, write: impl FnOnce(&mut Self)) {
        let outer = self.series.len();
        labels.iter().for_each(|(label, value)| self.push_label(label, value));
        write(self);
        self.series.truncate(outer);
    }

    /// An unknown value writes nothing.
    pub fn sample(&mut self, value: impl Value) {
        self.sample_of("", value);
    }

    pub fn histogram(&mut self, histogram: Option<&Histogram>) {
        let Some(Histogram { counts, sum, .. }) = histogram else { return };
        let bounds = Histogram::BOUNDS.iter().map(ToString::to_string).chain(["+Inf".to_owned()]);
        let mut total = 0;
        for (bound, count) in bounds.zip(counts) {
            total += count;
            self.with("le", &bound, |text| text.sample_of("_bucket", total));
        }
        self.sample_of("_sum", *sum);
        self.sample_of("_count", total);
    }

    fn sample_of(&mut self, suffix: &str, value: impl Value) {
        let Some(value) = value.known() else { return };
        if let Some(header) = self.header.take() {
            self.buffer.extend_from_slice(header.as_bytes());
        }
        let (name, labels) = self.series[..self.series.len() - 1].split_at(self.name_length);
        [name, suffix.as_bytes(), labels].into_iter().for_each(|part| self.buffer.extend_from_slice(part));
        self.buffer.extend_from_slice(if labels.is_empty() { b" " } else { b"} " });
        if value == f64::INFINITY {
            self.buffer.extend_from_slice(b"+Inf");
        } else if value as i64 as f64 == value {
            self.buffer.extend_from_slice(itoa::Buffer::new().format(value as i64).as_bytes());
        } else {
            // Past a millionth, digits are noise that only costs bytes.
            let _ = write!(self.buffer, "{}", (value * 1e6).round() / 1e6);
        }
        self.buffer.push(b'\n');
        if self.buffer.len() >= FLUSH_AT {
            self.flush();
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.result
    }

    fn flush(&mut self) {
        if self.result.is_ok() {
            self.result = self.output.write_all(&self.buffer);
        }
        self.buffer.clear();
    }

    fn push_label(&mut self, label: &str, value: &str) {
        if value.bytes().fold(false, |found, byte| found | matches!(byte, b'\\' | b'"' | b'\n')) {
            self.push_plain(label, &value.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n"));
        } else {
            self.push_plain(label, value);
        }
    }

    fn push_plain(&mut self, label: &str, value: &str) {
        for part in [label, "=\"", value, "\","] {
            self.series.extend_from_slice(part.as_bytes());
        }
    }
}

pub trait Value {
    fn known(self) -> Option<f64>;
}

impl<T: Value> Value for Option<T> {
    fn known(self) -> Option<f64> {
        self?.known()
    }
}

impl Value for bool {
    fn known(self) -> Option<f64> {
        Some(self.into())
    }
}

/// In seconds.
impl Value for Duration {
    fn known(self) -> Option<f64> {
        Some(self.as_secs_f64())
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Value for $number {
            fn known(self) -> Option<f64> {
                Some(self as f64)
            }
        }
    )*};
}
numbers!(f32, f64, i32, i64, u32, u64, usize);
