//! What goes into a model and comes out of it.

use ort::session::{SessionInputValue, SessionOutputs};
use ort::value::{DynTensor, Tensor as OwnedTensor, TensorElementType, TensorRef};

pub type Named = Vec<(String, Tensor)>;

/// In row-major order.
#[derive(Debug, Clone, PartialEq)]
pub struct Tensor {
    pub(super) shape: Vec<usize>,
    pub(super) values: Values,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Values {
    Floats(Vec<f32>),
    Integers(Vec<i64>),
    Bytes(Vec<u8>),
}

/// Does the same with the vector inside, whatever it holds.
macro_rules! with_vector {
    ($values:expr, |$vector:ident| $work:expr) => {
        match $values {
            Values::Floats($vector) => $work,
            Values::Integers($vector) => $work,
            Values::Bytes($vector) => $work,
        }
    };
}

impl Tensor {
    pub fn floats(shape: &[usize], values: Vec<f32>) -> Self {
        Self { shape: shape.to_vec(), values: Values::Floats(values) }
    }

    pub fn integers(shape: &[usize], values: Vec<i64>) -> Self {
        Self { shape: shape.to_vec(), values: Values::Integers(values) }
    }

    pub fn bytes(shape: &[usize], values: Vec<u8>) -> Self {
        Self { shape: shape.to_vec(), values: Values::Bytes(values) }
    }

    pub(super) fn view(&self) -> ort::Result<SessionInputValue<'_>> {
        with_vector!(&self.values, |all| Ok(
            TensorRef::from_array_view((self.shape.clone(), &all[..]))?.into()
        ))
    }

    pub(super) fn to_value(&self) -> ort::Result<DynTensor> {
        with_vector!(&self.values, |all| Ok(
            OwnedTensor::from_array((self.shape.clone(), all.clone()))?.upcast()
        ))
    }

    /// The outputs of floats and of bytes. A model may have others, which nobody asks for.
    pub(super) fn all_of(outputs: &SessionOutputs) -> ort::Result<Named> {
        let mut tensors = Named::new();
        for (name, value) in outputs.iter() {
            let (shape, values) = match value.dtype().tensor_type() {
                Some(TensorElementType::Float32) => {
                    value.try_extract_tensor().map(|(shape, all)| (shape, Values::Floats(all.to_vec())))?
                }
                Some(TensorElementType::Uint8) => {
                    value.try_extract_tensor().map(|(shape, all)| (shape, Values::Bytes(all.to_vec())))?
                }
                _ => continue,
            };
            let shape = shape.iter().map(|&size| size as usize).collect();
            tensors.push((name.to_owned(), Self { shape, values }));
        }
        Ok(tensors)
    }

    /// The length of the first axis, along which a batch's items lie.
    pub(super) fn count(&self) -> usize {
        self.shape.first().copied().unwrap_or(0)
    }

    /// Drops the last items, or adds ones of zeros.
    pub(super) fn set_count(&mut self, count: usize) {
        self.shape.iter_mut().take(1).for_each(|first| *first = count);
        with_vector!(&mut self.values, |all| all.resize(self.shape.iter().product(), Default::default()));
    }

    /// Adds the other's items if they are like its own.
    pub(super) fn take_in(&mut self, other: &Self) -> bool {
        match (&mut self.values, &other.values) {
            _ if self.shape.get(1..) != other.shape.get(1..) => return false,
            (Values::Floats(ours), Values::Floats(theirs)) => ours.extend(theirs),
            (Values::Bytes(ours), Values::Bytes(theirs)) => ours.extend(theirs),
            _ => return false,
        }
        self.shape[0] += other.count();
        true
    }

    /// Takes its last items away, or all that it has.
    pub(super) fn split_off(&mut self, count: usize) -> Self {
        let (count, mut last) = (count.min(self.count()), self.shape.clone());
        last.iter_mut()
            .zip(&mut self.shape)
            .take(1)
            .for_each(|(taken, left)| (*taken, *left) = (count, *left - count));
        let kept = self.shape.iter().product();
        let values = match &mut self.values {
            Values::Floats(all) => Values::Floats(all.split_off(kept)),
            Values::Integers(all) => Values::Integers(all.split_off(kept)),
            Values::Bytes(all) => Values::Bytes(all.split_off(kept)),
        };
        Self { shape: last, values }
    }
}
