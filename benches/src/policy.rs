//! What a policy adds to a call.

use tmux_control::Transport::Pipes;
use tmux_control::{Pane, Policy, SessionId, TestServer, Toolset};

use crate::contest::{Contest, Outcome};
use crate::peers::ours;
use crate::stage::{Sink, grow};

pub fn run(report: &mut dyn FnMut(Outcome)) {
    let tmux = TestServer::start().unwrap();
    let sink = Sink::new(&tmux);
    let free = ours(&tmux, Pipes, "test");
    let policy = || Policy::new().allow([Toolset::Inspect, Toolset::Manage, Toolset::Execute]);
    let [in_session, in_pane, unbound] =
        [policy().bind(SessionId::new(0)), policy().bind(sink.pane), policy()]
            .map(|policy| free.restrict(policy).pane(sink.pane));
    let free = free.pane(sink.pane);
    let mut contest = |what: &str, call: &dyn Fn(&Pane)| {
        let outcome = Contest::new(format!("With a policy, {what}"))
            .on(&tmux)
            .rounds(20, 50)
            .entry("bound to a session", || call(&in_session))
            .entry("bound to a pane", || call(&in_pane))
            .entry("toolsets alone", || call(&unbound))
            .entry("unrestricted", || call(&free))
            .run();
        report(
            outcome
                .versus("bound to a session", "unrestricted", 1.0 / 1.5)
                .versus("bound to a pane", "unrestricted", None)
                .versus("toolsets alone", "unrestricted", None),
        );
    };
    let send_a_key = |pane: &Pane| {
        pane.send_text("x").unwrap();
        sink.expect(b"x");
    };
    contest("describe a pane", &|pane| assert_eq!(pane.info().unwrap().id, sink.pane));
    contest("capture a screen", &|pane| assert!(pane.capture().unwrap().len() > 20));
    contest("set a title", &|pane| pane.set_title("a title").unwrap());
    contest("send a key", &send_a_key);
    // A guard that looked through other sessions would show here.
    grow(&tmux, 200);
    contest("send a key among 200 panes", &send_a_key);
}
