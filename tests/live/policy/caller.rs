//! The guard of the pane that the process runs in.

use std::env;

use tmux_control::command::{RespawnWindow, Scope, SetOption};
use tmux_control::{Caller, Client, Rule};

use super::{World, everything, places, rule};
use crate::support::{PATIENCE, assert_passes, own_process};

/// Runs `test` in a process whose variables are given by `tmux`, from the server's own value of
/// `TMUX`, and by `pane`.
fn inside(tmux: impl Fn(String) -> String, pane: &str, test: impl Fn(Client)) {
    let Some(mut child) = own_process() else {
        let builder = Client::builder().socket(env::var_os("TEST_SOCKET").unwrap());
        return test(builder.timeout(PATIENCE).attach("own").unwrap());
    };
    let world = World::new();
    child.env("TEST_SOCKET", world.tmux.socket()).env("TMUX_PANE", pane);
    child.env("TMUX", tmux(world.tell("display -p '#{socket_path},#{pid},0'")));
    assert_passes(child);
}

fn marks(client: &Client) -> Vec<Caller> {
    client.panes().unwrap().iter().map(|pane| pane.caller).collect()
}

#[test]
fn a_restricted_client_keeps_input_and_teardown_from_its_own_pane() {
    inside(std::convert::identity, "%0", |host| {
        let (client, places) = (host.restrict(everything()), places(&host));
        let (own, sibling) = (places[0], places[1]);
        assert_eq!(marks(&host)[..2], [Caller::Own, Caller::Other]);
        let pane = client.pane(own.pane);
        let rules = [
            rule(pane.send_text("x")),
            rule(pane.paste("x")),
            rule(pane.run("true", PATIENCE)),
            rule(pane.send_message("x", PATIENCE)),
            rule(pane.clear_history()),
            rule(pane.kill()),
            rule(client.window(own.window).kill()),
            rule(client.call(RespawnWindow::new(own.window).kill())),
            rule(client.session_by_id(own.session).kill()),
            rule(client.call(SetOption::new(own.session, "destroy-unattached", "on"))),
            rule(client.call(SetOption::new(Scope::Server, "exit-unattached", "on"))),
        ];
        assert_eq!(rules, [Rule::OwnPane; 11]);

        pane.set_title("title").unwrap();
        pane.wait_for(super::SECRET, PATIENCE).unwrap();
        client.pane(sibling.pane).send_text("x").unwrap();
        client.pane(sibling.pane).kill().unwrap();
        client.window(places[2].window).kill().unwrap();
        client.session("own").unwrap().kill().unwrap();
        host.pane(own.pane).send_text("x").unwrap();
    });
}

#[test]
fn the_variables_of_another_server_guard_nothing() {
    inside(
        |tmux| format!("/elsewhere{tmux}"),
        "%0",
        |host| {
            assert_eq!(marks(&host), [Caller::Other; 6]);
            host.restrict(everything()).pane(places(&host)[0].pane).kill().unwrap();
        },
    );
}

#[test]
fn outside_tmux_every_mark_is_unknown() {
    inside(
        |_| String::new(),
        "%0",
        |host| {
            assert_eq!(marks(&host), [Caller::Unknown; 6]);
            host.restrict(everything()).pane(places(&host)[0].pane).kill().unwrap();
        },
    );
}

#[test]
fn in_an_unknown_pane_of_the_server_all_input_and_teardown_are_refused() {
    inside(std::convert::identity, "", |host| {
        assert_eq!(marks(&host), [Caller::Unknown; 6]);
        let pane = host.restrict(everything()).pane(places(&host)[4].pane);
        assert_eq!([rule(pane.send_text("x")), rule(pane.kill())], [Rule::OwnPane; 2]);
        pane.capture().unwrap();
    });
}
