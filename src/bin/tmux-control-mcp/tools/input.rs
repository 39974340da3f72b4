//! Keys, pastes and messages for a pane's program.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tmux_control::command::Press;
use tmux_control::{Delivery, Key, Pane, PaneId};

use super::waits::mark;
use crate::arguments::{Parsed, Seconds};
use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::tool::Tool;

pub const SEND_KEYS_OPERATIONS: &[&str] = &["send_text", "press"];

pub fn tools() -> Vec<Tool> {
    vec![
        send_keys_tool(),
        Tool::new(
            "paste_text",
            paste_text,
            &["paste"],
            "Paste text as one block, bracketed if the program asked for that, then press Enter.",
        )
        .helped_by(&["press"]),
        Tool::new(
            "send_message",
            send_message,
            &["send_message"],
            "Submit a message, once, to a REPL or an agent: paste, let it settle, press Enter. \
             `delivery` is reacted, shown (the text only) or unconfirmed. Look before you resend.",
        )
        .waiting(),
    ]
}

pub fn send_keys_tool() -> Tool {
    Tool::new(
        "send_keys",
        send_keys,
        SEND_KEYS_OPERATIONS,
        "Type literal text into a pane, then press named keys, then Enter. Does not wait.",
    )
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendKeys {
    pane: Parsed<PaneId>,
    text: Option<String>,
    /// Such as C-c, Escape, Up, Tab, BSpace, F1.
    keys: Option<Vec<Parsed<Key>>>,
    #[serde(default)]
    enter: bool,
}

#[derive(Serialize, JsonSchema)]
struct Sent {
    pane: String,
}

fn send_keys(call: &Call, SendKeys { pane, text, keys, enter }: SendKeys) -> Outcome<Sent> {
    let keys = keys.into_iter().flatten().map(|key| key.0).chain(enter.then_some(Key::Enter));
    deliver(
        call,
        pane,
        &text.unwrap_or_default(),
        |pane, text| pane.send_text(text),
        keys.collect(),
    )
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PasteText {
    pane: Parsed<PaneId>,
    text: String,
    #[serde(default)]
    enter: bool,
}

fn paste_text(call: &Call, PasteText { pane, text, enter }: PasteText) -> Outcome<Sent> {
    let keys = enter.then_some(Key::Enter).into_iter().collect();
    deliver(call, pane, &text, |pane, text| pane.paste(text), keys)
}

fn deliver(
    call: &Call,
    pane: Parsed<PaneId>,
    text: &str,
    send: fn(&Pane, &str) -> tmux_control::Result<()>,
    keys: Vec<Key>,
) -> Outcome<Sent> {
    if text.is_empty() && keys.is_empty() {
        return Err(Failure::invalid("there is nothing to send"));
    }
    let pane = call.pane(pane)?;
    let press = (!keys.is_empty()).then(|| Press::new(pane.id(), keys));
    // Keys that this tmux cannot send should not leave the text standing alone.
    press.iter().try_for_each(|press| pane.client().check(press))?;
    mark(call, &pane);
    if !text.is_empty() {
        send(&pane, text)?;
    }
    if let Some(press) = press {
        let failure = if text.is_empty() { Failure::from } else { Failure::midway };
        pane.client().call(press).map_err(failure)?;
    }
    Ok(Sent { pane: pane.id().to_string() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SendMessage {
    pane: Parsed<PaneId>,
    message: String,
}

#[derive(Serialize, JsonSchema)]
struct Delivered {
    pane: String,
    #[schemars(with = "String")]
    delivery: Delivery,
}

fn send_message(call: &Call, SendMessage { pane, message }: SendMessage) -> Outcome<Delivered> {
    let pane = call.pane(pane)?;
    mark(call, &pane);
    let delivery = pane.send_message(&message, call.timeout(Seconds::default().limit()))?;
    Ok(Delivered { pane: pane.id().to_string(), delivery })
}
