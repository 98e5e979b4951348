//! A DeBERTa model that says whether a premise entails a hypothesis.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use candle_core::{D, DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::debertav2::{Config, DebertaV2SeqClassificationModel};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tokenizers::{Encoding, Tokenizer, TruncationParams, TruncationStrategy};

use super::files::{CONFIG, TOKENIZER, WEIGHTS};
use super::weights;
use crate::text::decode;

/// Attention takes memory by the square of the length for each pair, and every core holds a batch.
const BATCH_PAIRS: usize = 4;

/// Probabilities. What is left to 1 is "neutral".
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Entailment {
    pub entails: f64,
    pub contradicts: f64,
}

pub struct Pair {
    /// The passages of the premise, the most needed first, each with its place in reading order.
    pub passages: Vec<(usize, String)>,
    pub hypothesis: String,
}

impl Pair {
    /// The `most` needed passages, in reading order.
    pub fn premise(&self, most: usize) -> String {
        let mut passages: Vec<_> = self.passages.iter().take(most).collect();
        passages.sort_unstable();
        passages.into_iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// One answer for each pair; `None` where the hypothesis leaves too little room for a premise.
pub fn weigh(folder: &Path, pairs: &[&Pair], on_batch: impl Fn(usize) + Sync) -> Result<Vec<Option<Entailment>>> {
    let config: Config = serde_json::from_str(&decode(&std::fs::read(folder.join(CONFIG))?))
        .with_context(|| format!("{CONFIG} is not that of a DeBERTa v3 model"))?;
    let mut encoded = encode(folder, pairs, config.max_position_embeddings)
        .map_err(|cause| anyhow!("cannot read {TOKENIZER}: {cause}"))?;
    // Pairs of like length waste the least on padding.
    encoded.sort_by_key(|(_, encoding)| encoding.len());
    let model = Model::load(folder, config, encoded.iter().flat_map(|(_, encoding)| encoding.get_ids()))?;
    let batch_pairs = encoded.len().div_ceil(rayon::current_num_threads()).clamp(1, BATCH_PAIRS);
    let batches: Vec<Vec<Entailment>> = encoded
        .par_chunks(batch_pairs)
        .map(|batch| model.forward(batch).inspect(|_| on_batch(batch.len())))
        .collect::<Result<_>>()?;
    let mut answers = vec![None; pairs.len()];
    for ((at, _), answer) in encoded.iter().zip(batches.concat()) {
        answers[*at] = Some(answer);
    }
    Ok(answers)
}

/// The pairs that fit, each with its place among `pairs`.
fn encode(folder: &Path, pairs: &[&Pair], max_length: usize) -> tokenizers::Result<Vec<(usize, Encoding)>> {
    let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER))?;
    // Only the premise is ever cut: half a sentence must not pass for the whole.
    let truncation = TruncationParams { max_length, strategy: TruncationStrategy::OnlyFirst, ..Default::default() };
    tokenizer.with_padding(None).with_truncation(Some(truncation))?;
    // "[SEP]" in a text is text.
    tokenizer.set_encode_special_tokens(true);
    let fitting = |(at, pair): (usize, &&Pair)| {
        let with = |most| tokenizer.encode((pair.premise(most), pair.hypothesis.as_str()), true).ok();
        // Code has many tokens to a byte. Cutting its premise at the end could lose the nearest passage.
        let whole = (2..=pair.passages.len()).rev().filter_map(with).find(|encoding| encoding.len() < max_length);
        let encoding = whole.or_else(|| with(1))?;
        let hypothesis_tokens = encoding.get_sequence_ids().into_iter().filter(|&side| side == Some(1)).count();
        (hypothesis_tokens <= max_length * 3 / 4).then_some((at, encoding))
    };
    Ok(pairs.iter().enumerate().filter_map(fitting).collect())
}

struct Model {
    network: DebertaV2SeqClassificationModel,
    /// The tokens whose rows of the vocabulary were loaded, in order.
    tokens: Vec<u32>,
    entailment: usize,
    /// Some models have only "entailment" and "not entailment".
    contradiction: Option<usize>,
}

impl Model {
    fn load<'a>(folder: &Path, config: Config, tokens: impl Iterator<Item = &'a u32>) -> Result<Self> {
        let label = |name: &str| {
            let found = config.id2label.iter().flatten().find(|(_, label)| label.eq_ignore_ascii_case(name));
            found.map(|(&id, _)| id as usize)
        };
        let entailment = label("entailment").with_context(|| format!("{CONFIG} has no label `entailment`"))?;
        let contradiction = label("contradiction");
        let mut tokens: Vec<u32> = tokens.copied().collect();
        tokens.sort_unstable();
        tokens.dedup();
        let network = || {
            let weights = weights::read(&folder.join(WEIGHTS), &tokens)?;
            let weights = VarBuilder::from_tensors(weights, DType::F32, &Device::Cpu);
            let config = Config { vocab_size: tokens.len(), ..config };
            anyhow::Ok(DebertaV2SeqClassificationModel::load(weights.pp("deberta"), &config, None)?)
        };
        Ok(Self {
            network: network().with_context(|| format!("cannot read {WEIGHTS}"))?,
            tokens,
            entailment,
            contradiction,
        })
    }

    fn forward(&self, batch: &[(usize, Encoding)]) -> Result<Vec<Entailment>> {
        let width = batch.iter().map(|(_, encoding)| encoding.len()).max().unwrap_or(0);
        let padded = |row: &dyn Fn(&Encoding) -> Vec<u32>| {
            let rows = batch.iter().flat_map(|(_, pair)| row(pair).into_iter().chain(std::iter::repeat(0)).take(width));
            Tensor::from_vec(rows.collect(), (batch.len(), width), &Device::Cpu)
        };
        let row_of = |token: &u32| self.tokens.partition_point(|loaded| loaded < token) as u32;
        let words = padded(&|pair| pair.get_ids().iter().map(row_of).collect())?;
        let sides = padded(&|pair| pair.get_type_ids().to_vec())?;
        let mask = padded(&|pair| pair.get_attention_mask().to_vec())?;
        let logits = self.network.forward(&words, Some(sides), Some(mask))?;
        let rows = candle_nn::ops::softmax(&logits, D::Minus1)?.to_vec2::<f32>()?;
        let read = |row: &Vec<f32>| {
            let probability = |label: usize| row.get(label).map(|&p| f64::from(p)).filter(|p| p.is_finite());
            let contradicts = self.contradiction.and_then(probability).unwrap_or(0.0);
            Ok(Entailment { entails: probability(self.entailment).context("the model gave no number")?, contradicts })
        };
        rows.iter().map(read).collect()
    }
}
