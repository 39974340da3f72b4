//! An MCP client of a server process whose home, and so whose default sockets, no other test shares.

use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{env, thread};

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CallToolResult, ClientRequest,
    ProgressNotificationParam, ReadResourceRequestParams, ServerResult, Tool,
};
use rmcp::service::{NotificationContext, PeerRequestOptions, RequestHandle, RunningService};
use rmcp::{ClientHandler, RoleClient, ServiceError, ServiceExt};
use serde_json::{Value, json};
use tempfile::TempDir;
use tmux_control::{Builder, Client, Pane};
use tokio::net::unix::pipe;
use tokio::runtime::Runtime;
use tokio_util::sync::{CancellationToken, DropGuard};

pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Home(TempDir);

impl Home {
    pub fn new() -> Arc<Self> {
        // It holds tmux's socket, whose path must be short.
        Arc::new(Self(TempDir::with_prefix_in("tmux-mcp-", "/tmp").unwrap()))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn own_socket(&self) -> PathBuf {
        self.path(&format!("tmux-{}/tmux-control-mcp", rustix::process::getuid().as_raw()))
    }

    /// Reaches the program's own server, from outside.
    pub fn tmux(&self) -> Builder {
        Client::builder().socket(self.own_socket()).timeout(PATIENCE)
    }

    pub fn program(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tmux-control-mcp"));
        let kept = env::vars_os().filter(|(name, _)| name == "PATH" || name == "TMUX_CONTROL_BIN");
        command.args(args).current_dir(self.path("")).env_clear().envs(kept);
        command.env("HOME", self.path("")).env("TMUX_TMPDIR", self.path(""));
        command.env("SHELL", "/bin/sh").env("LANG", "C.UTF-8").env("SECRET", "hunter2");
        command
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        let mut tmux = Command::new(env::var_os("TMUX_CONTROL_BIN").unwrap_or("tmux".into()));
        let _ = tmux.arg("-S").arg(self.own_socket()).arg("kill-server").output();
    }
}

struct Progress(mpsc::Sender<f64>);

impl ClientHandler for Progress {
    async fn on_progress(
        &self,
        told: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        let _ = self.0.send(told.progress);
    }
}

pub struct Agent {
    service: Option<RunningService<RoleClient, Progress>>,
    pub progress: mpsc::Receiver<f64>,
    process: Child,
    runtime: Arc<Runtime>,
    _driver: DropGuard,
    pub home: Arc<Home>,
}

impl Agent {
    pub fn start(args: &[&str]) -> Self {
        let home = Home::new();
        Self::run(&mut home.program(args), &home)
    }

    /// With the default options and the session `work` (`$0`), whose pane `%0` is at its prompt.
    pub fn at_work() -> Self {
        let agent = Self::start(&[]);
        agent.ok("create_session", json!({"name": "work"}));
        agent.shell("%0", "PS1='$ '; clear");
        agent
    }

    pub fn run(program: &mut Command, home: &Arc<Home>) -> Self {
        let mut process = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (runtime, stop) = (Arc::new(runtime), CancellationToken::new());
        let (sender, progress) = mpsc::channel();
        let service = runtime.block_on(async {
            let from = pipe::Receiver::from_owned_fd(process.stdout.take().unwrap().into());
            let to = pipe::Sender::from_owned_fd(process.stdin.take().unwrap().into());
            Progress(sender).serve((from.unwrap(), to.unwrap())).await.unwrap()
        });
        // The client must keep running while a test is busy with tmux.
        let (driven, stopped) = (runtime.clone(), stop.clone());
        thread::spawn(move || driven.block_on(stopped.cancelled()));
        let (service, home) = (Some(service), home.clone());
        Self { service, progress, process, runtime, _driver: stop.drop_guard(), home }
    }

    pub fn service(&self) -> &rmcp::Peer<RoleClient> {
        self.service.as_ref().unwrap()
    }

    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(async { tokio::time::timeout(PATIENCE * 2, work).await.unwrap() })
    }

    pub fn tools(&self) -> Vec<Tool> {
        self.block_on(self.service().list_all_tools()).unwrap()
    }

    pub fn tool_names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.tools().into_iter().map(|tool| tool.name.into()).collect();
        names.sort();
        names
    }

    pub fn offers(&self, tool: &str) -> bool {
        self.tool_names().iter().any(|name| name == tool)
    }

    pub fn capabilities(&self) -> Value {
        let request = ReadResourceRequestParams::new("tmux://capabilities");
        let read = json!(self.block_on(self.service().read_resource(request)).unwrap());
        serde_json::from_str(read["contents"][0]["text"].as_str().unwrap()).unwrap()
    }

    pub fn begin(&self, tool: &str, arguments: Value) -> RequestHandle<RoleClient> {
        let arguments = arguments.as_object().unwrap().clone();
        let params = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(params));
        let options = PeerRequestOptions::no_options();
        self.block_on(self.service().send_cancellable_request(request, options)).unwrap()
    }

    pub fn response(
        &self,
        call: RequestHandle<RoleClient>,
    ) -> Result<CallToolResult, ServiceError> {
        match self.block_on(call.await_response())? {
            ServerResult::CallToolResult(result) => Ok(result),
            other => panic!("{other:?}"),
        }
    }

    /// The structured result, or the error.
    pub fn finish(&self, call: RequestHandle<RoleClient>) -> Result<Value, Value> {
        let result = self.response(call).unwrap();
        let text: Value = serde_json::from_str(&result.content[0].as_text().unwrap().text).unwrap();
        if result.is_error == Some(true) {
            return Err(text);
        }
        assert_eq!(result.structured_content.as_ref(), Some(&text));
        Ok(text)
    }

    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> Value {
        self.finish(self.begin(tool, arguments)).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, tool: &str, arguments: Value, kind: &str) -> Value {
        let error = self.finish(self.begin(tool, arguments)).unwrap_err();
        assert_eq!(error["kind"], kind, "{error}");
        error
    }

    /// The output of a command that succeeds.
    #[track_caller]
    pub fn shell(&self, pane: &str, command: &str) -> String {
        let ran = self.ok("run_shell_command", json!({"pane": pane, "command": command}));
        assert_eq!(ran["exit_status"], 0, "{ran}");
        text(&ran["output"]).to_owned()
    }

    /// An unrestricted client of the program's own server.
    pub fn tmux(&self) -> Client {
        self.home.tmux().attach_any().unwrap().unwrap()
    }

    pub fn pane(&self, id: &str) -> Pane {
        self.tmux().pane(id.parse().unwrap())
    }

    /// Closes the program's input, as a client does when it is finished.
    pub fn leave(&mut self) -> ExitStatus {
        if let Some(service) = self.service.take() {
            self.block_on(service.cancel()).unwrap();
        }
        self.process.wait().unwrap()
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// One field of each item of a list.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// Checks the fields that `wanted` has, and no others.
#[track_caller]
pub fn assert_has(value: &Value, wanted: Value) {
    for (field, wanted) in wanted.as_object().unwrap() {
        assert_eq!(value.get(field), Some(wanted), "{field} of {value}");
    }
}
