//! `lagwatch completions` and `lagwatch man`, both made from the definition of the flags.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::failure::Failure;
use super::flags::Flags;

pub fn print_completions(shell: Shell) -> Result<(), Failure> {
    // Into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Flags::command(), env!("CARGO_PKG_NAME"), &mut script);
    Failure::unless_printed(io::stdout().write_all(&script))
}

pub fn print_man_page() -> Result<(), Failure> {
    Failure::unless_printed(write_man_page(&mut io::stdout()))
}

/// One page, with a section for each command.
fn write_man_page(page: &mut dyn Write) -> io::Result<()> {
    let (command, main) = (Flags::command(), Man::new(Flags::command()));
    [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_options_section]
        .iter()
        .try_for_each(|render| render(&main, page))?;
    for command in command.get_subcommands() {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        writeln!(page, ".SH \"LAGWATCH {}\"\n{about}.", command.get_name().to_uppercase())?;
        if command.get_arguments().next().is_some() {
            let mut options = Vec::new();
            Man::new(command.clone().disable_help_flag(true)).render_options_section(&mut options)?;
            page.write_all(String::from_utf8_lossy(&options).replace(".SH OPTIONS\n", "").as_bytes())?;
        }
    }
    writeln!(
        page,
        ".SH NOTES\n{}",
        command.get_after_help().map(ToString::to_string).unwrap_or_default().replace('\n', "\n.PP\n")
    )
}
