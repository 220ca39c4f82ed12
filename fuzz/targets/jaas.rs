//! The value of `sasl.jaas.config`.

#![no_main]

use lagwatch::config::jaas;

libfuzzer_sys::fuzz_target!(|parts: (&str, &str)| {
    const SECRET: &str = "hunter2";
    if let Err(message) = jaas::parse(&[parts.0, SECRET, parts.1].concat()) {
        assert!(!message.contains(SECRET));
    }
});
