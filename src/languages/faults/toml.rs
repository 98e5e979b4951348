//! TOML, in which docs list the values that one key may have by repeating it.

use toml::de::DeTable;

use super::{Fault, PLACEHOLDER, is_elision, overwrite, with_lines_blanked};

pub fn fault(example: &str) -> Option<Fault> {
    let first = |text: &str| {
        let is_repetition =
            |message: &str| message.starts_with("duplicate key") || message.starts_with("cannot extend");
        DeTable::parse_recoverable(text).1.into_iter().find(|error| !is_repetition(error.message()))
    };
    first(example)?;
    let is_schematic = |line: &str| {
        is_elision(line)
            || line.contains("...")
            || line.contains('|')
            || line.contains(" / ")
            || line.contains("true/false")
            || line.ends_with('=')
            || line.starts_with(['+', '/', '$'])
    };
    let mut text = with_lines_blanked(example, |line| is_schematic(line) || line.starts_with('<'));
    for found in PLACEHOLDER.find_iter(&text.clone()) {
        overwrite(&mut text, found.range(), "", '1');
    }
    let error = first(&text)?;
    // A line that was left out may have held a bracket.
    let is_whole = !example.lines().any(|line| is_schematic(line.trim()));
    is_whole.then_some(Fault { at: error.span()?.start, message: error.message().to_owned() })
}
