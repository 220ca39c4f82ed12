//! The binary embeds these folders, and Cargo would not notice a file being added to one.

fn main() {
    for folder in ["dashboards", "docs/runbooks"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
