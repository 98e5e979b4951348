//! The STATE fields that the caller owns. Every other field is declared beside the skill that writes it.

use serde_json::Value as Json;

use crate::runtime::{Field, Value};
use crate::text::Text;

/// The text under test, such as an answer.
pub const INPUT: Field<Text> = Field::new("input");
/// What the input's prose is held against.
pub const SOURCES: Field<Sources> = Field::new("sources");
/// A commit message or a pull request's description.
pub const MESSAGE: Field<Text> = Field::new("message");

pub struct Sources(pub Vec<Text>);

impl Value for Sources {
    fn to_json(&self) -> Json {
        self.0.iter().map(Value::to_json).collect()
    }

    fn checkpoint(&self) -> Json {
        self.0.iter().map(Value::checkpoint).collect()
    }
}
