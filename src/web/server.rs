//! Listening, and serving connections.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::future::pending;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::reply::Reply;
use super::{Gate, Site, routes};
use crate::model::Address;
use crate::tls::Rotating;

const MAX_CONNECTIONS: usize = 256;
/// Covers the TLS handshake too.
const FIRST_REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const GATE_REFRESH_PERIOD: Duration = Duration::from_secs(2);
/// Also ends an idle connection, so it is longer than a usual scrape interval.
const HEADER_TIMEOUT: Duration = Duration::from_secs(75);
const MAX_HEADER_BYTES: usize = 64 * 1024;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// An empty host means every interface.
pub async fn bind(address: &Address) -> io::Result<TcpListener> {
    if address.host.is_empty() {
        let everywhere: [SocketAddr; 2] =
            [(Ipv6Addr::UNSPECIFIED, address.port).into(), (Ipv4Addr::UNSPECIFIED, address.port).into()];
        TcpListener::bind(&everywhere[..]).await
    } else {
        TcpListener::bind((address.host.as_str(), address.port)).await
    }
}

/// Serves until `control` ends, and then gives the requests under way a moment to finish.
pub async fn serve<T>(
    listener: TcpListener,
    gate: Option<Rotating<Gate>>,
    site: Arc<Site>,
    control: impl Future<Output = T>,
) -> T {
    let (gate, graceful) = (gate.map(Arc::new), GracefulShutdown::new());
    let accept = async {
        // Oldest first, each with whether it has had a request served.
        let mut open = VecDeque::<(JoinHandle<()>, Arc<AtomicBool>)>::new();
        loop {
            let Ok((stream, _)) =
                listener.accept().await.inspect_err(|error| tracing::warn!(%error, "cannot accept a connection"))
            else {
                sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
                continue;
            };
            open.retain(|(task, _)| !task.is_finished());
            if open.len() >= MAX_CONNECTIONS {
                // Refusing the new one instead would let idle connections lock out a scrape or a health check.
                let silent = open.iter().position(|(_, is_served)| !is_served.load(Relaxed));
                open.remove(silent.unwrap_or(0)).inspect(|(task, _)| task.abort());
            }
            let client = Client { site: site.clone(), gate: gate.clone(), is_served: Arc::default() };
            let is_served = client.is_served.clone();
            open.push_back((tokio::spawn(client.serve(stream, graceful.watcher())), is_served));
        }
    };
    let result = tokio::select! {
        never = accept => never,
        never = refresh_gate(gate.clone()) => never,
        result = control => result,
    };
    let _ = timeout(DRAIN_TIMEOUT, graceful.shutdown()).await;
    result
}

async fn refresh_gate<T>(gate: Option<Arc<Rotating<Gate>>>) -> T {
    let Some(gate) = gate else { return pending().await };
    loop {
        sleep(GATE_REFRESH_PERIOD).await;
        let gate = gate.clone();
        let _ = tokio::task::spawn_blocking(move || gate.refresh("the web configuration's files")).await;
    }
}

#[derive(Clone)]
struct Client {
    site: Arc<Site>,
    gate: Option<Arc<Rotating<Gate>>>,
    is_served: Arc<AtomicBool>,
}

impl Client {
    async fn serve(self, stream: TcpStream, watcher: Watcher) {
        let _ = stream.set_nodelay(true);
        let gate = self.gate.as_ref().map(|gate| gate.get());
        let serving = async {
            match gate.as_ref().and_then(|gate| gate.acceptor.as_ref()) {
                None => self.serve_http(stream, watcher).await,
                Some(acceptor) => match acceptor.accept(stream).await {
                    Ok(stream) => self.serve_http(stream, watcher).await,
                    Err(cause) => tracing::debug!(cause, "a client's TLS handshake failed"),
                },
            }
        };
        let stays_silent = async {
            sleep(FIRST_REQUEST_TIMEOUT).await;
            if self.is_served.load(Relaxed) {
                pending::<()>().await;
            }
        };
        tokio::select! {
            () = serving => {}
            () = stays_silent => {}
        }
    }

    async fn serve_http(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, watcher: Watcher) {
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
        // The limit on the buffer alone lets through a larger head that one read completes.
        http.max_buf_size(MAX_HEADER_BYTES).max_header_size(MAX_HEADER_BYTES);
        let client = self.clone();
        let service = service_fn(move |request| client.clone().answer(request));
        let _ = watcher.watch(http.serve_connection(TokioIo::new(stream), service)).await;
    }

    async fn answer(self, request: Request<Incoming>) -> Result<Reply, Infallible> {
        let gate = self.gate.as_ref().map(|gate| gate.get());
        let refusal = match &gate {
            Some(gate) if !routes::is_health_check(request.uri().path()) => gate.refusal(request.headers()).await,
            _ => None,
        };
        self.is_served.fetch_or(refusal.is_none(), Relaxed);
        let mut reply = match refusal {
            Some(refusal) => refusal,
            None => routes::answer(self.site, request).await,
        };
        reply.headers_mut().extend(gate.map(|gate| gate.headers.clone()).unwrap_or_default());
        Ok(reply)
    }
}
