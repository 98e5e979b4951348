//! The rules of messages.

use crate::model::finding::Severity;
use crate::model::rule::Rule;

pub const RULES: &[&Rule] = &[
    &NOT_CHANGED,
    &NOT_ADDED,
    &NOT_REMOVED,
    &UNKNOWN_REFERENCE,
    &UNRELATED,
    &NO_TEST_CHANGE,
    &NO_DOC_CHANGE,
    &NOT_BUMPED,
    &NOT_SET,
    &API_CHANGED,
    &NOT_NEW,
    &LISTED_NOT_CHANGED,
    &RAN_MISSING_FILE,
    &WRONG_SCOPE,
    &UNKNOWN_COMMIT,
];

pub const NOT_CHANGED: Rule = Rule {
    id: "not-changed",
    severity: Severity::Error,
    summary: "A message says that a file or a name was changed, and the change leaves it as it was.",
    before: "Update src/refund.rs to round to cents",
    after: "Update src/pay.rs to round to cents",
};

pub const NOT_ADDED: Rule = Rule {
    id: "not-added",
    severity: Severity::Error,
    summary: "A message says that a file or a name was added, and the change does not add it.",
    before: "Add `round_to_cents()` and `validate_amount()`",
    after: "Add `round_to_cents()`",
};

pub const NOT_REMOVED: Rule = Rule {
    id: "not-removed",
    severity: Severity::Error,
    summary: "A message says that a file or a name was removed or renamed, and the change does not remove it.",
    before: "Remove `legacy_charge()`",
    after: "Stop calling `legacy_charge()`",
};

pub const UNKNOWN_REFERENCE: Rule = Rule {
    id: "unknown-reference",
    severity: Severity::Error,
    summary: "A message cites a file or a name that exists neither before the change nor after it.",
    before: "Fix the rounding in src/billing/cents.rs",
    after: "Fix the rounding in src/billing/pay.rs",
};

pub const UNRELATED: Rule = Rule {
    id: "unrelated-message",
    severity: Severity::Warning,
    summary: "A message names several files or names, and no changed file has any of them.",
    before: "Make `open_cart()`, `add_item()` and `cart_total()` agree",
    after: "Make `issue_refund()` round to cents",
};

pub const NO_TEST_CHANGE: Rule = Rule {
    id: "no-test-change",
    severity: Severity::Warning,
    summary: "A message says that tests were added or updated, and the change touches none.",
    before: "Round to cents, and add tests",
    after: "Round to cents",
};

pub const NO_DOC_CHANGE: Rule = Rule {
    id: "no-doc-change",
    severity: Severity::Warning,
    summary: "A message says that the docs, the README or the changelog were updated, and the change leaves them as \
              they were.",
    before: "Round to cents, and update the README",
    after: "Round to cents",
};

pub const NOT_BUMPED: Rule = Rule {
    id: "not-bumped",
    severity: Severity::Warning,
    summary: "A message says that something was bumped to a version, and no added line has that version.",
    before: "Bump left-pad to 1.4.0",
    after: "Bump left-pad to 1.3.0",
};

pub const NOT_SET: Rule = Rule {
    id: "not-set",
    severity: Severity::Warning,
    summary: "A message says that a name was set to a value, and the change gives it another or none.",
    before: "Raise `TIMEOUT` to 60",
    after: "Raise `TIMEOUT` to 45",
};

pub const API_CHANGED: Rule = Rule {
    id: "api-changed",
    severity: Severity::Warning,
    summary: "A message says that the API is as it was, and the change removes or renames a public name.",
    before: "Tidy the refunds, with no API changes",
    after: "Tidy the refunds",
};

pub const NOT_NEW: Rule = Rule {
    id: "not-new",
    severity: Severity::Warning,
    summary: "A message calls a file or a name new, and the change does not add it.",
    before: "New `format_version()` helper",
    after: "New `round_to_cents()` helper",
};

pub const LISTED_NOT_CHANGED: Rule = Rule {
    id: "listed-not-changed",
    severity: Severity::Warning,
    summary: "A ticked box, or an entry in a list of changes, names what the change does not touch.",
    before: "- [x] Update src/refund.rs",
    after: "- [x] Update src/pay.rs",
};

pub const RAN_MISSING_FILE: Rule = Rule {
    id: "ran-missing-file",
    severity: Severity::Warning,
    summary: "A message says that a command was run on a file, and there is no such file.",
    before: "Ran `pytest tests/test_timeout.py`",
    after: "Ran `pytest tests/test_pay.py`",
};

pub const WRONG_SCOPE: Rule = Rule {
    id: "wrong-scope",
    severity: Severity::Warning,
    summary: "A commit's scope names a file that the change does not touch.",
    before: "fix(gateway.ts): round to cents",
    after: "fix(pay.ts): round to cents",
};

pub const UNKNOWN_COMMIT: Rule = Rule {
    id: "unknown-commit",
    severity: Severity::Warning,
    summary: "A message says that something was fixed in a commit, and the clone has no such commit.",
    before: "The rounding was fixed in 0f3c9a1",
    after: "The rounding was fixed in #12",
};
