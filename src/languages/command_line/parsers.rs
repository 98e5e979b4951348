//! Which kind of argument parser a file uses, told from its words alone.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::languages::lexer::is_word_byte;

const DERIVING_PARSERS: &[&str] =
    &["clap", "Subcommand", "structopt", "argh", "typer", "cyclopts", "fire.Fire", "kong", "CliApp"];
const LISTING_PARSERS: &str = "argparse add_argument add_parser click.option click.command click.group flag.NewFlagSet cobra pflag flag.Parse flag.Bool \
    flag.String flag.Int BoolVar StringVar commander yargs cac argv parseArgs getopt getopts getopt_long OptionParser lexopt \
    picocli";

/// How an argument parser learns its flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Parser {
    /// From strings.
    Listing,
    /// From fields and parameters, so that no string spells them.
    Deriving,
}

impl Parser {
    fn names() -> impl Iterator<Item = &'static str> {
        DERIVING_PARSERS.iter().copied().chain(LISTING_PARSERS.split_ascii_whitespace())
    }

    pub(in crate::languages) fn used_by(source: &str) -> Option<Self> {
        static NAMES: LazyLock<AhoCorasick> = LazyLock::new(|| {
            let kind = Some(aho_corasick::AhoCorasickKind::ContiguousNFA);
            let mut builder = AhoCorasick::builder();
            builder.kind(kind).match_kind(aho_corasick::MatchKind::LeftmostLongest);
            builder.build(Parser::names()).expect("the list is small")
        });
        let is_joined = |at: usize| source.as_bytes().get(at).is_some_and(|&byte| is_word_byte(byte));
        let found = NAMES.find_iter(source).filter(|at| !is_joined(at.start().wrapping_sub(1)) && !is_joined(at.end()));
        found
            .map(|at| if at.pattern().as_usize() < DERIVING_PARSERS.len() { Self::Deriving } else { Self::Listing })
            .max()
    }
}
