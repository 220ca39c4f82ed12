//! The demo: incidents on a real cluster, beside healthy groups that must stay quiet.

mod falling_behind;
mod flapping_isr;
mod overtaken;
mod stage;
mod stalled;
mod stopped_broker;
mod two_seconds;

use std::path::Path;

use anyhow::Result;
use clap::Args;

use self::stage::Stage;

type Incident = fn(&mut Stage) -> Result<()>;

const INCIDENTS: &[(&str, Incident)] = &[
    ("Falling behind", falling_behind::play),
    ("A stalled member", stalled::play),
    ("Overtaken", overtaken::play),
    ("Two seconds", two_seconds::play),
    ("A stopped broker", stopped_broker::play),
    ("Flapping ISR", flapping_isr::play),
];

#[derive(Args)]
pub struct Options {
    /// End after the last incident, instead of staying up until Ctrl-C
    #[arg(long)]
    once: bool,
}

pub fn run(lagwatch: &Path, options: &Options) -> Result<()> {
    let mut stage = Stage::set(lagwatch)?;
    for (number, (title, play)) in (1..).zip(INCIDENTS) {
        println!("\n== Incident {number} of {}: {title}", INCIDENTS.len());
        play(&mut stage)?;
    }
    println!();
    stage.review()?;
    if options.once { Ok(()) } else { stage.stay_up() }
}
