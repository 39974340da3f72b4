//! Restricted clients.

mod binding;
mod caller;
mod events;
#[cfg(feature = "serde")]
mod file;
mod properties;
mod race;
mod ratchet;
mod samples;
mod sharing;
mod verdicts;
mod whole;

use std::fmt::Debug;

use tmux_control::{
    Client, ErrorKind, PaneId, Policy, Result, Rule, SessionId, TestServer, Toolset, WindowId,
};

use crate::support::{PATIENCE, ask};

/// Stands in every name, title, value and screen of the second session.
const SECRET: &str = "SECRET";

/// A pane, with its window and session.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    session: SessionId,
    window: WindowId,
    pane: PaneId,
}

const NOWHERE: Place =
    Place { session: SessionId::new(900), window: WindowId::new(900), pane: PaneId::new(900) };

/// A server with two sessions, each of a window with two panes and a window with one. The host is
/// attached to the second, so that a command that falls back on what is current goes wrong.
struct World {
    tmux: TestServer,
    own: Vec<Place>,
    foreign: Vec<Place>,
}

impl World {
    fn new() -> Self {
        let tmux = TestServer::start().unwrap();
        let show = format!("'echo {SECRET}; exec cat'");
        for line in [
            "set -g automatic-rename off".to_owned(),
            format!("rename -t test {SECRET} ; respawnp -k -t %0 {show}"),
            format!("splitw -d -t %0 {show} ; neww -d -t {SECRET}: {show}"),
            format!("renamew -t @0 {SECRET}0 ; renamew -t @1 {SECRET}1"),
            format!("selectp -t %0 -T {SECRET} ; set -p -t %0 @note {SECRET}"),
            format!("set -t {SECRET}: @note {SECRET} ; setenv -t {SECRET}: NOTE {SECRET}"),
            format!("setenv -g TOKEN {SECRET} ; setb -b copied {SECRET}"),
            "new -d -s own ; splitw -d -t own: ; neww -d -t own:".to_owned(),
        ] {
            ask(tmux.client(), &line);
        }
        let (foreign, own) =
            places(tmux.client()).into_iter().partition(|it| it.session.number() == 0);
        let world = Self { tmux, own, foreign };
        for place in &world.foreign {
            world.host().pane(place.pane).wait_for(SECRET, PATIENCE).unwrap();
        }
        world
    }

    fn host(&self) -> &Client {
        self.tmux.client()
    }

    /// A client with every toolset, bound to the first session.
    fn bound(&self) -> Client {
        self.host().restrict(everything().bind(self.own[0].session))
    }

    #[track_caller]
    fn tell(&self, line: impl AsRef<str>) -> String {
        ask(self.host(), line.as_ref())
    }

    /// All that a command can change at once in a session.
    fn state_of(&self, session: SessionId) -> String {
        let fields = "#{session_name} #{window_index} #{window_name} #{window_active} \
                      #{window_layout} #{window_zoomed_flag} #{pane_id} #{pane_pid} #{pane_active} \
                      #{pane_title} #{pane_in_mode}";
        let mut line = format!("lsp -s -t '{session}' -F '{fields}'");
        line += &format!(" ; show -t '{session}' ; showenv -t '{session}'");
        for Place { pane, .. } in places(self.host()).iter().filter(|it| it.session == session) {
            line += &format!(" ; show -w -t {pane} ; show -p -t {pane}");
        }
        self.tell(line)
    }

    /// All that a command can change at once on the server.
    fn state(&self) -> String {
        let sessions = self.host().sessions().unwrap();
        let states = sessions.iter().map(|session| self.state_of(session.id));
        let global = "show -s ; show -g ; show -gw ; show-hooks -g ; showenv -g ; lsb ; \
                      display -p '#{session_id}'";
        states.chain([self.tell(global)]).collect()
    }

    /// Fails if anything was typed into the second session, whose panes echo it.
    #[track_caller]
    fn assert_nothing_typed_outside(&self) {
        for place in &self.foreign {
            let pane = self.host().pane(place.pane);
            pane.send_text("end").unwrap();
            let screen = pane.wait_for("end", PATIENCE).unwrap();
            assert_eq!(screen.text().trim_end(), format!("{SECRET}\nend"));
        }
    }
}

fn places(client: &Client) -> Vec<Place> {
    let panes = client.panes().unwrap().into_iter();
    panes.map(|pane| Place { session: pane.session, window: pane.window, pane: pane.id }).collect()
}

fn everything() -> Policy {
    Policy::new().allow(Toolset::ALL)
}

/// The rule that refused a call.
#[track_caller]
fn rule(outcome: Result<impl Debug>) -> Rule {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Refused, "{error}");
    error.refusal().unwrap().rule()
}
