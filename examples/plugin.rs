//! Hands a bound client to a plug-in, which tries what it may and what it may not.
//!
//! It runs on a private server: `cargo run --example plugin`.

use std::time::Duration;

use tmux_control::command::{KillPane, ListEnvironment};
use tmux_control::{Client, Command, NewSession, PaneId, Policy, Result, TestServer, Toolset};

fn main() -> Result<()> {
    let tmux = TestServer::start()?;
    let host = tmux.client();
    let build = host.new_session(NewSession::named("build").env("CI", "1").env("TOKEN", "abc"))?;
    let production = host.new_session("production")?.active_pane()?;

    let policy = Policy::new()
        .allow([Toolset::Inspect, Toolset::Execute])
        .allow_operations(["set_pane_title"])?
        .exclude_operations(["respawn_pane", "respawn_window"])?
        .allow_environment(["CI"])
        .bind(build.id());
    plug_in(&host.restrict(policy), production.id())
}

/// Ordinary code for an ordinary client. It has come by the id of a pane that is not its own.
fn plug_in(client: &Client, stray: PaneId) -> Result<()> {
    println!("Allowed:");
    let names: Vec<_> = client.sessions()?.into_iter().map(|session| session.name).collect();
    println!("  the sessions are {names:?}");
    let session = client.session("build")?;
    let pane = session.active_pane()?;
    pane.set_title("plug-in")?;
    let output = pane.run("echo $((6 * 7))", Duration::from_secs(30))?;
    println!("  a command in {} printed {:?}", pane.id(), output.text());
    for variable in client.call(ListEnvironment(Some(session.id())))? {
        match variable.value {
            Some(value) => println!("  {} is {value:?}", variable.name),
            None if variable.withheld => println!("  {} is withheld", variable.name),
            None => {}
        }
    }

    println!("\nRefused:");
    let attempts = [
        client.pane(stray).send_text("exit\r"),
        client.session("production").map(drop),
        client.new_session("another").map(drop),
        client.call(Command::new("list-sessions")).map(drop),
        // A user interface asks first, and disables its button.
        client.check(&KillPane(pane.id())),
    ];
    for attempt in attempts {
        println!("  {}", attempt.expect_err("the policy forbids it"));
    }

    println!("\nCapabilities:");
    for capability in client.capabilities() {
        let verdict = capability.refusal.map_or("allowed".into(), |it| it.rule().to_string());
        let effects = format!("{:?}", capability.effects);
        println!("  {:18} {:9} {effects:42} {verdict}", capability.name, capability.toolset);
    }
    Ok(())
}
