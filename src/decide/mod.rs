//! From what a check found, and from signals of what the author meant, to the level of a finding.

mod code;
mod cues;
mod notes;
mod records;
mod sentence;
mod signal;
mod table;
mod thresholds;
mod words;

pub use self::cues::{is_exempt, is_in_the_past, of_claim};
pub use self::notes::{is_one_of_a_series, is_work_note, is_written_for_a_site};
pub use self::records::{is_migration_guide, of_document, of_path};
pub use self::signal::Signal;
pub use self::table::{Case, Excuse, Failure, Tie, against_card, excused, is_certain, level, self_exempted};
pub use self::thresholds::{are_siblings, are_strangers, is_given_up, is_long_standing, is_transient, links_its_docs};
