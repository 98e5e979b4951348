//! What `--fix` and `--diff` say: what was rewritten, and what is left.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Display, Steps};
use crate::cards::censor::Censor;
use crate::cli::output;
use crate::model::finding::Finding;
use crate::model::verdict::VerifyResult;
use crate::report::{Format, Rendered, diff, short, text};
use crate::text::count;
use crate::verify::fix::Plan;

const CAUSES_SHOWN: usize = 10;

/// People are shown what is left, and programs the `verdict` that the exit code is for. Both hold only the
/// findings that were asked for.
pub fn show(plan: &Plan, verdict: &VerifyResult, left: &[Finding], display: Display, steps: &Steps) -> Result<()> {
    let summary = Rendered::plain(&format!("skillweave: {}\n", summary(plan, "fixed")));
    match display.format {
        Format::Text => {
            display.show_notices(verdict);
            output::rendered(&text::findings(left, display.layout()))?;
            name_refused(plan);
            output::print(causes(plan))?;
            output::rendered(&summary)?;
            return output::steps(&steps.after_fix(plan, display.layout()));
        }
        Format::Short => {
            display.show_notices(verdict);
            output::rendered(&short::render(left))?;
        }
        _ => display.show(verdict)?,
    }
    name_refused(plan);
    output::aside(&summary);
    Ok(())
}

pub fn show_diff(plan: &Plan, censor: &Censor) -> Result<()> {
    for file in plan.files.iter().filter(|file| !file.is_fixed_already()) {
        let [before, after] = [&file.before, &file.after].map(|bytes| String::from_utf8_lossy(bytes));
        if censor.lines_in(&file.path, &before).is_empty() {
            output::rendered(&diff::render(&file.path, &before, &after))?;
        } else {
            output::notice(format_args!("{} is not shown, as a confidential card forbids something in it", file.path));
        }
    }
    name_refused(plan);
    output::aside(&Rendered::plain(&format!("skillweave: {}\n", summary(plan, "would fix"))));
    Ok(())
}

fn name_refused(plan: &Plan) {
    for (path, cause) in &plan.refused {
        output::notice(format_args!("left {path} alone: {cause:#}"));
    }
}

/// A line for each rename that was followed.
fn causes(plan: &Plan) -> String {
    let mut causes = BTreeMap::<_, usize>::new();
    plan.fixed.iter().for_each(|finding| *causes.entry(&finding.message).or_default() += 1);
    let more =
        causes.len().checked_sub(CAUSES_SHOWN + 1).map(|beyond| format!("and {}\n", count(beyond + 1, "more cause")));
    let lines = causes.into_iter().map(|(message, places)| format!("{message} ({})\n", count(places, "place")));
    lines.take(CAUSES_SHOWN).chain(more).map(|line| format!("fixed: {line}")).collect()
}

fn summary(plan: &Plan, verb: &str) -> String {
    let fixed = format!("{} in {}", count(plan.fixed.len(), "reference"), count(plan.files.len(), "file"));
    let done = match &plan.files[..] {
        [] if plan.refused.is_empty() && !plan.left.findings.is_empty() => {
            "nothing is certain enough to fix".to_owned()
        }
        [] => format!("{verb} nothing"),
        files if files.iter().all(|file| file.is_fixed_already()) => format!("already fixed on disk: {fixed}"),
        _ => format!("{verb} {fixed}"),
    };
    format!("{done}; {} left", text::tally(&plan.left.findings).as_deref().unwrap_or("no finding"))
}
