//! `watch`: a card is tied to the code that it describes, and needs a new review when that changes.

mod change;
mod target;

pub use self::change::Watcher;
use self::target::Lack;
pub use self::target::Watchables;
use super::rules::{DEAD_WATCH, WATCHED_CHANGED};
use super::{Check, Watch};
use crate::cards::card::Card;
use crate::cards::load::Cards;
use crate::model::finding::Finding;
use crate::text::quoted;
use crate::workspace::{Citation, Cited};

/// What a review records for a watch that finds nothing.
const NOTHING: &str = "none";

/// What a review of the card would record, if it watches anything.
pub fn fingerprints(cards: &Cards, card: &Card) -> Option<String> {
    let of = |(_, watch): (_, &Watch)| {
        watch.find(&cards.snapshot, &cards.watched).map_or_else(|_| NOTHING.to_owned(), |it| it.fingerprint)
    };
    Some(Vec::from_iter(card.watches().map(of)).join(" ")).filter(|all| !all.is_empty())
}

/// Where the cards watch something that is `cited`.
pub fn citing(cards: &Cards, cited: &Cited) -> Vec<Citation> {
    let watches = cards.all().iter().flat_map(|card| card.watches().map(move |(check, watch)| (card, check, watch)));
    let place = |(card, check, watch): (&Card, &Check, &Watch)| {
        let text = cards.text_of(card);
        Citation::at(&text, check.locate(&text.body, &watch.written))
    };
    watches.filter(|(.., watch)| cited.covers(&watch.path, watch.name.as_deref())).map(place).collect()
}

/// Whether the code is there, and is not what was reviewed. A card that records nothing is held against the last
/// commit.
pub fn has_changed(cards: &Cards, watch: &Watch) -> bool {
    let committed = || Some(watch.find(cards.committed()?, &cards.watched).ok()?.fingerprint);
    watch
        .find(&cards.snapshot, &cards.watched)
        .is_ok_and(|now| watch.reviewed.clone().or_else(committed).is_some_and(|it| it != now.fingerprint))
}

/// Whether the code that was reviewed is no longer where the card says.
pub fn is_gone(cards: &Cards, watch: &Watch) -> bool {
    watch.reviewed.as_deref().is_some_and(|it| it != NOTHING) && watch.find(&cards.snapshot, &cards.watched).is_err()
}

/// The finding for code that has changed since the review recorded it.
pub fn outdated(cards: &Cards, card: &Card, check: &Check, watch: &Watch) -> Option<Finding> {
    (card.is_in_force() && watch.reviewed.is_some() && has_changed(cards, watch)).then(|| {
        let message = format!("what the card `{}` watches has changed since its review", card.id);
        let mut finding = check.finding(cards, card, &WATCHED_CHANGED, &watch.written, message);
        finding.severity = check.severity.unwrap_or(finding.severity);
        card.own(finding, &cards.settings).with_note(card.how_to_review())
    })
}

/// The finding for a watch that names nothing. `moved` tells where a file went.
pub fn dead(
    cards: &Cards,
    card: &Card,
    check: &Check,
    watch: &Watch,
    moved: impl Fn(&str) -> Option<String>,
) -> Option<Finding> {
    let after_path = watch.name.as_ref().map(|name| format!("#{name}")).unwrap_or_default();
    let (fault, meant) = match watch.find(&cards.snapshot, &cards.watched).err()? {
        Lack::File => ("its file does not exist".to_owned(), moved(&watch.path).map(|path| path + &after_path)),
        Lack::Folder => ("it is a folder; watch a file, or use `require_change`".to_owned(), None),
        Lack::Unreadable(cause) => (cause.to_string(), None),
        Lack::Grammar => {
            ("no declarations are read in such a file; watch all of it".to_owned(), Some(watch.path.clone()))
        }
        Lack::Name(file) => {
            let meant = watch.meant_in(&file).map(|name| format!("{}#{name}", watch.path));
            ("its file declares no such name".to_owned(), meant)
        }
    };
    let text = cards.text_of(card);
    let span = check.locate(&text.body, &watch.written);
    let is_located = text.body[span.clone()] == watch.written;
    let what = if is_located { quoted(&watch.written) } else { "this".to_owned() };
    Some(
        text.finding(&DEAD_WATCH, span, format!("{what} cannot be watched: {fault}"))
            .with_suggestion(meant.filter(|_| is_located)),
    )
}
