//! Which tools are offered, and the policy behind them. Both are fixed at the start.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tmux_control::{ErrorKind, Policy, SessionId, Toolset};

use crate::cli::Cli;
use crate::failure::Failure;
use crate::tool::Tool;
use crate::tools;

pub struct Surface {
    pub policy: Policy,
    pub offered: Vec<Tool>,
    /// Each of the other tools, with the reason.
    withheld: BTreeMap<&'static str, String>,
}

impl Surface {
    pub fn new(cli: &Cli, teardown_by_default: bool) -> Result<Self> {
        let mut toolsets = cli.toolsets.clone();
        if !cli.selects_tools() {
            toolsets = Toolset::ALL.into();
            toolsets.retain(|toolset| teardown_by_default || *toolset != Toolset::Teardown);
        }
        let names = |list: &[String], tool: &Tool| list.iter().any(|name| name == tool.name);
        let (selected, others): (Vec<_>, Vec<_>) = tools::all().partition(|tool| {
            let wanted = toolsets.contains(&tool.toolset()) || names(&cli.tools, tool);
            (wanted || cli.policy.is_some()) && !names(&cli.exclude_tools, tool)
        });
        let policy = match &cli.policy {
            Some(file) => Policy::load(file)?,
            None => policy_for(cli, toolsets, &selected)?,
        };

        let unselected = |tool: Tool| (tool.name, "the server's options leave it out".into());
        let mut withheld: BTreeMap<_, _> = others.into_iter().map(unselected).collect();
        let mut offered = Vec::new();
        for tool in selected {
            match tool.check(&policy) {
                Ok(()) => offered.push(tool),
                Err(refusal) => drop(withheld.insert(tool.name, refusal.to_string())),
            }
        }
        ensure!(!offered.is_empty(), "these options leave no tool to offer");
        Ok(Self { policy, offered, withheld })
    }

    pub fn tool(&self, name: &str) -> Result<&Tool, Failure> {
        let missing = || match self.withheld.get(name) {
            Some(why) => {
                Failure::new(ErrorKind::Refused, format!("{name} was not selected: {why}"))
            }
            None => Failure::new(ErrorKind::NotFound, format!("there is no tool named {name:?}")),
        };
        self.offered.iter().find(|tool| tool.name == name).ok_or_else(missing)
    }

    pub fn describe(&self) -> Value {
        let describe = |tool: &Tool| {
            let operations: Vec<_> = tool.operations().collect();
            json!({"name": tool.name, "toolset": tool.toolset(), "operations": operations})
        };
        let tools: Vec<_> = self.offered.iter().map(describe).collect();
        json!({"tools": tools, "not_selected": self.withheld})
    }
}

fn policy_for(cli: &Cli, toolsets: Vec<Toolset>, tools: &[Tool]) -> Result<Policy> {
    // Any tool that takes a session takes its name too.
    let operations = tools.iter().flat_map(Tool::operations).chain(["find_session"]);
    let policy = Policy::new().allow(toolsets).allow_operations(operations)?;
    let policy = policy.allow_environment(&cli.env_values);
    Ok(match &cli.bind_session {
        Some(session) => match session.parse::<SessionId>() {
            Ok(id) => policy.bind(id),
            Err(_) => policy.bind_session_named(session),
        },
        None => policy,
    })
}
