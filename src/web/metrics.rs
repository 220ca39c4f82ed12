//! The scrape: rendered off the server's thread, and sent as it is written.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use http_body_util::BodyExt;
use http_body_util::channel::{Channel, Sender};
use hyper::header::{ACCEPT_ENCODING, CONTENT_ENCODING, HeaderValue, VARY};
use hyper::{HeaderMap, StatusCode};
use prometheus::{Encoder, TextEncoder};
use tokio::runtime::Handle;
use tokio::time::{Instant, timeout_at};

use super::Site;
use super::reply::{self, Reply};
use crate::export;

/// A client that takes nothing for this long is dropped, so that it cannot hold a rendering thread.
const STALLED_CLIENT: Duration = Duration::from_secs(10);
/// So is one that takes a little now and then.
const LONGEST_SCRAPE: Duration = Duration::from_mins(2);
const CHUNKS_IN_FLIGHT: usize = 4;

pub async fn scrape(site: Arc<Site>, headers: &HeaderMap) -> Reply {
    let gzip = accepts_gzip(headers);
    let permit = site.scrape_permits.clone().acquire_owned().await;
    let (sender, body) = Channel::new(CHUNKS_IN_FLIGHT);
    tokio::task::spawn_blocking(move || {
        let mut client = Client { sender, deadline: Instant::now() + LONGEST_SCRAPE };
        if let Err(error) = if gzip { render_compressed(&site, &mut client) } else { render(&site, &mut client) } {
            // A body that merely ended would pass for a whole scrape.
            client.sender.abort(error);
        }
        drop(permit);
    });
    let mut reply = reply::new(StatusCode::OK, export::CONTENT_TYPE, body.boxed());
    reply.headers_mut().insert(VARY, HeaderValue::from_name(ACCEPT_ENCODING));
    if gzip {
        reply.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    reply
}

fn render(site: &Site, mut output: &mut dyn Write) -> io::Result<()> {
    let settings = site.shown.borrow().metrics.clone();
    export::write(&site.reports(), &settings, &mut output)?;
    let mut own = Vec::new();
    TextEncoder::new().encode(&site.instruments.registry().gather(), &mut own).map_err(io::Error::other)?;
    output.write_all(&own)
}

fn render_compressed(site: &Site, output: &mut dyn Write) -> io::Result<()> {
    let mut encoder = GzEncoder::new(output, Compression::fast());
    render(site, &mut encoder)?;
    encoder.try_finish()
}

fn accepts_gzip(headers: &HeaderMap) -> bool {
    let values = headers.get_all(ACCEPT_ENCODING).iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, ""));
        let refused = weight.trim().strip_prefix("q=").is_some_and(|weight| weight.parse() == Ok(0.0));
        name.trim().eq_ignore_ascii_case("gzip") && !refused
    })
}

struct Client {
    sender: Sender<Bytes, io::Error>,
    deadline: Instant,
}

impl Write for Client {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        let deadline = self.deadline.min(Instant::now() + STALLED_CLIENT);
        let sent = self.sender.send_data(Bytes::copy_from_slice(chunk));
        Handle::current().block_on(async { timeout_at(deadline, sent).await })?.map_err(io::Error::other)?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
