//! The flags and subcommands of the project's own programs.

use crate::claims::{Genre, Stance, Subject};
use crate::evidence::{Seen, Usage};
use crate::git::Version;
use crate::ground::case::Case;
use crate::ground::lost_word::{Declaration, Form};
use crate::ground::near_miss::{TELLING_LENGTH, near_miss};
use crate::ground::past::Past;
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::languages::Kind;
use crate::languages::lexer::has_word;
use crate::model::finding::Severity;
use crate::model::role::{Role, is_code_extension, is_tooling};
use crate::model::rule::Rule;
use crate::text::path::extension;
use crate::text::word::{Key, is_among, pieces};

pub const MISSING_FLAG: Rule = Rule {
    id: "missing-flag",
    severity: Severity::Error,
    summary: "One of the project's own commands does not take this flag. Other tools' flags are never checked.",
    before: "shop refund --dry",
    after: "shop refund --dry-run",
};

pub const MISSING_COMMAND: Rule = Rule {
    id: "missing-command",
    severity: Severity::Error,
    summary: "One of the project's own commands has no such subcommand.",
    before: "shop repay 42",
    after: "shop refund 42",
};

/// Parsers that make a flag of a field or a parameter, so that no string in the source spells it.
const DERIVING_PARSERS: &str = "clap structopt argh typer cyclopts Fire kong CliApp";
const OTHER_PARSERS: &str = "argparse add_argument click cobra pflag flag.Parse flag.Bool flag.String flag.Int BoolVar StringVar commander yargs cac argv parseArgs \
    getopt getopts getopt_long OptionParser lexopt picocli";

pub fn check(case: &Case, name: &str, command: Option<&str>) -> Verdict {
    if command.is_some_and(|command| !is_own(case, command)) {
        return Verdict::Unverifiable;
    }
    let vocabulary = &case.evidence.vocabulary;
    // Of `--coverage.reporter`, the first part that is not known.
    let is_known = |part: &&str| usages(case, part).any(Usage::is_in_product);
    let part = name.split('.').find(|part| !is_known(part)).unwrap_or(name.split('.').next().unwrap_or(name));
    let is_spelt = |name: &str| {
        let is_flag = |spelling: &str| {
            spelling.starts_with("--") || spelling.contains('-') && spelling == name.trim_start_matches('-')
        };
        vocabulary.usages(Key::of(name)).iter().any(|usage| usage.is_in_product() && is_flag(&usage.spelling))
    };
    // History holds every common word, so it is asked only about a flag that it knows as one.
    let never_went = matches!(case.past, Past::History(history) if !history.dropped_flag(part));
    if is_spelt(part) || never_went && is_known(&part) {
        return Verdict::Grounded;
    }
    let weigh = |old: &Declaration| {
        let is_literal = old.spelling.starts_with("--");
        let is_declaration = match old.form {
            Form::Literal => is_literal && command.is_some() || parses_arguments(old.path, old.source),
            Form::Defined { kind: Kind::Field | Kind::Parameter | Kind::Key, .. } => {
                (command.is_some() || part.len() >= TELLING_LENGTH) && parses_arguments(old.path, old.source)
            }
            _ => is_literal && old.path.ends_with(".sh") && command.is_some(),
        };
        // A build script's flags are mostly those that it passes to other tools.
        let is_meant =
            !is_tooling(old.path) || command.is_some() || case.is_in_change() && !is_literal || old.is_naming();
        (is_declaration && is_meant && old.is_in_product() && !is_still_offered(case, part, is_literal))
            .then_some(Certainty::Certain)
    };
    let lost = case
        .lost(part, weigh)
        .or_else(|| case.lost(part.strip_prefix("--no-").filter(|&turned| !is_spelt(turned))?, weigh));
    if let Some(lost) = lost {
        let restyle = |new: &str| if new.starts_with("--") { new.to_owned() } else { dashed(part, new) };
        let mut fault = case.lost_word(&MISSING_FLAG, part, &lost, restyle);
        if !fault.is_fixable && usages(case, part).any(|usage| is_now_an_option(case, usage)) {
            fault.certainty = fault.certainty.weaker();
        }
        return fault.into();
    }
    if is_known(&part) {
        return Verdict::Grounded;
    }
    if case.claim.stance > Stance::Supposed
        || usages(case, part).any(|usage| usage.is(Seen::InSupport))
        || crate::claims::is_placeholder(part.trim_start_matches('-'))
    {
        return Verdict::Unverifiable;
    }
    let near = near_miss(vocabulary, part.trim_start_matches('-'), |_| true);
    let is_typo = near.as_ref().is_some_and(|near| near.is_typo);
    let is_partly_ours = name.split('.').any(|part| is_known(&part));
    let certainty = match command {
        Some(_) if is_typo => Certainty::Certain,
        Some(command) if declares_flags(case, command) => Certainty::when(case.is_asserted()),
        Some(_) => Certainty::Hunch,
        None if is_typo && (part.len() >= TELLING_LENGTH + 2 || is_partly_ours) => Certainty::Certain,
        None if case.genre() == Genre::Answer => Certainty::Likely,
        None => Certainty::Hunch,
    };
    let meant = near.and_then(|near| case.rewritten(part, &dashed(part, &near.usage.spelling)));
    let message = command.map_or_else(
        || "nothing in the repository takes this flag".to_owned(),
        |command| format!("`{command}` has no such flag"),
    );
    Fault::new(&MISSING_FLAG, certainty, message).suggesting(meant).into()
}

pub fn check_subcommand(case: &Case, name: &str, command: &str) -> Verdict {
    if !is_own(case, command) {
        return Verdict::Unverifiable;
    }
    if usages(case, name).any(|usage| usage.is(Seen::InString) || usage.is_in_product() && !case.is_in_change()) {
        return Verdict::Grounded;
    }
    let weigh = |old: &Declaration| {
        let is_declaration =
            matches!(old.form, Form::Literal | Form::Defined { kind: Kind::Variant | Kind::Function, .. });
        let is_gone = || !is_still_offered(case, name, false);
        (is_declaration && old.is_in_product() && parses_arguments(old.path, old.source) && is_gone())
            .then_some(Certainty::Certain)
    };
    if let Some(lost) = case.lost(name, weigh) {
        return case.lost_word(&MISSING_COMMAND, name, &lost, |new| dashed(name, new)).into();
    }
    if usages(case, name).any(Usage::is_in_product) {
        return Verdict::Grounded;
    }
    // A program with no subcommands takes the reader's own word in that place.
    let has_others = case.reading.claims.iter().any(|other| matches!(&other.subject, Subject::Subcommand { name: other, command: same } if same == command && other != name));
    let is_plain = case.is_asserted()
        && !crate::claims::is_placeholder(name)
        && name != "help"
        && usages(case, name).next().is_none();
    let certainty = match case.genre() {
        _ if !is_plain || !declares_flags(case, command) => Certainty::Hunch,
        Genre::Guide => Certainty::when(has_others).weaker(),
        genre => Certainty::when(has_others || genre > Genre::Readme),
    };
    let meant = near_miss(&case.evidence.vocabulary, name, |_| true).map(|near| dashed(name, &near.usage.spelling));
    Fault::new(&MISSING_COMMAND, certainty, format!("`{command}` has no such subcommand")).suggesting(meant).into()
}

fn is_own(case: &Case, command: &str) -> bool {
    let is_script =
        || case.evidence.ending_in(command.trim_start_matches("./")).any(|path| Role::of(path) == Role::Product);
    matches!(command, "cargo run" | "go run")
        || case.evidence.project().is_own_command(command)
        || command.contains('.') && is_script()
}

/// Every spelling of a flag, and of the one that `--no-` turns off.
fn usages<'a>(case: &Case<'a>, name: &'a str) -> impl Iterator<Item = &'a Usage> {
    let vocabulary = &case.evidence.vocabulary;
    [name].into_iter().chain(name.strip_prefix("--no-")).flat_map(|name| vocabulary.usages(Key::of(name)))
}

/// Whether the word survives where a parser could make a flag of it.
fn is_still_offered(case: &Case, name: &str, was_literal: bool) -> bool {
    let snapshot = &case.evidence.snapshot;
    // `--no-wait` that had a string of its own is not kept alive by `wait`.
    usages(case, name).filter(|usage| !was_literal || Key::of(&usage.spelling) == Key::of(name)).any(|usage| {
        let Some(files) = usage.files(snapshot) else { return !was_literal };
        files.iter().any(|file| {
            let source = snapshot.repo.text(file.id).unwrap_or_default();
            let names_it = || usage.is(Seen::InString) || source.contains(&format!("{}: {{", usage.spelling));
            let may_declare = !was_literal || names_it() && !usage.spelling.contains('_');
            names_any(&source, DERIVING_PARSERS) || may_declare && parses_arguments(file.path, &source)
        })
    })
}

/// Whether the flag lives on as `dryRun`, from which a table of options may make it.
fn is_now_an_option(case: &Case, usage: &Usage) -> bool {
    let is_camel = usage.is_in_product()
        && usage.spelling.starts_with(char::is_lowercase)
        && usage.spelling.contains(char::is_uppercase);
    let Past::Change(side) = case.past else { return is_camel };
    let repo = &case.evidence.snapshot.repo;
    let holds = |version: &Option<Version>| {
        version
            .as_ref()
            .and_then(|version| repo.text(version.id).ok())
            .is_some_and(|source| has_word(&source, &usage.spelling))
    };
    is_camel
        && side
            .change()
            .files
            .iter()
            .any(|file| Role::of(file.path()) == Role::Product && holds(&file.new) && !holds(&file.old))
}

fn parses_arguments(path: &str, source: &str) -> bool {
    pieces(path).iter().any(|piece| is_among(piece, "cli cmd args flags command commands"))
        || names_any(source, DERIVING_PARSERS)
        || names_any(source, OTHER_PARSERS)
}

fn names_any(source: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|word| has_word(source, word))
}

/// Whether the flags of the project's program are declared here. A thin program leaves them to a dependency.
fn declares_flags(case: &Case, command: &str) -> bool {
    let snapshot = &case.evidence.snapshot;
    let parsers = [DERIVING_PARSERS, OTHER_PARSERS].into_iter().flat_map(str::split_ascii_whitespace);
    let is_used = |usage: &Usage| {
        usage.files(snapshot).is_none_or(|files| {
            files
                .iter()
                .any(|file| command.contains('.') || !is_tooling(file.path) && is_code_extension(extension(file.path)))
        })
    };
    let (known, unknown) = case.tally(|subject| match subject {
        Subject::Flag { name, command: Some(same) } if same == command => {
            name.split('.').next().map(|name| name.trim_start_matches("--no-"))
        }
        _ => None,
    });
    let in_go = |usage: &Usage| {
        usage.files(snapshot).is_some_and(|files| files.iter().any(|file| file.path.ends_with("main.go")))
    };
    let vocabulary = &case.evidence.vocabulary;
    (parsers.filter_map(|parser| vocabulary.exactly(parser)).any(is_used)
        || vocabulary.exactly("flag").is_some_and(in_go))
        && unknown <= known + 2
}

/// `new` with the dashes and the convention of `like`.
fn dashed(like: &str, new: &str) -> String {
    let dashes = &like[..like.len() - like.trim_start_matches('-').len()];
    let is_camel = like.contains(char::is_uppercase)
        || !like.starts_with('-') && new.starts_with(char::is_lowercase) && !new.contains('_');
    let name = if is_camel { new.trim_start_matches('-').to_owned() } else { pieces(new).join("-").to_lowercase() };
    format!("{dashes}{name}")
}
