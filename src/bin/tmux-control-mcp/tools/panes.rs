//! Titles, places and sizes of panes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tmux_control::command::{ResizePane, SelectPane, SetPaneTitle, SwapPane};
use tmux_control::{Direction, PaneId};

use super::windows::after;
use crate::arguments::Parsed;
use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::tool::Tool;
use crate::views::Done;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("set_pane_title", set_pane_title, &["set_pane_title"], "Set a pane's title.")
            .idempotent(),
        Tool::new("swap_pane", swap_pane, &["swap_pane"], "Make two panes change places."),
        Tool::new(
            "resize_pane",
            resize_pane,
            &["resize_pane", "get_pane"],
            "Move a pane's border by some cells, and give its new size.",
        ),
        Tool::new(
            "select_pane",
            select_pane,
            &["select_pane", "get_pane", "list_panes"],
            "Make active a pane, its neighbour, or its window's last active one. Gives which.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Title {
    pane: Parsed<PaneId>,
    title: String,
}

fn set_pane_title(call: &Call, Title { pane, title }: Title) -> Outcome<Done> {
    call.send(SetPaneTitle::new(pane.0, title))?;
    Ok(Done::to(pane.0))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Swap {
    source_pane: Parsed<PaneId>,
    target_pane: Parsed<PaneId>,
}

fn swap_pane(call: &Call, Swap { source_pane, target_pane }: Swap) -> Outcome<Done> {
    call.send(SwapPane(source_pane.0, target_pane.0))?;
    Ok(Done::to(source_pane.0))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Resize {
    pane: Parsed<PaneId>,
    #[schemars(with = "String", extend("enum" = ["up", "down", "left", "right"]))]
    direction: Direction,
    cells: u16,
}

#[derive(Serialize, JsonSchema)]
struct Resized {
    pane: String,
    width: u16,
    height: u16,
}

fn resize_pane(call: &Call, Resize { pane, direction, cells }: Resize) -> Outcome<Resized> {
    let pane = call.pane(pane)?;
    pane.client().call(ResizePane::by(pane.id(), direction, cells))?;
    let now = pane.info().map_err(Failure::midway)?;
    Ok(Resized { pane: now.id.to_string(), width: now.cols, height: now.rows })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Select {
    pane: Parsed<PaneId>,
    direction: Option<Step>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Step {
    Up,
    Down,
    Left,
    Right,
    Next,
    Previous,
    Last,
}

fn select_pane(call: &Call, Select { pane, direction }: Select) -> Outcome<Done> {
    let (from, window) = (pane.0, call.pane(pane)?.window()?);
    let neighbour = |forwards| -> Outcome<SelectPane> {
        let panes = window.panes()?.into_iter().map(|pane| pane.id).collect();
        Ok(SelectPane::new(after(from, panes, forwards)))
    };
    call.send(match direction {
        None => SelectPane::new(from),
        Some(Step::Up) => SelectPane::beside(from, Direction::Up),
        Some(Step::Down) => SelectPane::beside(from, Direction::Down),
        Some(Step::Left) => SelectPane::beside(from, Direction::Left),
        Some(Step::Right) => SelectPane::beside(from, Direction::Right),
        Some(Step::Next) => neighbour(true)?,
        Some(Step::Previous) => neighbour(false)?,
        Some(Step::Last) => SelectPane::last(window.id()),
    })?;
    Ok(Done::to(window.active_pane().map_err(Failure::midway)?.id()))
}
