//! The lines under `== expect ==`.

use std::fmt::{self, Display};

use anyhow::{Context, Result, bail};
use serde_json::Value;

/// Stands where an excuse has yet to be filled in. It never holds.
pub const UNKNOWN_REASON: &str = "?";

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// A finding or a halt, which is compared as a whole line.
    Reported(String),
    Excused(Vec<String>, Place),
    Grounded(Place),
    Ignored(Place),
    Skipped {
        reason: String,
        path: String,
    },
    Passes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub path: String,
    pub line: usize,
    pub text: String,
}

impl Expectation {
    pub fn parse(line: &str) -> Result<Self> {
        let line = line.trim();
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        Ok(match (word, rest.split_once(' ')) {
            ("error" | "warning", Some(_)) | ("halted", None) => Self::Reported(line.to_owned()),
            ("excused", Some((ids, place))) => {
                Self::Excused(ids.split(',').map(str::to_owned).collect(), Place::parse(place)?)
            }
            ("grounded", _) => Self::Grounded(Place::parse(rest)?),
            ("ignored", _) => Self::Ignored(Place::parse(rest)?),
            ("skipped", Some((reason, path))) => Self::Skipped { reason: reason.to_owned(), path: path.to_owned() },
            ("passes", _) if rest.is_empty() => Self::Passes,
            _ => bail!("`{line}` is not an expectation"),
        })
    }

    /// The doc that `explain` must be asked about.
    pub fn doc(&self) -> Option<&str> {
        match self {
            Self::Excused(_, place) | Self::Grounded(place) | Self::Ignored(place) => Some(&place.path),
            Self::Skipped { path, .. } => Some(path),
            Self::Reported(_) | Self::Passes => None,
        }
    }
}

impl Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Reported(line) => f.write_str(line),
            Self::Excused(ids, place) => write!(f, "excused {} {place}", ids.join(",")),
            Self::Grounded(place) => write!(f, "grounded {place}"),
            Self::Ignored(place) => write!(f, "ignored {place}"),
            Self::Skipped { reason, path } => write!(f, "skipped {reason} {path}"),
            Self::Passes => f.write_str("passes"),
        }
    }
}

impl Place {
    pub fn new(path: &str, line: usize, text: &str) -> Self {
        Self { path: path.to_owned(), line, text: on_one_line(text) }
    }

    /// The path may hold spaces, and the text colons.
    fn parse(written: &str) -> Result<Self> {
        let split_at = |(colon, _)| {
            let (line, text) = written[colon + 1..].split_once(' ')?;
            Some(Self::new(&written[..colon], line.parse().ok().filter(|line| *line > 0)?, text))
        };
        written.match_indices(':').find_map(split_at).with_context(|| format!("`{written}` is not `PATH:LINE TEXT`"))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{}:{} {}", self.path, self.line, self.text).trim_end())
    }
}

/// `SEVERITY RULE PATH:LINE TEXT`, which a finding and an explained reference have in common.
pub fn brief(finding: &Value) -> String {
    let field = |name: &str| finding[name].as_str().unwrap_or_default();
    let place = Place::new(field("path"), finding["line"].as_u64().unwrap_or_default() as usize, field("text"));
    format!("{} {} {place}", field("severity"), field("rule"))
}

/// The lines that a case must have for this verdict.
pub fn reported(verdict: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        let suggestion = finding["suggestion"].as_str().map(|new| format!(" -> {}", on_one_line(new)));
        let fixable = if finding["fixable"] == true { " (fixable)" } else { "" };
        format!("{}{}{fixable}", brief(finding), suggestion.unwrap_or_default())
    };
    // A run that stopped before the gate has no findings for the wrong reason.
    let halt = verdict["halted_at"].as_str().filter(|skill| *skill != "gate").map(|skill| format!("halted {skill}"));
    findings(verdict).map(line).chain(halt).collect()
}

pub fn findings(verdict: &Value) -> impl Iterator<Item = &Value> {
    verdict["findings"].as_array().into_iter().flatten()
}

fn on_one_line(text: &str) -> String {
    text.trim().replace('\n', "\\n").replace('\r', "\\r")
}

#[test]
fn a_line_is_written_as_it_is_read() {
    for line in ["excused past,open docs/a b.md:3 a.rs:1 x", "ignored input:1 a/b", "skipped record a b.md", "passes"] {
        assert_eq!(Expectation::parse(line).unwrap().to_string(), line);
    }
    let grounded = Expectation::Grounded(Place::new("docs/a b.md", 3, "a.rs:1 x"));
    assert_eq!(Expectation::parse("grounded docs/a b.md:3 a.rs:1 x").unwrap(), grounded);
}
