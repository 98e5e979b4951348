//! What a case file cannot say about references. The rest is under `tests/cases/`.

mod caches;
mod history;
