//! One finding type in, one file a format out.

pub mod agent;
pub mod citations;
pub mod definitions;
pub mod diff;
pub mod explanation;
pub mod github;
pub mod graph;
pub mod html;
pub mod json;
pub mod markdown;
mod outline;
pub mod runs;
pub mod sarif;
pub mod short;
pub mod table;
pub mod text;

use anyhow::Result;

pub use self::outline::{DESCRIPTION, Outline, REPLY};
pub use self::text::Layout;
use crate::model::verdict::VerifyResult;
use crate::text::printable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people: each cause with a few of its source lines
    #[default]
    Text,
    /// For editors and grep: one line a finding
    Short,
    /// For scripts: the whole verdict
    Json,
    /// For code scanning: SARIF 2.1.0
    Sarif,
    /// For GitHub Actions: annotations
    Github,
    /// For a step summary or a comment
    Markdown,
}

/// Where a finding's `text` starts in its excerpt: at its column, unless the line was cut short.
fn start_in(excerpt: &str, text: &str, column: u32) -> Option<usize> {
    let at_column = excerpt.char_indices().nth((column as usize).saturating_sub(1)).map(|(at, _)| at);
    at_column.filter(|&at| excerpt[at..].starts_with(text)).or_else(|| excerpt.find(text))
}

pub fn render(result: &VerifyResult, format: Format, layout: Layout) -> Result<Rendered> {
    Ok(match format {
        Format::Text => text::render(result, layout),
        Format::Short => short::render(&result.findings),
        Format::Json => json::render(result)?,
        Format::Sarif => sarif::render(&Outline::of(result), &crate::verify::rules::all().collect::<Vec<_>>())?,
        Format::Github => github::render(&Outline::of(result)),
        Format::Markdown => markdown::render(&Outline::of(result)),
    })
}

/// Output that is safe on a terminal: its only escape sequences are our own colours.
pub struct Rendered(String);

impl Rendered {
    pub fn plain(text: &str) -> Self {
        Self(printable(text))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
