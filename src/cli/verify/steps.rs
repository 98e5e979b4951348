//! What a person can do next, as commands to copy.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::cards::FORBIDDEN;
use crate::checks;
use crate::cli::output::{self, Step};
use crate::documents::Format;
use crate::git::Snapshot;
use crate::model::finding::Finding;
use crate::model::settings::Exemptions;
use crate::model::verdict::VerifyResult;
use crate::report::{Layout, text};
use crate::text::path::relative_to;
use crate::verify::fix::Plan;
use crate::verify::{Mode, Session};

/// With more files than this, one short command is worth looking for.
const PATHS_NAMED: usize = 3;

pub struct Steps<'a> {
    /// The mode in which the user can look at the same thing again.
    mode: &'a Mode,
    session: &'a Session,
}

impl<'a> Steps<'a> {
    pub fn new(mode: &'a Mode, session: &'a Session) -> Self {
        Self { mode, session }
    }

    pub fn after(&self, result: &VerifyResult, layout: Layout) -> Vec<Step> {
        self.fixing(&result.findings).into_iter().chain(self.by_hand(result, layout)).collect()
    }

    fn fixing(&self, findings: &[Finding]) -> Option<Step> {
        let purpose = match findings.iter().filter(|finding| finding.fixable).count() {
            0 => return None,
            _ if findings.len() == 1 => "to fix it".to_owned(),
            all if all == findings.len() => "to fix them".to_owned(),
            some => format!("to fix {some} of them"),
        };
        let is_elsewhere = self.session.host.head().is_some_and(|head| !head.is_checked_out().unwrap_or(true));
        Some((if is_elsewhere { purpose + ", once checked out" } else { purpose }, self.verify("--fix")))
    }

    pub(super) fn after_fix(&self, plan: &Plan, layout: Layout) -> Vec<Step> {
        let staging = (matches!(self.mode, Mode::Staged) && !plan.files.is_empty()).then(|| self.staging(plan));
        let staging = staging.map(|command| ("to stage the edits".to_owned(), command));
        staging.into_iter().chain(self.by_hand(&plan.left, layout)).collect()
    }

    fn by_hand(&self, result: &VerifyResult, layout: Layout) -> Vec<Step> {
        let diagnostics = text::diagnostics(&Vec::from_iter(&result.findings), layout);
        let is_cut_short = diagnostics.iter().any(|diagnostic| diagnostic.unshown() > 0);
        let errors: Vec<_> = result.findings.iter().filter(|it| it.is_error() && !result.grounded).collect();
        // A message has such findings too, but is no file to explain or to put a comment in.
        let is_in_a_file =
            |error: &Finding| self.session.host.head().is_none_or(|head| head.get(&error.path).is_some());
        let references = errors.iter().filter(|it| checks::is_about_a_reference(it) && is_in_a_file(it));
        let reference = references.min_by_key(|it| it.path.len());
        let may_excuse =
            self.session.host.change().is_none() || self.session.host.settings.exemptions == Exemptions::Allow;
        let forbidding = errors.iter().filter(|it| it.rule == FORBIDDEN.id).find_map(|error| error.card.as_deref());
        let steps = [
            ("to see each place", is_cut_short.then(|| self.verify("--verbose"))),
            ("to see why", reference.and_then(|error| self.explanation(error))),
            ("to ignore one", reference.filter(|_| may_excuse).and_then(|error| self.ignoring(error))),
            ("to allow one", forbidding.filter(|_| may_excuse).map(allowing)),
            ("to waive", (may_excuse && !errors.is_empty()).then(|| self.waiver(&errors)).flatten()),
        ];
        steps.into_iter().filter_map(|(purpose, command)| Some((purpose.to_owned(), command?))).collect()
    }

    /// The flags of the mode, as `explain` takes them.
    fn flags(&self) -> Vec<&str> {
        let (flags, head) = match self.mode {
            Mode::Staged => (vec!["--staged"], &None),
            Mode::Worktree | Mode::Conversation(_) => (vec!["--worktree"], &None),
            Mode::Range { base, head, .. } => (vec!["--base", base], head),
            Mode::Audit { head, .. } => (Vec::new(), head),
            Mode::Text => (self.session.input.iter().flat_map(|input| ["--input", &input.name]).collect(), &None),
        };
        flags.into_iter().chain(head.iter().flat_map(|head| ["--head", head])).collect()
    }

    fn verify(&self, flag: &str) -> String {
        let audited = match self.mode {
            Mode::Audit { paths, .. } => {
                ["--all"].into_iter().chain(paths.iter().filter_map(|it| it.to_str())).collect()
            }
            _ => Vec::new(),
        };
        command(&[vec!["skillweave", "verify"], audited, self.flags(), vec![flag]].concat())
    }

    fn explanation(&self, error: &Finding) -> Option<String> {
        if matches!(self.mode, Mode::Text) {
            let place = format!("{}:{}", error.path, error.line);
            return Path::new(&error.path).is_file().then(|| command(&["skillweave", "explain", "--input", &place]));
        }
        let place = format!("{}:{}", self.nearby(&error.path), error.line);
        Some(command(&[vec!["skillweave", "explain"], self.flags(), vec![&place]].concat()))
    }

    fn ignoring(&self, error: &Finding) -> Option<String> {
        let comment = match Format::of(&error.path).filter(|_| !matches!(self.mode, Mode::Text))? {
            Format::Mdx => "{/* skillweave: ignore */}",
            Format::ReStructuredText => ".. skillweave: ignore",
            Format::AsciiDoc => "// skillweave: ignore",
            _ => "<!-- skillweave: ignore -->",
        };
        Some(format!("put {comment} above its block"))
    }

    /// The pre-commit hook runs before there is a message, so a trailer alone does not reach it.
    fn waiver(&self, errors: &[&Finding]) -> Option<String> {
        let ids: BTreeSet<_> = errors.iter().map(|error| error.card.as_deref().unwrap_or(&error.rule)).collect();
        let ids = Vec::from_iter(ids).join(",");
        let trailer = format!("Skillweave-Waive: {ids} REASON");
        Some(match self.mode {
            Mode::Staged | Mode::Worktree if !self.session.host.message_only => {
                // A comma needs no quotes.
                let variable = ids.split(',').map(|id| command(&[id])).collect::<Vec<_>>().join(",");
                format!("SKILLWEAVE_WAIVE={variable} git commit \\\n  {}", command(&["--trailer", &trailer]))
            }
            Mode::Staged | Mode::Worktree => format!("end the message with\n  {trailer}"),
            Mode::Range { .. } => format!("end a commit's message or the description with\n  {trailer}"),
            Mode::Conversation(_) | Mode::Audit { .. } | Mode::Text => return None,
        })
    }

    /// `git add --update` will do where nothing but the fixed files differs from the index.
    fn staging(&self, plan: &Plan) -> String {
        let is_all = |staged: &Arc<Snapshot>| {
            let Ok(on_disk) = Snapshot::of_worktree(&staged.repo) else { return false };
            let mut differing = staged.files().filter(|file| on_disk.get(file.path) != Some(*file));
            differing.all(|file| plan.files.iter().any(|fixed| fixed.path == file.path))
        };
        if plan.files.len() > PATHS_NAMED && self.session.host.head().is_some_and(is_all) {
            return "git add --update".to_owned();
        }
        let paths: Vec<_> = plan.files.iter().map(|file| self.nearby(&file.path)).collect();
        command(&[vec!["git", "add", "--"], paths.iter().map(String::as_str).collect()].concat())
    }

    /// A path of the repository, from the current folder.
    fn nearby(&self, path: &str) -> String {
        let here = self.session.host.repo.as_ref().and_then(|repo| repo.relative_path(Path::new(".")).ok());
        relative_to(&here.unwrap_or_default(), path)
    }
}

fn allowing(card: &str) -> String {
    format!("end its line with the comment\n  skillweave: allow {card} REASON")
}

fn command(words: &[&str]) -> String {
    shlex::Quoter::new().allow_nul(true).join(words.iter().copied()).unwrap_or_default()
}

/// For a `verify` that names nothing, and has no CONTEXT of SigMap's to fall back on.
pub fn show_modes(lack: &str) -> Result<()> {
    let modes = [
        ("the staged change", "skillweave verify --staged"),
        ("all uncommitted changes", "skillweave verify --worktree"),
        ("every doc", "skillweave verify --all"),
        ("a branch", "skillweave verify --base REV"),
        ("one text", "skillweave verify --input FILE"),
    ];
    output::print("skillweave: failed: name what to verify")?;
    output::steps(&modes.map(|(what, command)| (what.to_owned(), command.to_owned())))?;
    output::print(format_args!("With no mode it verifies SigMap's CONTEXT, and load-context halted:\n{lack}."))
}
