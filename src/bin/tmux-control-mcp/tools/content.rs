//! What panes show, and what they have printed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tmux_control::command::{Field, ListFields, ListPanes};
use tmux_control::{Capture, ErrorKind, OutputCursor, PaneId, WindowId};

use crate::arguments::{Parsed, pattern};
use crate::call::Call;
use crate::failure::Outcome;
use crate::tail::Tail;
use crate::tool::Tool;
use crate::views::PaneView;

const MOST_MATCHES: usize = 100;
const LONGEST_MATCH: usize = 500;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "capture_pane",
            capture_pane,
            &["capture_pane"],
            "Read a pane's screen, or its history too, as text.",
        )
        .helped_by(&["last_output"]),
        Tool::new(
            "snapshot_pane",
            snapshot_pane,
            &["capture_pane", "get_pane", "list_fields"],
            "Read a pane's text with its size, title, cursor and state.",
        ),
        Tool::new(
            "capture_since",
            capture_since,
            &["read_since"],
            "Read what a pane has printed since an earlier call's cursor. Without one, this only \
             gives a cursor. `missed` means that some output is lost; `closed`, that the pane died.",
        ),
        Tool::new(
            "search_panes",
            search_panes,
            &["capture_pane", "list_panes"],
            "Find lines in every pane, or in those of a session or window. Gives up to 100, each \
             pane's newest first; `capped` means that there are more.",
        ),
    ]
}

fn screen_or_history(pane: PaneId, history: bool) -> Capture {
    if history { Capture::history(pane) } else { Capture::screen(pane) }
}

/// The blank rows below the last text say nothing.
fn newest(captured: &str, most_lines: Option<usize>) -> Tail {
    Tail::of_lines(captured.trim_end_matches('\n'), most_lines.unwrap_or(usize::MAX))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CapturePane {
    pane: Parsed<PaneId>,
    /// First line: 0 is the top of the screen, and negative is history.
    start: Option<i32>,
    /// Last line.
    end: Option<i32>,
    #[serde(default)]
    history: bool,
    /// Only the last command's output, if `marks` is present: needs tmux 3.7 and OSC 133 prompts.
    #[serde(default)]
    last_command: bool,
}

#[derive(Serialize, JsonSchema)]
struct Captured {
    pane: String,
    text: String,
    lines: usize,
    dropped: usize,
    marks: Marks,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Marks {
    Present,
    Absent,
    Unsupported,
    NotAsked,
}

fn capture_pane(call: &Call, args: CapturePane) -> Outcome<Captured> {
    let pane = call.pane(args.pane)?;
    let range = || {
        let capture = screen_or_history(pane.id(), args.history);
        let capture = args.start.map_or(capture, |line| capture.start(line));
        pane.client().call(args.end.map_or(capture, |line| capture.end(line)))
    };
    let (text, marks) = match args.last_command.then(|| pane.last_output()) {
        None => (range()?, Marks::NotAsked),
        Some(Ok(Some(output))) => (output, Marks::Present),
        Some(Ok(None)) => (range()?, Marks::Absent),
        Some(Err(error)) if error.kind() == ErrorKind::Unsupported => {
            (range()?, Marks::Unsupported)
        }
        Some(Err(error)) => return Err(error.into()),
    };
    let Tail { text, lines, dropped } = newest(&text, None);
    Ok(Captured { pane: pane.id().to_string(), text, lines, dropped, marks })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SnapshotPane {
    pane: Parsed<PaneId>,
    #[serde(default)]
    history: bool,
    /// Keep only this many of the newest lines.
    max_lines: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Snapshot {
    pane: PaneView,
    title: String,
    width: u16,
    height: u16,
    cursor_x: u16,
    cursor_y: u16,
    in_mode: bool,
    dead: bool,
    exit_status: Option<i32>,
    content: String,
    lines: usize,
    dropped: usize,
}

fn snapshot_pane(call: &Call, args: SnapshotPane) -> Outcome<Snapshot> {
    let (pane, client) = (call.pane(args.pane)?, call.client()?);
    let cursor = client.send(ListFields::of(pane.id(), [Field::CursorX, Field::CursorY]));
    let captured = client.send(screen_or_history(pane.id(), args.history));
    let (info, cursor) = (pane.info()?, cursor.wait()?);
    let coordinate = |field| cursor.first().map_or(Ok(0), |row| row.parse(field));
    let Tail { text, lines, dropped } = newest(&captured.wait()?, args.max_lines);
    Ok(Snapshot {
        title: info.title.clone(),
        width: info.cols,
        height: info.rows,
        cursor_x: coordinate(Field::CursorX)?,
        cursor_y: coordinate(Field::CursorY)?,
        in_mode: info.in_mode,
        dead: info.dead,
        exit_status: info.exit_status,
        pane: info.into(),
        content: text,
        lines,
        dropped,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CaptureSince {
    pane: Parsed<PaneId>,
    cursor: Option<Parsed<OutputCursor>>,
}

#[derive(Serialize, JsonSchema)]
struct Since {
    pane: String,
    text: String,
    dropped: usize,
    cursor: String,
    first: bool,
    missed: bool,
    closed: bool,
}

fn capture_since(call: &Call, CaptureSince { pane, cursor }: CaptureSince) -> Outcome<Since> {
    let pane = call.pane(pane)?;
    let new = pane.read_since(cursor.map_or_else(|| pane.output_cursor(), |given| Ok(given.0))?)?;
    let Tail { text, dropped, .. } = Tail::of(&new.text());
    Ok(Since {
        pane: pane.id().to_string(),
        text,
        dropped,
        cursor: new.cursor().to_string(),
        first: cursor.is_none(),
        missed: new.missed() || dropped > 0,
        closed: new.closed(),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchPanes {
    pattern: String,
    #[serde(default)]
    regex: bool,
    #[serde(default)]
    match_case: bool,
    #[serde(default)]
    history: bool,
    session: Option<String>,
    window: Option<Parsed<WindowId>>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Matches {
    matches: Vec<Match>,
    panes_searched: usize,
    capped: bool,
}

#[derive(Serialize, JsonSchema)]
struct Match {
    pane: String,
    window_id: String,
    line: usize,
    text: String,
}

fn search_panes(call: &Call, args: SearchPanes) -> Outcome<Matches> {
    let pattern = pattern(&args.pattern, args.regex, args.match_case)?;
    let mut panes = match (call.optional_session(args.session)?, args.window) {
        (Some(session), _) => call.send(ListPanes::of(session))?,
        (None, Some(window)) => call.send(ListPanes::of(window.0))?,
        (None, None) => call.list(ListPanes::all())?,
    };
    panes.retain(|pane| args.window.is_none_or(|window| window.0 == pane.window));

    // tmux 3.2a pads joined lines with spaces, which would keep `$` from matching.
    let is_hit = |line: &str| pattern.is_match(line) || pattern.is_match(line.trim_end());
    let mut found = Matches::default();
    for pane in panes {
        let text = match call.send(screen_or_history(pane.id, args.history).join_wrapped()) {
            Err(gone) if gone.kind == ErrorKind::NotFound => continue,
            text => text?,
        };
        found.panes_searched += 1;
        let hits: Vec<_> = (1..).zip(text.lines()).filter(|(_, text)| is_hit(text)).collect();
        for (line, text) in hits.into_iter().rev() {
            if found.matches.len() == MOST_MATCHES {
                return Ok(Matches { capped: true, ..found });
            }
            let (pane, window_id) = (pane.id.to_string(), pane.window.to_string());
            let text = text.trim_end().chars().take(LONGEST_MATCH).collect();
            found.matches.push(Match { pane, window_id, line, text });
        }
    }
    Ok(found)
}
