//! The list of commands in `--help`, in groups, which clap cannot make by itself.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Everyday", &["verify", "explain", "cited-by", "cards", "init"]),
    ("Servers", &["lsp", "mcp"]),
    ("Setup", &["doctor", "hooks", "action", "schema", "completions"]),
    ("Pipelines", &["run", "list", "new", "validate", "visualise", "test", "trust"]),
    ("Past runs", &["trace", "health", "memory", "report"]),
];

pub fn grouped(command: Command) -> Command {
    let (heading, literal) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    let mut template = StyledStr::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about).expect("it is a described command");
            let _ = writeln!(template, "  {literal}{name:12}{literal:#} {about}");
        }
    }
    let _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_is_in_one_group_on_a_line_of_80_columns() {
        let mut listed: Vec<_> = GROUPS.iter().flat_map(|(_, names)| *names).copied().collect();
        let cli = Cli::command();
        let mut commands: Vec<_> = cli.get_subcommands().map(Command::get_name).collect();
        listed.sort_unstable();
        commands.sort_unstable();
        assert_eq!(listed, commands);
        let help = grouped(Cli::command()).render_help().to_string();
        assert_eq!(help.lines().find(|line| line.chars().count() > 80), None);
    }
}
