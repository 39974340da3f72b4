//! The MCP server beside the `tmux-mcp` crate, each driven over its standard input and output.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tmux_control::{Program, TestServer};

use crate::contest::{Contest, Outcome};
use crate::peers::Reaped;
use crate::stage::{self, Sink, filled, grow, log};

const OURS: &str = "tmux-control-mcp";
const PEER: &str = "tmux-mcp";
const GOAL: f64 = 5.0;

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = stage::server(10_000);
    let mut servers = [OURS, PEER].map(|program| Server::start(program, &tmux));
    let mut contest = |what: &str, goal, call: &dyn Fn(&mut Server)| {
        let pids = servers.each_ref().map(|server| server.child.0.id());
        let [ours, peer] = &mut servers;
        let contest = Contest::new(format!("MCP, {what}")).on(&tmux).helped_by(pids).rounds(7, 10);
        let outcome = contest.entry(OURS, || call(ours)).entry(PEER, || call(peer)).run();
        report(outcome.versus(OURS, PEER, goal));
    };

    for (panes, goal) in [(8, Some(GOAL)), (200, None)] {
        grow(&tmux, panes);
        contest(&format!("list {panes} panes"), goal, &|server| {
            let listed = server.call_tool("list_panes", json!({}));
            assert_eq!(listed["panes"].as_array().unwrap().len(), panes);
        });
    }

    let session = stage::session(&tmux, "logs", Program::new("cat"));
    for (what, lines, goal) in [("a screen", 39, Some(GOAL)), ("400 lines", 400, None)] {
        let text = log(lines);
        let pane = filled(&session, &tmux, &text).id().to_string();
        contest(&format!("capture {what}"), goal, &|server| {
            let captured = server.call_tool("capture_pane", json!({"pane": pane, "history": true}));
            assert!(captured["text"].as_str().unwrap().starts_with(&text));
        });
    }

    let sink = Sink::new(&tmux);
    contest("send keys", Some(GOAL), &|server| {
        let keys = json!({"pane": sink.pane.to_string(), "text": "make test", "enter": true});
        server.call_tool("send_keys", keys);
        sink.expect(b"make test\r");
    });
}

struct Server {
    // Closing this first lets the child end.
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    child: Reaped,
    requests: u64,
}

impl Server {
    fn start(program: &str, tmux: &TestServer) -> Self {
        let mut command = Command::new(program);
        command.arg("--socket").arg(tmux.socket());
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child =
            child.unwrap_or_else(|error| panic!("{program}: {error}; scripts/bench builds it"));
        let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let mut server =
            Self { input, output: BufReader::new(output), child: Reaped(child), requests: 0 };
        let client = json!({"name": "bench", "version": "0"});
        server.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        );
        server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        server
    }

    fn call_tool(&mut self, name: &str, arguments: Value) -> Value {
        let mut result = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        assert!(result["isError"] != true, "{result}");
        result["structuredContent"].take()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}),
        );
        let messages =
            (&mut self.output).lines().map(|line| line.unwrap().parse::<Value>().unwrap());
        let mut answer = { messages }.find(|message| message["id"] == self.requests).unwrap();
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].take()
    }

    fn send(&mut self, message: Value) {
        self.input.write_all(format!("{message}\n").as_bytes()).unwrap();
    }
}
