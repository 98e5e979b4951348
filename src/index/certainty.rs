//! How surely something is the successor of what went.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It is only like it.
    Guess,
    /// It is the same but for its name or its place, yet another would do as well, or it may be something new.
    Choice,
    /// It is the same but for its name or its place, and no other could be meant.
    Sure,
}

impl Certainty {
    pub fn of(is_the_same: bool, is_alone: bool) -> Self {
        match (is_the_same, is_alone) {
            (false, _) => Self::Guess,
            (true, false) => Self::Choice,
            (true, true) => Self::Sure,
        }
    }

    /// No more than a choice where there is a doubt.
    pub fn unless(self, is_in_doubt: bool) -> Self {
        if is_in_doubt { self.min(Self::Choice) } else { self }
    }

    pub fn is_sure(self) -> bool {
        self == Self::Sure
    }

    /// Whether what went has a new name or place, whichever that is.
    pub fn is_rename(self) -> bool {
        self >= Self::Choice
    }
}
