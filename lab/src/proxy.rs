//! Stands between a client and one Kafka listener in plaintext, and makes trouble on request.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, sleep};
use std::time::Duration;

use anyhow::Result;

use crate::ports;

#[derive(Clone, Default)]
pub struct Faults {
    /// Nothing passes, and connections stay open, as in a network partition.
    pub cut: bool,
    /// The same, for the requests of the clients with these ids.
    pub cut_clients: Vec<String>,
    /// Added to each answer.
    pub delay: Duration,
}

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
    for (from, to, is_answer) in [(&client, &server, false), (&server, &client, true)] {
        let (mut from, mut to, faults) = (from.try_clone()?, to.try_clone()?, faults.clone());
        to.set_nodelay(true)?;
        thread::spawn(move || {
            while pass_frame(&mut from, &mut to, is_answer, &faults).is_ok() {}
            let _ = to.shutdown(Shutdown::Both);
        });
    }
    Ok(())
}

fn pass_frame(
    from: &mut TcpStream,
    to: &mut TcpStream,
    is_answer: bool,
    faults: &Weak<Mutex<Faults>>,
) -> io::Result<()> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let mut frame = vec![0; u32::from_be_bytes(length) as usize];
    from.read_exact(&mut frame)?;
    let faults = loop {
        let faults = faults.upgrade().ok_or(io::ErrorKind::ConnectionAborted)?;
        match faults.lock().unwrap_or_else(PoisonError::into_inner).clone() {
            faults if !faults.cut && (is_answer || !faults.cut_clients.iter().any(|id| is_from(id, &frame))) => {
                break faults;
            }
            _ => {}
        }
        sleep(Duration::from_millis(20));
    };
    if is_answer {
        sleep(faults.delay);
    }
    to.write_all(&[&(frame.len() as u32).to_be_bytes(), &frame[..]].concat())
}

/// The client id follows the API key, its version and the correlation id.
fn is_from(client_id: &str, request: &[u8]) -> bool {
    request[8..].starts_with(&[&(client_id.len() as u16).to_be_bytes(), client_id.as_bytes()].concat())
}
