//! The declaration or the file that a card watches, in one version of the code.

use std::sync::Arc;

use crate::cards::check::Watch;
use crate::git::{File, Kind, ObjectId, Repo, Snapshot, Unreadable};
use crate::index::Memo;
use crate::languages::structure::{Fingerprint, Source};
use crate::languages::{Declaration, split_owner};
use crate::model::iter::only;
use crate::text::spelling::nearest;
use crate::text::{Span, Text, span_in};

#[derive(Clone)]
pub struct Target {
    pub path: String,
    /// With its owner, where it has one.
    pub name: Option<String>,
    pub fingerprint: String,
    /// Where its own name stands.
    pub span: Span,
}

/// Why a watch finds nothing.
pub enum Lack {
    File,
    Folder,
    Unreadable(Unreadable),
    Grammar,
    /// With the file that lacks it.
    Name(Arc<Watchable>),
}

/// One version of a file, with what can be watched in it.
pub struct Watchable {
    source: Source,
    declarations: Vec<Declaration>,
    /// What stands for the contents of a file that is no text.
    bytes: Option<String>,
}

/// Each is read once, however many cards watch it.
#[derive(Default)]
pub struct Watchables(Memo<(String, ObjectId), Result<Arc<Watchable>, Unreadable>>);

impl Watchables {
    pub fn get(&self, repo: &Repo, file: File) -> Result<Arc<Watchable>, Unreadable> {
        Result::clone(&self.0.get((file.path.to_owned(), file.id), || Watchable::read(repo, file).map(Arc::new)))
    }
}

impl Watchable {
    fn read(repo: &Repo, file: File) -> Result<Self, Unreadable> {
        repo.fetch_absent((file.kind != Kind::Submodule).then_some(file.id));
        let (body, bytes) = match (file.kind == Kind::File).then(|| repo.source(file.id)) {
            Some(Ok(body)) => (body, None),
            None | Some(Err(Unreadable::Binary | Unreadable::TooLarge)) => {
                (String::new(), Some(Fingerprint::of_bytes(file.id.as_bytes())))
            }
            Some(Err(cause)) => return Err(cause),
        };
        let source = Source::new(Text::new(file.path, body));
        Ok(Self { declarations: source.declarations(), source, bytes })
    }

    pub fn text(&self) -> &Text {
        &self.source.text
    }

    /// The whole file, or the declarations of `NAME`, `Owner.NAME` or `Owner::NAME`. A bare name means a member only
    /// where nothing else has it.
    pub fn target(&self, name: Option<&str>) -> Option<Target> {
        let path = self.source.text.name.clone();
        let Some(name) = name else {
            let fingerprint = self.bytes.clone().unwrap_or_else(|| self.source.fingerprint());
            return Some(Target { path, name: None, fingerprint, span: 0..0 });
        };
        let (owner, own) = split_owner(name);
        let mut named: Vec<_> = self.declarations.iter().filter(|it| it.name == own).collect();
        if owner.is_some() || named.iter().any(|it| it.owner.is_none()) {
            named.retain(|it| it.owner.as_deref() == owner);
        }
        let span = named.first().map(|first| first.at..first.at + own.len())?;
        Some(Target { path, name: Some(name.to_owned()), fingerprint: self.source.fingerprint_of(&named), span })
    }

    /// Each declaration, named as `like` is: with its owner or without, and with the same sign between them.
    pub fn names<'a>(&'a self, like: &'a str) -> impl Iterator<Item = String> {
        let before = &like[..span_in(like, own_name(like)).start];
        let sign = &before[before.trim_end_matches(['.', ':']).len()..];
        self.declarations.iter().map(move |it| match it.owner.as_ref().filter(|_| !sign.is_empty()) {
            Some(owner) => format!("{owner}{sign}{}", it.name),
            None => it.name.clone(),
        })
    }

    /// The only declaration with this fingerprint, of those whose names are `wanted`.
    pub fn with_fingerprint(&self, fingerprint: &str, like: &str, is_wanted: impl Fn(&str) -> bool) -> Option<Target> {
        let mut names: Vec<_> = self.names(like).filter(|name| is_wanted(name)).collect();
        names.sort_unstable();
        names.dedup();
        only(names.iter().filter_map(|name| self.target(Some(name))).filter(|it| it.fingerprint == fingerprint))
    }
}

impl Target {
    /// As a card would name it.
    pub fn written(&self) -> String {
        self.name.as_ref().map_or_else(|| self.path.clone(), |name| format!("{}#{name}", self.path))
    }
}

impl Watch {
    /// What it names in a snapshot.
    pub fn find(&self, snapshot: &Snapshot, files: &Watchables) -> Result<Target, Lack> {
        let lack = if snapshot.is_folder(&self.path) { Lack::Folder } else { Lack::File };
        let file = files.get(&snapshot.repo, snapshot.get(&self.path).ok_or(lack)?).map_err(Lack::Unreadable)?;
        let is_parsed = file.source.language.is_some_and(|language| language.is_parsed());
        file.target(self.name.as_deref()).ok_or(if is_parsed { Lack::Name(file) } else { Lack::Grammar })
    }

    /// The name that may be meant, in a file that lacks its own.
    pub fn meant_in(&self, file: &Watchable) -> Option<String> {
        let name = self.name.as_deref().unwrap_or_default();
        let renamed = self.reviewed.as_ref().and_then(|reviewed| file.with_fingerprint(reviewed, name, |_| true));
        let names: Vec<_> = file.names(name).collect();
        renamed.and_then(|it| it.name).or(nearest(name, names.iter().map(String::as_str)).map(str::to_owned))
    }
}

/// Without its owner.
pub fn own_name(name: &str) -> &str {
    split_owner(name).1
}
