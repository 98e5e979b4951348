//! The targets of links and directives, the URLs in running text, and the files that an agent's instructions take in.

use percent_encoding::percent_decode_str;

use super::forge::Unserved;
use super::label::{Definition, Label};
use super::{Form, Link};
use crate::checks::{Claims, Passage, path};
use crate::documents::{Pointer, TokenKind, imports};
use crate::index::classify::is_agent_file;

pub fn extract(passage: &Passage, claims: &mut Claims) {
    match passage.kind {
        TokenKind::Target(pointer) => target(passage, pointer, claims),
        TokenKind::Text => in_prose(passage, claims),
        _ => {}
    }
}

fn target(passage: &Passage, pointer: Pointer, claims: &mut Claims) {
    let (span, value) = (passage.span.clone(), passage.value());
    let link = match pointer {
        Pointer::Url if let Some(unserved) = Unserved::of(value) => return claims.add(span, unserved),
        Pointer::Url => link(value),
        Pointer::Navigation => link(value).filter(|_| !value.contains(" /")).map(|link| match link.form {
            Form::Relative => Link { form: Form::Navigation, ..link },
            _ => link,
        }),
        Pointer::Include(syntax) => Some(Link::to(value, Form::Include(syntax))),
        Pointer::Source => Some(Link::to(value, Form::Source)),
        Pointer::Resource(family) => Some(Link::to(value, Form::Resource(family))),
        Pointer::Label => return claims.add(span, Label(value.to_owned())),
        Pointer::Definition { is_sure } => return claims.add(span, Definition { label: value.to_owned(), is_sure }),
        _ => None,
    };
    link.into_iter().for_each(|link| claims.add(span.clone(), link));
}

fn in_prose(passage: &Passage, claims: &mut Claims) {
    let urls = passage.words.iter().map(|word| word.trim_end_matches(')'));
    for url in urls.filter(|word| word.starts_with("https://")) {
        link(url).into_iter().for_each(|link| claims.add(passage.span_of(url), link));
    }
    let doc = &passage.document.text.name;
    for file in imports::of_claude(passage.text).filter(|file| is_agent_file(doc) || path::names_a_file(file)) {
        claims.add(passage.span_of(file), Link::to(file, Form::Import));
    }
    for file in imports::of_kiro(passage.text).filter(|file| doc.contains(".kiro/") && !file.contains('<')) {
        claims.add(passage.span_of(file), Link::to(file.split(':').next().unwrap_or(file), Form::FromProject));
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
    let has_scheme = address.starts_with("//") || address.split('/').next().is_some_and(|first| first.contains(':'));
    let (target, form) = match address.split_once(':') {
        Some(("https" | "http", url)) => on_the_web(url.strip_prefix("//")?.trim_start_matches("www.")),
        Some(("mdc", path)) if !path.contains(':') => (path, Form::FromProject),
        _ if has_scheme || address.is_empty() && anchor.is_none() => return None,
        _ => (address, Form::Relative),
    };
    Some(Link { target: decoded(target), anchor, form })
}

fn on_the_web(url: &str) -> (&str, Form) {
    let file = forge_file(url).and_then(|(repository, place)| Some((repository, place.split_once('/')?)));
    let (host, route) = url.split_once('/').unwrap_or((url, ""));
    match file {
        Some((repository, (branch, path))) => (path, Form::Forge { repository, branch: branch.to_owned() }),
        None => (route, Form::Web { host: host.to_lowercase() }),
    }
}

/// The repository, and the branch with the path after it.
fn forge_file(url: &str) -> Option<(String, &str)> {
    if let Some(raw) = url.strip_prefix("raw.githubusercontent.com/") {
        let (end, _) = raw.match_indices('/').nth(1)?;
        let path = raw[end + 1..].trim_start_matches("refs/heads/");
        return Some((format!("github.com/{}", raw[..end].to_lowercase()), path));
    }
    let views = ["/blob/", "/tree/", "/raw/", "/src/branch/"];
    let (at, view) = views.into_iter().filter_map(|view| Some((url.find(view)?, view))).min()?;
    Some((url[..at].trim_end_matches("/-").to_lowercase(), url[at + view.len()..].trim_start_matches("refs/heads/")))
}
