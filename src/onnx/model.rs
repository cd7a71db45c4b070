//! One loaded model, and the tensors that go in and out.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use ort::session::{Session, SessionInputValue};
use ort::value::TensorRef;

use super::Device;
use super::engine::{Engine, lock};
use crate::domain::{Error, Result};

pub struct Tensor {
    shape: Vec<usize>,
    values: Values,
}

enum Values {
    Floats(Vec<f32>),
    Integers(Vec<i64>),
}

impl Tensor {
    pub fn floats(shape: &[usize], values: Vec<f32>) -> Self {
        Self { shape: shape.to_vec(), values: Values::Floats(values) }
    }

    pub fn integers(shape: &[usize], values: Vec<i64>) -> Self {
        Self { shape: shape.to_vec(), values: Values::Integers(values) }
    }

    fn view(&self) -> ort::Result<SessionInputValue<'_>> {
        let shape = self.shape.clone();
        Ok(match &self.values {
            Values::Floats(values) => TensorRef::from_array_view((shape, values.as_slice()))?.into(),
            Values::Integers(values) => TensorRef::from_array_view((shape, values.as_slice()))?.into(),
        })
    }
}

/// An output, in row-major order.
#[derive(Debug, Clone, PartialEq)]
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

/// Where a model came from, so that an error can say what to mend.
pub struct Origin {
    pub file: &'static str,
    /// None for built-in bytes.
    pub path: Option<PathBuf>,
}

impl Origin {
    fn error(&self, fault: impl Display) -> Error {
        let card = format!("models/{}.md", self.file.trim_end_matches(".onnx").trim_end_matches("-desktop"));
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
}

struct Placed {
    session: Session,
    provider: Device,
    /// The model's bytes, kept while it may still have to move to the CPU.
    spare: Option<Cow<'static, [u8]>>,
}

impl Placed {
    fn on_cpu(engine: &Engine, bytes: &[u8]) -> ort::Result<Self> {
        Ok(Self { session: engine.session(Device::Cpu, bytes)?, provider: Device::Cpu, spare: None })
    }

    fn run(&mut self, inputs: &[(&str, Tensor)]) -> ort::Result<HashMap<String, Array>> {
        let views = inputs.iter().map(|(name, tensor)| Ok((*name, tensor.view()?)));
        let outputs = self.session.run(views.collect::<ort::Result<Vec<_>>>()?)?;
        let arrays = outputs.iter().filter_map(|(name, value)| {
            let (shape, values) = value.try_extract_tensor::<f32>().ok()?;
            let shape = shape.iter().map(|&size| size as usize).collect();
            Some((name.to_owned(), Array { shape, values: values.to_vec() }))
        });
        Ok(arrays.collect())
    }
}

impl Model {
    pub(super) fn new(engine: &Arc<Engine>, origin: Origin, bytes: Cow<'static, [u8]>) -> Result<Self> {
        let provider = engine.provider;
        let placed = match engine.session(provider, &bytes) {
            Ok(session) => Ok(Placed { session, provider, spare: engine.falls_back.then_some(bytes) }),
            Err(_) if engine.falls_back => Placed::on_cpu(engine, &bytes),
            Err(error) => Err(error),
        };
        let placed = placed.map_err(|error| origin.error(format!("does not load on {provider}: {error}")))?;
        Ok(Self { engine: engine.clone(), origin: Arc::new(origin), placed: Mutex::new(placed) })
    }

    /// Blocks until the model has run. Calls on one model take turns.
    pub fn run(&self, inputs: Vec<(&str, Tensor)>) -> Result<Outputs> {
        let mut placed = lock(&self.placed);
        let mut arrays = placed.run(&inputs);
        // An accelerator can fail late: cuDNN loads at the first convolution, and memory runs out.
        if arrays.is_err()
            && let Some(bytes) = placed.spare.take()
        {
            arrays = Placed::on_cpu(&self.engine, &bytes).and_then(|on_cpu| {
                *placed = on_cpu;
                placed.run(&inputs)
            });
        }
        let provider = placed.provider;
        let arrays = arrays.map_err(|error| self.origin.error(format!("failed on {provider}: {error}")))?;
        self.engine.note_run_on(provider);
        Ok(Outputs { arrays, origin: self.origin.clone() })
    }

    /// An entry of the file's `metadata_props`.
    pub fn metadata(&self, key: &str) -> Result<String> {
        let value = lock(&self.placed).session.metadata().ok().and_then(|metadata| metadata.custom(key));
        value.ok_or_else(|| self.origin.error(format!("has no metadata `{key}`")))
    }
}

/// The float outputs of one run.
pub struct Outputs {
    arrays: HashMap<String, Array>,
    origin: Arc<Origin>,
}

impl Outputs {
    /// The output of this name, which must have `shape`. `None` stands for any size.
    pub fn take(&mut self, name: &str, shape: &[Option<usize>]) -> Result<Array> {
        let missing = || self.origin.error(format!("has no float output `{name}`"));
        let array = self.arrays.remove(name).ok_or_else(missing)?;
        let fits = |(size, wanted): (&usize, &Option<usize>)| wanted.is_none_or(|wanted| wanted == *size);
        if array.shape.len() != shape.len() || !array.shape.iter().zip(shape).all(fits) {
            let sizes = shape.iter().map(|size| size.map_or("any".to_owned(), |size| size.to_string()));
            let (found, wanted) = (&array.shape, sizes.collect::<Vec<_>>().join(", "));
            return Err(self.origin.error(format!("gives `{name}` the shape {found:?}, not [{wanted}]")));
        }
        Ok(array)
    }
}
