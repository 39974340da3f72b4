use tmux_control::protocol::{Exchange, Incoming, MAX_REPLY, Request};

/// The block with which tmux would answer each sentinel that is ready to go.
pub fn sentinels<T>(exchange: &mut Exchange<T>) -> Vec<String> {
    let written = String::from_utf8(exchange.transmit()).unwrap();
    let block =
        |name| format!("%begin 9 99 1\nparse error: unknown command: {name}\n%error 9 99 1\n");
    written.lines().filter(|line| line.starts_with("zz")).map(block).collect()
}

fn describe(incoming: Incoming<'_, &str>) -> String {
    match incoming {
        Incoming::Reply { token, result: Ok(reply) } => format!("{token}: {}", reply.text()),
        Incoming::Reply { token, result: Err(error) } => {
            format!("{token} fails: {:?}", error.kind())
        }
        Incoming::Output { pane, bytes, .. } => format!("{pane} {}", bytes.escape_ascii()),
        other => format!("{other:?}"),
    }
}

/// What `answer` to `line` comes to. It must be the same for every way of cutting the stream, and
/// must leave the next request unharmed.
#[track_caller]
fn outcome(line: &str, answer: &str) -> Vec<String> {
    let mut outcomes = [1, 2, 7, 4096].map(|size| {
        let mut exchange = Exchange::new();
        exchange.send("it", Request::new(line).unwrap());
        exchange.send("next", Request::new("list-panes").unwrap());
        let [first, second] = &sentinels(&mut exchange)[..] else { panic!("one sentinel each") };
        let stream = format!("{answer}{first}%begin 9 100 1\nmine\n%end 9 100 1\n{second}");
        let mut seen = Vec::new();
        for chunk in stream.as_bytes().chunks(size) {
            assert_eq!(
                exchange.feed(chunk, |incoming| seen.push(describe(incoming))).unwrap(),
                None
            );
        }
        assert_eq!(seen.pop().unwrap(), "next: mine\n");
        seen
    });
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
    std::mem::take(&mut outcomes[0])
}

#[test]
fn the_last_terminator_is_the_true_one() {
    let body = "%end 1 2 1\n%output %9 fake\n%exit\n\x1b\\\n%begin 1 3 1\n%error 1 2 1\n";
    let answer = format!("%begin 1 2 1\n{body}%end 1 2 1\n%output %1 real\n");
    assert_eq!(outcome("capture-pane -p", &answer), ["%1 real".into(), format!("it: {body}")]);
}

#[test]
fn a_later_block_can_show_the_terminator_of_an_earlier_one() {
    let answer =
        "%begin 1 2 1\na\n%end 1 2 1\n%begin 1 3 1\n%end 1 2 1\n%output %9 fake\n%end 1 3 1\n";
    assert_eq!(
        outcome("display -p a ; capture-pane -p", answer),
        ["it: a\n%end 1 2 1\n%output %9 fake\n"]
    );
}

#[test]
fn a_stream_with_two_readings_is_an_error_and_never_a_guess() {
    let twice = "%end 1 2 1\n%output %9 fake\n%begin 1 3 1\n";
    let answer = format!("%begin 1 2 1\n{twice}{twice}%end 1 3 1\n");
    assert_eq!(outcome("capture-pane -p ; capture-pane -p", &answer), ["it fails: Protocol"]);
}

#[test]
fn a_block_that_was_cut_short_while_events_flowed_is_an_error() {
    for forged in ["%end 1 2 1\n", "%end 1 2 1\n%begin 1 3 1\n"] {
        let seen = outcome("source-file x", &format!("%begin 1 2 1\n{forged}%end 1 2 1\n"));
        assert_eq!(seen.last().unwrap(), "it fails: Protocol");
    }
}

#[test]
fn a_block_whose_first_line_was_spoilt_is_an_error_and_not_an_empty_reply() {
    for spoilt in ["%output %1 cut%begin 1 2 1\n", "%beg%exit\nin 1 2 1\n"] {
        let answer = format!("{spoilt}a\n%end 1 2 1\n");
        assert_eq!(outcome("display -p a", &answer).last().unwrap(), "it fails: Protocol");
    }
}

#[test]
fn hooks_blocks_and_text_are_kept_out_of_a_reply() {
    let answer = "%begin 1 2 1\n%end 1 2 1\n%begin 1 3 0\nhook\n%end 1 3 0\nlate\n%begin 1 4 1\nb\n%end 1 4 1\n";
    assert_eq!(outcome("a ; b", answer), ["Unrequested(5 bytes)", "Unknown(4 bytes)", "it: b\n"]);
}

#[test]
fn a_pause_inside_its_own_block_is_a_notification() {
    let answer = "%begin 1 2 1\n%pause %0\n%end 1 2 1\n";
    assert_eq!(outcome("refresh-client -A '%0:pause'", answer), ["Paused(%0)", "it: "]);
    assert_eq!(outcome("capture-pane -p", answer), ["it: %pause %0\n"]);
}

#[test]
fn a_message_inside_its_own_block_is_a_notification() {
    let answer = "%begin 1 2 1\n%message hello\n%end 1 2 1\n";
    assert_eq!(outcome("display-message hello", answer), ["Message", "it: "]);
    assert_eq!(outcome("display-message -p '#T'", answer), ["it: %message hello\n"]);
}

#[test]
fn a_reply_past_the_limit_fails_alone() {
    let (mut exchange, mut seen) = (Exchange::new(), Vec::new());
    exchange.send("it", Request::new("capture-pane -p").unwrap());
    let end = format!("%end 1 2 1\n{}", sentinels(&mut exchange)[0]);
    let line = "x".repeat((16 << 20) - 1) + "\n";
    let body = std::iter::repeat_n(line.as_str(), MAX_REPLY / line.len() + 1);
    for piece in ["%begin 1 2 1\n"].into_iter().chain(body).chain([&*end, "%output %1 on\n"]) {
        exchange.feed(piece.as_bytes(), |incoming| seen.push(describe(incoming))).unwrap();
    }
    assert_eq!(seen, ["it fails: TooLarge", "%1 on"]);
}

#[test]
fn the_bytes_after_control_mode_are_handed_back() {
    let endings = [
        "%exit\r\n",
        "%output %1 cut%exit\r\n short\r\n",
        "%output %1 cut%exit\r\n%output %1 more",
        "%begin 1 2 1\r\nhalf%exit server exited unexpectedly\r\n",
    ];
    for (ending, size) in endings.iter().flat_map(|ending| [(ending, 1), (ending, 4096)]) {
        let (mut exchange, mut after) = (Exchange::<()>::new(), Vec::new());
        for chunk in format!("\x1bP1000p{ending}\x1b\\$ ls\r\n\x1b\\").as_bytes().chunks(size) {
            after.extend_from_slice(exchange.feed(chunk, |_| {}).unwrap().unwrap_or_default());
        }
        assert_eq!(after, b"$ ls\r\n\x1b\\", "{ending:?}");
    }
}

#[test]
fn control_mode_can_end_while_a_hook_holds_up_a_reply() {
    let (mut exchange, mut seen) = (Exchange::new(), Vec::new());
    exchange.send("it", Request::new("list-panes").unwrap());
    exchange.transmit();
    let stream = b"%begin 1 2 1\r\n%end 1 2 1\r\n%output %1 last\r\n%exit\r\n\x1b\\$ ";
    let after = exchange.feed(stream, |incoming| seen.push(describe(incoming))).unwrap();
    assert_eq!(after, Some(&b"$ "[..]));
    assert_eq!(seen, ["%1 last", "Exit()", "it fails: Disconnected"]);
}

#[test]
fn closing_says_which_requests_may_have_run() {
    let (mut exchange, mut fates) = (Exchange::new(), Vec::new());
    exchange.send("sent", Request::new("a").unwrap());
    exchange.transmit();
    exchange.send("unsent", Request::new("b").unwrap());
    exchange.close(|incoming| {
        if let Incoming::Reply { token, result } = incoming {
            fates.push((token, result.unwrap_err().may_have_run()));
        }
    });
    assert_eq!(fates, [("sent", true), ("unsent", false)]);
    assert_eq!(exchange.transmit(), b"");
}
