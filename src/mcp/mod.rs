//! The MCP server, over stdio. `docs/mcp.md` describes its tools.

mod progress;
mod reply;
mod server;
mod tools;

use rmcp::ServiceExt;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::io::stdio_pipes;

pub use server::Server;

const LONGEST_MESSAGE_BYTES: usize = 1 << 20;

/// Serves until the client goes away or `stop` completes, and then closes what is open.
pub async fn serve(server: Server, stop: impl Future<Output = ()>) -> Result<(), String> {
    // The session that stays open borrows from it.
    let server: &'static Server = Box::leak(Box::new(server));
    // A first-use download must not hold up the handshake.
    tokio::spawn(server.agent());
    let (input, output) = stdio_pipes();
    let transport = AsyncRwTransport::new_server(input, output).with_max_line_length(LONGEST_MESSAGE_BYTES);
    let serving = async {
        let running = tools::Tools(server).serve(transport).await.map_err(|why| why.to_string())?;
        running.waiting().await.map(drop).map_err(|why| why.to_string())
    };
    let served = tokio::select! {
        served = serving => served,
        () = stop => Ok(()),
    };
    server.shut_down().await;
    served.map_err(|why| {
        format!("The exchange with the client failed: {why}. Let an MCP client start this command.")
    })
}
