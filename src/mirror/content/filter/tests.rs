use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The end of the seed, the output, and whether another seed is needed.
fn run(unfinished: &[u8], chunks: &[&[u8]]) -> (Vec<u8>, Vec<u8>, bool) {
    let (mut seed, mut out) = (Vec::new(), Vec::new());
    let mut filter = Filter::resume(Unrevealed::default(), unfinished, &mut seed);
    chunks.iter().for_each(|chunk| filter.feed(chunk, Instant::now(), &mut out));
    (seed, out, filter.unrevealed.doubt)
}

fn passed(input: &str) -> String {
    let whole = run(b"", &[input.as_bytes()]).1;
    assert_eq!(run(b"", &input.as_bytes().chunks(1).collect::<Vec<_>>()).1, whole);
    String::from_utf8(whole).unwrap()
}

#[test]
fn what_draws_passes_unchanged() {
    let drawing = "é\r\n\x07\x1b[1;38:2::1:2:3m\x1b[?1049h\x1b7\x1b(0\x1b[2 q\x1b[>4;1m\x1b[22;0t\
                   \x1b]0;?\x07\x1b]8;;http://a/?\x1b\\\x1b[5;6H\x1bM";
    assert_eq!(passed(drawing), drawing);
}

#[test]
fn queries_and_what_tmux_keeps_to_itself_are_taken_out() {
    let hidden = "[c [0c [>c [=c Z [5n [6n [?6n [?996n [>q [?2026$p [4$p [18t [8;1;1t [?1;1S [?u \
                  [>1u [?4m ]11;?\x07 ]4;1;?\x1b\\ ]52;c;?\x07 P$qm\x1b\\ P+q544e\x1b\\ \
                  ktitle\x1b\\ _title\x1b\\ Ptmux;\x1b\x1b]0;x\x07\x1b\x1b\\\x1b\\ [1;2\x18 \
                  [?2048h [?2031h [?69h [12l [20h [>4h ]1337;ReportCellSize\x07 \
                  ]1337;File=inline=1:AAAA\x07 ]21;foreground=?\x07 ]66;s=2;big\x07";
    for sequence in hidden.split(' ') {
        assert_eq!(passed(&format!("a\x1b{sequence}b")), "ab", "{sequence:?}");
    }
}

#[test]
fn of_several_modes_in_one_sequence_only_those_of_tmux_pass() {
    assert_eq!(passed("\x1b[?1000;1015;1006h\x1b[4;20l"), "\x1b[?1000h\x1b[?1006h\x1b[4l");
    assert_eq!(run(b"\x1b[?69;2", &[b"5l"]).1, b"\x18\x1b[?25l");
}

#[test]
fn a_control_character_inside_a_sequence_acts_at_once() {
    assert_eq!(passed("\x1b[6\rn\x1b[3\n1m"), "\r\n\x1b[31m");
}

#[test]
fn a_seed_ends_with_the_unfinished_sequence_and_the_output_completes_or_cancels_it() {
    assert_eq!(run(b"\x1b[\n3", &[b"1mx"]), (b"\x1b[3".into(), b"1mx".into(), false));
    assert_eq!(run(b"\x1b[6", &[b"nx"]), (b"\x1b[6".into(), b"\x18x".into(), false));
    assert_eq!(run(b"\x1b", &[b"kname\x1b\\x"]), (b"\x1b".into(), b"\x18x".into(), false));
    assert_eq!(run(b"\x1b]0;a", &[b"b\x07"]).1, b"\x1b]0;ab\x07");
}

#[test]
fn output_that_relies_on_what_the_seed_lacked_asks_for_another() {
    assert_eq!(run(b"", &[b"\x82", b"\xacx"]), (Vec::new(), b"x".into(), true));
    assert!(run(b"", &[b"\x1b8"]).2);
    assert!(run(b"", &[b"\x1b[?1049l"]).2);
    assert!(!run(b"", &[b"\x1b7\x1b8\x1b[?1049h\x1b[?1049l"]).2);
}

#[test]
fn a_string_that_never_ends_is_given_up_when_tmux_gives_it_up() {
    let (mut filter, mut out, start) = (Filter::default(), Vec::new(), Instant::now());
    filter.feed(b"\x1bPqjunk", start, &mut out);
    filter.feed(b"more", start + STRING_TIMEOUT / 2, &mut out);
    filter.feed(b"prompt", start + STRING_TIMEOUT, &mut out);
    assert_eq!(out, b"prompt");
    assert!(filter.unrevealed.doubt);
}

#[test]
fn an_endless_string_takes_bounded_memory() {
    let (mut filter, mut out) = (Filter::default(), Vec::new());
    filter.feed(&[b"\x1b]0;", &*vec![b'x'; 2 * MAX_SEQUENCE]].concat(), Instant::now(), &mut out);
    assert_eq!(filter.sequence.len(), MAX_SEQUENCE);
    filter.feed(b"\x07a", Instant::now(), &mut out);
    assert_eq!(out, b"a");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn any_split_of_any_bytes_gives_the_same_output(
        input in prop::collection::vec(prop::sample::select(&b"\x1b\x1b[]\\Pk?;6nm\x07\x18\n \xe2"[..]), 0..60),
        size in 1..9usize,
    ) {
        let chunks: Vec<_> = input.chunks(size).collect();
        prop_assert_eq!(run(b"", &chunks), run(b"", &[&input]));
    }
}
