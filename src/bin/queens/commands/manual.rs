//! `queens completions` and `queens man`, both made from the command line's own definitions.

use crate::failure::Outcome;
use crate::output::{Output, write_failure};
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use std::io;

pub fn completions(mut root: Command, shell: Shell, out: &Output) -> Outcome {
    out.with(|buffer| clap_complete::generate(shell, &mut root, "queens", buffer))
}

pub fn page(root: Command, out: &Output) -> Outcome {
    out.line(render(root).map_err(write_failure)?.trim_end())
}

/// One page, with a section for each command.
fn render(root: Command) -> io::Result<String> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let (man, mut page) = (Man::new(root.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).into_owned();
    page += ".SH SYNOPSIS\n\\fBqueens\\fR \\fIN\\fR [\\fIOPTIONS\\fR]\n.br\n\\fBqueens\\fR \\fICOMMAND\\fR ...\n";
    page += &format!(".SH DESCRIPTION\n{}", examples(&root));
    for command in root.get_subcommands() {
        let (man, mut section) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        page += &format!(".SH \"QUEENS {}\"\n", command.get_name().to_uppercase());
        for line in String::from_utf8_lossy(&section).lines() {
            page += if line.starts_with(".SH") { ".PP" } else { line };
            page += "\n";
        }
        page += &examples(command);
    }
    Ok(page)
}

fn examples(command: &Command) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    format!(".PP\n.nf\n{}\n.fi\n", text.replace('-', "\\-"))
}
