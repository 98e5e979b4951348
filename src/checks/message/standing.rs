//! How one statement comes out.

use crate::model::rule::Rule;

pub enum Standing {
    Holds,
    Unverifiable,
    Fails(Fault),
}

pub struct Fault {
    pub rule: &'static Rule,
    /// The message, with `{}` for the words at fault.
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
        let Self::Fails(fault) = self else { return self };
        let meant = meant();
        Self::Fails(Fault { certain: fault.certain && meant.is_none(), meant, ..fault })
    }

    /// With any fault under another rule.
    pub fn under(self, rule: &'static Rule) -> Self {
        if let Self::Fails(fault) = self { Self::Fails(Fault { rule, ..fault }) } else { self }
    }
}
