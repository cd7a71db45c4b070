//! The `handeye` command.

mod cli;
// The library's own file, which is no part of its interface.
mod files;
mod mcp;

use std::process::ExitCode;

fn main() -> ExitCode {
    // SAFETY: no other thread exists yet. ONNX Runtime reads this as it loads.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    match tokio::runtime::Runtime::new() {
        Ok(runtime) => runtime.block_on(cli::main()),
        Err(cause) => {
            eprintln!("error: Cannot start threads: {cause}");
            ExitCode::from(2)
        }
    }
}
