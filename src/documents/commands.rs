//! Command lines, as docs write them. Nothing here is ever run.

use crate::text::Span;
use crate::text::word::{is_among, is_identifier};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Argument<'a> {
    pub text: &'a str,
    /// Where it starts in the doc.
    pub at: usize,
}

impl Argument<'_> {
    pub fn span(&self) -> Span {
        self.at..self.at + self.text.len()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command<'a> {
    pub program: Argument<'a>,
    pub arguments: Vec<Argument<'a>>,
    /// Whether an earlier `cd` has left the folder that the doc is read in.
    pub runs_elsewhere: bool,
    /// The file that its output goes to.
    pub output: Option<&'a str>,
}

/// The commands in `span`. Where lines have a `$` prompt, the others are output.
pub fn commands<'a>(body: &'a str, span: &Span) -> Vec<Command<'a>> {
    let script = &body[span.clone()];
    let has_prompts = script.lines().any(|line| line.trim_start().starts_with("$ "));
    let mut lists = vec![Vec::new()];
    let (mut at, mut continues) = (span.start, false);
    for line in script.split_inclusive('\n') {
        let command = line.trim_start_matches([' ', '\t', '>']);
        let prompted = command.strip_prefix("$ ");
        if continues || prompted.is_some() || !has_prompts {
            let command = prompted.unwrap_or(command);
            split(command, at + line.len() - command.len(), &mut lists);
            continues = line.trim_end().ends_with('\\');
            lists.extend((!continues).then(Vec::new));
        }
        at += line.len();
    }
    let mut runs_elsewhere = false;
    let mut commands = Vec::new();
    for (program, arguments) in lists.iter().filter_map(|list| unwrapped(list).split_first()) {
        let redirect = arguments.iter().position(|argument| matches!(argument.text, ">" | ">>" | "2>" | "<<"));
        let (arguments, redirected) = arguments.split_at(redirect.unwrap_or(arguments.len()));
        let output = redirected.windows(2).find(|pair| pair[0].text.ends_with('>')).map(|pair| pair[1].text);
        commands.push(Command { program: *program, arguments: arguments.to_vec(), runs_elsewhere, output });
        runs_elsewhere |= matches!(program.text, "cd" | "pushd");
    }
    commands
}

/// Adds a line's words to the last list, and starts another after each `|`, `;` or `&&`.
fn split<'a>(line: &'a str, offset: usize, lists: &mut Vec<Vec<Argument<'a>>>) {
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let mut quote = None;
        let ends_word = |c: char| {
            match quote {
                Some(open) if c == open => quote = None,
                None if matches!(c, '"' | '\'') => quote = Some(c),
                _ => {}
            }
            quote.is_none() && (c.is_whitespace() || c == ';')
        };
        let (text, after) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
        match text {
            "\\" | "" => {}
            "|" | "||" | "&&" | "&" => lists.push(Vec::new()),
            _ => {
                let argument = Argument { text: text.trim_end(), at: offset + line.len() - rest.len() };
                lists.last_mut().into_iter().for_each(|list| list.push(argument));
            }
        }
        lists.extend(after.starts_with(';').then(Vec::new));
        rest = after.trim_start_matches(';').trim_start();
    }
}

/// Without the assignments and the launchers, such as `sudo` and `uv run`, before the program.
fn unwrapped<'a, 'b>(mut list: &'b [Argument<'a>]) -> &'b [Argument<'a>] {
    loop {
        list = match list {
            [first, rest @ ..] if first.text.split_once('=').is_some_and(|(name, _)| is_identifier(name)) => rest,
            [first, rest @ ..] if is_among(first.text, "sudo time env npx bunx uvx pnpx") => rest,
            [tool, verb, rest @ ..]
                if is_among(tool.text, "uv poetry pipx pdm bundle") && is_among(verb.text, "run exec")
                    || is_among(tool.text, "pnpm yarn") && is_among(verb.text, "exec dlx")
                    || tool.text.starts_with("python") && verb.text == "-m" =>
            {
                rest
            }
            _ => return list,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(script: &str) -> Vec<String> {
        let words = |command: &Command| {
            let arguments = command.arguments.iter().map(|argument| &script[argument.span()]);
            std::iter::once(command.program.text).chain(arguments).collect::<Vec<_>>().join(",")
        };
        commands(script, &(0..script.len())).iter().map(words).collect()
    }

    #[test]
    fn commands_end_at_operators_and_go_on_after_a_backslash() {
        assert_eq!(read("A=1 sudo make 'a b' && ls; cat \\\r\n  x > y # z\n"), ["make,'a b'", "ls", "cat,x"]);
    }

    #[test]
    fn beside_a_prompt_other_lines_are_output() {
        assert_eq!(read("$ just test\nmake believe\n"), ["just,test"]);
    }
}
