use std::fmt;
use std::str::FromStr;

use crate::domain::Error;

/// Where the local models run. A named device that cannot be had is an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Device {
    /// The first accelerator that works, or else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// An NVIDIA GPU, through CUDA 13 and cuDNN 9.
    Cuda,
    /// Apple's GPU or Neural Engine.
    CoreMl,
    /// A DirectX 12 GPU on Windows.
    DirectMl,
}

impl Device {
    const ALL: [Self; 5] = [Self::Auto, Self::Cpu, Self::Cuda, Self::CoreMl, Self::DirectMl];
}

impl fmt::Display for Device {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
            Self::CoreMl => "coreml",
            Self::DirectMl => "directml",
        })
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|device| device.to_string().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(format!("`{name}` is not a device"), "Use auto, cpu, cuda, coreml or directml")
        })
    }
}
