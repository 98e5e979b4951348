//! The targets of links, the URLs in running text, and the files that an agent's instructions take in.

use percent_encoding::percent_decode_str;

use super::{Form, Link};
use crate::checks::{Claims, Passage, path};
use crate::documents::{Style, TokenKind};
use crate::index::classify::is_agent_file;

pub fn extract(passage: &Passage, claims: &mut Claims) {
    let target = matches!(passage.kind, TokenKind::Target).then_some(passage.text);
    let words = || passage.words.iter().map(|word| word.trim_end_matches(')'));
    let urls = words().filter(|word| word.starts_with("https://") && passage.style != Style::ExternalLabel);
    for written in target.into_iter().chain(urls) {
        link(written).into_iter().for_each(|link| claims.add(passage.span_of(written), link));
    }
    // `@scope/package` and `@someone` have no extension.
    for file in words().filter_map(|word| word.strip_prefix('@')).filter(|file| path::names_a_file(file)) {
        if is_agent_file(&passage.document.text.name) {
            claims.add(passage.span_of(file), Link { target: file.to_owned(), anchor: None, form: Form::Include });
        }
    }
}

fn link(written: &str) -> Option<Link> {
    if written.contains(['{', '<', '$', '*', '\\', '|']) {
        return None;
    }
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (address, anchor) = written.split_once('#').unwrap_or((written, ""));
    let address = address.split('?').next().unwrap_or_default();
    let anchor = (!anchor.is_empty()).then(|| decoded(anchor));
    if let Some(url) = address.strip_prefix("https://").or_else(|| address.strip_prefix("http://")) {
        let (repository, place) = forge_file(url)?;
        let (branch, path) = place.split_once('/')?;
        return Some(Link { target: decoded(path), anchor, form: Form::Url { repository, branch: branch.to_owned() } });
    }
    let has_scheme = address.starts_with("//") || address.split('/').next().is_some_and(|first| first.contains(':'));
    let is_nothing = address.is_empty() && anchor.is_none();
    (!has_scheme && !is_nothing).then(|| Link { target: decoded(address), anchor, form: Form::Relative })
}

/// The repository, and the branch with the path after it.
fn forge_file(url: &str) -> Option<(String, &str)> {
    let url = url.trim_start_matches("www.");
    if let Some(raw) = url.strip_prefix("raw.githubusercontent.com/") {
        let (end, _) = raw.match_indices('/').nth(1)?;
        let path = raw[end + 1..].trim_start_matches("refs/heads/");
        return Some((format!("github.com/{}", raw[..end].to_lowercase()), path));
    }
    let views = ["/blob/", "/tree/", "/raw/", "/src/branch/"];
    let (at, view) = views.into_iter().filter_map(|view| Some((url.find(view)?, view))).min()?;
    Some((url[..at].trim_end_matches("/-").to_lowercase(), url[at + view.len()..].trim_start_matches("refs/heads/")))
}
