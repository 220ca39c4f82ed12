//! Log lines on standard error: one per event, whatever its fields hold.

use std::fmt;
use std::time::SystemTime;

use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, FormattedFields, MakeWriter};
use tracing_subscriber::layer::SubscriberExt;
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
    // Libraries can log credentials.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    match format {
        Format::Logfmt => Box::new(builder.fmt_fields(Pairs).event_format(Logfmt).finish().with(ours)),
        Format::Json => {
            Box::new(builder.json().flatten_event(true).with_span_list(false).with_target(false).finish().with(ours))
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    const FORGERY: &str = "billing\nlevel=error msg=\"forged\"\u{1b}[31m";

    fn logged(format: Format, log: impl FnOnce()) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        tracing::subscriber::with_default(subscriber(Level::INFO, format, file.reopen().unwrap()), log);
        std::fs::read_to_string(file.path()).unwrap()
    }

    fn log_a_forgery() {
        let _span = tracing::info_span!("poll", cluster = %FORGERY).entered();
        tracing::warn!(group = FORGERY, "{FORGERY}");
    }

    #[test]
    fn a_line_holds_the_level_the_message_and_the_fields_of_the_event_and_its_span() {
        let text = logged(Format::Logfmt, || {
            let _span = tracing::info_span!("poll", cluster = "prod").entered();
            tracing::debug!("below the level");
            tracing::info!(broker = 3, rack = "", "broker is up");
        });
        let (time, rest) = text.split_once(' ').unwrap();
        humantime::parse_rfc3339(time.strip_prefix("time=").unwrap()).unwrap();
        assert_eq!(rest, "level=info msg=\"broker is up\" broker=3 rack=\"\" cluster=prod\n");
    }

    #[test]
    fn a_name_cannot_forge_a_logfmt_line() {
        let text = logged(Format::Logfmt, log_a_forgery);
        let quoted = r#""billing\nlevel=error msg=\"forged\"\u{1b}[31m""#;
        assert_eq!(
            text.split_once(' ').unwrap().1,
            format!("level=warn msg={quoted} group={quoted} cluster={quoted}\n")
        );
    }

    #[test]
    fn a_name_cannot_forge_a_json_line() {
        let text = logged(Format::Json, log_a_forgery);
        assert_eq!(text.lines().count(), 1);
        let line: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(line["level"], "WARN");
        assert_eq!([&line["message"], &line["group"], &line["span"]["cluster"]], [FORGERY; 3]);
    }
}
