//! `cards new`.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value as Json;

use crate::cards::{CARD_FOLDERS, CARD_SUFFIX, CardKind, check_new};
use crate::cli::{Exit, output};
use crate::model::settings::cards::name_of;
use crate::model::yaml;
use crate::setup::files;
use crate::text::Text;
use crate::text::word::slug;

#[derive(clap::Args)]
pub struct Args {
    /// Such as skill:money-is-cents; what follows the last colon names the file
    id: String,
    /// A glob, from the root, of the files that it applies to [default: every file]
    #[arg(long = "path", value_name = "GLOB", num_args = 1..)]
    paths: Vec<String>,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    kind: CardKind,
    /// The guidance itself
    #[arg(long, default_value = "Say here what to do, in the words that a question about it would use.")]
    text: String,
}

pub fn run(args: &Args) -> Result<Exit> {
    let snapshot = super::worktree()?;
    if let Some(card) = super::load(&snapshot)?.all().iter().find(|card| card.id == args.id) {
        bail!("{} already has the id `{}`", card.path, card.id);
    }
    let name = slug(args.id.rsplit(':').next().unwrap_or_default());
    ensure!(!name.is_empty(), "an id needs a letter or a digit after its last colon");
    let card = Text::new(format!("{}/{name}{CARD_SUFFIX}", CARD_FOLDERS[0]), args.contents());
    check_new(&card)?;

    let path = files::unlinked(snapshot.repo.root().context("there is no working tree")?, &card.name)?;
    ensure!(!path.exists(), "{} already exists", card.name);
    files::write(&path, card.body.as_bytes(), 0o666)?;
    output::print(&card.name)?;
    let id = shlex::try_quote(&args.id)?;
    output::notice(format_args!("once it is written, `skillweave cards review {id}` puts it in force"));
    Ok(Exit::Passed)
}

impl Args {
    fn contents(&self) -> String {
        let scope = if self.paths.is_empty() {
            "# scope:\n#   paths: [\"src/**\"]".to_owned()
        } else {
            format!("scope:\n  paths: {}", Json::from(self.paths.clone()))
        };
        let checks = "# checks:\n#   - forbid: 'a regular expression'\n#   - forbid_code: an.ast_grep($PATTERN)\n\
                      #     skip: [tests]\n#   - watch: src/file#name";
        format!(
            "---\nid: {}\nkind: {}\n{scope}\n{checks}\n---\n{}\n",
            yaml::scalar(&self.id),
            name_of(self.kind),
            self.text
        )
    }
}
