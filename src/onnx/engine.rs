//! The loaded library, and the choice of execution provider.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ort::environment::{Environment, GlobalThreadPoolOptions};
use ort::ep::{self, ExecutionProviderDispatch};
use ort::logging::LogLevel;
use ort::session::Session;
use ort::session::builder::{GraphOptimizationLevel, SessionBuilder};

use super::{Device, setting};
use crate::domain::{Error, Result};

/// These models are small: more threads than this only wait for each other.
const USUAL_THREADS: usize = 8;

#[derive(Clone, Copy)]
pub enum Use {
    Often,
    /// Optimising it would take longer than its runs do, and would keep its weights widened in memory.
    Rarely,
}

struct Loaded {
    environment: Environment,
    library: PathBuf,
}

pub struct Engine {
    loaded: &'static Loaded,
    /// The provider that models try first. Never `Auto`.
    pub provider: Device,
    /// Whether a model that fails there may move to the CPU.
    pub falls_back: bool,
    pub is_accelerated: bool,
    used: Mutex<Vec<Device>>,
}

impl Engine {
    pub fn new(library: &Path, device: Device) -> Result<Self> {
        let loaded = load_once(library)?;
        let provider = if device == Device::Auto {
            let accelerators = [Device::Cuda, Device::CoreMl, Device::DirectMl];
            accelerators.into_iter().find(|&each| builder(loaded, each).is_ok()).unwrap_or(Device::Cpu)
        } else {
            builder(loaded, device).map_err(|error| unavailable(device, &error.to_string()))?;
            device
        };
        let is_accelerated = provider != Device::Cpu;
        let falls_back = device == Device::Auto && is_accelerated;
        Ok(Self { loaded, provider, falls_back, is_accelerated, used: Mutex::default() })
    }

    pub fn builder(&self, provider: Device, usage: Use) -> ort::Result<SessionBuilder> {
        let builder = builder(self.loaded, provider)?;
        match usage {
            Use::Often => Ok(builder),
            Use::Rarely => Ok(builder
                .with_optimization_level(GraphOptimizationLevel::Disable)?
                .with_prepacking(false)?),
        }
    }

    pub fn note_run_on(&self, provider: Device) {
        let mut used = lock(&self.used);
        if !used.contains(&provider) {
            used.push(provider);
        }
    }

    pub fn providers_used(&self) -> String {
        lock(&self.used).iter().map(Device::to_string).collect::<Vec<_>>().join("+")
    }

    pub fn library(&self) -> &Path {
        &self.loaded.library
    }
}

/// None of this module's locks guards anything that a panic could leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn unavailable(device: Device, why: &str) -> Error {
    let needs = match device {
        Device::Cuda => "It needs an NVIDIA GPU, with CUDA 13 and cuDNN 9 on the library path. Otherwise use",
        Device::CoreMl => "It needs macOS. Otherwise use",
        Device::DirectMl => "It needs Windows and a DirectX 12 GPU. Otherwise use",
        Device::Auto | Device::Cpu => "Use",
    };
    Error::new(format!("The device `{device}` cannot be had: {why}"), format!("{needs} --device auto"))
}

fn builder(loaded: &Loaded, provider: Device) -> ort::Result<SessionBuilder> {
    let builder = Session::builder(&loaded.environment)?;
    let (builder, dispatch): (_, ExecutionProviderDispatch) = match provider {
        // An arena for each model would keep the most that each ever needed.
        Device::Auto | Device::Cpu => {
            (builder.with_memory_pattern(false)?, ep::CPU::default().with_arena_allocator(false).build())
        }
        Device::Cuda => {
            // The default search times every algorithm again for each new input shape.
            let search = ep::cuda::ConvAlgorithmSearch::Heuristic;
            (builder, ep::CUDA::default().with_conv_algorithm_search(search).build())
        }
        Device::CoreMl => (builder, ep::CoreML::default().build()),
        Device::DirectMl => (builder.with_memory_pattern(false)?, ep::DirectML::default().build()),
    };
    // Without `error_on_failure`, a provider that does not register leaves the CPU in its place.
    Ok(builder.with_execution_providers([dispatch.error_on_failure()])?)
}

/// A process gets one library and one environment, ever. A failed try can be repeated.
fn load_once(library: &Path) -> Result<&'static Loaded> {
    static LOADED: OnceLock<Loaded> = OnceLock::new();
    static LOADING: Mutex<()> = Mutex::new(());
    let _turn = lock(&LOADING);
    if let Some(loaded) = LOADED.get() {
        return Ok(loaded);
    }
    let threads = threads(setting("HANDEYE_THREADS").as_deref())?;
    let environment = environment(library, threads).map_err(|error| {
        Error::new(
            format!("ONNX Runtime did not load from {}: {error}", library.display()),
            "Point ORT_DYLIB_PATH at ONNX Runtime 1.22 or later for this machine, or unset it and \
             remove that file to have one downloaded",
        )
    })?;
    Ok(LOADED.get_or_init(|| Loaded { environment, library: library.to_owned() }))
}

fn environment(
    library: &Path,
    threads: usize,
) -> std::result::Result<Environment, Box<dyn std::error::Error>> {
    // The API's switch comes after the library's first event, so only this variable stops them all.
    if setting("ORT_DISABLE_TELEMETRY").is_none() {
        // SAFETY: Rust's own reads of the environment are locked against this write. C code on another
        // thread is not, so a program that may run some sets the variable before it starts threads.
        unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    }
    // Windows would otherwise take its own, older copy.
    let direct_ml = library.with_file_name("DirectML.dll");
    if cfg!(windows) && direct_ml.is_file() {
        ort::util::preload_dylib(direct_ml)?;
    }
    let builder = ort::init_from(library)?;
    let pool = GlobalThreadPoolOptions::default()
        .with_intra_threads(threads)?
        .with_inter_threads(1)?
        .with_spin_control(false)?;
    // Failures come back as errors. The log would only repeat them on stderr.
    let silent = Arc::new(|_: LogLevel, _: &str, _: &str, _: &str, _: &str| ());
    let environment =
        builder.with_telemetry(false).with_global_thread_pool(pool).with_logger(silent).build()?;
    environment.set_log_level(LogLevel::Fatal);
    Ok(environment)
}

pub fn threads(cap: Option<&str>) -> Result<usize> {
    let cap = cap.map_or(Ok(USUAL_THREADS), |cap| {
        cap.trim().parse().map(NonZeroUsize::get).map_err(|_| {
            Error::new(format!("HANDEYE_THREADS is `{cap}`"), "Set it to a whole number from 1, or unset it")
        })
    })?;
    Ok(std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(cap))
}
