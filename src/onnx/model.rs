//! One loaded model.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};
use ort::session::Session;

use super::batch::Queue;
use super::engine::{Engine, Use, lock};
use super::origin::Origin;
use super::outputs::Outputs;
use super::tensor::Named;
use super::{Device, Tensor};
use crate::domain::Result;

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
        Tensor::all_of(&self.session.run(views.collect::<ort::Result<Vec<_>>>()?)?)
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
        Tensor::all_of(&outputs)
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
