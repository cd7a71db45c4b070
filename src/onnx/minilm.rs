//! The text encoder's files, from the models folder, the cache or the model hub.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::download::{Cache, Pinned};
use super::engine::{Engine, Use};
use super::origin::Origin;
use super::{Encoder, Model, read, setting, supplied};
use crate::domain::Result;

const REVISION: &str = "Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9";
const WEIGHTS: Pinned = Pinned {
    file: "minilm.onnx",
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    bytes: 22_972_370,
};
const TOKENIZER: Pinned = Pinned {
    file: "minilm-tokenizer.json",
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    bytes: 711_661,
};

pub struct MiniLm {
    weights: PathBuf,
    tokenizer: PathBuf,
}

impl MiniLm {
    pub async fn find(models: Option<&Path>, cache: &Cache) -> Result<Self> {
        let weights = hub_file(&WEIGHTS, "onnx/model_quantized.onnx", models, cache).await?;
        let tokenizer = hub_file(&TOKENIZER, "tokenizer.json", models, cache).await?;
        Ok(Self { weights, tokenizer })
    }

    pub fn load(self, engine: &Arc<Engine>) -> Result<Encoder> {
        let bytes = read(&self.weights)?;
        let origin = Origin { file: WEIGHTS.file, path: Some(self.weights) };
        Encoder::new(Model::new(engine, origin, bytes.into(), Use::Often)?, &self.tokenizer)
    }
}

async fn hub_file(pinned: &Pinned, remote: &str, models: Option<&Path>, cache: &Cache) -> Result<PathBuf> {
    if let Some(path) = supplied(models, pinned.file) {
        return Ok(path);
    }
    let hub = setting("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
    cache.file(pinned, &format!("{}/{REVISION}/{remote}", hub.trim_end_matches('/'))).await
}
