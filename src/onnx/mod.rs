//! Runs ONNX models. Nothing else uses `ort`.

mod batch;
mod device;
mod download;
mod encoder;
mod engine;
#[cfg(test)]
mod for_tests;
mod graph;
mod library;
mod minilm;
mod model;
mod origin;
mod outputs;
mod parameters;
mod proto;
mod stages;
mod tensor;
mod wheel;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use device::Device;
pub use download::Downloads;
pub use encoder::Encoder;
pub use model::Model;
pub use parameters::Parameter;
pub use stages::{COARSEST, Cut, Stage};
pub use tensor::Tensor;

use crate::domain::{Error, Result};
use download::Cache;
use engine::{Engine, Use};
use minilm::MiniLm;
use origin::Origin;

/// A model that is compiled in.
pub struct Weights {
    /// The name of the file that replaces it in a models folder, such as `grounder.onnx`.
    pub file: &'static str,
    pub built_in: &'static [u8],
}

/// One network in two forms. Each is the faster one on its own kind of device.
pub struct Twins {
    pub fp16: Weights,
    pub int8: Weights,
}

/// ONNX Runtime on one device, with the text encoder that all other models share.
#[derive(Clone)]
pub struct Runtime {
    engine: Arc<Engine>,
    models: Option<Arc<Path>>,
    encoder: Encoder,
}

impl Runtime {
    /// Downloads whatever neither `models` nor the cache holds, and proves `device` with one run.
    pub async fn start(device: Device, models: Option<&Path>, progress: Downloads) -> Result<Self> {
        if let Some(folder) = models.filter(|folder| !folder.is_dir()) {
            let problem = format!("There is no folder {}", folder.display());
            return Err(Error::new(problem, "Give --models a folder of model files"));
        }
        let cache = Cache::of_user(progress);
        Self::start_with(library::find(device, models, &cache).await?, device, models, &cache).await
    }

    async fn start_with(
        library: PathBuf,
        device: Device,
        models: Option<&Path>,
        cache: &Cache,
    ) -> Result<Self> {
        let minilm = MiniLm::find(models, cache).await?;
        let models = models.map(Arc::from);
        let load = move || {
            let engine = Arc::new(Engine::new(&library, device)?);
            let encoder = minilm.load(&engine)?;
            Ok(Self { engine, models, encoder })
        };
        tokio::task::spawn_blocking(load).await.map_err(|error| {
            Error::new(format!("The models did not load: {error}"), "Run `handeye doctor`")
        })?
    }

    /// Loads the models folder's file of that name, or else the built-in bytes.
    pub fn load(&self, weights: &Weights) -> Result<Model> {
        Model::new(&self.engine, self.origin_of(weights), self.bytes_of(weights)?, Use::Often)
    }

    /// As [`Runtime::load`], for a model that runs only a few times in a task.
    pub fn load_for_rare_use(&self, weights: &Weights) -> Result<Model> {
        Model::new(&self.engine, self.origin_of(weights), self.bytes_of(weights)?, Use::Rarely)
    }

    /// The one for this device, unless the models folder replaces only the other.
    pub fn choose<'a>(&self, Twins { fp16, int8 }: &'a Twins) -> &'a Weights {
        let preferred = if self.is_accelerated() { [fp16, int8] } else { [int8, fp16] };
        preferred.into_iter().find(|twin| self.origin_of(twin).path.is_some()).unwrap_or(preferred[0])
    }

    /// An accelerator wants few shapes and large batches, where a CPU wants no wasted work.
    pub fn is_accelerated(&self) -> bool {
        self.engine.is_accelerated
    }

    fn origin_of(&self, weights: &Weights) -> Origin {
        Origin { file: weights.file, path: supplied(self.models.as_deref(), weights.file) }
    }

    pub fn bytes_of(&self, weights: &Weights) -> Result<Cow<'static, [u8]>> {
        self.origin_of(weights)
            .path
            .map_or(Ok(Cow::Borrowed(weights.built_in)), |path| read(&path).map(Cow::Owned))
    }

    /// The same, with another models folder.
    pub fn with_models(&self, folder: &Path) -> Self {
        Self { models: Some(folder.into()), ..self.clone() }
    }

    /// What has run the models so far: `cpu`, `cuda`, or `cuda+cpu` where one of them fell back.
    pub fn provider(&self) -> String {
        self.engine.providers_used()
    }

    /// The ONNX Runtime library that this process loaded.
    pub fn library(&self) -> &Path {
        self.engine.library()
    }

    pub fn encoder(&self) -> Encoder {
        self.encoder.clone()
    }
}

fn supplied(models: Option<&Path>, file: &str) -> Option<PathBuf> {
    // A dangling link counts, so that it is reported and not silently passed over.
    models.map(|folder| folder.join(file)).filter(|path| path.symlink_metadata().is_ok())
}

/// An environment variable. An empty one counts as unset.
fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    // Protocol Buffers, and so ONNX files, end at 2 GiB.
    crate::files::read(path, 2 << 30).map_err(|why| {
        Error::new(format!("Cannot read {}: {why}", path.display()), "Replace the file or remove it")
    })
}

#[cfg(test)]
mod tests;
