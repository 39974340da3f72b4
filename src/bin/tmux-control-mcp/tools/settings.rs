//! Options, hooks, the environment and format variables.

use std::collections::BTreeMap;
use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tmux_control::command::{
    Field, GetOption, ListEnvironment, ListFields, ListHooks, Scope, SetHistoryLimit, SetMouse,
    SynchronizePanes, Variable,
};
use tmux_control::{ErrorKind, PaneId, WindowId};

use crate::arguments::{Parsed, at_most};
use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::tool::Tool;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_tmux_variables",
            get_tmux_variables,
            &["list_fields"],
            "Read format variables such as pane_pid or history_size, for a pane or else for the \
             first session's active one.",
        ),
        Tool::new(
            "show_option",
            show_option,
            &["get_option"],
            "Read the value in force of an option, by exact name. The default scope is global.",
        ),
        Tool::new(
            "show_environment",
            show_environment,
            &["list_environment"],
            "List a session's variables for new panes, or else the global ones. A value is \
             withheld unless the operator allowed it.",
        ),
        Tool::new(
            "show_hooks",
            show_hooks,
            &["list_hooks"],
            "List a session's hooks, or else the global ones.",
        ),
        Tool::new(
            "set_mouse_enabled",
            set_mouse_enabled,
            &["set_mouse"],
            "Turn tmux's use of the mouse on or off, for a session or else globally.",
        )
        .idempotent(),
        Tool::new(
            "set_synchronize_panes",
            set_synchronize_panes,
            &["synchronize_panes"],
            "Make what a person types reach all panes of a window, or stop that. Your own input \
             still reaches one.",
        )
        .idempotent(),
        Tool::new(
            "set_history_limit",
            set_history_limit,
            &["set_history_limit"],
            "Set the lines of history that new panes keep, for a session or else globally. From \
             tmux 3.7 it also cuts existing history.",
        )
        .idempotent(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Variables {
    names: Vec<Parsed<Field>>,
    pane: Option<Parsed<PaneId>>,
}

#[derive(Serialize, JsonSchema)]
struct Values {
    pane: String,
    values: BTreeMap<&'static str, String>,
}

fn get_tmux_variables(call: &Call, Variables { names, pane }: Variables) -> Outcome<Values> {
    at_most(Field::ALL.len(), "names", &names)?;
    let fields = names.iter().map(|name| name.0).chain([Field::PaneId]);
    let rows = call.send(match pane {
        Some(pane) => ListFields::of(pane.0, fields),
        None => ListFields::sessions(fields),
    })?;
    let row = rows.first().ok_or_else(|| Failure::new(ErrorKind::NotFound, "there is no pane"))?;
    let value = |field: Field| row.text(field).unwrap_or_default().into_owned();
    let values = names.iter().map(|name| (name.0.name(), value(name.0))).collect();
    Ok(Values { pane: value(Field::PaneId), values })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ShowOption {
    name: String,
    scope: Option<Level>,
    /// The session, window or pane, for those scopes.
    target: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Level {
    Server,
    GlobalSession,
    GlobalWindow,
    Session,
    Window,
    Pane,
}

#[derive(Serialize, JsonSchema)]
struct Setting {
    name: String,
    value: Option<String>,
}

fn show_option(call: &Call, ShowOption { name, scope, target }: ShowOption) -> Outcome<Setting> {
    let scope = match (scope.unwrap_or(Level::GlobalSession), target) {
        (Level::Server, None) => Scope::Server,
        (Level::GlobalSession, None) => Scope::Global,
        (Level::GlobalWindow, None) => Scope::GlobalWindow,
        (Level::Session, Some(session)) => Scope::Session(call.session(&session)?.id()),
        (Level::Window, Some(window)) => Scope::Window(window.parse()?),
        (Level::Pane, Some(pane)) => Scope::Pane(pane.parse()?),
        _ => {
            return Err(Failure::invalid(
                "give a target with, and only with, the scope session, window or pane",
            ));
        }
    };
    let value = call.send(GetOption::new(scope, &name))?;
    Ok(Setting { name, value: value.map(|value| value.to_string_lossy().into()) })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SessionOrGlobal {
    session: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Environment {
    entries: Vec<Entry>,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
    name: String,
    state: State,
    value: Option<String>,
    withheld: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    Set,
    Removed,
}

fn show_environment(call: &Call, args: SessionOrGlobal) -> Outcome<Environment> {
    let entry = |Variable { name, value, withheld, .. }| Entry {
        name,
        state: if withheld || value.is_some() { State::Set } else { State::Removed },
        value: value.map(|value| value.to_string_lossy().into()),
        withheld,
    };
    let variables = call.send(ListEnvironment(call.optional_session(args.session)?))?;
    Ok(Environment { entries: variables.into_iter().map(entry).collect() })
}

#[derive(Serialize, JsonSchema)]
struct Hooks {
    hooks: Vec<Hook>,
}

#[derive(Serialize, JsonSchema)]
struct Hook {
    name: String,
    index: u32,
    command: String,
}

fn show_hooks(call: &Call, args: SessionOrGlobal) -> Outcome<Hooks> {
    let scope = call.optional_session(args.session)?.map_or(Scope::Global, Scope::Session);
    let hooks = call.send(ListHooks(scope))?.into_iter();
    let hooks =
        hooks.map(|hook| Hook { name: hook.name, index: hook.index, command: hook.command });
    Ok(Hooks { hooks: hooks.collect() })
}

fn now_set(name: &str, value: impl Display) -> Setting {
    Setting { name: name.into(), value: Some(value.to_string()) }
}

fn now_switched(name: &str, on: bool) -> Setting {
    now_set(name, if on { "on" } else { "off" })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Mouse {
    enabled: bool,
    session: Option<String>,
}

fn set_mouse_enabled(call: &Call, Mouse { enabled, session }: Mouse) -> Outcome<Setting> {
    call.send(SetMouse(call.optional_session(session)?, enabled))?;
    Ok(now_switched("mouse", enabled))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Synchronize {
    window: Parsed<WindowId>,
    enabled: bool,
}

fn set_synchronize_panes(call: &Call, args: Synchronize) -> Outcome<Setting> {
    call.send(SynchronizePanes(args.window.0, args.enabled))?;
    Ok(now_switched("synchronize-panes", args.enabled))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct HistoryLimit {
    limit: u32,
    session: Option<String>,
}

fn set_history_limit(
    call: &Call,
    HistoryLimit { limit, session }: HistoryLimit,
) -> Outcome<Setting> {
    call.send(SetHistoryLimit(call.optional_session(session)?, limit))?;
    Ok(now_set("history-limit", limit))
}
