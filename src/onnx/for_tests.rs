//! Runtimes for other modules' tests.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;

use super::download::Cache;
use super::engine::{Engine, Use};
use super::{Device, Runtime, Tensor, Weights, library, setting};
use crate::domain::Result;

impl Runtime {
    /// One CPU runtime for all tests, inside or outside tokio. Its library can also drive the GPU, if there is one.
    pub fn for_tests() -> Self {
        static SHARED: OnceLock<Result<Runtime>> = OnceLock::new();
        let start = || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                let cache = Cache::of_user(Arc::new(|_, _, _| ()));
                Self::start_with(library::find(Device::Auto, None, &cache).await?, Device::Cpu, None, &cache)
                    .await
            })
        };
        let shared = SHARED.get_or_init(|| std::thread::spawn(start).join().unwrap());
        shared.clone().unwrap_or_else(|error| panic!("{error}"))
    }

    /// Takes an accelerator's way, with fp16, buckets, binding and shared batches, whatever the device.
    pub fn accelerated(device: Device) -> Self {
        let shared = Self::for_tests();
        let mut engine = Engine::new(shared.library(), device).unwrap_or_else(|error| panic!("{error}"));
        engine.is_accelerated = true;
        Self { engine: Arc::new(engine), ..shared }
    }

    pub fn on_the_gpu(test: &str) -> Option<Self> {
        if library::has_nvidia_gpu() || setting("HANDEYE_NEEDS_GPU").is_some() {
            return Some(Self::accelerated(Device::Cuda));
        }
        // The harness would swallow `eprintln!`.
        writeln!(std::io::stderr(), "SKIPPED {test}: this machine has no NVIDIA GPU").unwrap();
        None
    }

    /// Runs the model once, and gives each provider with each operator that it ran.
    pub fn placements(&self, weights: &Weights, input: &str, tensor: &Tensor) -> BTreeSet<(String, String)> {
        let folder = tempfile::tempdir().unwrap();
        let builder = self.engine.builder(self.engine.provider, Use::Often).unwrap();
        let mut session = builder
            .with_profiling(folder.path().join("nodes"))
            .unwrap()
            .commit_from_memory(weights.built_in)
            .unwrap();
        session.run(vec![(input, tensor.view().unwrap())]).unwrap();
        let events: Vec<Json> =
            serde_json::from_slice(&std::fs::read(session.end_profiling().unwrap()).unwrap()).unwrap();
        let of = |event: &Json, key: &str| event["args"][key].as_str().map(str::to_owned);
        events.iter().filter_map(|event| of(event, "provider").zip(of(event, "op_name"))).collect()
    }
}
