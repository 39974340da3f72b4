#![no_main]

mod support;

use tmux_control::command::*;
use tmux_control::{PaneId, Version};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [kind, minor, body @ ..] = input else { return };
    let (Ok(reply), _) = support::answer("capture-pane -p", body, usize::MAX) else { return };
    let answer = (reply, Version::new(3, 2 + u16::from(minor % 6))).into();
    let pane = PaneId::new(0);
    match kind % 11 {
        0 => drop(GetTree.decode(answer)),
        1 => drop(ListPanes::all().decode(answer)),
        2 => drop(ListWindows::all().decode(answer)),
        3 => drop(ListSessions.decode(answer)),
        4 => drop(ListClients.decode(answer)),
        5 => drop(GetServer.decode(answer)),
        6 => drop(ListBuffers.decode(answer)),
        7 => drop(ListEnvironment(None).decode(answer)),
        8 => drop(ListOptions::new(pane).decode(answer)),
        9 => drop(ListHooks(pane.into()).decode(answer)),
        _ => drop(ListFields::panes([Field::PaneId, Field::PaneTitle]).decode(answer)),
    }
});
