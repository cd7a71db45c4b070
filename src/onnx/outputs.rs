//! The outputs of one run, checked against the shapes that the caller expects.

use std::sync::Arc;

use super::origin::Origin;
use super::tensor::{Named, Tensor, Values};
use crate::domain::Result;

/// An output, in row-major order.
#[derive(Debug, Clone, PartialEq)]
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

pub struct Outputs {
    pub(super) tensors: Named,
    pub(super) origin: Arc<Origin>,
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
