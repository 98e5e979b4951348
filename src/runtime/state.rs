//! STATE: named, typed values that steps share without copying.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::Json;
use super::trigger::{Kind, Occasion};
use crate::model::finding::Finding;
use crate::text::{Text, hex};

/// What started the run: the trigger, the branch, the changed paths and a webhook's payload.
pub const EVENT: Field<Occasion> = Field::new("event");

/// Fields that the runtime lends to one step and that never enter STATE.
pub(super) const ITEM: &str = "item";
pub(super) const GUIDANCE: &str = "guidance";
pub(super) const MEMORY: &str = "memory";

pub(super) type Name = Cow<'static, str>;

/// The name of a STATE field, with the type of its value.
pub struct Field<T> {
    pub(super) name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Field<T> {
    /// Names a field, usually as a constant that its writer and its readers share.
    pub const fn new(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

/// What a STATE field can hold.
pub trait Value: Any + Send + Sync {
    /// What tools, prompts and conditions see. It is made only when one of them reads the field.
    fn to_json(&self) -> Json;

    /// What every run's checkpoint stores: ids and spans in place of file contents, equal for equal inputs.
    fn checkpoint(&self) -> Json {
        self.to_json()
    }
}

macro_rules! plain_values {
    ($($plain:ty),*) => {$(
        impl Value for $plain {
            fn to_json(&self) -> Json {
                json!(self)
            }
        }
    )*};
}

plain_values!(Json, String, f64, usize, bool, Vec<String>);

impl Value for Vec<Finding> {
    fn to_json(&self) -> Json {
        json!(self)
    }

    fn checkpoint(&self) -> Json {
        self.iter().map(|found| format!("{} {}:{}:{}", found.rule, found.path, found.line, found.column)).collect()
    }
}

impl Value for Occasion {
    fn to_json(&self) -> Json {
        json!(self)
    }

    /// `change_id` stands for the paths, which in an audit are the whole tree's. Only a watcher's cannot be found again.
    fn checkpoint(&self) -> Json {
        let mut json = self.to_json();
        if self.kind != Kind::FileWatch {
            json["paths"] = json!([]);
        }
        json
    }
}

impl Value for Text {
    fn to_json(&self) -> Json {
        json!({"name": self.name, "text": self.body})
    }

    fn checkpoint(&self) -> Json {
        json!({"name": self.name, "sha256": digest([&self.body])})
    }
}

/// The SHA-256 of `parts`, in hex. Moving a byte from one part to the next changes it.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex(&hasher.finalize())
}

#[derive(Clone, Default)]
pub(super) struct State(pub BTreeMap<Name, Arc<dyn Value>>);

impl State {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// `None` where the field is absent or of another type.
    pub fn typed<T: Value>(&self, name: &str) -> Option<Arc<T>> {
        let value: Arc<dyn Any + Send + Sync> = self.0.get(name)?.clone();
        value.downcast().ok()
    }

    pub fn set_json(&mut self, name: impl Into<Name>, value: Json) {
        self.0.insert(name.into(), Arc::new(value));
    }

    /// An object of those of `names` that are present.
    pub fn json_of<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Json {
        names.into_iter().filter_map(|name| Some((name, self.0.get(name)?.to_json()))).collect()
    }

    pub fn to_json(&self) -> Json {
        self.json_of(self.0.keys().map(AsRef::as_ref))
    }

    pub fn checkpoint(&self) -> Json {
        self.0.iter().map(|(name, value)| (name.as_ref(), value.checkpoint())).collect()
    }

    /// The findings in a field, whether a built-in skill wrote them or a user's did, as JSON.
    pub fn findings(&self, name: &str) -> Vec<Finding> {
        let from_json = || serde::Deserialize::deserialize(&*self.typed::<Json>(name)?).ok();
        self.typed::<Vec<Finding>>(name).map(Arc::unwrap_or_clone).or_else(from_json).unwrap_or_default()
    }
}

impl FromIterator<(String, Json)> for State {
    fn from_iter<I: IntoIterator<Item = (String, Json)>>(fields: I) -> Self {
        Self(fields.into_iter().map(|(name, value)| (name.into(), Arc::new(value) as _)).collect())
    }
}
