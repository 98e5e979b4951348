//! An address on GitHub that puts a path right after the repository, where only GitHub's own pages are served.

use super::BROKEN_LINK;
use crate::checks::{Binding, Context, Problem, Reason, Reference, Resolution};
use crate::index::Fact;
use crate::text::spelling::Slip;
use crate::text::word::is_among;

/// The pages of a repository whose names a folder may have too.
const PAGES: &str = "actions activity archive assets blame blob branches commit commits community compare contribute \
    contributors deployments discussions edit files find fork forks graphs issues labels milestone milestones models \
    network packages projects pull pulls pulse raw releases rules search security settings tags tree wiki workflows";

#[derive(Debug)]
pub struct Unserved {
    repository: String,
    path: String,
}

impl Unserved {
    pub fn of(url: &str) -> Option<Self> {
        let address = url.strip_prefix("https://github.com/")?.split(['#', '?']).next()?;
        let [owner, name, path] = address.splitn(3, '/').collect::<Vec<_>>()[..] else { return None };
        let top = path.split('/').next().filter(|top| !top.is_empty())?;
        let repository = format!("github.com/{owner}/{name}").to_lowercase();
        (!is_among(top, PAGES)).then(|| Self { repository, path: path.trim_end_matches('/').to_owned() })
    }
}

impl Reference for Unserved {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        Vec::new()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let index = context.index;
        if !index.project().is_own_repository(&self.repository) || index.has_path(&self.path) != Some(true) {
            return Resolution::Unknown(Reason::External);
        }
        Resolution::Mismatch(Problem {
            rule: &BROKEN_LINK,
            subject: self.path.clone(),
            message: format!("the GitHub address of `{}` lacks `tree/` and a branch", self.path),
            binding: Binding::Bound,
            open: None,
        })
    }

    fn is_followed(&self) -> bool {
        true
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        Some(Slip::near(context.rewritten(&self.path, &format!("tree/HEAD/{}", self.path))?))
    }
}
