//! Tests a real editor and a real REPL, with no sleep. It needs `vi` and `python3`.
//!
//!     cargo run --example testing

use tmux_control::{Delivery, Key, Program, Result, TestServer, Until};

fn main() -> Result<()> {
    let tmux = TestServer::start()?;
    editor(&tmux)?;
    repl(&tmux)
}

fn editor(tmux: &TestServer) -> Result<()> {
    let vi = Program::new("vi").args(["-u", "NONE", "note.txt"]).dir(tmux.home()).size(60, 8);
    let vi = tmux.spawn(vi)?;
    vi.wait_for("~")?;
    vi.send_text("ihello, 世界")?;
    let screen = vi.wait_for("hello, 世界")?;
    assert_eq!(screen.row(0), Some("hello, 世界"));

    vi.press(Key::Escape)?;
    vi.wait_for(Until::screen("the cursor on 界", |screen| screen.cursor() == (9, 0)))?;
    vi.send_text(":wq\r")?;
    assert!(vi.wait_exit()?.success());
    let saved = std::fs::read_to_string(tmux.home().join("note.txt")).expect("vi saved the file");
    assert_eq!(saved, "hello, 世界\n");
    println!("vi showed:\n{screen}\n");
    Ok(())
}

fn repl(tmux: &TestServer) -> Result<()> {
    let python = tmux.spawn(Program::new("python3").args(["-q"]).size(60, 12))?;
    python.wait_for(">>>")?;
    assert_eq!(python.send_message("sum(range(101))")?, Delivery::Reacted);
    let screen = python.wait_for("5050\n>>>")?;

    python.send_text("exit(3)\r")?;
    assert_eq!(python.wait_exit()?.code(), Some(3));
    println!("python3 showed:\n{screen}");
    Ok(())
}
