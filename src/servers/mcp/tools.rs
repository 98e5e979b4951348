//! The four tools. They read the working tree through git's eyes, so no argument reaches a file outside it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, from_value};

use crate::cards::{Cards, Query, tokens};
use crate::git::Repo;
use crate::model::verdict::Checked;
use crate::report::{agent, citations};
use crate::text::{MAX_TEXT_BYTES, Text, count};
use crate::verify::{self, Mode, Request, Session, query_for, settings_of};

/// About 2,000 tokens.
const REPLY_BYTES: usize = 8000;

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    schema: fn() -> Arc<JsonObject>,
    run: fn(&Arc<Repo>, &Path, Json) -> Result<String>,
}

pub const TOOLS: &[Tool] = &[
    Tool {
        name: "cards",
        description: "The repository's reviewed guidance for some paths, or on a topic. Read it before you edit those files.",
        schema: schema::<CardsArguments>,
        run: |repo, root, arguments| cards(repo, root, from_value(arguments)?),
    },
    Tool {
        name: "verify_change",
        description: "Finds the docs that the uncommitted change breaks and the cards that it offends against, and any \
                      false statement in its description.",
        schema: schema::<ChangeArguments>,
        run: |repo, root, arguments| verify_change(repo, root, from_value(arguments)?),
    },
    Tool {
        name: "verify_text",
        description: "Checks the paths, names, commands and examples in a text, such as a draft answer, against the \
                      repository. It does not judge prose.",
        schema: schema::<TextArguments>,
        run: |repo, root, arguments| verify_text(repo, root, from_value(arguments)?),
    },
    Tool {
        name: "cited_by",
        description: "The places in docs and cards that cite a file or a declaration, and may need to change with it.",
        schema: schema::<CitedArguments>,
        run: |repo, root, arguments| cited_by(repo, root, from_value(arguments)?),
    },
];

impl Tool {
    pub fn described(&self) -> rmcp::model::Tool {
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        rmcp::model::Tool::new(self.name, self.description, (self.schema)()).with_annotations(annotations)
    }

    pub fn call(&self, folder: &Path, arguments: Json) -> Result<String> {
        let outside =
            || format!("{} is not inside a git repository", std::path::absolute(folder).unwrap_or_default().display());
        let repo = Repo::containing(folder)?.with_context(outside)?;
        (self.run)(&repo, repo.root().context("a bare repository has no working tree")?, arguments)
    }
}

/// Plain types and no `$schema`, which every provider takes.
fn schema<T: JsonSchema>() -> Arc<JsonObject> {
    let settings = schemars::generate::SchemaSettings::draft2020_12().with(|it| it.meta_schema = None);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    Arc::new(std::mem::take(schema.ensure_object()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CardsArguments {
    /// Files or folders, from the repository's root. They need not exist yet.
    #[schemars(with = "Vec<String>", default, skip_serializing_if = "Option::is_none")]
    paths: Option<Vec<String>>,
    /// Words to match against the cards' text.
    #[schemars(with = "String", default, skip_serializing_if = "Option::is_none")]
    query: Option<String>,
}

fn cards(repo: &Arc<Repo>, root: &Path, CardsArguments { paths, query }: CardsArguments) -> Result<String> {
    let named = paths.iter().flatten().map(|path| repo.relative_path(&root.join(path))).collect::<Result<_>>()?;
    let (snapshot, subject) = query_for(repo, named)?;
    let settings = settings_of(&snapshot)?.cards;
    let cards = Cards::load(&snapshot, &settings);
    let without =
        cards.all().iter().filter(|card| card.is_confidential(&settings)).map(|card| card.id.clone()).collect();
    let mut selection =
        cards.select(&Query { text: query.filter(|text| !text.trim().is_empty()), without, ..subject })?;
    let (all, mut spent) = (selection.selected.len(), 0);
    selection.selected.retain(|selected| {
        let fits = spent == 0 || spent + selected.tokens <= tokens(REPLY_BYTES);
        spent += if fits { selected.tokens } else { 0 };
        fits
    });
    Ok(match all - selection.selected.len() + selection.over_budget() {
        0 if all == 0 => "No card applies.".to_owned(),
        0 => selection.prompt()?,
        more => format!(
            "{}\n\n{} did not fit; name fewer paths, or give a query.",
            selection.prompt()?,
            count(more, "more card")
        ),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ChangeArguments {
    /// The commit message or the pull request's description that you mean to write.
    #[schemars(with = "String", default, skip_serializing_if = "Option::is_none")]
    description: Option<String>,
}

fn verify_change(repo: &Arc<Repo>, root: &Path, ChangeArguments { description }: ChangeArguments) -> Result<String> {
    let message = description.map(|body| text("description", body)).transpose()?;
    verdict(repo, root, Request { mode: Mode::Worktree, message, ..Request::default() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TextArguments {
    /// Markdown, with names and paths in backticks.
    text: String,
}

fn verify_text(repo: &Arc<Repo>, root: &Path, arguments: TextArguments) -> Result<String> {
    verdict(repo, root, Request { input: Some(text("text", arguments.text)?), ..Request::default() })
}

fn text(name: &str, body: String) -> Result<Text> {
    ensure!(body.len() <= MAX_TEXT_BYTES, "`{name}` is larger than 16 MiB");
    Ok(Text::new(name, body))
}

fn verdict(repo: &Arc<Repo>, root: &Path, request: Request) -> Result<String> {
    let mut result = Session::open(Some(Arc::clone(repo)), root, request)?.verify_untraced()?;
    // The summary would name a flag that no tool has.
    if result.not_judged.pop_if(|kind| *kind == Checked::Prose).is_some() {
        result.notices.push("its prose was not judged".to_owned());
    }
    Ok(agent::verdict(&result, REPLY_BYTES))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CitedArguments {
    /// A file or a folder, from the repository's root.
    path: String,
    /// A declaration in that file, as `name` or `Type.name`. In a doc, a heading's anchor.
    #[schemars(with = "String", default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

fn cited_by(repo: &Arc<Repo>, root: &Path, CitedArguments { path, name }: CitedArguments) -> Result<String> {
    let found = verify::cited_by(repo, &root.join(path), name.as_deref().filter(|name| !name.is_empty()))?;
    Ok(if found.is_empty() { "No doc or card cites it.".to_owned() } else { citations::within(&found, REPLY_BYTES) })
}
