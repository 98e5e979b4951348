//! Command lines, as docs write them. Nothing here is ever run.

use std::sync::LazyLock;

use regex::Regex;

use super::Listing;
use crate::languages::Language;
use crate::languages::shell::{self, Simple};
use crate::text::Span;
use crate::text::word::{is_among, is_identifier};

/// What a shell would take for a redirection or a pipe: `<your file>`, `[-a | -b]` and `(a|b)`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<[^<>\s(][^<>\n]*>|\[[^\s\[\]][^\[\]\n]*[| (][^\[\]\n]*\]|[({][\w-]+(?: ?\| ?[\w-]+)+[)}]")
        .expect("it is a valid expression")
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Argument<'a> {
    /// Without any quotes around the whole of it.
    pub text: &'a str,
    /// Where it starts in the doc.
    pub at: usize,
}

impl<'a> Argument<'a> {
    /// What stands before its `=`, and the value after that, if it has one.
    pub fn option(&self) -> (&'a str, Option<&'a str>) {
        self.text.split_once('=').map_or((self.text, None), |(name, value)| (name, Some(value)))
    }

    pub fn span(&self) -> Span {
        self.at..self.at + self.text.len()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command<'a> {
    pub program: Argument<'a>,
    pub arguments: Vec<Argument<'a>>,
    /// Where earlier commands have gone with `cd`, if they have.
    pub folder: Option<String>,
    /// The file that its output goes to.
    pub output: Option<&'a str>,
}

/// The commands in `span`, which is written in `language` if that is known.
pub fn commands<'a>(body: &'a str, span: &Span, language: Option<&Language>) -> Vec<Command<'a>> {
    let listing = Listing::of(body, span, language);
    let mut script =
        PLACEHOLDER.replace_all(&listing.text, |found: &regex::Captures| "_".repeat(found[0].len())).into_owned();
    if language.is_some_and(|language| language.name == "powershell") {
        script = script.replace('\\', "/").replace("`\n", "\\\n");
    }
    let argument = |span: &Span| {
        let span = listing.place(span);
        Argument { text: &body[span.clone()], at: span.start }
    };
    // Each `cd` that still holds, with where its subshell ends.
    let (mut moves, mut has_cloned) = (Vec::<(&str, usize)>::new(), false);
    let mut commands = Vec::new();
    for Simple { words, output, shell_end } in shell::simple_commands(&script) {
        moves.retain(|&(_, end)| words[0].start < end);
        let words: Vec<_> = words.iter().map(argument).collect();
        let Some((&program, arguments)) = unwrapped(&words).split_first() else { continue };
        let folder = (!moves.is_empty()).then(|| moves.iter().map(|&(folder, _)| folder).collect::<Vec<_>>().join("/"));
        let output = output.map(|output| argument(&output).text);
        commands.push(Command { program, arguments: arguments.to_vec(), folder, output });
        if matches!(program.text, "cd" | "pushd" | "popd") {
            let folder = arguments.first().map_or("-", |folder| folder.text);
            // The folder that a clone makes is the repository itself.
            let inside = folder.split_once('/').map_or(".", |(_, inside)| inside);
            moves.push((if std::mem::take(&mut has_cloned) { inside } else { folder }, shell_end));
        }
        has_cloned |= arguments.iter().take(2).any(|verb| verb.text == "clone");
    }
    commands
}

/// Without the assignments and the launchers, such as `sudo` and `uv run`, before the program.
fn unwrapped<'a, 'b>(mut list: &'b [Argument<'a>]) -> &'b [Argument<'a>] {
    loop {
        list = match list {
            [first, rest @ ..] if first.text.split_once('=').is_some_and(|(name, _)| is_identifier(name)) => rest,
            [first, yes, rest @ ..] if first.text == "npx" && matches!(yes.text, "-y" | "--yes") => rest,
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
            command
                .folder
                .as_deref()
                .into_iter()
                .chain([command.program.text])
                .chain(arguments)
                .collect::<Vec<_>>()
                .join(",")
        };
        commands(script, &(0..script.len()), None).iter().map(words).collect()
    }

    #[test]
    fn commands_end_at_operators_and_go_on_after_a_backslash() {
        assert_eq!(read("A=1 sudo make 'a b' && ls; cat \\\r\n  x > y # z\n"), ["make,a b", "ls", "cat,x"]);
    }

    #[test]
    fn beside_a_prompt_other_lines_are_output() {
        assert_eq!(read("$ just test\nmake believe\n"), ["just,test"]);
    }

    #[test]
    fn a_placeholder_is_one_argument_and_an_apostrophe_hides_no_later_line() {
        assert_eq!(read("shop <order id> [-a | -b] --all\n"), ["shop,<order id>,[-a | -b],--all"]);
        assert_eq!(read("It's done\nmake all\n").last().unwrap(), "make,all");
    }

    #[test]
    fn a_cd_holds_to_the_end_of_its_shell() {
        assert_eq!(read("(cd a && make)\nmake\n"), ["cd,a", "a,make", "make"]);
        assert_eq!(read("git clone u\ncd shop/web\nmake\n")[2], "web,make");
    }
}
