//! Work that is spread over the cores only where there is enough of it.

use rayon::prelude::*;

/// Maps `items` in order. Below `parallel_from` of them, starting threads costs more than it saves.
///
/// Work that is already on the pool stays on its thread. Waiting for the pool would let that thread take up other work,
/// which may need a lock that it holds.
pub fn map<'a, T: Sync, U: Send>(
    items: &'a [T],
    parallel_from: usize,
    work: impl Fn(&'a T) -> U + Send + Sync,
) -> Vec<U> {
    if items.len() < parallel_from || rayon::current_thread_index().is_some() {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(work).collect()
    }
}
