//! Other tools' rule files, each scoped as its own tool scopes it.

use super::loose::LooseKeys;
use super::sections::{Sections, locate, tidy};
use super::values::lower_case;
use super::{Format, IGNORED_KEY, INVALID, OVERRIDE, Place};
use crate::cards::card::{Agent, Card};
use crate::cards::scope::Scope;
use crate::decide::{Excuse, excused};
use crate::documents::authored_parts;
use crate::model::finding::Finding;
use crate::model::settings::cards::{AnyCase, Sensitivity};
use crate::model::yaml;
use crate::text::glob::{Anchor, Glob, Globs};
use crate::text::path::{file_name, parent};
use crate::text::spelling::nearest;
use crate::text::{Span, Text};

/// The keys that hold globs, in one tool or another.
const GLOB_KEYS: [&str; 4] = ["paths", "globs", "applyTo", "fileMatchPattern"];
const MODE_KEYS: [&str; 3] = ["alwaysApply", "trigger", "inclusion"];

/// When a tool hands a rule to its agent.
enum Trigger {
    Always,
    /// For any file in the rule's folder.
    Folder,
    Globs(Vec<String>),
    /// By its description, or by name.
    Request,
}

impl Format {
    /// The key that holds a rule's globs.
    pub fn glob_key(self) -> Option<&'static str> {
        match self {
            Self::Card | Self::SkillCard | Self::ClaudeRule | Self::AgentSkill | Self::Cline => Some("paths"),
            Self::Cursor | Self::Windsurf => Some("globs"),
            Self::Copilot => Some("applyTo"),
            Self::Kiro => Some("fileMatchPattern"),
            Self::AgentsMd | Self::ClaudeMd | Self::GeminiMd | Self::Instructions => None,
        }
    }

    fn mode_key(self) -> Option<&'static str> {
        match self {
            Self::Cursor => Some("alwaysApply"),
            Self::Windsurf => Some("trigger"),
            Self::Kiro => Some("inclusion"),
            _ => None,
        }
    }

    /// The tool that reads the format, for a message.
    pub fn tool(self) -> &'static str {
        match self {
            Self::ClaudeMd | Self::ClaudeRule => "Claude Code",
            Self::Cursor => "Cursor",
            Self::Copilot => "Copilot",
            Self::Windsurf => "Windsurf",
            Self::Cline => "Cline",
            Self::Kiro => "Kiro",
            _ => "an agent",
        }
    }

    /// Authors write `*.ts` and mean every folder. Only where the tool is known to disagree is it read strictly.
    pub fn anchor(self, folder: &str) -> Anchor<'_> {
        Anchor { folder, floats: matches!(self, Self::Cursor | Self::Copilot | Self::Windsurf | Self::Kiro) }
    }
}

pub fn read(place: Place, text: &Text) -> Result<Option<Card>, Box<Finding>> {
    let mut reader =
        Reader { format: place.format, text, keys: LooseKeys::default(), is_refused: false, remarks: Vec::new() };
    let body = reader.front_matter();
    let body = tidy(&without_generated_section(&text.body[body..]));
    let sensitivity = reader.sensitivity()?;
    let description = reader.keys.text("description").unwrap_or_default();
    if body.is_empty() && description.is_empty() {
        return Ok(None);
    }
    reader.remark_on_foreign_keys();
    let trigger = reader.trigger();
    let paths = match &trigger {
        Trigger::Globs(written) => Some(reader.globs(written, place.format.anchor(place.folder))),
        _ => None,
    };
    let on_request = matches!(trigger, Trigger::Request);
    Ok(Some(Card {
        id: place.path.to_owned(),
        path: text.name.clone(),
        format: place.format,
        sensitivity,
        tags: lower_case(&reader.keys.list("tags").unwrap_or_default()),
        always: matches!(trigger, Trigger::Always),
        scope: Scope { folder: place.folder.to_owned(), paths, on_request, ..Scope::default() },
        body: if body.is_empty() { description.clone() } else { body },
        description,
        loaded_by: loaded_by(place),
        remarks: reader.remarks,
        ..Card::default()
    }))
}

fn without_generated_section(body: &str) -> String {
    // A thematic break that opens the body would be taken for more front matter.
    let rest = body.trim_start_matches('-');
    let parts = authored_parts(rest).into_iter().map(|part| &rest[part]);
    std::iter::once(&body[..body.len() - rest.len()]).chain(parts).collect()
}

fn loaded_by(place: Place) -> Vec<Agent> {
    match place.format {
        Format::AgentsMd if parent(place.path) != place.folder => Vec::new(),
        // Codex reads only from the root down to the folder that it was started in, and no other agent reads an
        // override.
        Format::AgentsMd if file_name(place.path) == OVERRIDE => {
            Vec::from_iter(place.folder.is_empty().then_some(Agent::Codex))
        }
        Format::AgentsMd if place.folder.is_empty() => vec![Agent::Codex, Agent::Cursor],
        Format::AgentsMd | Format::Cursor => vec![Agent::Cursor],
        Format::Instructions if file_name(place.path) == ".cursorrules" => vec![Agent::Cursor],
        Format::ClaudeMd | Format::ClaudeRule => vec![Agent::Claude],
        Format::AgentSkill if place.path.contains(".claude/skills/") => vec![Agent::Claude],
        Format::GeminiMd => vec![Agent::Gemini],
        _ => Vec::new(),
    }
}

struct Reader<'a> {
    format: Format,
    text: &'a Text,
    keys: LooseKeys<'a>,
    /// Whether the tool gives up on the front matter, and so applies the rule everywhere.
    is_refused: bool,
    remarks: Vec<Finding>,
}

impl Reader<'_> {
    /// Reads the keys, and returns where the body starts.
    fn front_matter(&mut self) -> usize {
        let (text, tool) = (&self.text.body, self.format.tool());
        let Some(first) = Sections::at(text, 0) else { return 0 };
        let keys = LooseKeys::new(text, &first);
        // Two thematic breaks with prose between them.
        if keys.keys().next().is_none() && !text[first.front.clone()].trim().is_empty() {
            return 0;
        }
        let second = Sections::at(text, first.body).filter(|_| keys.is_blank());
        if let Some((keys, second)) = second.map(|second| (LooseKeys::new(text, &second), second))
            && let Some((_, key)) = keys.keys().next()
        {
            self.remark(key, format!("{tool} reads only the first block of front matter, which is blank"));
            self.keys = LooseKeys::new(text, &second);
            return second.body;
        }
        if self.format == Format::Cline && yaml::parse::<serde_yaml::Value>("", &text[first.front.clone()]).is_err() {
            let message = "the front matter is not valid YAML, so Cline applies this rule everywhere";
            self.remark(locate(text, "paths", ""), message.to_owned());
            self.is_refused = true;
        }
        self.keys = keys;
        first.body
    }

    /// No other tool knows this key, but whoever writes it means it.
    fn sensitivity(&self) -> Result<Sensitivity, Box<Finding>> {
        let Some(level) = self.keys.text("sensitivity") else { return Ok(Sensitivity::Public) };
        level.parse().map(|AnyCase(level)| level).map_err(|_| {
            let message = "sensitivity: unknown value; use public, internal, confidential or restricted";
            Box::new(self.text.finding(&INVALID, locate(&self.text.body, "sensitivity", &level), message))
        })
    }

    fn trigger(&mut self) -> Trigger {
        let Some(glob_key) = self.format.glob_key() else { return Trigger::Folder };
        let globs = self.keys.list(glob_key).filter(|_| !self.is_refused);
        let mode_key = self.format.mode_key().unwrap_or_default();
        let mode = self.keys.text(mode_key).map(|mode| mode.to_lowercase());
        let by_globs = |otherwise| globs.clone().filter(|globs| !globs.is_empty()).map_or(otherwise, Trigger::Globs);
        let trigger = match (self.format, mode.as_deref()) {
            (Format::Cline, _) => globs.clone().map_or(Trigger::Always, Trigger::Globs),
            (Format::ClaudeRule, _) | (Format::Windsurf, None) => by_globs(Trigger::Always),
            (Format::Cursor, _) if self.keys.is_true(mode_key) => Trigger::Always,
            (Format::Windsurf, Some("always_on")) | (Format::Kiro, None | Some("always")) => Trigger::Always,
            (Format::Windsurf, Some("model_decision" | "manual")) | (Format::Kiro, Some("manual" | "auto")) => {
                Trigger::Request
            }
            (Format::Windsurf, Some("glob")) | (Format::Kiro, Some("filematch")) => {
                Trigger::Globs(globs.clone().unwrap_or_default())
            }
            (Format::Windsurf | Format::Kiro, Some(_)) => {
                let message = format!("{} does not know this value of `{mode_key}`", self.format.tool());
                self.remark(locate(&self.text.body, mode_key, ""), message);
                by_globs(Trigger::Request)
            }
            _ => by_globs(Trigger::Request),
        };
        let narrows = globs.iter().flatten().any(|glob| !matches!(glob.as_str(), "*" | "**" | "**/*"));
        if narrows && !matches!(trigger, Trigger::Globs(_)) {
            let wanted = match self.format {
                Format::Cursor => "false",
                Format::Kiro => "fileMatch",
                _ => "glob",
            };
            let message = format!("{} ignores `{glob_key}` unless `{mode_key}` is `{wanted}`", self.format.tool());
            self.remark(locate(&self.text.body, glob_key, ""), message);
        }
        trigger
    }

    /// A glob that is not valid matches nothing, and leaves the others working.
    fn globs(&mut self, written: &[String], anchor: Anchor) -> Globs {
        let mut globs = Vec::new();
        for glob in written {
            match Glob::new(glob, anchor) {
                Ok(glob) => globs.push(glob),
                Err(cause) => {
                    let span = locate(&self.text.body, self.format.glob_key().unwrap_or_default(), glob);
                    self.remarks.push(excused(self.text.finding(&INVALID, span, cause), Some(Excuse::Advisory)));
                }
            }
        }
        Globs(globs)
    }

    /// Finds the keys that try to scope the rule, and are another tool's or misspelt.
    fn remark_on_foreign_keys(&mut self) {
        let (glob_key, mode_key) = (self.format.glob_key(), self.format.mode_key());
        let is_own = |key: &str| key == "description" || [glob_key, mode_key].contains(&Some(key));
        // A file that several tools share may well carry the keys of each.
        let is_scoped = glob_key.is_some_and(|key| self.keys.keys().any(|(other, _)| other == key));
        let foreign: Vec<_> = self.keys.keys().filter(|(key, _)| !is_own(key)).collect();
        for (key, span) in foreign {
            let meant = match nearest(key, GLOB_KEYS.into_iter().chain(MODE_KEYS)) {
                Some(known) if is_own(known) => Some(known),
                Some(known) if GLOB_KEYS.contains(&known) && !is_scoped && self.keys.text(key).is_some() => glob_key,
                Some("alwaysApply") if glob_key.is_some() && self.keys.text(key).is_some() && !is_scoped => None,
                _ => continue,
            };
            let hint = meant.map(|meant| format!("; it reads `{meant}`")).unwrap_or_default();
            let message = format!("{} ignores the key `{key}` here{hint}", self.format.tool());
            let finding = self.text.finding(&IGNORED_KEY, span, message);
            self.remarks.push(finding.with_suggestion(meant.map(str::to_owned)));
        }
    }

    fn remark(&mut self, span: Span, message: String) {
        self.remarks.push(self.text.finding(&IGNORED_KEY, span, message));
    }
}
