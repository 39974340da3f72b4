//! Several calls in one. Each item is judged as if it had come alone.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tmux_control::ErrorKind;

use super::input::{SEND_KEYS_OPERATIONS, SendKeys, send_keys_tool};
use crate::arguments::at_most;
use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::tool::Tool;

const READ_BATCH: &str = "call_read_tools_batch";
const MOST_ITEMS: usize = 64;

/// The room for all of a batch's results.
const MOST_BYTES: usize = 256 << 10;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            READ_BATCH,
            call_read_tools_batch,
            &[],
            "Call up to 64 read-only tools, in order.",
        )
        .waiting(),
        Tool::new(
            "send_keys_batch",
            send_keys_batch,
            SEND_KEYS_OPERATIONS,
            "Make up to 64 send_keys calls, in order.",
        ),
    ]
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum OnError {
    #[default]
    Stop,
    Continue,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReadBatch {
    operations: Vec<Read>,
    /// The default is stop.
    #[serde(default)]
    on_error: OnError,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    tool: String,
    #[serde(default)]
    arguments: Map<String, Value>,
}

fn call_read_tools_batch(call: &Call, batch: ReadBatch) -> Outcome<Report> {
    each(call, batch.operations, batch.on_error, |Read { tool, arguments }| {
        let tool = call.surface.tool(&tool)?;
        if !tool.is_read_only() || tool.name == READ_BATCH {
            let message = format!("{} cannot be part of a batch of reads", tool.name);
            return Err(Failure::new(ErrorKind::Refused, message));
        }
        tool.run(call, &arguments.into())
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KeysBatch {
    // Left unread until its turn, so that one bad item fails alone.
    #[schemars(with = "Vec<SendKeys>")]
    operations: Vec<Value>,
    /// The default is stop.
    #[serde(default)]
    on_error: OnError,
}

fn send_keys_batch(call: &Call, batch: KeysBatch) -> Outcome<Report> {
    let send_keys = send_keys_tool();
    each(call, batch.operations, batch.on_error, |arguments| send_keys.run(call, &arguments))
}

#[derive(Default, Serialize, JsonSchema)]
struct Report {
    results: Vec<Item>,
    succeeded: usize,
    failed: usize,
    stopped_at: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Item {
    index: usize,
    success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Map<String, Value>>")]
    result: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
}

fn each<T>(
    call: &Call,
    items: Vec<T>,
    on_error: OnError,
    run: impl Fn(T) -> Outcome<Value>,
) -> Outcome<Report> {
    at_most(MOST_ITEMS, "a batch", &items)?;
    let (mut report, mut room) = (Report::default(), MOST_BYTES);
    for (index, item) in items.into_iter().enumerate() {
        let outcome = run(item).and_then(|result| {
            let full =
                || Failure::new(ErrorKind::TooLarge, "the batch is full: make this call alone");
            room = room.checked_sub(result.to_string().len()).ok_or_else(full)?;
            Ok(result)
        });
        let success = outcome.is_ok();
        let (result, error) =
            outcome.map_or_else(|error| (None, Some(error)), |ok| (Some(ok), None));
        report.results.push(Item { index, success, result, error });
        *if success { &mut report.succeeded } else { &mut report.failed } += 1;
        if !success && on_error == OnError::Stop || call.cancel.is_cancelled() {
            return Ok(Report { stopped_at: Some(index), ..report });
        }
    }
    Ok(report)
}
