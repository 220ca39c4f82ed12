//! The SASL mechanisms, as exchanges of tokens. It knows nothing of how Kafka frames them. Every call can block.

mod aws;
mod bearer;
mod exchange;
mod gssapi;
mod kerberos;
mod login;
mod oauth;
mod password;
mod token;

pub use self::exchange::{Exchange, Step};
pub use self::login::Login;
