use super::*;

const TYPED: &str = "echo one two DONE\r";

/// How often `word` is in the text, at the worst moment and at the end.
fn count(word: &str, typed: &str, output: &str) -> usize {
    let mut text = Unechoed::default();
    text.typed(typed.as_bytes());
    let counts = output.as_bytes().chunks(1).map(|byte| {
        text.feed(byte);
        text.peek(|text| text.matches(word).count())
    });
    counts.max().unwrap()
}

#[test]
fn each_way_of_echoing_is_discounted_and_the_answer_is_not() {
    let echoes = [
        "echo one two DONE\r\n",
        "echo one two DONE\r\n\x1b[?2004l\r",
        "e\x08echo one t \r\x1b[Kw\rwo DONE\x1b[?2004l\r\r\n",
        "echo \r\x1b[9Cone \x1bM\r\r\n\x1b[4Ctwo DONE\x1bM\r\r\n\x1bM\x1b[34mecho\x1b[m one \
             \x1b[36mtwo DONE\x1bM\r\r\n\x1b[m\r\n\x1b[?2004l",
        "echo one two DONE\r\n\x1b[?2004hhost$ echo one two DONE\r\n\x1b[?2004l\r",
        "echo one two DONE\r\n>>> echo one two DONE\r\n",
        "echo one two DONE\r\nhost# \x1b[Kecho \r\x1b[9Cone two \r\x1b[17CDONE\r\n",
        "echo one two DONE\x1b[?2004l\x1b[17Decho one two \x1b[36mDONE\x1b[m\r\n",
        "",
    ];
    for echo in echoes {
        assert_eq!(count("DONE", TYPED, &format!("{echo}\r\n")), 0, "{echo:?}");
        assert_eq!(count("DONE", TYPED, &format!("{echo}DONE\r\n")), 1, "{echo:?}");
    }
}

#[test]
fn a_program_that_repeats_its_input_is_heard() {
    assert_eq!(count("hello", "hello\r", "hello\r\nhello\r\n"), 1);
    assert_eq!(count("hello", "hello\r", "hello\r\ngot hello\r\n"), 1);
    assert_eq!(count("hello", "hello\r", "got hello\r\n"), 1);
}

#[test]
fn output_that_starts_as_a_line_typed_ahead_does_is_heard() {
    let output = "10-9\r\n1\r\n>>> 100+1\r\n101\r\n";
    assert_eq!(["+", "\n1\n"].map(|word| count(word, "10-9\r100+1\r", output)), [0, 1]);
    assert_eq!(count("ok", "okay\r", "\x1b[32mok\x1b[m\r\n"), 1);
}

#[test]
fn the_same_line_typed_twice_is_answered_twice() {
    let mut text = Unechoed::default();
    for _ in 0..2 {
        text.typed(b"42\r");
        text.feed(b"42\r\n42\r\n>>> ");
    }
    assert_eq!(text.peek(|text| text.matches("42").count()), 2);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_input_hides_text_that_was_not_typed(
        steps in proptest::collection::vec(
            (0..3, "(a|é|b| |> |\r|\n|\x1bM|\x1b\\[\\?2004[hl]){0,6}"),
            0..30,
        )
    ) {
        let mut text = Unechoed::default();
        for (kind, step) in steps {
            match kind {
                0 => text.typed(step.as_bytes()),
                1 => text.shown(&step, step.len() % 2 == 0),
                _ => text.feed(step.as_bytes()),
            }
        }
        text.feed(b"Z");
        assert!(text.peek(|text| text.ends_with('Z')));
    }
}

#[test]
fn an_echo_that_began_before_we_listened_is_followed_from_there() {
    for (shown, mid_row, rest) in
        [("$ echo one t", true, "wo DONE\r\nDONE\r\n"), ("$ echo one two DONE ", false, "DONE")]
    {
        let mut text = Unechoed::default();
        text.typed(TYPED.as_bytes());
        text.shown(shown, mid_row);
        text.feed(rest.as_bytes());
        assert_eq!(text.peek(|text| text.trim().to_owned()), "DONE");
    }
}
