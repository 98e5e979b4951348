//! The modules that a snippet imports.

use super::{
    Binding, Check, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Successor, Supplier, Target,
};
use crate::index::api::{Origin, Value};
use crate::index::{Earlier, Fact, Index, Use};
use crate::languages::Ecosystem;
use crate::languages::example::Usage;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path;

pub const CHECK: Check = Check { kind: "module", rules: &[&MISSING_MODULE], extract };

const MISSING_MODULE: Rule = Rule {
    id: "missing-module",
    severity: Severity::Warning,
    summary: "A snippet imports a module that the project's own package does not have.",
    before: "```python\nfrom shop.pay import refund\n```",
    after: "```python\nfrom shop.billing import refund\n```",
};

#[derive(Debug)]
struct Module {
    name: String,
    ecosystem: Option<Ecosystem>,
}

fn extract(passage: &Passage, claims: &mut Claims) {
    let Some(snippet) = passage.snippet.filter(|_| !passage.is_code_span()) else { return };
    for (span, _) in snippet.usages.iter().filter(|(_, usage)| matches!(usage, Usage::Module)) {
        let name = passage.document.slice(span).to_owned();
        // A relative import is of the reader's own file.
        if !name.starts_with(['.', '/', '~', '#']) && !matches!(name.as_str(), "crate" | "self" | "super") {
            claims.add(span.clone(), Module { name, ecosystem: snippet.ecosystem });
        }
    }
}

/// The manifest that offers `specifier` as a subpath of its npm package.
pub fn offering_subpath<'a>(index: &'a Index, specifier: &str) -> Option<&'a str> {
    let (package, rest) = index.project().package_of(specifier, Some(Ecosystem::JavaScript))?;
    (package.has_exports && !rest.is_empty() && !package.entry_points(rest).is_empty()).then_some(&package.manifest)
}

impl Module {
    fn absent(&self, binding: Binding, open: Option<Reason>) -> Resolution {
        let (subject, message) = (self.name.replace('.', "/"), format!("the project has no module `{}`", self.name));
        Resolution::Absent(Problem { rule: &MISSING_MODULE, subject, message, binding, open })
    }
}

impl Reference for Module {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        self.name.rsplit(['.', '/']).map(Fact::File).collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (index, name) = (context.index, self.name.as_str());
        let found = |path: &str| Resolution::Found(Target::file(&MISSING_MODULE, path, Fit::Exact));
        let package = index.project().package_of(name, self.ecosystem);
        if let Some((package, rest)) = package.filter(|(package, _)| package.ecosystem == Ecosystem::JavaScript) {
            return match rest.is_empty() || offering_subpath(index, name).is_some() {
                true => found(&package.manifest),
                false if package.has_exports => self.absent(Binding::Bound, None),
                false => Resolution::Unknown(Reason::Wildcard),
            };
        }
        match (index.api().import(name, Origin::Doc(self.ecosystem)), package) {
            (Value::Module(module), _) => found(module.path()),
            (_, Some((package, ""))) => found(&package.manifest),
            (Value::Foreign, Some(_)) => self.absent(Binding::Loose, Some(Reason::Foreign)),
            // Where the doc names its file too, that either is the reader's to make or has a finding of its own.
            (_, Some(_)) if context.page.document.text.body.contains(&format!("{}.py`", name.replace('.', "/"))) => {
                self.absent(Binding::Bound, Some(Reason::DefinedInDoc))
            }
            (_, Some(_)) => self.absent(Binding::Bound, None),
            _ if index.project().depends_on(name) => Resolution::Unknown(Reason::Foreign),
            _ => self.absent(Binding::Loose, Some(Reason::Foreign)),
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let index = context.index;
        let Some((package, rest)) = index.project().package_of(&self.name, self.ecosystem) else { return Vec::new() };
        let (above, last) = self.name.rsplit_once(['.', '/']).unwrap_or(("", rest));
        let mut suppliers = Vec::new();
        if package.ecosystem == Ecosystem::Python {
            // A package can hand out a module that has no file of its own.
            let source = match index.api().import(above, Origin::Doc(self.ecosystem)) {
                Value::Module(module) => index.text(module.path()).unwrap_or_default(),
                _ => String::new(),
            };
            let is_handed_out =
                ["sys.modules", "__path__", &format!(" as {last}")].iter().any(|sign| source.contains(sign));
            suppliers.extend(is_handed_out.then(|| Reason::Wildcard.into()));
            let file = format!("{}/{}.py", package.root, rest.replace('.', "/"));
            suppliers.extend(index.is_ignored(&file, false).then(|| Reason::GitIgnored.into()));
        }
        // A bundler's plugin can answer for a module that has no file.
        let spells_it = |found: &Use| {
            found.seen.in_string
                && found.seen.area.is_own()
                && index.sources.text(found.file).is_some_and(|source| {
                    source.contains(&format!("{}'", self.name)) || source.contains(&format!("{}\"", self.name))
                })
        };
        suppliers.extend(index.uses(last).iter().any(spells_it).then(|| Reason::Mentioned.into()));
        suppliers
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let now = earlier.moved(&target.path)?;
        let module = now.strip_suffix(".py")?.trim_end_matches("/__init__");
        let is_root = |folder: &&str| context.index.file(&format!("{folder}/__init__.py")).is_none();
        let root = path::ancestors(module).find(is_root)?;
        let text = module[root.len()..].trim_start_matches('/').replace('/', ".");
        let certainty = super::path::certainty_of_move(context, earlier, &target.path, &now);
        (text != self.name && context.index.is_own_module(&text, self.ecosystem))
            .then_some(Successor { text, certainty })
    }
}
