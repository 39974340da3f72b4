//! What the library does to the program around it, and what that program can do to the library.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::{env, thread};

use nix::sys::signal::{SigSet, Signal};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tmux_control::protocol::{Incoming, replay};
use tmux_control::{Client, Command, ErrorKind, Event, Notification, TestServer, Transport};

use crate::support::*;

#[test]
fn a_trace_is_private_and_replays() {
    let Some(mut child) = own_process() else {
        let tmux = TestServer::start().unwrap();
        ask(tmux.client(), "display -p é");
        tmux.client().call(Command::new("bogus")).unwrap_err();
        let events = tmux.client().events().unwrap();
        output_until(&events, run_in_window(tmux.client(), r"printf '\377\\end'"), b"end");
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace");
    child.env("TMUX_CONTROL_TRACE", &path);
    assert_passes(child);

    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    let (mut replies, mut output) = (Vec::new(), Vec::new());
    let outcome = replay(&fs::read_to_string(path).unwrap(), |_, incoming| match incoming {
        Incoming::Reply { token, result } => {
            replies.push((token, result.map(|reply| reply.into_bytes()).ok()))
        }
        Incoming::Output { bytes, .. } => output.extend_from_slice(bytes),
        _ => {}
    });
    outcome.unwrap();
    assert!(replies.contains(&("display -p é".into(), Some("é\n".into()))));
    assert!(replies.contains(&("\"bogus\"".into(), None)));
    assert!(output.windows(5).any(|bytes| bytes == b"\xff\\end"));
}

#[test]
fn a_trace_never_writes_into_another_file() {
    let Some(mut child) = own_process() else {
        let error = TestServer::start().unwrap_err().to_string();
        return assert!(error.contains("something other than a trace"), "{error}");
    };
    let notes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&notes, "notes").unwrap();
    child.env("TMUX_CONTROL_TRACE", notes.path());
    assert_passes(child);
    assert_eq!(fs::read_to_string(notes).unwrap(), "notes");
}

#[test]
fn the_log_holds_no_pane_text_and_no_argument() {
    isolated(|| {
        let log = record_log(log::LevelFilter::Trace);
        on_each_transport(|tmux, client| {
            let events = client.events().unwrap();
            output_until(&events, run_in_window(&client, "echo secret"), b"secret");
            client.call(Command::new("secret")).unwrap_err();
            tmux.builder().attach("secret").unwrap_err();
        });
        let log = log.lock().unwrap();
        assert!(log.contains("attached") && !log.contains("secret"), "{log}");
    });
}

#[test]
fn a_host_that_blocks_signals_does_not_pass_that_on_to_tmux() {
    let blocking = thread::spawn(|| {
        SigSet::all().thread_block().unwrap();
        let tmux = TestServer::start().unwrap();
        let events = tmux.client().events().unwrap();
        // The first needs SIGCHLD in the server, and the second SIGTERM.
        assert_eq!(ask(tmux.client(), "if true 'display -p reaped'"), "reaped");
        ask(tmux.client(), "kill-server");
        next_event(&events, |event| matches!(event, Event::Closed { .. }).then_some(()));
    });
    blocking.join().unwrap();
}

#[test]
fn the_reader_thread_takes_none_of_the_hosts_signals() {
    on_each_transport(|_, client| {
        let (report, masks) = std::sync::mpsc::channel();
        let _listener =
            client.on_output(move |_, _| _ = report.send(SigSet::thread_get_mask())).unwrap();
        run_in_window(&client, "echo hi");
        let mask = masks.recv_timeout(PATIENCE).unwrap().unwrap();
        for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGWINCH, Signal::SIGCHLD] {
            assert!(mask.contains(signal) && !SigSet::thread_get_mask().unwrap().contains(signal));
        }
    });
}

#[test]
fn running_out_of_descriptors_is_an_error_at_every_step_and_harms_no_open_client() {
    isolated(|| {
        let tmux = TestServer::start().unwrap();
        setrlimit(Resource::Nofile, Rlimit { current: Some(64), ..getrlimit(Resource::Nofile) })
            .unwrap();
        for transport in [Transport::Pty, Transport::Pipes] {
            let mut hoard: Vec<_> = std::iter::from_fn(|| File::open("/dev/null").ok()).collect();
            while let Err(error) = tmux.builder().transport(transport).attach("test") {
                assert!(
                    error.kind() == ErrorKind::Io
                        && error.to_string().contains("Too many open files"),
                    "{error:?}"
                );
                assert_eq!(ask(tmux.client(), "display -p works"), "works");
                hoard.pop().unwrap();
            }
        }
    });
}

/// With output still queued for it, tmux keeps a client whose reader has died, and stops reading
/// the panes on its account.
#[test]
fn a_killed_host_leaves_no_client_behind_and_the_server_lives() {
    let Some(mut child) = own_process() else {
        let transport =
            if env::var("PTY").unwrap() == "true" { Transport::Pty } else { Transport::Pipes };
        let client = Client::builder()
            .socket(env::var("SOCKET").unwrap())
            .transport(transport)
            .attach("test")
            .unwrap();
        let stall = |_, _: &[u8]| {
            println!("stalled");
            loop {
                thread::park();
            }
        };
        let _listener = client.on_output(stall).unwrap();
        println!("listening");
        return drop(std::io::stdin().read_line(&mut String::new()));
    };
    for pty in [true, false] {
        let tmux = TestServer::start().unwrap();
        child.env("SOCKET", tmux.socket()).env("PTY", pty.to_string());
        let mut host = child.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(host.stdout.take().unwrap()).lines();
        said.find(|line| {
            ["listening", "stalled"].iter().any(|word| line.as_ref().unwrap().ends_with(word))
        })
        .unwrap()
        .unwrap();
        let events = tmux.client().events().unwrap();
        output_until(&events, run_in_window(tmux.client(), "seq 200000; echo done"), b"done");
        host.kill().unwrap();
        host.wait().unwrap();
        next_event(&events, |event| {
            matches!(
                event,
                Event::Notification { notification: Notification::ClientDetached { .. }, .. }
            )
            .then_some(())
        });
        assert_eq!(ask(tmux.client(), "list-clients -F x"), "x");
    }
}

/// A reply that nobody reads keeps a client alive just as output does.
#[test]
fn a_host_that_exits_in_mid_call_leaves_no_client_behind() {
    let Some(mut child) = own_process() else {
        let builder = Client::builder().socket(env::var("SOCKET").unwrap());
        let client = builder.transport(Transport::Pipes).attach("test").unwrap();
        client.send(Command::script(["list-keys"; 100].join(" ; ")));
        std::process::exit(0);
    };
    let tmux = TestServer::start().unwrap();
    let events = tmux.client().events().unwrap();
    assert!(child.env("SOCKET", tmux.socket()).stdout(Stdio::null()).status().unwrap().success());
    next_event(&events, |event| match event {
        Event::Notification { notification: Notification::ClientDetached { .. }, .. } => Some(()),
        _ => None,
    });
}
