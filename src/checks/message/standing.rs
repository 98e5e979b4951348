//! How one statement comes out.

use crate::model::rule::Rule;

pub enum Standing {
    Holds,
    Unverifiable,
    Fails(Fault),
}

pub struct Fault {
    pub rule: &'static Rule,
    /// The message, with `{}` for the subject until it is [told](Standing::about).
    pub reason: String,
    /// Whether the evidence leaves no other reading.
    pub certain: bool,
    /// What a slip of the pen has made into the subject.
    pub meant: Option<String>,
}

impl Standing {
    pub fn fails(rule: &'static Rule, reason: impl Into<String>, certain: bool) -> Self {
        Self::Fails(Fault { rule, reason: reason.into(), certain, meant: None })
    }

    pub fn is_false(&self) -> bool {
        matches!(self, Self::Fails(_))
    }

    /// A misspelt message still tells the truth about its change.
    pub fn unless_slip(self, meant: impl FnOnce() -> Option<String>) -> Self {
        self.map(|fault| {
            let meant = meant();
            Fault { certain: fault.certain && meant.is_none(), meant, ..fault }
        })
    }

    pub fn doubted(self, is_in_doubt: bool) -> Self {
        self.map(|fault| Fault { certain: fault.certain && !is_in_doubt, ..fault })
    }

    /// With the subject, as it is written, in the message of any fault.
    pub fn about(self, subject: &str) -> Self {
        self.map(|fault| Fault { reason: fault.reason.replace("{}", &format!("`{subject}`")), ..fault })
    }

    /// With any fault under another rule.
    pub fn under(self, rule: &'static Rule) -> Self {
        self.map(|fault| Fault { rule, ..fault })
    }

    fn map(self, edit: impl FnOnce(Fault) -> Fault) -> Self {
        if let Self::Fails(fault) = self { Self::Fails(edit(fault)) } else { self }
    }
}
