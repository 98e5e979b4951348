//! Reading a safetensors file one tensor at a time, and of the vocabulary only the words that are needed.
//!
//! The vocabulary is half of a model or more, and a run needs a few hundred of its rows.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use candle_core::{DType, Device, Tensor};
use serde::Deserialize;
use serde_json::Value as Json;

const VOCABULARY: &str = "deberta.embeddings.word_embeddings.weight";
/// The header's length stands before it, as a little-endian `u64`.
const HEADER_START: u64 = 8;
const DAMAGED: &str = "it is cut short or is not a safetensors file; download it again";

#[derive(Deserialize)]
struct Stored {
    dtype: String,
    shape: Vec<usize>,
    /// From the end of the header.
    data_offsets: (u64, u64),
}

/// Every weight as `F32`. Row `n` of the vocabulary is that of `tokens[n]`.
pub fn read(path: &Path, tokens: &[u32]) -> Result<HashMap<String, Tensor>> {
    let mut file = Reader::open(path)?;
    let header_length = file.bytes(0, HEADER_START)?.try_into().map(u64::from_le_bytes).ok().context(DAMAGED)?;
    let header: HashMap<String, Json> =
        serde_json::from_slice(&file.bytes(HEADER_START, header_length)?).context(DAMAGED)?;
    let mut tensors = HashMap::new();
    for (name, stored) in header.into_iter().filter(|(name, _)| name != "__metadata__") {
        let Stored { dtype, mut shape, data_offsets: (start, end) } = Stored::deserialize(stored).context(DAMAGED)?;
        let dtype = match dtype.as_str() {
            "F32" => DType::F32,
            "F16" => DType::F16,
            "BF16" => DType::BF16,
            // Older files store a list of positions, which is no weight.
            "I64" => continue,
            other => bail!("{name} is stored as {other}, and only F32, F16 and BF16 can be read"),
        };
        let (start, length) = (start.saturating_add(HEADER_START + header_length), end.saturating_sub(start));
        let size = shape.iter().try_fold(dtype.size_in_bytes(), |size, &side| size.checked_mul(side));
        ensure!(size.is_some_and(|size| size as u64 == length), DAMAGED);
        let bytes = match shape.first_mut().filter(|_| name == VOCABULARY) {
            Some(rows) => file.rows(start, length, std::mem::replace(rows, tokens.len()) as u64, tokens)?,
            None => file.bytes(start, length)?,
        };
        tensors.insert(name, Tensor::from_raw_buffer(&bytes, dtype, &shape, &Device::Cpu)?.to_dtype(DType::F32)?);
    }
    Ok(tensors)
}

struct Reader {
    file: File,
    length: u64,
}

impl Reader {
    fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        Ok(Self { length: file.metadata()?.len(), file })
    }

    fn bytes(&mut self, start: u64, length: u64) -> Result<Vec<u8>> {
        ensure!(start.saturating_add(length) <= self.length, DAMAGED);
        let mut bytes = vec![0; length as usize];
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// The `wanted` rows of a table that has `all`.
    fn rows(&mut self, start: u64, length: u64, all: u64, wanted: &[u32]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for row in wanted.iter().copied().map(u64::from) {
            ensure!(row < all, "the tokenizer is that of another model");
            bytes.extend(self.bytes(start.saturating_add(row * (length / all)), length / all)?);
        }
        Ok(bytes)
    }
}
