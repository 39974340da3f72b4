//! Waiting for a command, a text or a signal. Running out of time is an outcome, not a failure.

use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tmux_control::command::{SignalChannel, WaitForChannel};
use tmux_control::{Ending, Error, ErrorKind, Expect, Pane, PaneId, Pattern, Printed};

use crate::arguments::{Parsed, Seconds, at_most, pattern};
use crate::call::Call;
use crate::failure::Outcome;
use crate::tail::Tail;
use crate::tool::Tool;

const WAIT_FOR_TEXT: &str = "wait_for_text";
const MOST_PATTERNS: usize = 32;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "run_shell_command",
            run_shell_command,
            &["run"],
            "Run a command in a pane's shell (sh, bash, zsh, fish) and wait for its output and \
             exit status. A pane that is busy with another program is refused.",
        )
        .waiting(),
        Tool::new(
            WAIT_FOR_TEXT,
            wait_for_text,
            &["wait_for_output"],
            "Wait for text in a pane's new output: since your last input, command or match \
             there, or else your first wait. The echo of your own input is no match.",
        )
        .helped_by(&["read_since"])
        .waiting(),
        Tool::new(
            "wait_for_channel",
            wait_for_channel,
            &["wait_for_channel"],
            "Wait for a signal, such as from `tmux wait-for -S CHANNEL` in a pane, and use it up.",
        )
        .waiting(),
        Tool::new(
            "signal_channel",
            signal_channel,
            &["signal_channel"],
            "Wake all that wait on a channel. If none does, the signal is kept for the next, and \
             a second one takes it back.",
        ),
    ]
}

/// Makes the next `wait_for_text` begin here. An answer can come sooner than the agent's next call.
pub fn mark(call: &Call, pane: &Pane) {
    // A pane that cannot be watched will fail that wait, with the reason.
    if call.surface.tool(WAIT_FOR_TEXT).is_ok()
        && let Ok(cursor) = pane.output_cursor()
    {
        call.tmux.marks().insert(pane.id(), cursor);
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RunShellCommand {
    pane: Parsed<PaneId>,
    command: String,
    #[serde(default)]
    seconds: Seconds,
    /// No effect: a leading space always asks the shell to keep it out of its history.
    #[serde(default, rename = "suppress_history")]
    _suppress_history: bool,
}

#[derive(Serialize, JsonSchema)]
struct Ran {
    pane: String,
    outcome: RunOutcome,
    exit_status: Option<i32>,
    output: String,
    dropped: usize,
    bytes: u64,
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum RunOutcome {
    Completed,
    Deadline,
    PaneClosed,
}

fn run_shell_command(call: &Call, args: RunShellCommand) -> Outcome<Ran> {
    let pane = call.pane(args.pane)?;
    let ran = |outcome, exit_status, text: String, bytes, missed: bool| {
        let Tail { text: output, dropped, .. } = Tail::of(&text);
        let (pane, truncated) = (pane.id().to_string(), missed || dropped > 0);
        Ran { pane, outcome, exit_status, output, dropped, bytes, truncated }
    };
    mark(call, &pane);
    match pane.run(&args.command, call.timeout(args.seconds.limit())) {
        Ok(run) => {
            call.tmux.marks().entry(pane.id()).and_modify(|mark| *mark = run.cursor());
            let closed = run.ending() == Ending::ShellExited;
            let outcome = if closed { RunOutcome::PaneClosed } else { RunOutcome::Completed };
            Ok(ran(outcome, run.code(), run.text(), run.total_bytes(), run.truncated()))
        }
        Err(error) if error.kind() == ErrorKind::Timeout && error.may_have_run() => {
            let so_far = error.printed().cloned().unwrap_or_default();
            Ok(ran(
                RunOutcome::Deadline,
                None,
                so_far.text(),
                so_far.total_bytes(),
                so_far.missed(),
            ))
        }
        Err(error) => Err(error.into()),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WaitForText {
    pane: Parsed<PaneId>,
    /// Any one of these. Omit for any output.
    patterns: Option<Vec<String>>,
    /// Signs of failure, which end the wait as stopped.
    stop: Option<Vec<String>>,
    #[serde(default)]
    regex: bool,
    #[serde(default)]
    match_case: bool,
    #[serde(default)]
    seconds: Seconds,
}

#[derive(Serialize, JsonSchema)]
struct Waited {
    pane: String,
    outcome: WaitOutcome,
    matched_index: Option<usize>,
    matched_pattern: Option<String>,
    /// The match was there before this call. Wait again for a newer one.
    printed_earlier: bool,
    text: String,
    dropped: usize,
    bytes: u64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum WaitOutcome {
    Matched,
    Stopped,
    Deadline,
    PaneClosed,
}

fn wait_for_text(call: &Call, args: WaitForText) -> Outcome<Waited> {
    let (wanted, stops) = (args.patterns.unwrap_or_default(), args.stop.unwrap_or_default());
    let compile = |texts: &[String]| -> Outcome<Vec<Pattern>> {
        at_most(MOST_PATTERNS, "a list of patterns", texts)?;
        texts.iter().map(|text| pattern(text, args.regex, args.match_case)).collect()
    };
    let expect = Expect::any(compile(&wanted)?).stop_at(compile(&stops)?);
    let pane = call.pane(args.pane)?;
    // What comes between a wait that runs out and the next one must not be lost.
    if !call.tmux.marks().contains_key(&pane.id()) {
        mark(call, &pane);
    }
    let begun = call.tmux.marks().get(&pane.id()).copied();
    let backlog = begun.and_then(|cursor| pane.read_since(cursor).ok());
    let backlog = backlog.map_or(0, |printed| printed.total_bytes());
    let waited = |outcome, matched_index: Option<usize>, texts: &[String], printed: &Printed| {
        let Tail { text, dropped, .. } = Tail::of(&printed.text());
        let matched_pattern = matched_index.map(|index| texts[index].clone());
        let (pane, bytes) = (pane.id().to_string(), printed.total_bytes());
        let printed_earlier = matched_index.is_some() && bytes <= backlog;
        Waited {
            pane,
            outcome,
            matched_index,
            matched_pattern,
            printed_earlier,
            text,
            dropped,
            bytes,
        }
    };

    let expect = begun.into_iter().fold(expect, Expect::since);
    let found = match pane.wait_for_output(expect, call.timeout(args.seconds.limit())) {
        Ok(found) => found,
        Err(error) => {
            let (outcome, printed) = unmet(call, &pane, &error).ok_or_else(|| error.clone())?;
            return Ok(waited(outcome, None, &[], printed));
        }
    };
    call.tmux.marks().insert(pane.id(), found.output().cursor());
    Ok(match found.stopped() {
        Some(index) => waited(WaitOutcome::Stopped, Some(index), &stops, found.output()),
        None => waited(WaitOutcome::Matched, found.wanted(), &wanted, found.output()),
    })
}

fn unmet<'e>(call: &Call, pane: &Pane, error: &'e Error) -> Option<(WaitOutcome, &'e Printed)> {
    let is_gone =
        || call.pane(Parsed(pane.id())).and_then(|pane| Ok(pane.output_cursor()?)).is_err();
    let outcome = match error.kind() {
        ErrorKind::Timeout => WaitOutcome::Deadline,
        ErrorKind::PaneUnavailable => WaitOutcome::PaneClosed,
        // A session's last pane takes the connection with it.
        ErrorKind::Disconnected if is_gone() => WaitOutcome::PaneClosed,
        _ => return None,
    };
    Some((outcome, error.printed()?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Channel {
    channel: String,
    #[serde(default)]
    seconds: Seconds,
}

#[derive(Serialize, JsonSchema)]
struct Signal {
    channel: String,
    outcome: SignalOutcome,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SignalOutcome {
    Signalled,
    Deadline,
}

fn wait_for_channel(call: &Call, Channel { channel, seconds }: Channel) -> Outcome<Signal> {
    let end = Instant::now() + seconds.limit();
    let outcome = loop {
        let client = call.client()?.with_timeout(end.saturating_duration_since(Instant::now()));
        match call.unless_cancelled(client.send(WaitForChannel::named(&channel)))? {
            Ok(()) => break SignalOutcome::Signalled,
            Err(error) if error.kind() == ErrorKind::Timeout => break SignalOutcome::Deadline,
            // A channel outlasts the session that the connection was attached to.
            Err(_) if client.is_closed() && Instant::now() < end => {}
            Err(error) => return Err(error.into()),
        }
    };
    Ok(Signal { channel, outcome })
}

fn signal_channel(call: &Call, Channel { channel, .. }: Channel) -> Outcome<Signal> {
    call.send(SignalChannel::named(&channel))?;
    Ok(Signal { channel, outcome: SignalOutcome::Signalled })
}
