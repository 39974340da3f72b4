//! What the live tests share.

use std::sync::Mutex;
use std::time::Duration;

use tmux_control::{Client, Command, Event, Events, PaneId, TestServer, Transport};

/// Longer than anything takes, even on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The full count under `scripts/soak`, and the short one otherwise.
pub fn rounds(short: usize, full: usize) -> usize {
    if std::env::var_os("TMUX_CONTROL_SOAK").is_some() { full } else { short }
}

/// Runs a test once for each transport, each time on a new server.
pub fn on_each_transport(test: impl Fn(&TestServer, Client)) {
    for transport in [Transport::Pty, Transport::Pipes] {
        eprintln!("on {transport:?}");
        let tmux = TestServer::start().unwrap();
        test(&tmux, tmux.builder().transport(transport).attach("test").unwrap());
    }
}

/// What a line in tmux's own syntax printed, without the last line end.
#[track_caller]
pub fn ask(client: &Client, line: &str) -> String {
    let text = client.call(Command::script(line)).unwrap().text().into_owned();
    text.strip_suffix('\n').unwrap_or(&text).to_owned()
}

/// Runs a `sh` script in a new window of the attached session. The pane outlives the script.
pub fn run_in_window(client: &Client, script: &str) -> PaneId {
    let words = ["-d", "-P", "-F", "#{pane_id}", "sh", "-c", &format!("{script}\nexec cat")];
    client.call(Command::new("new-window").args(words)).unwrap().text().trim().parse().unwrap()
}

/// The first event for which `pick` gives something.
#[track_caller]
pub fn next_event<T>(events: &Events, mut pick: impl FnMut(Event) -> Option<T>) -> T {
    loop {
        if let Some(picked) = pick(events.recv_timeout(PATIENCE).unwrap()) {
            return picked;
        }
    }
}

/// A pane's output, up to and including the event in which `end` appears.
#[track_caller]
pub fn output_until(events: &Events, wanted: PaneId, end: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    next_event(events, |event| match event {
        Event::Output { pane, bytes, .. } if pane == wanted => {
            let unsearched = output.len().saturating_sub(end.len());
            output.extend(bytes);
            output[unsearched..].windows(end.len()).any(|window| window == end).then_some(())
        }
        _ => None,
    });
    output
}

/// A process of the test's own, by the format that gives its id.
pub fn process(client: &Client, format: &str) -> rustix::process::Pid {
    let id = ask(client, &format!("display-message -p '{format}'"));
    rustix::process::Pid::from_raw(id.parse().unwrap()).unwrap()
}

/// The tmux under test.
pub fn tmux_program() -> std::ffi::OsString {
    std::env::var_os("TMUX_CONTROL_BIN").unwrap_or("tmux".into())
}

/// Runs the current test again in a process of its own, for what is global to a process.
///
/// `None` in that process, where the test should do its work.
pub fn own_process() -> Option<std::process::Command> {
    const MARK: &str = "TMUX_CONTROL_TEST_CHILD";
    std::env::var_os(MARK).is_none().then(|| {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        child.args([
            "--exact",
            "--include-ignored",
            "--nocapture",
            std::thread::current().name().unwrap(),
        ]);
        child.env(MARK, "1");
        child
    })
}

/// Runs `test` in a process of its own.
#[track_caller]
pub fn isolated(test: impl FnOnce()) {
    own_process().map_or_else(test, assert_passes);
}

#[track_caller]
pub fn assert_passes(mut child: std::process::Command) {
    let output = child.stderr(std::process::Stdio::inherit()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}

/// Keeps all that is logged from now on, a line for each record. For an [`isolated`] test.
pub fn record_log(level: log::LevelFilter) -> &'static Mutex<String> {
    struct Recorder(Mutex<String>);
    impl log::Log for Recorder {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }
        fn log(&self, record: &log::Record<'_>) {
            *self.0.lock().unwrap() += &format!("{}\n", record.args());
        }
        fn flush(&self) {}
    }
    static LOG: Recorder = Recorder(Mutex::new(String::new()));
    log::set_logger(&LOG).unwrap();
    log::set_max_level(level);
    &LOG.0
}

/// A small seeded generator: a number below `bound` on each call.
pub fn dice(seed: u64) -> impl FnMut(u64) -> u64 {
    let mut state = seed;
    move |bound| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % bound
    }
}
