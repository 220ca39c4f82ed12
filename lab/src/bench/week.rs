//! A week in which topics and groups come and go without end. libfaketime speeds up the real binary's clocks.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use lagwatch_lab::Watcher;
use lagwatch_lab::process::output_of;
use lagwatch_lab::simulated::{Group, Reading, Simulated, Topic, World};

use super::scrape::Scrape;
use super::usage::Usage;
use super::{print_heading, sleep_until};

const SPEED: u32 = 3_000;
/// Each step replaces the oldest topic, and its groups.
const STEP: Duration = Duration::from_mins(10);
const STEPS_PER_DAY: u32 = 24 * 6;
const TOPICS: usize = 30;
const GROUPS_EACH: i32 = 3;
/// A poll comes every 20 ms of real time.
const CONFIG: &str = "poll: {interval: 1m, isr_interval: 1m, request_timeout: 1h}";

pub fn run(lagwatch: &Path) -> Result<()> {
    let cluster = Simulated::start(World { speed: SPEED, ..World::new(3, 6) })?;
    // `faketime` would stay as the parent, so only its library is used.
    let library = output_of(Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]))?;
    let mut command = Command::new(lagwatch.canonicalize()?);
    command.env("LD_PRELOAD", library.trim()).env("FAKETIME", format!("+0 x{SPEED}"));
    let watcher = Watcher::start_command(command, Some(CONFIG), &["--kafka.server", &cluster.bootstrap()])?;

    print_heading(&["Day", "Polls", "Topics and groups so far", "Memory", "Descriptors", "State file"]);
    let (began, mut living) = (Instant::now(), VecDeque::new());
    for step in 1..=7 * STEPS_PER_DAY {
        cluster.change(|world| churn(world, step, &mut living));
        sleep_until(began + STEP * step / SPEED);
        if step % STEPS_PER_DAY == 0 {
            let usage = Usage::of(watcher.process().id())?;
            // At this speed the server's ten seconds of patience are three milliseconds.
            let scrape = lagwatch_lab::wait::until("a scrape", || Scrape::of(watcher.address()))?;
            println!(
                "| {} | {} | {} | {:.1} MB | {} | {:.2} MB |",
                step / STEPS_PER_DAY,
                scrape.metrics(&["polls_total"])?.sum("polls_total", &[]),
                step as i32 * (1 + GROUPS_EACH),
                usage.memory,
                usage.descriptors,
                watcher.folder().path().join("data/lagwatch.db").metadata()?.len() as f64 / 1e6,
            );
        }
    }
    Ok(())
}

fn churn(world: &mut World, step: u32, living: &mut VecDeque<String>) {
    let name = format!("topic-{step}");
    let topic = Topic {
        id: u128::from(step) + 1,
        partitions: 12,
        replicas: 3,
        first_leader: 1,
        born: world.now(),
        spacing: 1_000,
        last_end: i64::MAX,
    };
    world.topics.insert(name.clone(), topic);
    for (number, reading) in
        (0..GROUPS_EACH).zip([Reading::Behind(2_000), Reading::Behind(1_800_000), Reading::StoppedAt(0)])
    {
        world.groups.insert(format!("{name}-{number}"), Group { topic: name.clone(), members: 2 - number, reading });
    }
    living.push_back(name);
    if living.len() > TOPICS
        && let Some(oldest) = living.pop_front()
    {
        world.topics.remove(&oldest);
        world.groups.retain(|_, group| group.topic != oldest);
    }
}
