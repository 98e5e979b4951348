//! What the checks of cards can find.

use crate::model::finding::Severity;
use crate::model::rule::Rule;

pub const FORBIDDEN: Rule = Rule {
    id: "card-forbid",
    severity: Severity::Error,
    summary: "The change adds a match of a card's `forbid` or `forbid_code`. In a file that is only moved into the \
              card's scope, it is a warning.",
    before: "let total: f64 = 12.5;",
    after: "let total_cents: i64 = 1250;",
};

pub const ALLOWED: Rule = Rule {
    id: "card-allowed",
    severity: Severity::Warning,
    summary: "The change allows a line that a card forbids, with a comment. Later changes say nothing of that line.",
    before: "let rate: f64 = 0.2; // skillweave: allow skill:money-is-cents a rate is no amount",
    after: "let rate_percent: i64 = 20;",
};

pub const PATH_FORBIDDEN: Rule = Rule {
    id: "card-forbid-path",
    severity: Severity::Error,
    summary: "The change adds a file that matches a card's `forbid_path`.",
    before: "touch src/pay.js",
    after: "touch src/pay.ts",
};

pub const NOT_KEPT: Rule = Rule {
    id: "card-keep",
    severity: Severity::Error,
    summary: "The change takes the last occurrence of a card's `keep` text out of its scope. \
              The position is the one that the text had before the change.",
    before: "refund(amount)",
    after: "refund(amount.min(MAX_REFUND_CENTS))",
};

pub const CHANGE_REQUIRED: Rule = Rule {
    id: "card-require-change",
    severity: Severity::Error,
    summary: "The change touches a card's scope but none of its `require_change` paths. \
              It is a warning with `--staged` and `--worktree`, which cannot see the rest of the branch.",
    before: "git add src/billing/pay.rs",
    after: "git add src/billing/pay.rs tests/billing/pay.rs",
};

pub const WATCHED_CHANGED: Rule = Rule {
    id: "card-watch",
    severity: Severity::Error,
    summary: "The declaration or the file that a card watches has changed, other than in layout and comments, and the \
              card has not been reviewed since.",
    before: "pub fn refund_days() -> u32 { 14 }",
    after: "/// From the day of delivery.\npub fn refund_days() -> u32 {\n    30\n}",
};

pub const DEAD_WATCH: Rule = Rule {
    id: "card-dead-watch",
    severity: Severity::Error,
    summary: "A card's `watch` names a file or a declaration that is not there. It is a warning in the change that only \
              renames or moves it, where `--fix` follows.",
    before: "watch: src/pay.rs#days_to_refund",
    after: "watch: src/pay.rs#refund_days",
};

pub const UNCHECKED: Rule = Rule {
    id: "card-unchecked",
    severity: Severity::Warning,
    summary: "A file in a card's scope could not be checked: it cannot be read, its language has no grammar, or the \
              code that may match has a syntax error.",
    before: "paths: [\"src/**\"]",
    after: "paths: [\"src/**/*.rs\"]",
};
