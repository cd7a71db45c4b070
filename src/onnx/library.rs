//! Finds the ONNX Runtime library for this machine.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use super::download::{Cache, Pinned, unwritable};
use super::engine::unavailable;
use super::{Device, setting, wheel};
use crate::domain::{Error, Result, version_in};

// Microsoft's own builds. Its DirectML build ends at 1.24.
const LINUX_X64: Pinned = Pinned {
    file: "onnxruntime-1.32.0-cp312-cp312-manylinux_2_28_x86_64.whl",
    sha256: "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8",
    bytes: 27_780_211,
};
const LINUX_X64_CUDA: Pinned = Pinned {
    file: "onnxruntime_gpu-1.32.0-cp312-cp312-manylinux_2_28_x86_64.whl",
    sha256: "09637f3e38a1addc308dec5ef825a36eeb786e9615f45ec76aa29909df5cdd36",
    bytes: 251_396_935,
};
const LINUX_ARM64: Pinned = Pinned {
    file: "onnxruntime-1.32.0-cp312-cp312-manylinux_2_28_aarch64.whl",
    sha256: "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054",
    bytes: 23_196_724,
};
const MACOS_ARM64: Pinned = Pinned {
    file: "onnxruntime-1.32.0-cp312-cp312-macosx_14_0_arm64.whl",
    sha256: "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e",
    bytes: 22_519_308,
};
const WINDOWS_X64: Pinned = Pinned {
    file: "onnxruntime-1.32.0-cp312-cp312-win_amd64.whl",
    sha256: "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40",
    bytes: 16_698_767,
};
const WINDOWS_X64_CUDA: Pinned = Pinned {
    file: "onnxruntime_gpu-1.32.0-cp312-cp312-win_amd64.whl",
    sha256: "d8bc5d7668872889d605c1e7253581e021db7dea41a142ad2ab78d6d96f3f289",
    bytes: 157_765_830,
};
const WINDOWS_X64_DIRECTML: Pinned = Pinned {
    file: "onnxruntime_directml-1.24.4-cp312-cp312-win_amd64.whl",
    sha256: "f2ecb68b7b7b259d2ef3112ae760149f9b5a1e7c0fbb73d539da6250a648a614",
    bytes: 25_111_930,
};
const WINDOWS_ARM64: Pinned = Pinned {
    file: "onnxruntime-1.32.0-cp312-cp312-win_arm64.whl",
    sha256: "64d394c69d561af3efd4d4f49dcac8f11d0ce135a20701c16d53b74056cd4cf8",
    bytes: 16_030_610,
};

/// Looks at `ORT_DYLIB_PATH`, in the models folder and in the cache, and else downloads into the cache.
pub async fn find(device: Device, models: Option<&Path>, cache: &Cache) -> Result<PathBuf> {
    if let Some(named) = setting("ORT_DYLIB_PATH") {
        let path = Path::new(&named);
        // A bare name is for the system's loader to find.
        return Ok(library_in(path).or_else(|| path.canonicalize().ok()).unwrap_or_else(|| path.to_owned()));
    }
    if let Some(library) = models.and_then(library_in) {
        return Ok(library);
    }
    let build = build_for(OS, ARCH, device, has_nvidia_gpu())?;
    let name = build.file.trim_end_matches(".whl");
    let program = std::env::current_exe().and_then(|path| path.canonicalize());
    // A release archive brings the build that most machines need.
    if let Some(library) =
        program.ok().and_then(|program| library_in(&program.with_file_name("runtime").join(name)))
    {
        return Ok(library);
    }
    let folder = cache.entry(name)?;
    match library_in(&folder) {
        Some(library) => Ok(library),
        None => install(build, &folder, cache).await,
    }
}

/// Unpacks the build into `folder`, unless another run has done so by the time that it is this one's turn.
async fn install(build: &'static Pinned, folder: &Path, cache: &Cache) -> Result<PathBuf> {
    let claim = cache.claim(folder).await?;
    if library_in(folder).is_none() {
        let unpacked = wheel::libraries(build, cache, &claim.workspace).await?;
        if folder.exists() {
            std::fs::remove_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        }
        std::fs::rename(unpacked, folder).map_err(|error| unwritable(folder, error))?;
    }
    library_in(folder).ok_or_else(|| unwritable(folder, "the library is not there"))
}

fn build_for(os: &str, arch: &str, device: Device, nvidia: bool) -> Result<&'static Pinned> {
    let cuda = nvidia && matches!(device, Device::Auto | Device::Cuda);
    Ok(match (os, arch, device) {
        ("linux", "x86_64", _) if cuda => &LINUX_X64_CUDA,
        ("windows", "x86_64", _) if cuda => &WINDOWS_X64_CUDA,
        ("windows", "x86_64", Device::Auto | Device::DirectMl) => &WINDOWS_X64_DIRECTML,
        ("macos", "aarch64", Device::Auto | Device::Cpu | Device::CoreMl) => &MACOS_ARM64,
        ("linux", "x86_64", Device::Auto | Device::Cpu) => &LINUX_X64,
        ("linux", "aarch64", Device::Auto | Device::Cpu) => &LINUX_ARM64,
        ("windows", "x86_64", Device::Cpu) => &WINDOWS_X64,
        ("windows", "aarch64", Device::Auto | Device::Cpu) => &WINDOWS_ARM64,
        (.., Device::Cuda) if !nvidia => return Err(unavailable(device, "no NVIDIA driver was found")),
        (.., Device::Auto | Device::Cpu) => {
            return Err(Error::new(
                format!("handeye knows no build of ONNX Runtime for {os} on {arch}"),
                "Install ONNX Runtime 1.22 or later and set ORT_DYLIB_PATH to its library",
            ));
        }
        _ => return Err(unavailable(device, &format!("handeye knows no such build for {os} on {arch}"))),
    })
}

pub fn has_nvidia_gpu() -> bool {
    let on_windows = setting("SystemRoot").map(|root| Path::new(&root).join("System32/nvcuda.dll"));
    let on_linux_or_wsl = ["/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1"].map(PathBuf::from);
    on_linux_or_wsl.into_iter().chain(on_windows).any(|path| path.exists())
}

/// The newest, where there are several.
fn library_in(folder: &Path) -> Option<PathBuf> {
    let names = folder.read_dir().ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let is_main_library = |name: &String| match OS {
        "windows" => name == "onnxruntime.dll",
        "macos" => name.starts_with("libonnxruntime.") && name.ends_with(".dylib"),
        _ => name.starts_with("libonnxruntime.so"),
    };
    let newest = names.filter(is_main_library).max_by_key(|name| version_in(name))?;
    std::path::absolute(folder.join(newest)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_build_suits_the_machine_and_the_device() {
        let chosen = |os, arch, device, nvidia| match build_for(os, arch, device, nvidia) {
            Ok(build) => build.file.to_owned(),
            Err(error) => error.to_string(),
        };
        assert_eq!(chosen("linux", "x86_64", Device::Auto, true), LINUX_X64_CUDA.file);
        assert_eq!(chosen("linux", "x86_64", Device::Cpu, true), LINUX_X64.file);
        assert_eq!(chosen("windows", "x86_64", Device::Auto, false), WINDOWS_X64_DIRECTML.file);
        assert!(chosen("linux", "x86_64", Device::Cuda, false).contains("no NVIDIA driver"));
        assert!(chosen("linux", "x86_64", Device::CoreMl, false).contains("needs macOS"));
        assert!(chosen("macos", "x86_64", Device::Auto, false).contains("ORT_DYLIB_PATH"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_newest_library_of_a_folder_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        for end in ["", ".1", ".1.9.0", ".1.22.0"] {
            std::fs::write(folder.path().join(format!("libonnxruntime.so{end}")), "").unwrap();
        }
        assert_eq!(library_in(folder.path()), Some(folder.path().join("libonnxruntime.so.1.22.0")));
    }
}
