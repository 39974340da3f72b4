use tmux_control::{Color, Program, Screen, TestServer};

fn drawn(tmux: &TestServer, format: &str) -> Screen {
    let program = tmux.spawn(Program::new("printf").args([format]).size(20, 4)).unwrap();
    assert!(program.wait_exit().unwrap().success());
    program.screen().unwrap()
}

#[test]
fn cells_have_their_colours_and_attributes() {
    let tmux = TestServer::start().unwrap();
    let screen =
        drawn(&tmux, r"\033[1;3;4;91;48;5;200ma\nb\033[0;7;38;2;1;2;3mc\033[0;44m \033[m\033[?25l");
    let style = |column, row| screen.cell(column, row).unwrap().style();
    assert!(style(0, 0).bold && style(0, 0).italic && style(0, 0).underline);
    assert_eq!(
        (style(0, 0).foreground, style(0, 0).background),
        (Color::Indexed(9), Color::Indexed(200))
    );
    assert_eq!(style(0, 1), style(0, 0));
    assert!(style(1, 1).reverse && !style(1, 1).bold);
    assert_eq!(
        (style(1, 1).foreground, style(2, 1).background),
        (Color::Rgb(1, 2, 3), Color::Indexed(4))
    );
    assert_eq!(style(3, 1), Default::default());
    assert_eq!((screen.size(), screen.cursor(), screen.cursor_visible()), ((20, 4), (3, 1), false));
}

#[test]
fn a_wide_character_takes_two_cells_and_a_combining_one_takes_none() {
    let tmux = TestServer::start().unwrap();
    let screen = drawn(&tmux, "中e\u{301}x");
    let cells = [0, 1, 2, 3].map(|column| screen.cell(column, 0).unwrap());
    let cells = cells.map(|cell| (cell.text(), cell.width()));
    assert_eq!(cells, [("中", 2), ("", 0), ("e\u{301}", 1), ("x", 1)]);
}

#[test]
fn columns_agree_with_tmuxs_own_cursor() {
    let tmux = TestServer::start().unwrap();
    let samples = [
        "😀",
        "❤\u{fe0f}",
        "👍🏽",
        "🇫🇷",
        "🇫🇷🇩🇪",
        "👨\u{200d}👩\u{200d}👧",
        "한",
        "ที่",
        "कि",
        "a\tb\t",
    ];
    let misplaced = samples.into_iter().filter_map(|sample| {
        let screen = drawn(&tmux, &format!("{sample}|"));
        let found = screen.find("|");
        (found != Some((screen.cursor().0 - 1, 0))).then_some((sample, found, screen.cursor()))
    });
    assert_eq!(misplaced.collect::<Vec<_>>(), []);
}

#[test]
fn the_text_is_the_same_on_every_version() {
    let tmux = TestServer::start().unwrap();
    let screen =
        drawn(&tmux, r"a\tb  \n\033(0lqk\033(B \033]8;;x\007link\033]8;;\007\n%%end 1 1 1");
    assert_eq!(screen.to_string(), "a       b\n┌─┐ link\n%end 1 1 1");
}

#[test]
fn text_is_found_across_a_wrap_that_a_wide_character_makes_early() {
    let tmux = TestServer::start().unwrap();
    assert_eq!(drawn(&tmux, "%17s世界世界").find("世界世界"), Some((17, 0)));
    assert_eq!(drawn(&tmux, "%18sa 世界").find("a 世界"), Some((18, 0)));
}
