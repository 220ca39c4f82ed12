//! PLAIN and SCRAM.

use std::ops::RangeInclusive;

use rsasl::prelude::{Mechname, SASLClient, SASLConfig, Session, State};

use super::{Exchange, Step};
use crate::config::Mechanism;

/// Fewer would give a false broker a cheap hash of the password, and more would let it hold a thread for minutes.
const ITERATIONS: RangeInclusive<u32> = 4_096..=1_000_000;

struct Password {
    session: Session,
    is_finished: bool,
}

pub fn begin(mechanism: Mechanism, username: &str, password: String) -> Result<Box<dyn Exchange>, String> {
    let name = Mechname::parse(mechanism.name().as_bytes()).map_err(|error| error.to_string())?;
    let config =
        SASLConfig::with_credentials(None, username.to_owned(), password).map_err(|error| error.to_string())?;
    let session = SASLClient::new(config).start_suggested(&[name]).map_err(|error| error.to_string())?;
    Ok(Box::new(Password { session, is_finished: false }))
}

impl Exchange for Password {
    fn step(&mut self, challenge: Option<&[u8]>) -> Result<Step, String> {
        if self.is_finished {
            return Ok(Step::Done);
        }
        let text = String::from_utf8_lossy(challenge.unwrap_or_default());
        if let Some(count) = text.split(',').find_map(|attribute| attribute.strip_prefix("i="))
            && !count.parse().is_ok_and(|count| ITERATIONS.contains(&count))
        {
            return Err(format!("the broker asks for a number of SCRAM iterations outside {ITERATIONS:?}"));
        }
        let mut token = Vec::new();
        let state = self.session.step(challenge, &mut token).map_err(|error| error.to_string())?;
        self.is_finished = matches!(state, State::Finished(_));
        Ok(if state.has_sent_message() { Step::Send(token) } else { Step::Done })
    }
}
