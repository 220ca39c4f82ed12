//! For the tests that keep the generated parts of the project current.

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
    assert_file_current(&format!("docs/{page}"), &new);
}

/// `file` is relative to the project. One that is current is not written, since that could cause a build.
pub fn assert_file_current(file: &str, text: &str) {
    let path = format!("{}/{file}", env!("CARGO_MANIFEST_DIR"));
    if fs::read_to_string(&path).is_ok_and(|old| old == text) {
        return;
    }
    assert!(std::env::var_os("UPDATE").is_some(), "{file} is stale. Refresh it with: {REFRESH}");
    fs::write(path, text).unwrap();
}

/// A doc comment, as the cell of a table.
pub fn cell(comment: &str) -> &str {
    comment.trim().trim_end_matches('.')
}
