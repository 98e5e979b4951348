//! The scopes that a name is looked for in: any type of its owner's name, a file, or the whole repository.

use rustc_hash::FxHashSet;

use super::{MISSING_SYMBOL, Symbol};
use crate::checks::{Binding, Context, Fit, Problem, Reason, Resolution, Site, Target, names};
use crate::index::Declared;
use crate::index::api::{Lookup, Value};
use crate::index::classify::Audience;
use crate::languages::Kind;
use crate::languages::lexer::has_word;
use crate::text::path::stem;
use crate::text::word::{Key, is_compound};

impl Symbol {
    /// A member of any type or module that has its owner's name.
    pub(super) fn in_type(&self, context: &Context) -> Option<Target> {
        let (owner, name) = (self.owner()?, self.name.as_str());
        let files: FxHashSet<_> = context.index.uses(owner).iter().map(|found| found.file.path).collect();
        let is_member = |found: &Declared| {
            found.name == name
                && (found.kind.is_item() || found.kind.is_field())
                && found.owner.as_deref() == Some(owner)
        };
        names::find_in(
            context,
            &MISSING_SYMBOL,
            name,
            |path| files.contains(path),
            |it| is_member(it).then_some(Fit::Exact),
        )
    }

    /// What each type that has its owner's name says of a member, with what that inherits.
    pub(super) fn in_each_type(&self, context: &Context, member: &str) -> Vec<Lookup> {
        let types = self.owner().into_iter().flat_map(|owner| context.index.types(owner));
        types.map(|it| context.index.api().member(&Value::Type(it), member)).collect()
    }

    pub(super) fn without_type(&self, context: &Context, owner: &str) -> Resolution {
        let lookups = self.in_each_type(context, &self.name);
        if !lookups.iter().all(|lookup| matches!(lookup, Lookup::Absent(_))) {
            return Resolution::Unknown(Reason::DeclaredElsewhere);
        }
        if !lookups.is_empty() {
            let message = format!("`{owner}` has no member `{}`", self.name);
            return self.absent(message, Binding::Loose, Some(Reason::DeclaredElsewhere));
        }
        let message = format!("`{owner}` is not declared in the repository");
        self.absent(message, Binding::Loose, names::openness(context, owner).or(Some(Reason::Foreign)))
    }

    pub(super) fn in_file(&self, context: &Context, file: &str) -> Resolution {
        let (index, name) = (context.index, self.name.as_str());
        let files: Vec<_> =
            index.ending_in(file.trim_start_matches("./")).into_iter().filter_map(|path| index.file(path)).collect();
        let Some(first) = files.first() else { return self.in_repository(context) };
        let is_it =
            |found: &Declared| found.name == name && !matches!(found.kind, Kind::Import | Kind::Base | Kind::String);
        if let Some(declared) = files
            .iter()
            .flat_map(|&file| index.declarations_in(file, name))
            .min_by_key(|found| (!is_it(found), !found.kind.is_item()))
            .filter(is_it)
        {
            let fit = if declared.kind.is_item() { Fit::Exact } else { Fit::Member };
            return Resolution::Found(Target::declaration(&MISSING_SYMBOL, declared, fit));
        }
        let is_used_there =
            files.iter().any(|&file| index.sources.text(file).is_none_or(|source| has_word(&source, name)));
        match self.in_repository(context) {
            Resolution::Found(_) if is_used_there => Resolution::Unknown(Reason::Used),
            _ => self.absent(
                format!("`{}` does not declare `{name}`", first.path),
                Binding::Bare,
                is_used_there.then_some(Reason::Used),
            ),
        }
    }

    pub(super) fn in_repository(&self, context: &Context) -> Resolution {
        let name = self.name.as_str();
        // A plain word after a qualifier is only looked for where the qualifier is.
        let qualifier = self.qualifiers.last().filter(|_| !is_compound(name));
        let files: Option<FxHashSet<_>> =
            qualifier.map(|owner| context.index.uses(owner).iter().map(|found| found.file.path).collect());
        let is_wanted =
            |path: &str| files.as_ref().is_none_or(|files| files.contains(path) || self.is_qualified_by(stem(path)));
        if let Some(target) =
            names::find_in(context, &MISSING_SYMBOL, name, is_wanted, |found| self.fit(context, found))
        {
            // The doc's snippet may be showing the real declaration, or one of the reader's own.
            return Resolution::Found(Target {
                fit: if self.is_defined_in_doc { Fit::Chance } else { target.fit },
                ..target
            });
        }
        let is_alone = self.qualifiers.is_empty() && !self.is_argument && context.claim.site != Site::Fence;
        let is_ours = context.audience() != Audience::Everyone || context.folder().is_empty();
        let binding = match context.audience() {
            _ if !is_alone => Binding::Loose,
            Audience::Asker if self.is_explicit || is_compound(name) => Binding::Bare,
            _ if !is_compound(name) => Binding::Loose,
            _ if self.is_explicit && is_ours => Binding::Bare,
            _ => Binding::Plain,
        };
        let open = self.is_defined_in_doc.then_some(Reason::DefinedInDoc).or_else(|| names::openness(context, name));
        self.absent(format!("`{name}` is not declared in the repository"), binding, open)
    }

    /// How well a declaration fits a name that is written without a type.
    fn fit(&self, context: &Context, found: &Declared) -> Option<Fit> {
        let name = self.name.as_str();
        let is_owned = found.owner.as_deref().is_some_and(|owner| self.is_qualified_by(owner))
            || self.is_qualified_by(stem(&found.path));
        let is_telling = is_compound(name) || is_owned;
        // In running text, a word with a capital is more often a brand than a constant or a key.
        if context.claim.site == Site::Prose
            && !self.is_explicit
            && name.starts_with(char::is_uppercase)
            && found.kind != Kind::Type
        {
            return None;
        }
        if found.kind.is_item() && found.name == name {
            let is_marked = self.qualifiers.is_empty() && context.claim.site != Site::Fence;
            // After a qualifier, a free item is meant only if that is its module.
            let is_free = found.owner.is_none() && found.kind != Kind::Type && self.origin.is_none();
            if is_free
                && !self.qualifiers.is_empty()
                && !found.path.split(['/', '.']).any(|part| self.is_qualified_by(part))
                && !self.qualifiers.iter().any(|qualifier| context.index.project().is_named(qualifier))
            {
                return is_telling.then_some(Fit::Chance);
            }
            let is_sure = is_telling
                || self.origin.is_some()
                || is_marked && (self.is_explicit || self.is_linked || found.kind == Kind::Type);
            return if is_sure { Some(Fit::Exact) } else { is_marked.then_some(Fit::Chance) };
        }
        let is_setting = found.kind == Kind::Setting && !self.qualifiers.is_empty();
        if !is_telling && !is_setting
            || found.name != name && (self.is_explicit || name.starts_with(char::is_uppercase))
        {
            return None;
        }
        match names::member_fit(context, name, found)? {
            _ if self.is_explicit && !matches!(found.kind, Kind::Field | Kind::Key) => Some(Fit::Chance),
            _ if is_owned && found.name == name => Some(Fit::Exact),
            fit => Some(fit),
        }
    }

    fn is_qualified_by(&self, owner: &str) -> bool {
        self.qualifiers.last().is_some_and(|qualifier| Key::of(qualifier) == Key::of(owner))
    }

    fn absent(&self, message: String, binding: Binding, open: Option<Reason>) -> Resolution {
        Resolution::Absent(Problem { rule: &MISSING_SYMBOL, subject: self.name.clone(), message, binding, open })
    }
}
