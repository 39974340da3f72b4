use proptest::prelude::*;
use tmux_control::protocol::{Cell, Content, MAX_LAYOUT_DEPTH};
use tmux_control::{ErrorKind, Layout, PaneId};

use crate::seeded;

fn cell(content: Content) -> Cell {
    Cell { cols: 80, rows: 24, x: -3, y: 0, content }
}

#[test]
fn a_floating_pane_is_listed_once_and_known_to_float() {
    let text = "1ad3,100x30,0,0[100x30,0,0,0,50x7,4,2,5]<50x7,4,2,5>";
    let layout: Layout = text.parse().unwrap();
    let panes: Vec<_> = layout.panes().map(|(id, cell)| (id.number(), cell.cols, cell.x)).collect();
    assert_eq!(panes, [(0, 100, 0), (5, 50, 4)]);
    assert_eq!(layout.floating[0].content, Content::Pane(PaneId::new(5)));
    assert_eq!(layout.to_string(), text);
}

#[test]
fn a_damaged_layout_is_an_error() {
    for text in
        ["", "b25d", "0000,80x24,0,0,0", "b25d,80x24,0,0", "b25d,80x24,0,0,0}", "b25d,80x24,0,0{"]
    {
        assert_eq!(text.parse::<Layout>().unwrap_err().kind(), ErrorKind::InvalidInput, "{text}");
    }
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth| {
        let leaf = cell(Content::Pane(PaneId::new(0)));
        let root = (0..depth).fold(leaf, |inner, _| cell(Content::Stacked(vec![inner])));
        Layout { root, floating: Vec::new() }
            .to_string()
            .parse::<Layout>()
            .map(drop)
            .map_err(|e| e.kind())
    };
    assert_eq!(nested(MAX_LAYOUT_DEPTH), Ok(()));
    assert_eq!(nested(MAX_LAYOUT_DEPTH + 1), Err(ErrorKind::TooLarge));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_layout_reads_back_from_its_text(
        root in any::<u32>().prop_map(|id| cell(Content::Pane(PaneId::new(id)))).prop_recursive(5, 40, 4, |inner| {
            let cells = proptest::collection::vec(inner, 1..4);
            prop_oneof![cells.clone().prop_map(Content::Stacked), cells.prop_map(Content::SideBySide)].prop_map(cell)
        }),
    ) {
        let layout = Layout { root, floating: Vec::new() };
        prop_assert_eq!(layout.to_string().parse::<Layout>().unwrap(), layout);
    }
}
