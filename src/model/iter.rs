//! What the standard iterators lack.

/// The item, if there is exactly one.
pub fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}
