//! JSON that is safe to print on a terminal.

use std::io::{self, Write};

/// JSON may leave the upper control characters bare, and a terminal obeys those too.
pub fn print_json(value: &serde_json::Value, output: &mut impl Write) -> io::Result<()> {
    let mut text = String::new();
    for c in value.to_string().chars() {
        if c.is_control() { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    writeln!(output, "{text}")
}
