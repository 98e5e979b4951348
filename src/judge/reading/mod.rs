//! Reading prose without a model: sentences, words, and the passages nearest to a sentence.

pub mod index;
mod lexicon;
pub mod quote;
pub mod statements;
pub mod words;
