//! An MCP server that lets an AI agent drive tmux within a policy.

#![forbid(unsafe_code)]

mod arguments;
mod call;
mod cli;
mod failure;
mod schema;
mod server;
mod surface;
mod tail;
mod tmux;
mod tool;
mod tools;
mod views;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use cli::Cli;
use server::Server;
use surface::Surface;
use tmux::Tmux;

/// How long calls in progress get to wind up, once the client has left.
const FAREWELL: Duration = Duration::from_secs(5);

fn main() -> ExitCode {
    match run(&Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tmux-control-mcp: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: &Cli) -> Result<()> {
    let builder = cli.builder();
    let own_server = cli.leaves_all_to_defaults() && !builder.server_is_running()?;
    let surface = Surface::new(cli, own_server)?;
    // Someone else may yet be first to start the server.
    let elsewhere = Surface::new(cli, false)?.policy;
    let tmux = Tmux::new(builder, elsewhere, own_server.then(|| surface.policy.clone()));

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(serve(Server::new(surface, tmux)));
    runtime.shutdown_timeout(FAREWELL);
    served
}

async fn serve(server: Server) -> Result<()> {
    match server.serve(rmcp::transport::io::stdio_pipes()).await {
        Ok(running) => drop(running.waiting().await?),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
