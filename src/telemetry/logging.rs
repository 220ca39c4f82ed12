//! Log lines on standard error: one per event, whatever its fields hold.

use std::fmt;
use std::time::SystemTime;

use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, FormattedFields, MakeWriter};
use tracing_subscriber::registry::{LookupSpan, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Logfmt,
    Json,
}

/// Sends this process's logs to standard error. Only the first call has an effect.
pub fn init(level: Level, format: Format) {
    let _ = tracing::subscriber::set_global_default(subscriber(level, format, std::io::stderr));
}

fn subscriber<W>(level: Level, format: Format, writer: W) -> Box<dyn Subscriber + Send + Sync>
where
    W: for<'a> MakeWriter<'a> + Send + Sync + 'static,
{
    // Reporting a failed write would panic once standard error is closed.
    let builder = tracing_subscriber::fmt().with_max_level(level).with_writer(writer).log_internal_errors(false);
    match format {
        Format::Logfmt => Box::new(builder.fmt_fields(Pairs).event_format(Logfmt).finish()),
        Format::Json => Box::new(builder.json().flatten_event(true).with_span_list(false).with_target(false).finish()),
    }
}

struct Logfmt;

impl<S, N> FormatEvent<S, N> for Logfmt
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut line: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let time = humantime::format_rfc3339_millis(SystemTime::now());
        write!(line, "time={time} level={} ", event.metadata().level().as_str().to_lowercase())?;
        context.format_fields(line.by_ref(), event)?;
        for span in context.event_scope().into_iter().flat_map(Scope::from_root) {
            if let Some(fields) = span.extensions().get::<FormattedFields<N>>().filter(|fields| !fields.is_empty()) {
                write!(line, " {fields}")?;
            }
        }
        writeln!(line)
    }
}

/// Writes `key=value` pairs, and quotes any value that could pass for another pair or another line.
struct Pairs;

impl<'w> FormatFields<'w> for Pairs {
    fn format_fields<R: RecordFields>(&self, line: Writer<'w>, fields: R) -> fmt::Result {
        let mut visitor = PairWriter { line, separator: "", result: Ok(()) };
        fields.record(&mut visitor);
        visitor.result
    }
}

struct PairWriter<'w> {
    line: Writer<'w>,
    separator: &'static str,
    result: fmt::Result,
}

impl Visit for PairWriter<'_> {
    fn record_str(&mut self, field: &Field, text: &str) {
        let separator = std::mem::replace(&mut self.separator, " ");
        let key = if field.name() == "message" { "msg" } else { field.name() };
        let is_bare = !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic() && !"\"=\\".contains(c));
        self.result = self.result.and_then(|()| match is_bare {
            true => write!(self.line, "{separator}{key}={text}"),
            false => write!(self.line, "{separator}{key}={text:?}"),
        });
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}
