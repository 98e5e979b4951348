//! A selection as a prompt, or as contextweaver's items.

use anyhow::{Context, Result, anyhow, bail};
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior};
use serde_json::{Value as Json, json};

use super::stages::is_reserved;
use super::{Selected, Selection};
use crate::cards::card::tokens;
use crate::cards::formats::FrontMatter;
use crate::text::{Text, path};

const DEFAULT_TEMPLATE: &str = "{% if header %}{{ header }}\n\n{% endif %}\
    {% for card in cards %}## {{ card.id }}\n\n{{ card.text }}\n\n{% endfor %}{{ footer }}";

/// Bounds a template's steps, and its memory at 64 bytes a unit.
const FUEL: u64 = 500_000;

impl Selection<'_> {
    /// Renders the config's template, or the default, which is empty when there is nothing to say.
    pub fn prompt(&self) -> Result<String> {
        let Some(named) = &self.source.settings.template else {
            return self.prompt_from(&Text::new("default", DEFAULT_TEMPLATE));
        };
        let snapshot = &self.source.snapshot;
        let file = path::join("", named).and_then(|path| snapshot.get(&snapshot.follow(&path)?));
        let file = file.filter(|file| !self.source.confidential_paths().any(|path| path == file.path));
        let file = file.with_context(|| format!("`{named}` is not a template in this repository"))?;
        self.prompt_from(&snapshot.text(file).with_context(|| format!("cannot read the template `{named}`"))?)
    }

    /// A template has no loader, so it reads no files. Where its own words overflow the budget, the last cards go.
    fn prompt_from(&self, template: &Text) -> Result<String> {
        let failed = |cause: minijinja::Error| match cause.kind() {
            ErrorKind::OutOfFuel => anyhow!("the template `{}` does too much work, and was stopped", template.name),
            _ => anyhow!("cannot render the template: {cause}"),
        };
        let mut environment = Environment::new();
        environment.set_fuel(Some(FUEL));
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        let source = template.body.replace("\r\n", "\n");
        let compiled = environment.template_from_named_str(&template.name, &source).map_err(failed)?;

        let settings = &self.source.settings;
        let cards: Vec<Json> = self.selected.iter().map(|selected| self.for_template(selected)).collect();
        let reserved = self.selected.iter().filter(|selected| is_reserved(selected.card)).count();
        for shown in (reserved..=cards.len()).rev() {
            let context = json!({"header": settings.header, "footer": settings.footer, "cards": cards[..shown]});
            let prompt = compiled.render(Serde(&context)).map_err(failed)?;
            if tokens(prompt.trim_end().len()) <= self.budget {
                return Ok(prompt.trim_end().to_owned());
            }
        }
        bail!("the template `{}` alone overflows the budget of {} tokens", template.name, self.budget)
    }

    fn for_template(&self, selected: &Selected) -> Json {
        let Selected { card, id, score, tokens, text, .. } = selected;
        json!({
            "id": id, "path": card.path, "kind": card.kind, "sensitivity": card.sensitivity,
            "tags": self.tags_of(selected), "text": text, "score": score, "tokens": tokens,
        })
    }

    /// One `ContextItem` a card.
    pub fn context_items(&self) -> Vec<Json> {
        let item = |selected: &Selected| {
            let card = selected.card;
            let mut metadata = json!({"path": card.path, "tags": self.tags_of(selected)});
            if card.is_native()
                && !card.is_confidential(&self.source.settings)
                && let Ok((front, _)) = FrontMatter::of(&self.source.text_of(card))
            {
                metadata["scope"] = json!(front.scope.unwrap_or_default());
                metadata["provenance"] = json!(front.provenance);
            }
            json!({
                "id": card.id, "kind": card.kind, "text": selected.text, "token_estimate": selected.tokens,
                "sensitivity": card.sensitivity, "metadata": metadata, "parent_id": null, "artifact_ref": null,
            })
        };
        self.selected.iter().map(item).collect()
    }

    fn tags_of<'a>(&self, selected: &Selected<'a>) -> &'a [String] {
        if selected.card.is_confidential(&self.source.settings) { &[] } else { &selected.card.tags }
    }
}
