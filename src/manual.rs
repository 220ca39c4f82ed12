//! For the tests that keep the generated parts of docs/ current.

use std::fs;
use std::sync::Mutex;

const REFRESH: &str = "UPDATE=1 cargo test --lib current";
const END: &str = "<!-- End of the generated part. -->";

/// Several tests refresh parts of one page.
static TURN: Mutex<()> = Mutex::new(());

pub fn assert_current(page: &str, part: &str, text: &str) {
    let (_turn, path) = (TURN.lock(), format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR")));
    let (old, start) =
        (fs::read_to_string(&path).unwrap(), format!("<!-- Generated: {part}. Refresh with: {REFRESH} -->"));
    let (before, rest) = old.split_once(&start).unwrap_or_else(|| panic!("docs/{page} lacks {start}"));
    let new = format!("{before}{start}\n\n{text}\n{END}{}", rest.split_once(END).unwrap().1);
    if std::env::var_os("UPDATE").is_some() {
        fs::write(path, new).unwrap();
    } else {
        assert!(old == new, "docs/{page} is stale. Refresh it with: {REFRESH}");
    }
}

/// A doc comment, as the cell of a table.
pub fn cell(comment: &str) -> &str {
    comment.trim().trim_end_matches('.')
}
