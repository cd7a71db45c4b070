//! One loaded model.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};
use ort::session::Session;

use super::batch::{Named, Queue};
use super::engine::{Engine, Use, lock};
use super::tensor::Values;
use super::{Device, Tensor};
use crate::domain::{Error, Result};

/// An output, in row-major order.
#[derive(Debug, Clone, PartialEq)]
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

/// Where a model came from, so that an error can say what to mend.
#[derive(Clone)]
pub struct Origin {
    pub file: &'static str,
    /// None for built-in bytes.
    pub path: Option<PathBuf>,
}

impl Origin {
    pub fn error(&self, fault: impl Display) -> Error {
        let card = format!("models/{}.md", self.file.split(['-', '.']).next().unwrap_or_default());
        match &self.path {
            Some(path) => Error::new(
                format!("The model {} {fault}", path.display()),
                format!("Replace it with an ONNX file that has the tensors stated in {card}, or remove it"),
            ),
            None => Error::new(
                format!("The built-in model {} {fault}", self.file),
                format!("Try --device cpu with ORT_DYLIB_PATH unset; its tensors are stated in {card}"),
            ),
        }
    }
}

pub struct Model {
    engine: Arc<Engine>,
    origin: Arc<Origin>,
    placed: Mutex<Placed>,
    queue: Queue,
}

struct Placed {
    session: Session,
    provider: Device,
    /// The model's bytes, kept while it may still have to move to the CPU.
    spare: Option<Cow<'static, [u8]>>,
}

impl Placed {
    fn on_cpu(engine: &Engine, bytes: &[u8]) -> ort::Result<Self> {
        Ok(Self {
            session: engine.builder(Device::Cpu, Use::Often)?.commit_from_memory(bytes)?,
            provider: Device::Cpu,
            spare: None,
        })
    }

    fn run(&mut self, inputs: &[(&str, Tensor)]) -> ort::Result<Named> {
        let views = inputs.iter().map(|(name, tensor)| Ok((*name, tensor.view()?)));
        Ok(Tensor::all_of(&self.session.run(views.collect::<ort::Result<Vec<_>>>()?)?))
    }

    /// Binds the outputs to plain memory: from 1.23 ONNX Runtime counts pinned memory as the GPU's, which `ort` then will not read.
    fn run_bound(&mut self, name: &str, input: &Tensor) -> ort::Result<Named> {
        let host = MemoryInfo::new(AllocationDevice::CPU, 0, AllocatorType::Device, MemoryType::CPUOutput)?;
        let mut binding = self.session.create_binding()?;
        binding.bind_input(name, &input.to_value()?)?;
        for output in self.session.outputs() {
            binding.bind_output_to_device(output.name(), &host)?;
        }
        let outputs = self.session.run_binding(&binding)?;
        binding.synchronize_outputs()?;
        Ok(Tensor::all_of(&outputs))
    }
}

impl Model {
    pub(super) fn new(
        engine: &Arc<Engine>,
        origin: Origin,
        bytes: Cow<'static, [u8]>,
        usage: Use,
    ) -> Result<Self> {
        let provider = engine.provider;
        let placed = match engine
            .builder(provider, usage)
            .and_then(|mut builder| builder.commit_from_memory(&bytes))
        {
            Ok(session) => Ok(Placed { session, provider, spare: engine.falls_back.then_some(bytes) }),
            Err(_) if engine.falls_back => Placed::on_cpu(engine, &bytes),
            Err(error) => Err(error),
        };
        let placed = placed.map_err(|error| origin.error(format!("does not load on {provider}: {error}")))?;
        Ok(Self {
            engine: engine.clone(),
            origin: Arc::new(origin),
            placed: Mutex::new(placed),
            queue: Queue::default(),
        })
    }

    /// Blocks until the model has run. Calls on one model take turns.
    pub fn run(&self, inputs: Vec<(&str, Tensor)>) -> Result<Outputs> {
        self.with_session(|placed| placed.run(&inputs)).map(|tensors| self.outputs(tensors))
    }

    /// As [`Model::run`], where the first axis of the input and of each output counts items that have no bearing on each other.
    pub fn run_on_items(&self, name: &str, items: Tensor) -> Result<Outputs> {
        if !self.engine.is_accelerated {
            return self.run(vec![(name, items)]);
        }
        let shared =
            self.queue.share(items, |batch| self.with_session(|placed| placed.run_bound(name, &batch)));
        shared.map(|tensors| self.outputs(tensors))
    }

    fn with_session(&self, run: impl Fn(&mut Placed) -> ort::Result<Named>) -> Result<Named> {
        let mut placed = lock(&self.placed);
        let mut tensors = run(&mut placed);
        // An accelerator can fail late: cuDNN loads at the first convolution, and memory runs out.
        if tensors.is_err()
            && let Some(bytes) = placed.spare.take()
        {
            tensors = Placed::on_cpu(&self.engine, &bytes).and_then(|on_cpu| {
                *placed = on_cpu;
                run(&mut placed)
            });
        }
        let provider = placed.provider;
        let tensors = tensors.map_err(|error| self.origin.error(format!("failed on {provider}: {error}")))?;
        self.engine.note_run_on(provider);
        Ok(tensors)
    }

    fn outputs(&self, tensors: Named) -> Outputs {
        Outputs { tensors, origin: self.origin.clone() }
    }

    /// An entry of the file's `metadata_props`.
    pub fn metadata(&self, key: &str) -> Result<String> {
        let value = lock(&self.placed).session.metadata().ok().and_then(|metadata| metadata.custom(key));
        value.ok_or_else(|| self.origin.error(format!("has no metadata `{key}`")))
    }
}

/// The outputs of one run.
pub struct Outputs {
    tensors: Named,
    origin: Arc<Origin>,
}

impl Outputs {
    /// The floats of this name, which must have `shape`. `None` stands for any size.
    pub fn take(&mut self, name: &str, shape: &[Option<usize>]) -> Result<Array> {
        match self.remove(name, shape)? {
            Some(Tensor { shape, values: Values::Floats(values) }) => Ok(Array { shape, values }),
            _ => Err(self.origin.error(format!("has no float output `{name}`"))),
        }
    }

    pub fn take_bytes(&mut self, name: &str, shape: &[usize]) -> Result<Vec<u8>> {
        match self.remove(name, &Vec::from_iter(shape.iter().copied().map(Some)))? {
            Some(Tensor { values: Values::Bytes(values), .. }) => Ok(values),
            _ => Err(self.origin.error(format!("has no output `{name}` of bytes"))),
        }
    }

    fn remove(&mut self, name: &str, shape: &[Option<usize>]) -> Result<Option<Tensor>> {
        let Some((_, tensor)) = self.tensors.extract_if(.., |(its, _)| its == name).next() else {
            return Ok(None);
        };
        let fits = |(size, wanted): (&usize, &Option<usize>)| wanted.is_none_or(|wanted| wanted == *size);
        if tensor.shape.len() != shape.len() || !tensor.shape.iter().zip(shape).all(fits) {
            let sizes = shape.iter().map(|size| size.map_or("any".to_owned(), |size| size.to_string()));
            let (found, wanted) = (&tensor.shape, sizes.collect::<Vec<_>>().join(", "));
            return Err(self.origin.error(format!("gives `{name}` the shape {found:?}, not [{wanted}]")));
        }
        Ok(Some(tensor))
    }
}
