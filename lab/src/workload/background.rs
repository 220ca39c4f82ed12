//! A thread that works at a rate which can be changed, until it is dropped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(50);

pub struct Background {
    controls: Arc<Controls>,
    thread: Option<JoinHandle<()>>,
}

struct Controls {
    per_second: AtomicU32,
    stopped: AtomicBool,
}

impl Background {
    /// Calls `work` at each tick with the number of units that have come due.
    pub fn spawn(per_second: u32, mut work: impl FnMut(u32) + Send + 'static) -> Self {
        let controls = Arc::new(Controls { per_second: per_second.into(), stopped: false.into() });
        let shared = controls.clone();
        let thread = thread::spawn(move || {
            let (mut last, mut due) = (Instant::now(), 0.0);
            while !shared.stopped.load(Relaxed) {
                thread::sleep(TICK);
                let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed();
                due += elapsed.as_secs_f64() * f64::from(shared.per_second.load(Relaxed));
                work(due as u32);
                due = due.fract();
            }
        });
        Self { controls, thread: Some(thread) }
    }

    pub fn set_rate(&self, per_second: u32) {
        self.controls.per_second.store(per_second, Relaxed);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.controls.stopped.store(true, Relaxed);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
