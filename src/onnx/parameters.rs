//! The parameters in an ONNX file, read and replaced where they lie. The graph stays as it is.

use std::ops::Range;

use bytes::Bytes;
use prost::Message;

use super::proto::{ModelProto, TensorProto};

const FLOAT: i32 = 1;

pub struct Parameter {
    pub name: String,
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
    place: Range<usize>,
}

impl Parameter {
    /// The file's f32 tensors. None if it is no ONNX file.
    pub fn all_in(file: &[u8]) -> Option<Vec<Self>> {
        let file = Bytes::copy_from_slice(file);
        let encoded = ModelProto::decode(file.clone()).ok()?.graph?.initializer;
        let tensors: Vec<_> = encoded.into_iter().map(TensorProto::decode).collect::<Result<_, _>>().ok()?;
        let floats =
            tensors.into_iter().filter(|tensor| tensor.data_type == FLOAT && !tensor.raw_data.is_empty());
        let read = |TensorProto { dims, name, raw_data, .. }| {
            // Decoding `Bytes` copies nothing, so the data's address tells its place.
            let start = raw_data.as_ptr().addr().checked_sub(file.as_ptr().addr())?;
            let place = Some(start..start + raw_data.len()).filter(|place| place.end <= file.len())?;
            let values = raw_data.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
            Some(Self { name, shape: dims.into_iter().map(|size| size as usize).collect(), values, place })
        };
        floats.map(read).collect()
    }

    /// `file` is the one that it was read from.
    pub fn replace_in(&self, file: &mut [u8], values: impl Iterator<Item = f32>) {
        let slots = file[self.place.clone()].as_chunks_mut().0;
        slots.iter_mut().zip(values).for_each(|(slot, value)| *slot = value.to_le_bytes());
    }
}
