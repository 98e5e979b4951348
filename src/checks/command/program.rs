//! The first word of a command. Any word may be some other program's, so only the loss of one of the project's is a fault.

use super::extract::is_verb;
use crate::checks::{
    Binding, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Successor, Target,
};
use crate::index::{Certainty, Earlier, Fact, Installed};
use crate::model::finding::Severity;
use crate::model::iter::only;
use crate::model::rule::Rule;
use crate::text::path::{join, parent};

pub const MISSING_PROGRAM: Rule = Rule {
    id: "missing-program",
    severity: Severity::Error,
    summary: "A command runs a program that the project's manifest no longer installs.",
    before: "```sh\ntill open\n```",
    after: "```sh\nshop open\n```",
};

#[derive(Debug)]
struct Program(String);

pub fn extract(passage: &Passage, claims: &mut Claims) {
    let programs = passage.commands.iter().map(|command| command.program).filter(|_| !passage.is_unlabelled());
    programs.filter(|program| is_verb(program.text)).for_each(|it| claims.add(it.span(), Program(it.text.to_owned())));
}

impl Reference for Program {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Packages]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        // A library's name is listed too, as it may be a program's, but there is nothing to start.
        let can_start = |program: &&Installed| {
            let start = program.start.as_deref().and_then(|start| join(parent(&program.manifest), start));
            !program.manifest.ends_with(".toml") && program.start.is_some()
                || start.is_some_and(|start| start.contains(':') || context.index.file(&start).is_some())
        };
        match context.index.project().programs(&self.0) {
            [] => Resolution::Absent(Problem {
                rule: &MISSING_PROGRAM,
                subject: self.0.clone(),
                message: format!("the project installs no program `{}`", self.0),
                binding: Binding::Loose,
                open: Some(Reason::NoReference),
            }),
            programs => programs.iter().find(can_start).map_or(Resolution::Unknown(Reason::NoReference), |program| {
                Resolution::Found(Target::file(&MISSING_PROGRAM, &program.manifest, Fit::Exact))
            }),
        }
    }

    /// The program that now starts where this one did.
    fn successor(&self, context: &Context, _: &Target, earlier: &Earlier) -> Option<Successor> {
        let old = earlier.index.project().programs(&self.0).first()?;
        let same =
            context.index.project().programs_like(old).filter(|name| !earlier.index.project().is_own_program(name));
        let new = only(same)?;
        Some(Successor { text: new.to_owned(), certainty: Certainty::Sure })
    }
}
