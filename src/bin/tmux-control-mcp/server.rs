//! The protocol's side: listing, calls, progress, cancellation and the one resource.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
    ResourceContents, ServerCapabilities, ServerConfig,
};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tmux_control::{Cancel, ErrorKind};
use tokio::sync::{Mutex, Semaphore};

use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::surface::Surface;
use crate::tmux::Tmux;
use crate::tool::Tool;

type Context = rmcp::service::RequestContext<RoleServer>;

const CAPABILITIES: &str = "tmux://capabilities";
const JSON: &str = "application/json";
const LARGEST_RESULT: usize = 1 << 20;

/// Each wait takes one of the runtime's 512 threads, and other calls must still find one.
const MOST_WAITS: usize = 256;

pub struct Server {
    surface: Arc<Surface>,
    tmux: Arc<Tmux>,
    waits: Semaphore,
    /// Keeps quick changes in the order of their arrival, and one call's keys together.
    turn: Mutex<()>,
}

/// Ends a call's waits when it is cancelled, or abandoned because the client has left.
struct Hangup(Call);

impl Drop for Hangup {
    fn drop(&mut self) {
        self.0.cancel.cancel();
        self.0.cancelled.cancel();
    }
}

impl Server {
    pub fn new(surface: Surface, tmux: Tmux) -> Self {
        let (surface, tmux) = (surface.into(), tmux.into());
        Self { surface, tmux, waits: Semaphore::new(MOST_WAITS), turn: Mutex::default() }
    }

    async fn run(&self, tool: &Tool, arguments: Value, context: &Context) -> Outcome<Value> {
        let crowded = |_| Failure::new(ErrorKind::TooLarge, "too many waits are in progress");
        let _place = tool.waits.then(|| self.waits.try_acquire().map_err(crowded)).transpose()?;
        let takes_turns = !tool.waits && !tool.is_read_only();
        let _turn = if takes_turns { Some(self.turn.lock().await) } else { None };
        if context.ct.is_cancelled() {
            return Err(Failure::new(ErrorKind::Cancelled, "the call was cancelled"));
        }

        let call = Call {
            surface: self.surface.clone(),
            tmux: self.tmux.clone(),
            cancel: Cancel::new(),
            cancelled: context.ct.child_token(),
        };
        let (hangup, name) = (Hangup(call.clone()), tool.name);
        let run = move || call.surface.tool(name)?.run(&call, &arguments);
        let mut running = tokio::task::spawn_blocking(run);
        let finished = tokio::select! {
            finished = &mut running => finished,
            _ = context.ct.run_until_cancelled(report_progress(context)) => {
                drop(hangup);
                running.await
            }
        };
        finished.map_err(|panic| Failure::midway(Failure::new(ErrorKind::Io, panic)))?
    }
}

/// Counts the seconds, for a client that asked to hear of them. It never ends.
async fn report_progress(context: &Context) {
    if let Some(token) = context.meta.get_progress_token() {
        for seconds in 1_u32.. {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let progress = ProgressNotificationParam::new(token.clone(), seconds.into());
            // If the client has gone, the service will end this call.
            let _ = context.peer.notify_progress(progress).await;
        }
    }
    std::future::pending().await
}

fn success(value: Value) -> Outcome<CallToolResult> {
    let text = value.to_string();
    if text.len() > LARGEST_RESULT {
        return Err(Failure::new(ErrorKind::TooLarge, "the result passes 1 MiB: ask for less"));
    }
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(value);
    Ok(result)
}

/// Clients check structured content against the tool's schema even on an error, so there is none.
fn failure(failure: Failure) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(json!(failure).to_string())])
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_resources().enable_tools().build())
            .with_server_info(Implementation::new("tmux-control-mcp", env!("CARGO_PKG_VERSION")))
            .with_instructions(include_str!("instructions.txt"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.surface.offered.iter().map(Tool::listing).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let outcome = match self.surface.tool(&request.name) {
            Ok(tool) => {
                self.run(tool, request.arguments.unwrap_or_default().into(), &context).await
            }
            Err(unknown) if unknown.kind == ErrorKind::NotFound => {
                return Err(ErrorData::invalid_params(unknown.message, None));
            }
            Err(withheld) => Err(withheld),
        };
        Ok(outcome.and_then(success).unwrap_or_else(failure).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resource = Resource::new(CAPABILITIES, "capabilities")
            .with_description("The tools on offer, and why each other one is not.")
            .with_mime_type(JSON);
        Ok(ListResourcesResult::with_all_items(vec![resource]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if request.uri != CAPABILITIES {
            let message = format!("the only resource is {CAPABILITIES}");
            return Err(ErrorData::resource_not_found(message, None));
        }
        let contents = ResourceContents::text(self.surface.describe().to_string(), CAPABILITIES);
        Ok(ReadResourceResult::new(vec![contents.with_mime_type(JSON)]).into())
    }
}
