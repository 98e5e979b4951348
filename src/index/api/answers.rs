//! The questions that examples ask of the API, each answered once, since most pages start from the same few imports.

use std::sync::Arc;

use super::{Lookup, Origin, Value};
use crate::index::{Declared, Index, Memo};
use crate::languages::example::Step;
use crate::languages::{Ecosystem, Expr};

#[derive(Default)]
pub struct Answers {
    values: Memo<(Expr, Option<Ecosystem>), Value>,
    members: Memo<(Expr, Option<Ecosystem>, String), Lookup>,
    slots: Memo<(Expr, Option<Ecosystem>, Vec<Step>), Lookup>,
    /// By the specifier and the folder of the file that imports it.
    pub(super) scripts: Memo<(String, Option<String>), Vec<String>>,
    /// Whether each file makes a JavaScript `Proxy`.
    pub(super) proxies: Memo<String, bool>,
    /// The project's own types and free functions, by name.
    pub(super) items: Memo<String, Vec<Declared>>,
    /// Whether the product imports each name from a dependency.
    pub(super) borrowed: Memo<String, bool>,
    /// The folder of each package that has no manifest, and a file that says it is in each.
    pub(super) package_folders: Memo<String, Option<String>>,
    pub(super) package_files: Memo<String, Option<String>>,
}

impl Index {
    /// What an expression of an example stands for.
    pub fn value_of(&self, expr: &Expr, ecosystem: Option<Ecosystem>) -> Arc<Value> {
        self.answers.values.get((expr.clone(), ecosystem), || self.api().evaluate(expr, Origin::Doc(ecosystem)))
    }

    /// A member of that.
    pub fn member_of(&self, expr: &Expr, ecosystem: Option<Ecosystem>, name: &str) -> Arc<Lookup> {
        let look_up = || self.api().member(&self.value_of(expr, ecosystem), name);
        self.answers.members.get((expr.clone(), ecosystem, name.to_owned()), look_up)
    }

    /// What may be given at the end of these steps from it.
    pub fn slot_of(&self, expr: &Expr, ecosystem: Option<Ecosystem>, steps: &[Step]) -> Arc<Lookup> {
        self.answers.slots.get((expr.clone(), ecosystem, steps.to_vec()), || match steps {
            [] => Lookup::Unknown,
            [first] => self.api().slot(&self.value_of(expr, ecosystem), first),
            [before @ .., last] => match &*self.slot_of(expr, ecosystem, before) {
                Lookup::Found(found) => self.api().slot(&found.value, last),
                _ => self.api().slot(&Value::Unknown, last),
            },
        })
    }
}
