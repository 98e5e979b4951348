//! The files that are read as cards: which they are, and what each says.

mod checks;
mod loose;
mod native;
mod rule_file;
mod sections;
mod skill_card;
mod values;

use serde::{Deserialize, Serialize};

pub use native::{FrontMatter, digest_of};
pub use sections::{Sections, entries, locate, locate_nth};

use super::card::{Card, unquoted};
pub use crate::index::classify::{CARD_FOLDERS, CARD_SUFFIX, is_card};
use crate::index::classify::{is_in_card_folder, may_be_skill_card};
use crate::index::sensitivity;
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::model::settings::cards::{CardSettings, Sensitivity};
use crate::text::{Text, path};

/// It replaces the `AGENTS.md` beside it.
pub const OVERRIDE: &str = "AGENTS.override.md";

pub const INVALID: Rule = Rule {
    id: "card-invalid",
    severity: Severity::Error,
    summary: "A card cannot be read: a key is unknown or missing, or a value, glob or expression is not valid. \
              It fails `verify` only if the card was reviewed, since its checks would lapse unseen.",
    before: "sensitivity: secret",
    after: "sensitivity: confidential",
};

pub const IGNORED_KEY: Rule = Rule {
    id: "card-ignored-key",
    severity: Severity::Warning,
    summary: "A key or a whole rule file has no effect in the tool that reads it, so the rule applies more or less \
              widely than its author meant.",
    before: "# .claude/rules/api.md\nglobs: src/api/**",
    after: "# .claude/rules/api.md\npaths: src/api/**",
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Card,
    SkillCard,
    AgentsMd,
    ClaudeMd,
    GeminiMd,
    /// One file of instructions for a whole project: `.cursorrules` and its like.
    Instructions,
    ClaudeRule,
    AgentSkill,
    Cursor,
    Copilot,
    Windsurf,
    Cline,
    Kiro,
}

/// Each tool's folder of rules, and how the names of the files that it reads there end.
pub const RULE_FOLDERS: [(&str, &str, Format); 10] = [
    (".claude/rules/", ".md", Format::ClaudeRule),
    (".cursor/rules/", ".mdc", Format::Cursor),
    (".github/instructions/", ".instructions.md", Format::Copilot),
    (".windsurf/rules/", ".md", Format::Windsurf),
    (".devin/rules/", ".md", Format::Windsurf),
    (".clinerules/", ".md", Format::Cline),
    (".clinerules/", ".txt", Format::Cline),
    (".cline/rules/", ".md", Format::Cline),
    (".cline/rules/", ".txt", Format::Cline),
    (".kiro/steering/", ".md", Format::Kiro),
];

/// Cline keeps other things among its rules.
const NOT_CLINE_RULES: [&str; 3] = [".clinerules/workflows/", ".clinerules/skills/", ".clinerules/hooks/"];

/// A file's format, and the folder that it governs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place<'a> {
    pub path: &'a str,
    pub format: Format,
    pub folder: &'a str,
}

impl<'a> Place<'a> {
    /// Where the tools look. This sees every path of a repository, so most must leave at the first test.
    #[inline]
    pub fn of(path: &'a str) -> Option<Self> {
        let may_be_rule = matches!(
            path.as_bytes(),
            [.., b'.', b'm', b'd'] | [.., b'm', b'd', b'c'] | [.., b't', b'x', b't'] | [.., b'l', b'e', b's']
        );
        if may_be_rule {
            Self::of_markdown(path)
        } else {
            may_be_skill_card(path).then_some(Self { path, format: Format::SkillCard, folder: "" })
        }
    }

    fn of_markdown(path: &'a str) -> Option<Self> {
        let place = |format, folder| Some(Self { path, format, folder });
        if is_card(path) {
            return place(Format::Card, "");
        }
        let is_no_rule = || NOT_CLINE_RULES.iter().any(|folder| path.contains(folder));
        if let Some((_, format, folder)) =
            rule_folders(path).find(|(ending, ..)| path.ends_with(ending) && !is_no_rule())
        {
            return place(format, folder);
        }
        let parent = path::parent(path);
        match (path::file_name(parent), path::file_name(path)) {
            (".claude", "AGENTS.md") => place(Format::AgentsMd, path::parent(parent)),
            (_, "AGENTS.md" | OVERRIDE) => place(Format::AgentsMd, parent),
            (".claude", "CLAUDE.md") => place(Format::ClaudeMd, path::parent(parent)),
            (_, "CLAUDE.md" | "CLAUDE.local.md") => place(Format::ClaudeMd, parent),
            (_, "GEMINI.md") => place(Format::GeminiMd, parent),
            (_, "SKILL.md") => {
                let hidden = path::ancestors(path).find(|folder| path::file_name(folder).starts_with('.'));
                place(Format::AgentSkill, hidden.map_or("", path::parent))
            }
            (".github", "copilot-instructions.md") => place(Format::Instructions, path::parent(parent)),
            (_, ".cursorrules" | ".windsurfrules" | ".clinerules") => place(Format::Instructions, parent),
            _ => None,
        }
    }

    /// For a file that the user names, as in a collection of rules: its name alone is enough.
    pub fn of_named(path: &'a str) -> Option<Self> {
        let endings = [(CARD_SUFFIX, Format::Card), (".mdc", Format::Cursor), (".instructions.md", Format::Copilot)];
        let by_name = endings.into_iter().find(|(ending, _)| path.ends_with(ending));
        Self::of(path).or(by_name.map(|(_, format)| Self { path, format, folder: "" }))
    }

    /// `None` for a file that turns out to hold no guidance.
    pub fn read(self, text: &Text) -> Result<Option<Card>, Box<Broken>> {
        let card = match self.format {
            Format::Card => native::read(text).map(Some),
            Format::SkillCard => skill_card::read(text),
            _ if is_exported(&text.body) => Ok(None),
            _ => rule_file::read(self, text),
        };
        card.map_err(|finding| {
            let reviewed = self.format == Format::Card && text.body.contains("reviewed_by");
            Box::new(Broken { finding: *finding, reviewed, sensitivity: sensitivity::guess(&text.body) })
        })
    }
}

/// What opens the text of each file that `cards export` writes.
pub const EXPORT_MARK: &str = "<!-- Generated by `skillweave cards export`.";

pub fn is_exported(file: &str) -> bool {
    file[Sections::at(file, 0).map_or(0, |sections| sections.body)..].trim_start().starts_with(EXPORT_MARK)
}

/// Refuses a card that would not load, before it is written.
pub fn check_new(card: &Text) -> anyhow::Result<()> {
    FrontMatter::of(card).map(drop).map_err(|fault| anyhow::Error::msg(fault.message))
}

/// Whether some tool looks for rules in `folder`.
pub fn holds_rules(folder: &str) -> bool {
    let holds = |rules: &str| format!("/{folder}/").contains(&format!("/{rules}"));
    is_in_card_folder(folder) || RULE_FOLDERS.iter().any(|(rules, ..)| holds(rules))
}

/// For a path in a tool's folder of rules: the ending that the tool reads, its format, and the folder it governs.
pub fn rule_folders(path: &str) -> impl Iterator<Item = (&'static str, Format, &str)> {
    let dots = memchr::memchr_iter(b'.', path.as_bytes()).filter(|&at| at == 0 || path.as_bytes()[at - 1] == b'/');
    dots.flat_map(move |at| {
        let here = RULE_FOLDERS.iter().filter(move |(rules, ..)| path[at..].starts_with(rules));
        here.map(move |&(_, ending, format)| (ending, format, path[..at].trim_end_matches('/')))
    })
}

/// A file that should be a card and cannot be read as one.
#[derive(Clone, Debug)]
pub struct Broken {
    pub finding: Finding,
    /// Whether it seems to have had checks in force.
    pub reviewed: bool,
    pub sensitivity: Sensitivity,
}

impl Broken {
    pub fn is_confidential(&self, settings: &CardSettings) -> bool {
        self.sensitivity >= settings.sensitivity_floor
    }

    /// The fault, in words that are safe to show.
    pub fn shown(&self, settings: &CardSettings) -> Finding {
        let mut finding = self.finding.clone();
        if !self.is_confidential(settings) {
            return finding;
        }
        // A parser's message may quote any value of the file.
        let is_misspelt_key = finding.message.contains("unknown key") && finding.message.contains("; did you mean");
        let is_about_level = finding.message.starts_with("sensitivity: unknown value");
        if !is_misspelt_key && !is_about_level && finding.message.contains(['`', '"']) {
            finding.message =
                "this card is not valid at this place, which is not quoted as the card may be confidential".to_owned();
        }
        // The message is safe by now, and `unquoted` would take a misspelt key out of it.
        Finding { message: finding.message.clone(), ..unquoted(finding) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_tells_the_format_and_the_folder_governed() {
        let cases = [
            ("cards/a/b.card.md", Some((Format::Card, ""))),
            ("tests/cards/b.card.md", None),
            ("web/AGENTS.md", Some((Format::AgentsMd, "web"))),
            ("web/.claude/CLAUDE.md", Some((Format::ClaudeMd, "web"))),
            ("web/.cursor/rules/a/b.mdc", Some((Format::Cursor, "web"))),
            (".cursor/rules/b.md", None),
            ("my.cursor/rules/b.mdc", None),
            ("web/.claude/skills/pdf/SKILL.md", Some((Format::AgentSkill, "web"))),
            ("skills/pdf/SKILL.md", Some((Format::AgentSkill, ""))),
            (".clinerules", Some((Format::Instructions, ""))),
            (".clinerules/a.txt", Some((Format::Cline, ""))),
            (".clinerules/workflows/release.md", None),
            (".clinerules/hooks/README.md", None),
            (".clinerules/skills/pdf/forms.md", None),
            (".clinerules/skills/pdf/SKILL.md", Some((Format::AgentSkill, ""))),
            ("web/.cline/rules/a.md", Some((Format::Cline, "web"))),
            ("web/.claude/AGENTS.md", Some((Format::AgentsMd, "web"))),
            ("README.md", None),
        ];
        for (path, expected) in cases {
            assert_eq!(Place::of(path).map(|place| (place.format, place.folder)), expected, "{path}");
        }
    }
}
