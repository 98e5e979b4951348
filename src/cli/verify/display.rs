//! How a verdict is shown.

use anyhow::Result;

use super::Steps;
use crate::cli::output;
use crate::model::verdict::VerifyResult;
use crate::report::{self, Format, Layout, text};

// A doc comment here would replace its command's summary in the help.
#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Display {
    /// How to print the verdict
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Show every finding, not a few for each cause, and list the docs that were skipped
    #[arg(long, short)]
    pub verbose: bool,
    /// Leave out notices and progress, and print nothing for a pass with no findings
    #[arg(long, short)]
    pub quiet: bool,
}

impl Display {
    pub fn layout(self) -> Layout {
        Layout { is_verbose: self.verbose, width: output::width() }
    }

    pub fn show(self, result: &VerifyResult) -> Result<()> {
        self.show_notices(result);
        let is_for_people = matches!(self.format, Format::Text | Format::Short);
        if self.quiet && is_for_people && result.grounded && result.findings.is_empty() {
            return Ok(());
        }
        output::rendered(&report::render(result, self.format, self.layout())?)?;
        if self.format == Format::Short {
            output::aside(&text::verdict(result, None, None));
        }
        Ok(())
    }

    /// The same, and then what to do next.
    pub fn show_with(self, result: &VerifyResult, steps: &Steps) -> Result<()> {
        self.show(result)?;
        if self.format != Format::Text {
            return Ok(());
        }
        output::steps(&steps.after(result, self.layout()))
    }

    pub(super) fn show_notices(self, result: &VerifyResult) {
        // Annotations carry the notices, and a workflow's log would read commands out of bare ones.
        if !self.quiet && self.format != Format::Github {
            result.notices.iter().for_each(output::notice);
        }
    }
}
