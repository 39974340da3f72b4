//! Many requests, long lines and large replies. `scripts/soak` runs them at full size.

use tmux_control::protocol::MAX_LINE;
use tmux_control::{Command, ErrorKind, TestServer, Transport};

use crate::support::*;

#[test]
fn soak_a_long_pipeline_is_answered_in_order() {
    on_each_transport(|_, client| {
        let client = client.with_timeout(10 * PATIENCE);
        let send = |number| client.send(Command::script(format!("display -p {number}")));
        let pipeline: Vec<_> = (0..rounds(2_000, 100_000)).map(send).collect();
        for (number, pending) in pipeline.into_iter().enumerate() {
            assert_eq!(pending.wait().unwrap().text(), format!("{number}\n"));
        }
    });
}

#[test]
fn soak_a_line_of_many_commands_gets_a_block_for_each() {
    on_each_transport(|_, client| {
        let numbers = 0..rounds(500, 12_000);
        let line: Vec<_> = numbers.clone().map(|number| format!("display -p {number}")).collect();
        let reply = client.with_timeout(PATIENCE).call(Command::script(line.join(" ; "))).unwrap();
        assert!(reply.blocks().eq(numbers.map(|number| format!("{number}\n").into_bytes())));
    });
}

#[test]
fn soak_a_large_reply_arrives_whole() {
    let tmux = TestServer::start().unwrap();
    let client = tmux.builder().transport(Transport::Pipes).timeout(10 * PATIENCE);
    let (client, file) = (client.attach("test").unwrap(), tmux.socket().with_file_name("text"));
    let megabyte = format!("%end 1 2 1\n{}", format!("{}\n", "x".repeat(999)).repeat(1000));
    std::fs::write(&file, megabyte.trim_end()).unwrap();
    client.call(Command::new("load-buffer").arg(file)).unwrap();
    let count = rounds(2, 200);
    let reply = client.call(Command::script(vec!["show-buffer"; count].join(" ; "))).unwrap();
    assert!(reply.blocks().eq(std::iter::repeat_n(megabyte.as_bytes(), count)));
}

/// A real tmux would need gigabytes to write such a line.
#[test]
fn an_endless_line_closes_the_connection_and_names_the_limit() {
    use std::io::{Read, repeat, sink};

    let endless = repeat(b'x').take(4 * MAX_LINE as u64);
    let builder = tmux_control::Client::builder().timeout(PATIENCE);
    let error = builder.connect(endless, sink()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Disconnected);
    assert_eq!(error.to_string(), "tmux sent a line of more than 64 MiB");
}

/// At full size, each stream is twice as long as the cap.
#[cfg(target_os = "linux")]
#[test]
fn soak_input_past_each_limit_is_refused_under_a_memory_cap() {
    use rustix::process::{Resource, Rlimit, Signal, kill_process, setrlimit};
    use tmux_control::Layout;
    use tmux_control::protocol::{Exchange, Incoming, Parser, Request};

    const CAP: usize = 1536 << 20;
    isolated(|| {
        let tmux = TestServer::start().unwrap();
        let server = process(tmux.client(), "#{pid}");
        setrlimit(Resource::Data, Rlimit { current: Some(CAP as u64), maximum: None }).unwrap();
        let line = [vec![b'x'; 4 << 20], b"\n".to_vec()].concat();
        let (word, pieces) = (line.trim_ascii_end(), 0..2 * CAP / line.len());

        let mut parser = Parser::new();
        let endless_line = pieces.clone().find_map(|_| parser.feed(word, |_| {}).err());

        let (mut exchange, mut endless_reply) = (Exchange::new(), None);
        exchange.send((), Request::new("wait-for x").unwrap());
        let sentinel = exchange.transmit().split_off("wait-for x\n".len());
        let end =
            [b"%end 1 2 1\n%begin 1 3 1\nparse error: unknown command: ", &sentinel[..]].concat();
        let body = pieces.clone().take(rounds(70, usize::MAX)).map(|_| &line[..]);
        for bytes in [&b"%begin 1 2 1\n"[..]].into_iter().chain(body).chain([&end[..]]) {
            let fed = exchange.feed(bytes, |incoming| {
                if let Incoming::Reply { result, .. } = incoming {
                    endless_reply = result.err();
                }
            });
            fed.unwrap();
        }

        let deep_layout = format!("0000,{}", "1x1,0,0{".repeat(1 << 20)).parse::<Layout>().err();

        kill_process(server, Signal::STOP).unwrap();
        let comment = Command::script([b"#", word].concat());
        let send = || futures_lite::future::poll_once(tmux.client().send(comment.clone()));
        let endless_queue =
            pieces.clone().find_map(|_| futures_lite::future::block_on(send())?.err());

        let refusals = [endless_line, endless_reply, deep_layout, endless_queue];
        assert_eq!(refusals.map(|error| error.unwrap().kind()), [ErrorKind::TooLarge; 4]);
    });
}
