//! The modules that a snippet imports.

use super::{
    Binding, Check, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Successor, Supplier, Target,
};
use crate::index::classify::Area;
use crate::index::{Earlier, Fact};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{self, file_name, parent};

pub const CHECK: Check = Check { kind: "module", rules: &[&MISSING_MODULE], extract };

const MISSING_MODULE: Rule = Rule {
    id: "missing-module",
    severity: Severity::Error,
    summary: "A snippet imports a module that the project's own package does not have.",
    before: "```python\nfrom shop.pay import refund\n```",
    after: "```python\nfrom shop.billing import refund\n```",
};

#[derive(Debug)]
struct Module(String);

fn extract(passage: &Passage, claims: &mut Claims) {
    for import in passage.snippet.iter().flat_map(|snippet| &snippet.imports) {
        let module = passage.document.slice(&import.module);
        // A relative import is of the reader's own file.
        if !module.starts_with(['.', '/', '~', '#']) {
            claims.add(import.module.clone(), Module(module.to_owned()));
        }
    }
}

impl Module {
    fn absent(&self, binding: Binding, open: Option<Reason>) -> Resolution {
        let message = format!("the project has no module `{}`", self.0);
        Resolution::Absent(Problem { rule: &MISSING_MODULE, subject: self.0.replace('.', "/"), message, binding, open })
    }
}

impl Reference for Module {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        self.0.rsplit(['.', '/']).map(Fact::File).collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let index = context.index;
        let found = |path: &str| Resolution::Found(Target::file(&MISSING_MODULE, path, Fit::Exact));
        let Some((package, rest)) = index.project().package_of(&self.0) else {
            // Python's namespace packages have no file of their own.
            let in_namespace = || {
                let files = index.ending_in(&format!("{}.py", self.0.replace('.', "/")));
                files.into_iter().find(|file| self.0.contains('.') && Area::of(file) == Area::Product)
            };
            return match index.package_folder(&self.0).or_else(in_namespace) {
                Some(folder) => found(folder),
                None if index.project().depends_on(&self.0) => Resolution::Unknown(Reason::Foreign),
                None => self.absent(Binding::Loose, Some(Reason::Foreign)),
            };
        };
        let folder = |rest: &str| {
            path::join(parent(&package.manifest), rest).filter(|folder| index.has_path(folder) != Some(false))
        };
        let offers = |key: &String| key.split_once('*').map_or(key == rest, |(start, _)| rest.starts_with(start));
        let place = match (file_name(&package.manifest), &package.exports) {
            ("__init__.py", _) => index
                .module_file(package, rest)
                .map(|file| file.path.to_owned())
                .or_else(|| folder(&rest.replace('.', "/"))),
            _ if rest.is_empty() => Some(package.manifest.clone()),
            ("go.mod", _) => folder(rest),
            (_, Some(exports)) => exports.iter().any(offers).then(|| package.manifest.clone()),
            (_, None) => return Resolution::Unknown(Reason::Wildcard),
        };
        place.map_or_else(|| self.absent(Binding::Bound, None), |place| found(&place))
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let index = context.index;
        let Some((package, rest)) = index.project().package_of(&self.0) else { return Vec::new() };
        let (above, last) = rest.rsplit_once(['.', '/']).unwrap_or(("", rest));
        let mut suppliers = Vec::new();
        if file_name(&package.manifest) == "__init__.py" {
            // A package can hand out a module that has no file of its own.
            let source =
                index.module_file(package, above).and_then(|file| index.sources.text(file)).unwrap_or_default();
            let is_handed_out =
                ["sys.modules", "__path__", &format!(" as {last}")].iter().any(|sign| source.contains(sign));
            suppliers.extend(is_handed_out.then(|| Reason::Wildcard.into()));
            let file = format!("{}/{}.py", parent(&package.manifest), rest.replace('.', "/"));
            suppliers.extend(index.is_ignored(&file, false).then(|| Reason::GitIgnored.into()));
        }
        // A bundler's plugin can answer for a module that has no file.
        let spells_it = |found: &crate::index::Use| {
            found.seen.in_string
                && found.seen.area.is_own()
                && index.sources.text(found.file).is_some_and(|source| {
                    source.contains(&format!("{}'", self.0)) || source.contains(&format!("{}\"", self.0))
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
        (text != self.0 && context.index.is_own_module(&text)).then_some(Successor { text, is_certain: true })
    }
}
