//! Every word and number that a signal goes by. A list is in lower case, and `_` joins the words of a phrase.

/// How far from a reference its sentence is read, in bytes.
pub const REACH: usize = 240;
/// How many words may stand between a cue and the reference that it is about.
pub const ABOUT: usize = 3;
/// The same for a denial, which governs more of its sentence.
pub const DENIAL_REACH: usize = 6;

/// Said of a thing, these say that it is gone.
pub const GONE: &str = "removed deleted dropped renamed replaced moved merged split superseded retired gone";
/// Before a thing, these say the same.
pub const FORMER: &str = "removed deleted dropped renamed replaces replaced former formerly previously old was were";
/// These join a thing to what is said of it.
pub const LINKS: &str = "is are was were has have had been be being will got now also all both since then";
/// After a lone participle, these show that it is a statement: "removed in 2.0".
pub const DATES_IT: &str = "in since as from by to with";
/// Just before a thing, these vouch for it whatever else is said: "renamed to `x`", "instead, use `x`".
pub const VOUCHES: &str = "to by now use see with";
/// These put a sentence in another time.
pub const OTHER_TIME: &str = "deprecated legacy obsolete formerly previously originally historically planned upcoming proposed \
    no_longer not_yet prior_to used_to_be used_to_live used_to_have older_versions earlier_versions previous_versions \
    was_removed were_removed been_removed was_renamed been_renamed replaced_by";
/// Verbs in the past tense that do not end in "ed".
pub const PAST_VERBS: &str = "was were had did took gave came went wrote became";
/// After one of these, the past tense is that of a condition or of an aside.
pub const OPENS_A_CLAUSE: &str = "if when whenever whether unless once where that which";
/// Before a number, these say when a sentence was true.
pub const DATES_A_SENTENCE: &str = "in on until before through";
/// With one of these, the version or the year that a sentence names is when the present began.
pub const LASTS: &str = "since later newer above now starting";
pub const YEARS: std::ops::Range<u32> = 1990..2040;
/// These look back whatever else the sentence says.
pub const LOOKS_BACK: &str = "ago initially once_lived once_was once_had at_the_time back_then last_year older_versions \
    older_releases earlier_releases previous_releases";
/// At the start of a sentence, the word after one of these is its verb.
pub const SUBJECTS: &str = "i we it they";
/// Alone before a snippet, these mark it as the old way.
pub const OLD_WAY: &str = "before old bad avoid wrong incorrect previously deprecated legacy";
pub const NEW_WAY: &str = "after new good right correct now";
/// How far above and below a line its code block is read, in bytes.
pub const CODE_REACH: usize = 4000;
/// In a comment on a line of code, these put it in another time.
pub const GONE_FROM_CODE: &str = "removed renamed";
/// Before a snippet or in its comments, these say that it is meant to fail.
pub const FAILS: &str = "invalid incorrect wrong problematic fails raises throws broken typo misspelled syntax_error type_error \
    expect_error compile_fail type_ignore not_work won't_work pseudo pseudocode";
/// Code under one of these may use what is not there. Unlike the other lists, it is matched as written.
pub const GUARDS: &str = "ImportError ModuleNotFoundError AttributeError TypeError raises( hasattr( assertRaises";

pub const DENIALS: &str =
    "never not no nor avoid without instead rather unlike don't doesn't isn't can't won't shouldn't";
/// "Never edit `x`" takes for granted that it exists.
pub const PRESUMES: &str = "edit modify touch change delete remove rename move";
pub const DENIALS_AFTER: &str = "not_exist doesn't_exist don't_exist not_supported not_available not_committed";

pub const EXAMPLE_BEFORE: &str = "e.g eg example examples instance such like say suppose imagine assume assuming your if optional \
    optionally would could might will create creates created creating generate generates generated write writes written save \
    saves saved produce produces emits outputs default defaults named new copy put place consider";
/// These count only just before the reference.
pub const EXAMPLE_JUST_BEFORE: &str = "add adding called";
pub const EXAMPLE_AFTER: &str = "generated created written gitignored ignored optional your present exists";
pub const EXAMPLE_HEADINGS: &str = "example examples your tutorial output outputs";

pub const OTHER_PROJECT: &str = "upstream prefer std stdlib builtin standard that_repo that_repository other_repo \
    other_repository another_repo another_repository separate_repo separate_repository";
/// A doc is about another project when its references that do not resolve outnumber those that do by more than this.
pub const STRANGERS: usize = 3;

pub const RECORD_HEADINGS: &str = "changelog unreleased what's_new whats_new version_history release_notes";
pub const PAST_HEADINGS: &str = "migration migrating upgrading roadmap planned future deprecated deprecations removed renamed \
    legacy breaking todo before_vs before_and_after before_after";
/// In the first blocks of a page, these say that all of it is of another time.
pub const BANNERS: &str = "is_deprecated are_deprecated been_deprecated been_removed is_outdated is_obsolete is_archived \
    no_longer_supported no_longer_maintained superseded_by historical";
pub const OPENING_BLOCKS: usize = 3;
/// In a line that starts with "Status".
pub const UNBUILT: &str = "not_implemented unimplemented proposed planned draft";

/// A file or a folder that is called just this is a record.
pub const RECORD_NAMES: &str = "changelog changelogs changes changeset history news whatsnew releasenotes relnotes \
    newsfragments versioneddocs roadmap todo plan plans proposals rfcs adr adrs decisions blog blogs posts archive archived \
    postmortems deprecations releases upgrade upgrading migrating migration migrationguide upgradeguide";
/// With one of these at either end of its name, a doc is a record if its contents agree.
pub const RECORD_HINTS: &str = "changelog changes history news migration migrations migrating migrate upgrade upgrading roadmap todo \
    future plan plans specs proposal rfc adr archive postmortem deprecations deprecated legacy releases announcing";
/// Of those, these make it a guide whose examples of the new way must work.
pub const GUIDE_HINTS: &str = "migration migrations migrating migrate upgrade upgrading";
/// Words that a record is full of, and how many of them agree that a doc is one.
pub const RECORD_PROSE: &str = "removed renamed deprecated replaced previously before after breaking phase no_longer";
pub const RECORD_PROSE_COUNT: usize = 4;
/// With no hint in its name, a doc needs this many dated or versioned headings, and they must be most of their level.
pub const DATED_HEADINGS: usize = 3;

/// A folder is that of one piece of work if it has one of the first files, and another of either list.
pub const PLANS: &str = "plan tasks proposal roadmap";
pub const PAPERS: &str = "spec design requirements research prd evidence goal notes decisions";
/// At the end of its name or its title, these make a doc a report if its contents agree.
pub const REPORTS: &str = "plan proposal spec design report summary analysis review audit results findings research \
    investigation assessment evaluation retrospective progress status complete completed";
pub const SITE_KEYS: &str = "sidebar_position: sidebar_label: slug: permalink: layout: weight: nav_order:";
pub const OPENING_BYTES: usize = 600;
/// Before a date, these say that the doc is kept current.
pub const KEPT_CURRENT: &str = "last updated modified revised reviewed verified checked effective since version";
/// Where so many docs are linked to, one that is not was hardly meant to be read again. With so many paths that lead
/// nowhere it has been given up, and among so many numbered docs it is a ticket.
pub const LINKED_DOCS: usize = 5;
pub const DEAD_PATHS: usize = 4;
pub const SERIES: usize = 5;

/// So many references of a list must resolve in one scope before they vouch for another.
pub const SIBLINGS: usize = 2;
/// A stale name in a guide seldom goes unnoticed for longer.
pub const DAYS_TO_NOTICE: i64 = 365;
/// A file comes and goes if so many of the last commits deleted it, or others in its folder, before.
pub const TURNOVER: usize = 2;
pub const RECENT_COMMITS: usize = 500;

/// The words of prose, in lower case.
pub fn of(text: &str) -> impl Iterator<Item = String> {
    let words =
        text.split(|c: char| !c.is_alphabetic() && !"'’.".contains(c)).map(|word| word.trim_matches(['.', '\'']));
    words.filter(|word| !word.is_empty()).map(|word| word.to_lowercase().replace('’', "'"))
}

/// How many of the words and phrases of `list` stand in `words`.
pub fn count(words: &[String], list: &str) -> usize {
    (0..words.len()).filter(|&at| starts_with(&words[at..], list)).count()
}

pub fn starts_with(words: &[String], list: &str) -> bool {
    let is_start =
        |phrase: &str| phrase.split('_').zip(0..).all(|(part, at)| words.get(at).is_some_and(|word| word == part));
    words.first().is_some_and(|first| list.contains(first.as_str())) && list.split_ascii_whitespace().any(is_start)
}

pub fn has(words: &[String], list: &str) -> bool {
    count(words, list) > 0
}
