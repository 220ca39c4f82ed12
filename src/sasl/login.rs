//! The choice of a mechanism.

use std::time::Duration;

use super::bearer::Tokens;
use super::exchange::Exchange;
use super::kerberos::Kerberos;
use super::password;
use crate::config::{Mechanism, SaslSettings, Secret};

/// One cluster's credentials.
pub enum Login {
    Password { mechanism: Mechanism, username: String, password: Secret },
    Bearer(Tokens),
    Kerberos(Kerberos),
}

impl Login {
    /// Fails on what can be known without the network.
    pub fn new(settings: &SaslSettings, timeout: Duration) -> Result<Self, String> {
        Ok(match settings.clone() {
            SaslSettings::Password { mechanism, username, password } => {
                password.text()?;
                Self::Password { mechanism, username, password }
            }
            SaslSettings::Bearer { source, extensions } => Self::Bearer(Tokens::new(source, extensions, timeout)?),
            SaslSettings::Kerberos(settings) => Self::Kerberos(Kerberos::new(settings)?),
        })
    }

    pub fn mechanism(&self) -> &'static str {
        match self {
            Self::Password { mechanism, .. } => mechanism.name(),
            Self::Bearer(_) => Mechanism::OauthBearer.name(),
            Self::Kerberos(_) => Mechanism::Gssapi.name(),
        }
    }

    pub fn begin(&self, host: &str) -> Result<Box<dyn Exchange>, String> {
        match self {
            Self::Password { mechanism, username, password } => password::begin(*mechanism, username, password.text()?),
            Self::Bearer(tokens) => tokens.begin(host),
            Self::Kerberos(kerberos) => kerberos.begin(host),
        }
    }

    /// A token that was refused is not offered again.
    pub fn was_rejected(&self) {
        if let Self::Bearer(tokens) = self {
            tokens.forget();
        }
    }

    /// For what must be renewed before it runs out, even if no connection is opened.
    pub fn refresh(&self) {
        if let Self::Kerberos(kerberos) = self {
            kerberos.renew_ticket();
        }
    }
}
