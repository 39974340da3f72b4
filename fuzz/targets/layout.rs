#![no_main]

use tmux_control::Layout;

libfuzzer_sys::fuzz_target!(|body: &str| {
    drop(body.parse::<Layout>());
    let sum = body.bytes().fold(0u16, |sum, byte| sum.rotate_right(1).wrapping_add(byte.into()));
    if let Ok(layout) = format!("{sum:04x},{body}").parse::<Layout>() {
        assert!(layout.panes().count() > 0);
        assert_eq!(layout.to_string().parse::<Layout>().unwrap(), layout);
    }
});
