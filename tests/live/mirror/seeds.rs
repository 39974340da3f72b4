//! What a seed carries. A second pane of tmux plays the emulator, since it knows every mode.

use std::fs;

use tmux_control::{Client, Event, MirrorOptions, PaneId, TestServer, Version};

use super::{Front, enter, window};
use crate::support::{ask, dice, next_event, rounds};

const SIZE: (u16, u16) = (20, 6);

/// A pane that has printed exactly these bytes, and prints `later` at the next Enter.
fn pane_after(tmux: &TestServer, bytes: &[u8], later: &[u8]) -> PaneId {
    let folder = tempfile::tempdir_in(tmux.socket().parent().unwrap()).unwrap().keep();
    fs::write(folder.join("1"), bytes).unwrap();
    fs::write(folder.join("2"), later).unwrap();
    let events = tmux.client().events().unwrap();
    let script = format!("cd {}; stty -opost; cat 1; read x; cat 2", folder.display());
    let (pane, mut printed) = (window(tmux.client(), SIZE, &script), 0);
    next_event(&events, |event| {
        if let Event::Output { pane: from, bytes, .. } = event {
            printed += if from == pane { bytes.len() } else { 0 };
        }
        (printed == bytes.len()).then_some(())
    });
    pane
}

fn first_seed(tmux: &TestServer, pane: PaneId, options: MirrorOptions) -> Vec<u8> {
    let mut front = Front::with(tmux.client(), options);
    front.until_seeded(pane);
    front.panes[&pane].runs[0].clone()
}

fn all_that_tmux_tells(client: &Client, pane: PaneId) -> Vec<String> {
    let fields = "history_size cursor_x cursor_y cursor_flag scroll_region_upper \
        scroll_region_lower origin_flag wrap_flag insert_flag keypad_flag keypad_cursor_flag \
        mouse_standard_flag mouse_button_flag mouse_all_flag mouse_sgr_flag mouse_utf8_flag \
        bracket_paste_flag cursor_shape cursor_blinking pane_key_mode pane_tabs alternate_on \
        alternate_saved_x alternate_saved_y";
    let format: String = fields.split(' ').map(|name| format!("{name}=#{{{name}}} ")).collect();
    let captures = ["-eJ -S -", "-e", "-aqeJ", "-PC"].map(|flags| format!("capturep -p {flags}"));
    let told = captures.map(|capture| ask(client, &format!("{capture} -t {pane}")));
    // tmux 3.2a pads lines by how much memory they have.
    let padded = client.version() < Version::new(3, 3);
    let trim = |text: String| {
        text.lines()
            .map(|line| line.trim_end().trim_end_matches("\x1b[39m"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    told.into_iter()
        .map(|text| if padded { trim(text) } else { text })
        .chain([ask(client, &format!("display -p -t {pane} '{format}'"))])
        .collect()
}

#[test]
fn a_terminal_that_is_fed_the_seed_reaches_the_same_state() {
    let lines = "line\r\n".repeat(9);
    let long = "0123456789".repeat(7);
    let states = [
        "a".to_owned(),
        format!("{lines}\x1b[1;31mred\r\nstill red\x1b[4;38;5;99;48;2;1;2;3m!\x1b[m{lines}$ "),
        format!("{long}\r\n{long}\r\n{long}"),
        format!("{long}{long}{long}\x1b[H"),
        format!("\x1b[44m{long}\x1b[m\r\n\x1b[42mgreen\x1b[m\r\n{lines}"),
        format!("{}中文e\u{301}\r\n{lines}{}中\r\n", &long[..19], &long[..19]),
        long[..20].to_owned(),
        format!("{lines}\x1b[7m{}中", &long[..18]),
        format!("\x1b[2;5r\x1b[?6h\x1b[2H{}", &long[..20]),
        "\x1b[2;4r\x1b[?6h\x1b[2;3Hx\x1b[?7l\x1b[4h\x1b[?25l".to_owned(),
        "\x1b[?1h\x1b=\x1b[?1002h\x1b[?1006h\x1b[?2004h\x1b[5 q\x1b[>4;1m".to_owned(),
        "\x1b[?1003h\x1b[?1005h\x1b[3g\x1b[4G\x1bH\x1b[11G\x1bH".to_owned(),
        format!("{lines}\x1b[32m{long}\x1b[m\x1b[?1049h\x1b[3;3H\x1b[33mfull\x1b[?1000h\x1b[3"),
        format!("{lines}main\x1b[?47h\x1b[Hother\x1b"),
        "\x1b(0lqk\r\nx\x1b(B x \x1b[53mover\x1b[m \x1b[4:3;58;5;1mcurly\x1b[m".to_owned(),
        "\x1b]8;;http://a/\x1b\\link\x1b]8;;\x1b\\ back\\slash\\033".to_owned(),
        "%pause %1\r\n%continue %1\r\n%end 1 2 1\r\n%output %1 x\r\n%exit".to_owned(),
    ];
    let tmux = TestServer::start().unwrap();
    ask(tmux.client(), "set -s extended-keys on");
    let panes = states.each_ref().map(|state| pane_after(&tmux, state.as_bytes(), b""));
    let mut front = Front::of(tmux.client());
    for (state, pane) in states.iter().zip(panes) {
        front.until_seeded(pane);
        let seed = [b"\x1b[?47hjunk\x1b[3;4r\x1b[1", &*front.panes[&pane].runs[0]].concat();
        let copy = pane_after(&tmux, &seed, b"");
        let [got, wanted] = [copy, pane].map(|pane| all_that_tmux_tells(tmux.client(), pane));
        for (got, wanted) in got.iter().zip(&wanted) {
            assert_eq!(got, wanted, "after {state:?}, seeded as {}", seed.escape_ascii());
        }
    }
}

#[test]
fn erased_cells_keep_their_colour_where_tmux_reveals_it_and_tabs_their_width() {
    let tmux = TestServer::start().unwrap();
    let pane = pane_after(&tmux, b"a\tb\x1b[44m\x1b[K\x1b[m\r\n\x1b[9G\x1b[41m\x1b[3X\x1b[m", b"");
    let mut front = Front::of(tmux.client());
    front.assert_exact(tmux.client(), &[pane]);
    assert_eq!(front.screen(pane).cell(0, 8).unwrap().contents(), "b");
    let revealed = !(Version::new(3, 3)..Version::new(3, 4)).contains(&tmux.client().version());
    for (y, x, colour) in [(0, 19, 4), (1, 10, 1)] {
        let background = front.screen(pane).cell(y, x).unwrap().bgcolor();
        assert_eq!(background == vt100::Color::Idx(colour), revealed);
    }
}

#[test]
fn a_tab_that_was_overwritten_or_partly_erased_does_not_shift_its_row() {
    let tmux = TestServer::start().unwrap();
    let drawing = "\ta\ré\r\nb\t\x08\x1b[X\x1b[9G0123456789cd\r\ncafé\t\te";
    let pane = pane_after(&tmux, drawing.as_bytes(), b"");
    let mut front = Front::of(tmux.client());
    front.until_shown(pane, "é       a\nb       0123456789cd\ncafé            e");
}

#[test]
fn history_is_cut_to_the_chosen_length() {
    let tmux = TestServer::start().unwrap();
    let lines: String = (1..=30).map(|line| format!("{line}\r\n")).collect();
    let pane = pane_after(&tmux, lines.as_bytes(), b"");
    for (rows, first) in [(0, "26"), (1, "25"), (10, "16"), (usize::MAX, "1")] {
        let copy =
            pane_after(&tmux, &first_seed(&tmux, pane, MirrorOptions::new().history(rows)), b"");
        let all = ask(tmux.client(), &format!("capture-pane -p -S - -t {copy}"));
        assert_eq!((all.lines().next(), all.lines().last()), (Some(first), Some("30")));
    }
}

/// The screen that the first seed and its output give, once `done` has been printed.
fn continued(before: &[u8], later: &[u8]) -> vt100::Parser {
    let tmux = TestServer::start().unwrap();
    let pane = pane_after(&tmux, before, &[later, b"done"].concat());
    let mut front = Front::of(tmux.client());
    front.until_seeded(pane);
    enter(tmux.client(), pane);
    front.until_shown(pane, "done");
    front.assert_exact(tmux.client(), &[pane]);
    let mut terminal = super::front::emulator(SIZE.0, SIZE.1);
    terminal.process(&front.panes[&pane].runs[0]);
    terminal
}

#[test]
fn half_an_escape_sequence_on_the_alternate_screen_is_completed_by_the_output() {
    let terminal =
        continued(b"main\x1b[?1049h\x1b[?1000h\x1b[Hother\x1b[3", b"1m\x1b[?1049l\x1b[31m");
    assert_eq!(terminal.screen().contents(), "maindone");
    assert_eq!(terminal.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::PressRelease);
    let terminal = continued(b"\x1b[3", b"1m");
    assert_eq!(terminal.screen().cell(0, 0).unwrap().fgcolor(), vt100::Color::Idx(1));
}

#[test]
fn after_a_row_filled_to_its_last_column_the_next_character_starts_a_new_row() {
    let terminal = continued(b"0123456789abcdefghij", b"");
    let rows: Vec<_> = terminal.screen().rows(0, SIZE.0).take(2).collect();
    assert_eq!(rows, ["0123456789abcdefghij", "done"]);
}

#[test]
fn what_no_seed_can_carry_is_put_right_by_one_more() {
    let colour = continued(b"\x1b[31m", b"");
    assert_eq!(colour.screen().cell(0, 0).unwrap().fgcolor(), vt100::Color::Default);
    assert_eq!(continued(b"\r\n\x1b7\x1b[4H", b"\x1b8").screen().cursor_position(), (0, 4));
    assert_eq!(continued(b"\xe2\x82", b"\xac").screen().contents(), "done");
}

#[test]
fn a_new_seed_keeps_the_colours_and_modes_that_the_output_has_set() {
    let tmux = TestServer::start().unwrap();
    let pane = pane_after(&tmux, b"a", b"\x1b[?2004h\x1b[1;35mb");
    let mut front = Front::of(tmux.client());
    front.until_seeded(pane);
    enter(tmux.client(), pane);
    front.until(|front| front.seeds(pane) == 2);
    let screen = front.screen(pane);
    assert!(screen.bracketed_paste() && screen.bold() && screen.fgcolor() == vt100::Color::Idx(5));
}

#[test]
fn a_program_gets_one_answer_to_a_query_and_the_emulator_never_sees_it() {
    let tmux = TestServer::start().unwrap();
    let script = r"read x; stty raw; printf 'a\033[c\033[6n\033ktitle\033\\b'; exec cat -v";
    let pane = window(tmux.client(), (40, 4), script);
    let mut front = Front::of(tmux.client());
    front.until_seeded(pane);
    let seed = front.panes[&pane].runs[0].len();
    enter(tmux.client(), pane);
    front.until_shown(pane, "R");
    let output = String::from_utf8_lossy(&front.panes[&pane].runs[0][seed..]).into_owned();
    let output = output.trim_start();
    assert!(output.starts_with("ab^[[?1;2") && output.ends_with(";2R"), "{output:?}");
    assert_eq!(output.matches("^[").count(), 2);
}

#[test]
fn a_change_of_column_mode_clears_the_emulator_as_it_does_tmux() {
    let tmux = TestServer::start().unwrap();
    let pane = window(tmux.client(), (40, 4), r"read x; printf 'old\n\033[?3;4lnew'");
    let mut front = Front::of(tmux.client());
    front.until_seeded(pane);
    enter(tmux.client(), pane);
    front.until_shown(pane, "new");
    assert_eq!(front.text(pane), "new");
    front.assert_exact(tmux.client(), &[pane]);
}

#[test]
fn the_seed_of_a_randomly_drawn_screen_gives_the_same_cells_soak() {
    const STROKES: &str = "word|a longer run of words|中文|é| |\t|\r\n|\r\n|\n|\r|\x08|\x1bM|\x1b[K|\
        \x1b[1K|\x1b[J|\x1b[2X|\x1b[L|\x1b[M|\x1b[H|\x1b[3;18H|\x1b[6;9H|\x1b[2;5r|\x1b[r|\x1b[m|\
        \x1b[m|\x1b[1;32m|\x1b[7m|\x1b[44m|\x1b[4m|\x1b[?1049h|\x1b[?1049l|\x1b(0|\x1b(B";
    let mut dice = dice(6);
    for _ in 0..rounds(1, 20) {
        let tmux = TestServer::start().unwrap();
        // From 3.6 a capture does not tell how wide a damaged tab is.
        let keeps_tabs = tmux.client().version() >= Version::new(3, 6);
        let strokes: Vec<_> = STROKES.split('|').filter(|it| !keeps_tabs || *it != "\t").collect();
        let mut draw = || (0..40).map(|_| strokes[dice(strokes.len() as u64) as usize]).collect();
        let drawings: [String; 20] = std::array::from_fn(|_| draw());
        let panes = drawings.each_ref().map(|drawing| pane_after(&tmux, drawing.as_bytes(), b""));
        let mut front = Front::of(tmux.client());
        for (drawing, pane) in drawings.iter().zip(panes) {
            front.until_seeded(pane);
            let seed = &front.panes[&pane].runs[0];
            let [got, wanted] = [pane_after(&tmux, seed, b""), pane].map(|pane| {
                let screen = tmux.client().pane(pane).screen().unwrap();
                let cells = (0..SIZE.1).flat_map(|y| (0..SIZE.0).map(move |x| (x, y)));
                let styles: Vec<_> =
                    cells.map(|(x, y)| screen.cell(x, y).unwrap().style()).collect();
                let main = ask(tmux.client(), &format!("capturep -paq -t {pane}"));
                let history = ask(tmux.client(), &format!("capturep -p -S - -t {pane}"));
                (
                    screen.text(),
                    main.replace(['\t', ' '], ""),
                    history.replace(['\t', ' ', '\n'], ""),
                    styles,
                )
            });
            let context = format!("after {drawing:?}, seeded as {}", seed.escape_ascii());
            assert_eq!((&got.0, &got.1, &got.2), (&wanted.0, &wanted.1, &wanted.2), "{context}");
            let differs = got.3.iter().zip(&wanted.3).position(|(got, wanted)| got != wanted);
            assert_eq!(differs, None, "{context}");
        }
    }
}
