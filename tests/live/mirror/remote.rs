//! The mirror and the viewer through ssh.

use std::time::Duration;

use tmux_control::{MirrorOptions, Scroll, TestServer, Until};

use super::healing::reconnected;
use super::{Front, enter, window};
use crate::sshd::Sshd;
use crate::support::rounds;

#[test]
#[ignore = "needs sshd"]
fn every_attach_through_ssh_is_exact_soak() {
    let (tmux, sshd) = (TestServer::start().unwrap(), Sshd::start());
    let client = sshd.builder(&tmux).attach("test").unwrap();
    super::exactness::attach_to_a_counter(&tmux, &client, rounds(2, 20));
}

#[test]
#[ignore = "needs sshd"]
fn a_link_that_is_cut_or_falls_silent_is_reported_and_the_mirror_catches_up() {
    let (tmux, sshd) = (TestServer::start().unwrap(), Sshd::start());
    let pane = window(tmux.client(), (40, 9), "n=0; while read x; do echo line $((n+=1)); done");
    let client = sshd.builder(&tmux).keepalive(Duration::from_secs(3)).attach("test").unwrap();
    let mut front = Front::with(&client, MirrorOptions::new().reconnect(true));
    front.until_seeded(pane);
    for (fault, lines) in [(Sshd::cut as fn(&Sshd), "line 1\nline 2"), (Sshd::silence, "line 4")] {
        front.changes.clear();
        fault(&sshd);
        enter(tmux.client(), pane);
        front.until(|front| front.changes.iter().any(super::healing::is_outage));
        sshd.mend();
        let (client, restarted) = reconnected(&mut front);
        assert!(!restarted);
        enter(&client, pane);
        front.until_shown(pane, lines);
    }
    front.assert_exact(tmux.client(), &[pane]);
    assert_eq!(front.text(pane).trim_end(), "line 1\nline 2\nline 3\nline 4");
}

#[test]
#[ignore = "needs sshd"]
fn a_person_in_the_viewer_loses_the_link_without_losing_their_place() {
    let (display, tmux) = (TestServer::start().unwrap(), TestServer::start().unwrap());
    let sshd = Sshd::start();
    let ssh = [vec!["--ssh".into(), "127.0.0.1".into()], sshd.options("user")].concat();
    let viewer = super::viewer::view(&display, &tmux, &ssh);
    viewer.send_text("\x02%seq 1001 $((1100))\r").unwrap();
    viewer.wait_for("1100\n").unwrap();
    viewer.send_text("echo half").unwrap();
    viewer.wait_for("half").unwrap();
    viewer.scroll(Scroll::Up, (40, 5)).unwrap();
    let before = viewer.wait_for("[3/").unwrap();

    sshd.cut();
    viewer.wait_for("reconnecting").unwrap();
    let meanwhile = tmux.client().pane(tmux_control::PaneId::new(0));
    meanwhile.send_text("echo while $((1+1))\r").unwrap();
    sshd.mend();
    viewer.wait_for(Until::gone("reconnecting")).unwrap();
    let after = viewer.wait_for("while 2").unwrap();
    assert!(after.contains("[3/") && after.find("1090") == before.find("1090"));
    viewer.send_text("-$((2*2))\r").unwrap();
    viewer.wait_for("half-4").unwrap();
}
