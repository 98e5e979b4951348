//! Which schema or settings type a block of keys belongs to, and which keys that has at each depth.

mod schema;
mod types;

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::schema::{Schema, is_schema};
use super::api::Value;
use super::{Declared, Index};
use crate::languages::Values;

/// So many keys must fit before one that does not is a fault.
const TELLING_KEYS: usize = 3;

/// The keys of a block. A list's items count as one table.
#[derive(Default, Hash)]
pub struct Block {
    id: u64,
    keys: Vec<(String, Block)>,
}

/// How one key of a block stands.
#[derive(Clone)]
pub enum Standing {
    Found(Declared),
    /// `owner` is what a message calls the scope, and `known` the keys that it does have there.
    Absent {
        owner: String,
        is_closed: bool,
        known: Vec<String>,
    },
    /// Its table takes keys of the user's own choice.
    Free,
    Untied,
}

/// What a table may be held against.
#[derive(Clone)]
enum Scope {
    Schema(schema::Node),
    Type(Value),
}

/// The keys that a scope lists, each with its declaration and its own scopes.
#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    /// The scopes of the keys that it takes beside those.
    others: Option<Vec<Scope>>,
    is_open: bool,
}

struct Entry {
    key: String,
    /// Go's decoders of JSON, and viper, take a key in any case.
    ignores_case: bool,
    declared: Option<Declared>,
    scopes: Vec<Scope>,
}

/// The standing of every key of a block, by its keys from the outermost.
pub type Standings = FxHashMap<Vec<String>, Standing>;

impl Block {
    pub fn of(values: &Values) -> Self {
        let mut root = Self::default();
        for value in values.iter() {
            value.keys.iter().fold(&mut root, |table, key| {
                let position = table.keys.iter().position(|(own, _)| own == key).unwrap_or_else(|| {
                    table.keys.push((key.clone(), Self::default()));
                    table.keys.len() - 1
                });
                &mut table.keys[position].1
            });
        }
        Self { id: FxBuildHasher.hash_one(&root), ..root }
    }

    /// Those that could be a field's, unlike `$schema`.
    fn named(&self) -> impl Iterator<Item = &(String, Self)> {
        self.keys.iter().filter(|(key, _)| key.starts_with(char::is_alphabetic))
    }
}

/// Each of a block's claims prints it, so it prints short.
impl fmt::Debug for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:x}", self.id)
    }
}

impl Table {
    fn matching<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.entries
            .iter()
            .filter(move |entry| entry.key == key || entry.ignores_case && entry.key.eq_ignore_ascii_case(key))
    }

    /// What lies below a key, listed or not.
    fn below(&self, key: &str) -> Vec<Scope> {
        let listed: Vec<_> = self.matching(key).collect();
        if listed.is_empty() {
            self.others.clone().unwrap_or_default()
        } else {
            listed.iter().flat_map(|it| it.scopes.clone()).collect()
        }
    }
}

impl Index {
    pub fn setting(&self, block: &Block, keys: &[String]) -> Standing {
        let standings = self.standings.get(block.id, || {
            let mut standings = Standings::default();
            self.tie(block, &mut Vec::new(), &mut standings);
            standings
        });
        standings.get(keys).cloned().unwrap_or(Standing::Untied)
    }

    /// Ties the outermost tables that fit some scope. A block may wrap them in keys of another tool's, as in `[tool.shop]`.
    fn tie(&self, block: &Block, path: &mut Vec<String>, standings: &mut Standings) {
        let all = block.named().count();
        let mut fitting: Vec<_> = if all == 0 { Vec::new() } else { self.schema_scopes() };
        fitting.extend(self.type_scopes(block));
        let fit = |(owner, scope): (Option<String>, Scope)| {
            let table = self.table(std::slice::from_ref(&scope));
            let direct = block.named().filter(|(key, _)| table.matching(key).next().is_some()).count();
            let total = (3 * direct >= 2 * all).then(|| self.fitting_keys(block, &table))?;
            (total >= if direct == all { 2 } else { TELLING_KEYS }).then_some((total, owner, scope))
        };
        let mut fitting: Vec<_> = fitting.into_iter().filter_map(fit).collect();
        fitting.sort_by_key(|(total, owner, _)| (std::cmp::Reverse(*total), owner.is_none()));
        // Where a type of another kind fits better, the block is data of that kind.
        if let Some((total, Some(owner), _)) = fitting.first() {
            let scopes: Vec<_> = fitting.iter().map(|(.., scope)| scope.clone()).collect();
            return self.hold(block, &scopes, (owner, *total >= TELLING_KEYS), path, standings);
        }
        for (key, inner) in &block.keys {
            path.push(key.clone());
            self.tie(inner, path, standings);
            path.pop();
        }
    }

    /// How many keys of a block, at any depth, a table lists.
    fn fitting_keys(&self, block: &Block, table: &Table) -> usize {
        let fit = |(key, inner): &(String, Block)| {
            let below = (!inner.keys.is_empty()).then(|| self.fitting_keys(inner, &self.table(&table.below(key))));
            usize::from(table.matching(key).next().is_some()) + below.unwrap_or(0)
        };
        block.keys.iter().map(fit).sum()
    }

    /// `tie` is what the scopes are called, and whether enough of the block fits them.
    fn hold(
        &self,
        block: &Block,
        scopes: &[Scope],
        tie: (&str, bool),
        path: &mut Vec<String>,
        standings: &mut Standings,
    ) {
        let table = self.table(scopes);
        for (key, inner) in &block.keys {
            path.push(key.clone());
            let standing = match table.matching(key).next() {
                Some(entry) => entry.declared.clone().map_or(Standing::Free, Standing::Found),
                None if table.entries.is_empty() && table.others.is_none() => Standing::Untied,
                None if table.entries.is_empty() => Standing::Free,
                None => Standing::Absent {
                    owner: tie.0.to_owned(),
                    is_closed: tie.1 && !table.is_open && table.others.is_none(),
                    known: table.entries.iter().map(|entry| entry.key.clone()).collect(),
                },
            };
            standings.insert(path.clone(), standing);
            if !inner.keys.is_empty() {
                self.hold(inner, &table.below(key), tie, path, standings);
            }
            path.pop();
        }
    }

    /// All that some scopes have between them.
    fn table(&self, scopes: &[Scope]) -> Table {
        let mut table = Table::default();
        for scope in scopes {
            match scope {
                Scope::Schema(node) => node.add_to(self, &mut table, 0),
                Scope::Type(value) => self.add_type(&self.api(), value, &mut table, 0),
            }
        }
        table
    }
}
