//! Stands between a client and one Kafka listener in plaintext, and makes trouble on request.

pub mod rewrite;

use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, sleep};
use std::time::Duration;

use anyhow::Result;
use bytes::Buf;

use crate::ports;
use crate::wire::{read_frame, write_frame};

#[derive(Clone, Default)]
pub struct Faults {
    /// Nothing passes, and connections stay open, as in a network partition.
    pub cut: bool,
    /// The same, for the requests of the clients with these ids.
    pub cut_clients: Vec<String>,
    /// Added to each answer.
    pub delay: Duration,
    /// A client that is silent for this long is disconnected. It applies to new connections.
    pub idle_limit: Option<Duration>,
    /// New connections go to this port instead.
    pub redirect: Option<u16>,
    pub rewrite_requests: Vec<Rewrite>,
    pub rewrite_answers: Vec<Rewrite>,
}

/// Is given the request's API key and version, and a frame without its length.
pub type Rewrite = Arc<dyn Fn(i16, i16, &mut Vec<u8>) + Send + Sync>;

/// The key and version of the request that a connection has out. lagwatch never has more than one.
type Pending = Mutex<(i16, i16)>;

pub struct Proxy {
    pub port: u16,
    faults: Arc<Mutex<Faults>>,
}

impl Proxy {
    pub fn start(target: u16) -> Result<Self> {
        let proxy = Self { port: ports::claim()?, faults: Arc::default() };
        let (listener, faults) = (TcpListener::bind(("127.0.0.1", proxy.port))?, Arc::downgrade(&proxy.faults));
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| faults.strong_count() > 0) {
                let target = faults.upgrade().and_then(|faults| faults.lock().ok()?.redirect).unwrap_or(target);
                let _ = TcpStream::connect(("127.0.0.1", target)).and_then(|server| splice(client, server, &faults));
            }
        });
        Ok(proxy)
    }

    pub fn set(&self, change: impl FnOnce(&mut Faults)) {
        change(&mut self.faults.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.faults = Arc::default();
        // Wakes the listener, so that it sees that.
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

fn splice(client: TcpStream, server: TcpStream, faults: &Weak<Mutex<Faults>>) -> io::Result<()> {
    let pending = Arc::<Pending>::default();
    client.set_read_timeout(faults.upgrade().and_then(|faults| faults.lock().ok()?.idle_limit))?;
    for (from, to, is_answer) in [(&client, &server, false), (&server, &client, true)] {
        let (mut from, mut to, faults, pending) = (from.try_clone()?, to.try_clone()?, faults.clone(), pending.clone());
        to.set_nodelay(true)?;
        thread::spawn(move || {
            while pass_frame(&mut from, &mut to, is_answer, &faults, &pending).is_ok() {}
            let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
        });
    }
    Ok(())
}

fn pass_frame(
    from: &mut TcpStream,
    to: &mut TcpStream,
    is_answer: bool,
    faults: &Weak<Mutex<Faults>>,
    pending: &Pending,
) -> io::Result<()> {
    let mut frame = read_frame(from)?;
    let faults = loop {
        let faults = faults.upgrade().ok_or(io::ErrorKind::ConnectionAborted)?;
        match faults.lock().unwrap_or_else(PoisonError::into_inner).clone() {
            faults if !faults.cut && (is_answer || !faults.cut_clients.iter().any(|id| id == client_id(&frame))) => {
                break faults;
            }
            _ => {}
        }
        sleep(Duration::from_millis(20));
    };
    let mut pending = pending.lock().unwrap_or_else(PoisonError::into_inner);
    if is_answer {
        sleep(faults.delay);
    } else {
        *pending = ((&frame[..]).get_i16(), (&frame[2..]).get_i16());
    }
    let rewrites = if is_answer { &faults.rewrite_answers } else { &faults.rewrite_requests };
    rewrites.iter().for_each(|rewrite| rewrite(pending.0, pending.1, &mut frame));
    drop(pending);
    write_frame(to, &frame)
}

/// It follows the API key, its version and the correlation id.
pub fn client_id(request: &[u8]) -> &str {
    let length = (&request[8..]).get_i16().max(0) as usize;
    str::from_utf8(&request[10..][..length]).unwrap_or_default()
}
