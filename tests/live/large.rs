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
