//! An agent's settings file. It is edited in place, so that its order, layout and comments stay as they were.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use super::wiring::{self, Event, wiring};
use crate::cards::Agent;
use crate::git::Repo;
use crate::setup::files;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// How an agent's settings stand towards what `hooks install` writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wired {
    Not,
    /// An event is missing, or has an entry that an earlier release wrote.
    Partly,
    Fully,
}

pub struct AgentSettings {
    agent: Agent,
    /// From the root, as the agent names it.
    pub name: &'static str,
    path: PathBuf,
    byte_order_mark: &'static str,
    tree: CstRootNode,
}

impl AgentSettings {
    /// A file that is not there reads as empty.
    pub fn open(repo: &Repo, agent: Agent) -> Result<Self> {
        let root = repo.root().context("a bare repository has no files for an agent to work on")?;
        let name = wiring(agent).path;
        let path = files::real(&root.join(name));
        ensure!(path.starts_with(root), "{name} is a link that leads out of the repository");
        let text = String::from_utf8(files::read(&path)?.unwrap_or_default());
        let text = text.ok().with_context(|| format!("{name} is not UTF-8"))?;
        let byte_order_mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let tree = CstRootNode::parse(&text[byte_order_mark.len()..], &syntax(agent));
        Ok(Self {
            agent,
            name,
            path,
            byte_order_mark,
            tree: tree.with_context(|| format!("{name} is not valid JSON"))?,
        })
    }

    pub fn wired(&self) -> Wired {
        let hooks = self.tree.object_value().and_then(|top| top.object_value("hooks"));
        let of_event = |event: &Event| match hooks.as_ref().and_then(|hooks| hooks.array_value(event.name)) {
            Some(list) if !self.outdated_in(&list, event).is_empty() => Wired::Partly,
            Some(list) if !self.ours_in(&list).is_empty() => Wired::Fully,
            _ => Wired::Not,
        };
        let all = wiring(self.agent).events.iter().map(of_event);
        all.reduce(|all, one| if all == one { all } else { Wired::Partly }).unwrap_or(Wired::Not)
    }

    /// Adds the hooks that are missing, and brings those of an earlier release up to date.
    pub fn install(&self) -> Result<()> {
        let name = self.name;
        let top = self.tree.object_value_or_create().with_context(|| format!("{name} does not hold an object"))?;
        if self.agent == Agent::Cursor && top.get("version").is_none() {
            top.append("version", json!(1));
        }
        let hooks =
            top.object_value_or_create("hooks").with_context(|| format!("`hooks` in {name} is not an object"))?;
        for event in wiring(self.agent).events {
            let list = hooks.array_value_or_create(event.name);
            let list = list.with_context(|| format!("`{}` in {name} is not a list", event.name))?;
            for (object, key, value) in self.outdated_in(&list, event) {
                match object.get(key) {
                    Some(property) => property.set_value(value.into()),
                    None => drop(object.append(key, value.into())),
                }
            }
            if self.ours_in(&list).is_empty() {
                list.append(self.entry(event));
            }
        }
        self.save()
    }

    /// Removes our hooks, and whatever is left empty by that. Returns whether there was any.
    pub fn uninstall(&self) -> Result<bool> {
        let Some(top) = self.tree.object_value() else { return Ok(false) };
        let events = top.object_value("hooks").map(|hooks| hooks.properties()).unwrap_or_default();
        let mut found = false;
        for (event, list) in events.into_iter().filter_map(|event| Some((event.clone(), event.array_value()?))) {
            let ours = self.ours_in(&list);
            if !ours.is_empty() {
                found = true;
                ours.into_iter().for_each(CstNode::remove);
                if list.elements().is_empty() {
                    event.remove();
                }
            }
        }
        if found {
            self.save_or_remove(&top)?;
        }
        Ok(found)
    }

    fn save_or_remove(&self, top: &CstObject) -> Result<()> {
        if let Some(hooks) =
            top.get("hooks").filter(|hooks| hooks.object_value().is_some_and(|it| it.properties().is_empty()))
        {
            hooks.remove();
        }
        let left: String = self.tree.to_string().split_whitespace().collect();
        if left == "{}" || (self.agent == Agent::Cursor && left == r#"{"version":1}"#) {
            return std::fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.name));
        }
        self.save()
    }

    fn save(&self) -> Result<()> {
        files::write(&self.path, format!("{}{}", self.byte_order_mark, self.tree).as_bytes(), 0o666)
    }

    fn entry(&self, event: &Event) -> CstInputValue {
        let object = |keys: Vec<(&str, CstInputValue)>| {
            CstInputValue::Object(keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
        };
        let matcher = Vec::from_iter(event.tools.map(|tools| ("matcher", json!(tools))));
        let commands = wiring::commands(self.agent).into_iter().map(|(key, command)| (key, json!(command))).collect();
        let action = match self.agent {
            Agent::Cursor => commands,
            _ => vec![(
                "hooks",
                CstInputValue::Array(vec![object([vec![("type", json!("command"))], commands].concat())]),
            )],
        };
        object([matcher, action].concat())
    }

    /// Each key that our entries still have as the first release wrote it, with its value now.
    /// What the user has edited is theirs, and so is the matcher of a group that also holds their hooks.
    fn outdated_in(&self, list: &CstArray, event: &Event) -> Vec<(CstObject, &'static str, String)> {
        let text = |object: &CstObject, key| Some(object.get(key)?.value()?.to_serde_value()?.as_str()?.to_owned());
        let mut outdated = Vec::new();
        for entry in self.ours_in(list).iter().filter_map(CstNode::as_object) {
            if let Some(tools) = event.tools.filter(|_| text(&entry, "matcher").as_deref() == event.earlier_tools)
                && event.earlier_tools.is_some()
            {
                outdated.push((entry.clone(), "matcher", tools.to_owned()));
            }
            let group = entry.array_value("hooks").map(|group| group.elements());
            let hooks = group.map_or(vec![entry], |group| group.iter().filter_map(CstNode::as_object).collect());
            for hook in hooks.iter().filter(|hook| text(hook, "command") == Some(wiring::call(self.agent))) {
                let commands = wiring::commands(self.agent).into_iter();
                let differing = commands.filter(|(key, command)| text(hook, key).as_ref() != Some(command));
                outdated.extend(differing.map(|(key, command)| (hook.clone(), key, command)));
            }
        }
        outdated
    }

    /// Our entries in an event's list. Of a group that also holds the user's hooks, only ours are named.
    fn ours_in(&self, list: &CstArray) -> Vec<CstNode> {
        let is_ours = |entry: &CstNode| {
            entry
                .to_serde_value()
                .is_some_and(|entry| entry["command"].as_str().is_some_and(|it| it.contains(&wiring::call(self.agent))))
        };
        let mut ours = Vec::new();
        for entry in list.elements() {
            match entry.as_object().and_then(|group| group.array_value("hooks")).map(|group| group.elements()) {
                Some(group) if !group.is_empty() && group.iter().all(is_ours) => ours.push(entry),
                Some(group) => ours.extend(group.into_iter().filter(is_ours)),
                None => ours.extend(Some(entry).filter(is_ours)),
            }
        }
        ours
    }
}

/// Plain JSON, as the agents read it. Gemini CLI alone allows comments.
fn syntax(agent: Agent) -> ParseOptions {
    ParseOptions {
        allow_comments: agent == Agent::Gemini,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}
