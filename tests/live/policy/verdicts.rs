//! Toolsets, names, what is closed, and how a refusal is told.

use std::io::{self, Write};
use std::process::{self, Stdio};
use std::sync::{Arc, Mutex};

use tmux_control::command::*;
use tmux_control::{Client, ErrorKind, Policy, Rule, TestServer};

use super::{SECRET, World, everything, rule};
use crate::support::{isolated, record_log, tmux_program};

#[test]
fn an_operation_can_be_added_by_name_and_an_exclusion_wins() {
    let world = World::new();
    let policy = Policy::new().allow([Toolset::Inspect]);
    let policy = policy.allow_operations(["set_pane_title", "kill_pane"]).unwrap();
    let policy = policy.exclude_operations(["kill_pane", "capture_pane"]).unwrap();
    let pane = world.host().restrict(policy).pane(world.own[0].pane);
    pane.set_title("title").unwrap();
    assert_eq!(pane.info().unwrap().title, "title");
    assert_eq!(rule(pane.select()), Rule::Toolset(Toolset::Manage));
    assert_eq!(rule(pane.kill()), Rule::Excluded);
    assert_eq!(rule(pane.capture()), Rule::Excluded);
}

#[test]
fn an_unknown_name_is_an_error_that_names_it() {
    let errors = [
        Policy::new().allow_operations(["kill-pane"]).unwrap_err(),
        Policy::new().exclude_operations(["kill-pane"]).unwrap_err(),
        Policy::new().check("kill-pane").unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains("kill-pane"));
    }
}

#[test]
fn an_argument_can_need_a_further_toolset() {
    let world = World::new();
    let own = world.own[0];
    let with = |toolset| world.host().restrict(Policy::new().allow([toolset]));
    let (executor, manager) = (with(Toolset::Execute), with(Toolset::Manage));
    executor.check(&RespawnPane::new(own.pane)).unwrap();
    let teardown = Rule::Toolset(Toolset::Teardown);
    assert_eq!(rule(executor.call(RespawnPane::new(own.pane).kill())), teardown);
    assert_eq!(
        rule(manager.call(SetOption::new(own.session, "destroy-unattached", "on"))),
        teardown
    );
    let synchronize = SetOption::new(own.window, "synchronize-panes", "on");
    assert_eq!(rule(manager.call(synchronize)), Rule::Toolset(Toolset::Execute));
}

#[test]
fn what_reaches_the_whole_server_is_closed_to_every_policy() {
    let world = World::new();
    let by_name =
        everything().allow_operations(Spec::all().iter().map(|spec| spec.name())).unwrap();
    let (client, own) = (world.host().restrict(by_name), world.own[0]);
    let format = || Format::new("#{TOKEN}");
    let rules = [
        rule(client.call(Command::new("list-sessions"))),
        rule(client.call(Expand::new(format()))),
        rule(client.call(Subscribe::format("name", own.pane, format()))),
        rule(client.call(SetHook::unset(own.session, "alert-bell"))),
        rule(client.call(SetOption::new(own.session, "default-command", "true"))),
        rule(client.call(SetOption::new(Scope::Server, "command-alias[9]", "a=b"))),
        rule(client.call(SetOption::new(own.session, "@note", "#(true)"))),
        rule(client.call(SetOption::format(own.session, "status-left", format()))),
        rule(client.call(GetBuffer::named("copied"))),
        rule(client.call(ListBuffers)),
    ];
    assert_eq!(rules, [Rule::WholeServer; 10]);

    let names = client.call(ListFields::of(own.pane, [Field::SessionName])).unwrap();
    assert_eq!(names[0].text(Field::SessionName).unwrap(), "own");
    client.call(SetMouse(None, true)).unwrap();
    assert_eq!(rule(world.bound().call(SetMouse(None, true))), Rule::Global);
}

#[test]
fn a_name_cannot_hold_a_command_for_a_chooser_or_a_prompt_to_run() {
    let world = World::new();
    let (manager, own) =
        (world.host().restrict(Policy::new().allow([Toolset::Manage])), world.own[1]);
    let name_each = |name: &str| {
        let outcomes = [
            manager.call(RenameSession::new(own.session, name)),
            manager.call(RenameWindow::new(own.window, name)),
            manager.call(BreakPane::new(own.pane, own.session).name(name)).map(drop),
            manager.call(SetBuffer::new(name, "text")),
        ];
        outcomes.map(|outcome| outcome.err().map(|error| error.kind()))
    };
    for name in ["a';run true;display '", "a\";run true;display \"", "#''(true)", r"'\043(true)'"] {
        assert_eq!(name_each(name), [Some(ErrorKind::InvalidInput); 4], "{name}");
    }
    for name in ["a user's \"work\"", "#1; $5"] {
        assert_eq!(name_each(name), [None; 4], "{name}");
    }
}

#[test]
fn environment_values_are_withheld_unless_allowed_by_name() {
    let world = World::new();
    world.tell("setenv -g SHOWN yes ; setenv -gr REMOVED");
    let read = |client: &Client, name: &str| {
        let variables = client.call(ListEnvironment(None)).unwrap();
        let variable = variables.into_iter().find(|variable| variable.name == name).unwrap();
        (variable.value, variable.withheld)
    };
    let client = world.host().restrict(everything().allow_environment(["SHOWN"]));
    assert_eq!(read(world.host(), "TOKEN"), (Some(SECRET.into()), false));
    assert_eq!(read(&client, "SHOWN"), (Some("yes".into()), false));
    assert_eq!(read(&client, "TOKEN"), (None, true));
    assert_eq!(read(&client, "REMOVED"), (None, false));
    let narrowed = client.restrict(everything().allow_environment(["TOKEN"]));
    assert_eq!([read(&narrowed, "TOKEN"), read(&narrowed, "SHOWN")], [(None, true), (None, true)]);
}

#[test]
fn no_field_reads_a_variable_of_its_name() {
    let world = World::new();
    let (client, pane) = (world.bound(), world.own[0].pane);
    let mut read = 0;
    for &field in Field::ALL {
        world.host().call(SetEnvironment::new(None, field.name(), SECRET)).unwrap();
        match client.call(ListFields::of(pane, [field])) {
            Ok(rows) => {
                assert_ne!(rows[0].text(field).unwrap(), SECRET, "{field}");
                read += 1;
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported),
        }
    }
    assert!(read > 50);
}

#[test]
fn a_restricted_clients_errors_hold_no_reply() {
    let world = World::new();
    let (window, session) = (world.own[0].window, world.own[0].session);
    let unlink = |client: &Client| client.window(window).unlink_from(session).unwrap_err();
    assert!(unlink(world.host()).reply().is_some());
    assert!(unlink(&world.bound()).reply().is_none());
}

#[test]
fn a_batch_is_judged_item_by_item() {
    let world = World::new();
    let panes = [world.own[0].pane, world.foreign[0].pane, world.own[1].pane];
    let pending = world.bound().batch(panes.map(|pane| GetPane(pane.into())));
    let outcomes = pending.into_iter().map(|it| it.wait().map(|it| it.id).map_err(|it| it.kind()));
    assert_eq!(outcomes.collect::<Vec<_>>(), [Ok(panes[0]), Err(ErrorKind::Refused), Ok(panes[2])]);
}

#[test]
fn capabilities_give_each_operation_with_its_toolset_effects_and_verdict() {
    let tmux = TestServer::start().unwrap();
    let policy = Policy::new().allow([Toolset::Inspect]).bind(tmux.client().attached_session());
    let capabilities = tmux.client().restrict(policy.clone()).capabilities();
    assert_eq!(capabilities, policy.capabilities());
    assert_eq!(capabilities.len(), Spec::all().len());
    let kill = capabilities.iter().find(|it| it.name == "kill_pane").unwrap();
    assert_eq!((kill.toolset, kill.effects), (Toolset::Teardown, &[Effect::Destroys][..]));
    assert_eq!(
        kill.refusal.unwrap().to_string(),
        "kill_pane is refused, since it needs the teardown toolset: allow that toolset in the policy"
    );
    assert!(tmux.client().capabilities().iter().all(|it| it.is_allowed()));
}

/// Keeps a copy of what is written.
struct Tee<W>(W, Arc<Mutex<Vec<u8>>>);

impl<W: Write> Write for Tee<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.lock().unwrap().extend(bytes);
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[test]
fn the_gate_adds_no_byte_without_a_policy_and_sends_none_for_a_verdict() {
    let tmux = TestServer::start().unwrap();
    let mut command = process::Command::new("sh");
    let script = r#""$0" -S "$1" -u -C attach; printf '\033\\ a shell'"#;
    command.args(["-c", script]).arg(tmux_program()).arg(tmux.socket());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let written = Arc::<Mutex<Vec<u8>>>::default();
    let writer = Tee(child.stdin.take().unwrap(), written.clone());
    let builder = tmux.builder().keepalive(std::time::Duration::MAX);
    let client = builder.connect(child.stdout.take().unwrap(), writer).unwrap();
    let sent = || {
        let written = String::from_utf8(std::mem::take(&mut written.lock().unwrap())).unwrap();
        written.lines().filter(|line| !line.starts_with("zz")).collect::<Vec<_>>().join("\n")
    };
    let pane = client.panes().unwrap()[0].clone();
    let bound = client.restrict(Policy::new().allow([Toolset::Inspect]).bind(pane.session));
    sent();

    client.window(pane.window).rename("name").unwrap();
    client.pane(pane.id).capture().unwrap();
    assert_eq!(sent(), "rename-windo -t @0 -- \"name\"\ncapture-pan -t %0 -p");

    bound.check(&Capture::screen(pane.id)).unwrap();
    rule(bound.pane(pane.id).send_bytes(vec![b'x'; 1 << 20]));
    rule(bound.pane(pane.id).run("true", crate::support::PATIENCE));
    bound.pane(pane.id).capture().unwrap();
    assert_eq!(sent(), "capture-pan -t '$0:.%0' -p");

    let events = client.events().unwrap();
    drop(client.send(Command::new("detach-client")));
    assert!(matches!(events.iter().last(), Some(tmux_control::Event::Closed { .. })));
    child.wait().unwrap();
    assert!(bound.remainder().is_none() && client.remainder().is_some());
}

#[test]
fn a_refusal_is_logged_without_its_arguments() {
    isolated(|| {
        let world = World::new();
        let log = record_log(log::LevelFilter::Warn);
        let bound = world.bound();
        bound.check(&KillServer).unwrap_err();
        let errors = [
            bound.call(SetBuffer::new("name", SECRET)).unwrap_err(),
            bound.pane(world.foreign[0].pane).send_text(SECRET).unwrap_err(),
        ];
        let logged = log.lock().unwrap().clone();
        assert_eq!(logged, format!("{}\n{}\n", errors[0], errors[1]));
        assert!(!logged.contains(SECRET));
    });
}
