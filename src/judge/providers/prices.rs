//! What a model costs.

use serde::Deserialize;

use crate::judge::options::Amount;

/// In dollars for a million tokens.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    input: Amount,
    output: Amount,
    /// For input that is written to the provider's cache. The default is the price of other input.
    cache_write: Option<Amount>,
    long_prompt: Option<LongPrompt>,
}

/// The prices of a whole request whose prompt has more than `over` tokens.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct LongPrompt {
    over: u64,
    input: Amount,
    output: Amount,
    cache_write: Option<Amount>,
}

impl Price {
    pub const FREE: Self = Self::flat(0.0, 0.0);

    const fn flat(input: f64, output: f64) -> Self {
        Self { input: Amount(input), output: Amount(output), cache_write: None, long_prompt: None }
    }

    /// The list prices of the default models in December 2026. The user's config can give others.
    pub fn listed(model: &str) -> Option<Self> {
        let tiered = |over, input, output, cache_write| {
            let long = LongPrompt {
                over,
                input: Amount(input),
                output: Amount(output),
                cache_write: Some(Amount(cache_write)),
            };
            Self { cache_write: Some(Amount(0.125)), long_prompt: Some(long), ..Self::flat(0.10, 0.50) }
        };
        match model {
            "claude-haiku-5-5" => Some(tiered(100_000, 0.50, 2.50, 0.625)),
            "gpt-6-luna" => Some(tiered(272_000, 0.20, 0.75, 0.25)),
            "gemini-3.5-flash-lite" => Some(Self::flat(0.30, 2.50)),
            _ => None,
        }
    }

    /// `cache_write_tokens` are among the `input_tokens`.
    pub fn of(self, input_tokens: u64, cache_write_tokens: u64, output_tokens: u64) -> f64 {
        let (input, output, cache_write) = match self.long_prompt.filter(|long| input_tokens > long.over) {
            Some(long) => (long.input, long.output, long.cache_write),
            None => (self.input, self.output, self.cache_write),
        };
        let surcharge = cache_write.map_or(0.0, |price| (price.0 - input.0).max(0.0)) * cache_write_tokens as f64;
        (input.0 * input_tokens as f64 + surcharge + output.0 * output_tokens as f64) / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_prompt_and_a_write_to_the_cache_cost_more() {
        let cases = [
            ("claude-haiku-5-5", 100_000, 0, 0.0105),
            ("claude-haiku-5-5", 200_000, 0, 0.1025),
            ("gpt-6-luna", 200_000, 100_000, 0.023),
            ("gpt-6-luna", 300_000, 300_000, 0.07575),
        ];
        for (model, input, written, dollars) in cases {
            assert!((Price::listed(model).unwrap().of(input, written, 1000) - dollars).abs() < 1e-9, "{model} {input}");
        }
    }
}
