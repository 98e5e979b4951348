//! Work that is spread over the cores only where there is enough of it.

use std::sync::Mutex;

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
        return items.iter().map(work).collect();
    }
    let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each(items.len(), &|at| *results[at].lock().expect("each has one writer") = Some(work(&items[at])));
    results.into_iter().filter_map(|result| result.into_inner().ok()?).collect()
}

/// Not generic, since a copy of rayon for each caller takes long to compile.
fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}
