use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::string::bytes_regex;
use tmux_control::protocol::{Exchange, Frame, Incoming, MAX_LINE, Parser, Request};
use tmux_control::{ErrorKind, Notification, PaneId, SessionId, WindowId};

use crate::{frames, seeded};

/// Streams that come close to the protocol, and often miss it.
fn nearly_protocol() -> impl Strategy<Value = Vec<u8>> {
    let line = r"(?s-u)%(begin|end|error) 1 [12] [01]|%output %[0-9]{0,11} (\\[0-7]{1,3}|.){0,90}|%extended-output %1 [0-9]? :? ?.{0,5}|%(exit|pause|layout-change @1|subscription-changed|window-add) ?.{0,9}|\x1bP1000p|\x1b\\|.{0,20}";
    bytes_regex(&format!(r"(({line})(\n|\n|\r\n|)){{0,30}}")).unwrap()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_split_of_a_stream_gives_the_same_frames(stream in nearly_protocol(), size in 1..200usize) {
        prop_assert_eq!(frames(stream.chunks(size)), frames([&stream[..]]));
    }

    #[test]
    fn escaped_output_comes_back_exactly(bytes in vec(any::<u8>(), 0..600), end in "\r?\n") {
        let escape = |&byte: &u8| match byte {
            ..b' ' | b'\\' => format!("\\{byte:03o}").into_bytes(),
            _ => vec![byte],
        };
        let line = [b"%output %3 ".to_vec(), bytes.iter().flat_map(escape).collect(), end.into()].concat();
        prop_assert_eq!(frames([&line[..]]), [format!("Output %3 {}", bytes.escape_ascii())]);
    }

    #[test]
    fn arbitrary_bytes_never_panic_and_resolve_each_request_once(
        stream in prop_oneof![nearly_protocol(), vec(any::<u8>(), 0..400)],
        line in "capture-pane|run-shell x",
    ) {
        let (mut exchange, mut outcomes) = (Exchange::new(), 0);
        exchange.send((), Request::new(line).unwrap());
        let sentinel = crate::exchange::sentinels(&mut exchange).remove(0);
        let mut count = |incoming: Incoming<'_, ()>| {
            outcomes += usize::from(matches!(incoming, Incoming::Reply { .. }));
        };
        for bytes in [&stream[..], b"\n", sentinel.as_bytes()] {
            exchange.feed(bytes, &mut count).unwrap();
        }
        prop_assert_eq!(outcomes, 1);
    }
}

#[test]
fn every_notification_is_typed() {
    use Notification::*;
    let (session, window, pane) = (SessionId::new(1), WindowId::new(2), PaneId::new(3));
    let (name, client) = (|| "a b".to_owned(), || "/dev/pts/4".to_owned());
    let layout = || Box::new("b25d,80x24,0,0,0".parse().unwrap());
    let subscription = |window, index, pane, value: &str| SubscriptionChanged {
        name: "n".into(),
        session,
        window,
        index,
        pane,
        value: value.into(),
    };
    let cases = [
        ("%session-changed $1 a b", SessionChanged { session, name: name() }),
        (
            "%client-session-changed /dev/pts/4 $1 a b",
            ClientSessionChanged { client: client(), session, name: name() },
        ),
        ("%client-detached /dev/pts/4", ClientDetached { client: client() }),
        ("%sessions-changed", SessionsChanged),
        ("%session-renamed $1 ", SessionRenamed { session, name: String::new() }),
        ("%session-window-changed $1 @2", SessionWindowChanged { session, window }),
        ("%window-add @2", WindowAdded { window, linked: true }),
        ("%unlinked-window-add @2", WindowAdded { window, linked: false }),
        ("%window-close @2", WindowClosed { window, linked: true }),
        ("%unlinked-window-close @2", WindowClosed { window, linked: false }),
        ("%window-renamed @2 a b", WindowRenamed { window, name: name(), linked: true }),
        ("%unlinked-window-renamed @2 a b", WindowRenamed { window, name: name(), linked: false }),
        ("%window-pane-changed @2 %3", WindowPaneChanged { window, pane }),
        (
            "%layout-change @2 b25d,80x24,0,0,0 b25d,80x24,0,0,0 *Z",
            LayoutChanged { window, layout: layout(), visible: layout(), flags: "*Z".into() },
        ),
        ("%pane-mode-changed %3", PaneModeChanged { pane }),
        ("%pause %3", Paused { pane }),
        ("%continue %3", Continued { pane }),
        ("%subscription-changed n $1 - - - : ", subscription(None, None, None, "")),
        (
            "%subscription-changed n $1 @2 7 %3 : a : b",
            subscription(Some(window), Some(7), Some(pane), "a : b"),
        ),
        ("%paste-buffer-changed a b", PasteBufferChanged { name: name() }),
        ("%paste-buffer-deleted a b", PasteBufferDeleted { name: name() }),
        ("%message a b", Message { text: name() }),
        ("%config-error a b", ConfigError { text: name() }),
    ];
    for (line, expected) in cases {
        let mut seen = 0;
        let check = |frame: Frame<'_>| {
            assert_eq!(frame, Frame::Notification(expected.clone()), "{line}");
            assert!(!format!("{frame:?}").contains("a b"));
            seen += 1;
        };
        Parser::new().feed(format!("{line}\r\n").as_bytes(), check).unwrap();
        assert_eq!(seen, 1);
    }
}

#[test]
fn an_unknown_or_malformed_line_is_text_and_parsing_goes_on() {
    let odd = [
        "%from-the-future 1",
        "%window-add 2",
        "%output %x y",
        "%output %1",
        "%end 1 2 1",
        "%begin 1 2",
        "%exiting",
        "",
    ];
    for line in odd {
        let stream = format!("{line}\n%output %1 ok\n");
        assert_eq!(frames([stream.as_bytes()]), [format!("Text {line}"), "Output %1 ok".into()]);
    }
}

#[test]
fn extended_output_has_its_age() {
    let mut heard = Vec::new();
    let note = |frame: Frame<'_>| {
        if let Frame::Output { bytes, age, .. } = frame {
            heard.push((bytes.to_vec(), age));
        }
    };
    Parser::new().feed(b"%extended-output %1 250 later : a : b\\012\n", note).unwrap();
    assert_eq!(heard, [(b"a : b\n".to_vec(), Some(Duration::from_millis(250)))]);
}

#[test]
fn a_body_loses_exactly_the_cr_that_the_pty_added() {
    let on_a_pty = frames([&b"%begin 1 2 1\r\na\r\r\nb\r\n%end 1 2 1\r\n"[..]]);
    assert_eq!(on_a_pty, frames([&b"%begin 1 2 1\na\r\nb\n%end 1 2 1\n"[..]]));
    assert_eq!(on_a_pty[1], r"Body a\r\nb\n");
}

#[test]
fn an_endless_line_is_refused_at_the_limit() {
    let (mut parser, piece) = (Parser::new(), vec![b'x'; MAX_LINE / 4]);
    let outcomes = [(); 5]
        .map(|()| parser.feed(&piece, |_| panic!("no line has ended")).map_err(|e| e.kind()));
    assert_eq!(outcomes, [Ok(()), Ok(()), Ok(()), Ok(()), Err(ErrorKind::TooLarge)]);
}

#[test]
fn output_is_parsed_without_allocating() {
    let stream = "%output %1 a\n%output %22 \\033[1mbold\\015\\012\r\n%extended-output %3 0 : x\n"
        .repeat(500);
    let (mut parser, mut events) = (Parser::new(), 0);
    let mut feed = || {
        stream.as_bytes().chunks(100).for_each(|chunk| parser.feed(chunk, |_| events += 1).unwrap())
    };
    feed();
    assert_eq!(allocation_counter::measure(feed).count_total, 0);
    assert_eq!(events, 3000);
}
