//! Finds the true blocks in a stretch of the stream whose bodies may imitate the protocol.
//!
//! A pane can show the very line that ends the block in which it is captured. With all the bytes up
//! to the sentinel in hand, the true line is told apart: it is the last one.

use std::collections::HashMap;
use std::ops::Range;

use super::Guard;
use super::frame::Border;
use super::lines::borders;

/// Where a block's last line stands.
pub(super) struct End {
    pub(super) place: Range<usize>,
    pub(super) failed: bool,
}

type Borders = [(Range<usize>, Border)];

/// The end of each block in `span`, which starts inside the block `first`. `None` if two readings
/// fit.
pub(super) fn block_ends(first: Guard, span: &[u8]) -> Option<Vec<End>> {
    let borders: Vec<_> = borders(span).collect();
    if let [(place, Border::End { guard, failed })] = &borders[..]
        && *guard == first
    {
        return Some(vec![End { place: place.clone(), failed: *failed }]);
    }
    let sightings = sightings(&borders);
    let mut ends = Vec::new();
    let mut open = Some(first);
    let mut next = 0;
    while let Some(guard) = open {
        let (index, failed) = true_end(guard, next, &borders, &sightings)?;
        ends.push(End { place: borders[index].0.clone(), failed });
        (open, next) = match borders.get(index + 1) {
            Some((_, Border::Begin(guard))) => (Some(*guard), index + 2),
            Some((_, Border::End { .. })) => return None,
            None => (None, index),
        };
    }
    Some(ends)
}

/// How often a guard opens a block, and the index of its last closing.
#[derive(Default)]
struct Sighting {
    begins: usize,
    last_end: usize,
}

fn sightings(borders: &Borders) -> HashMap<Guard, Sighting> {
    let mut seen = HashMap::<Guard, Sighting>::new();
    for (index, (_, border)) in borders.iter().enumerate() {
        match *border {
            Border::Begin(guard) => seen.entry(guard).or_default().begins += 1,
            Border::End { guard, .. } => seen.entry(guard).or_default().last_end = index,
        }
    }
    seen
}

/// The last closing of `open`, unless that one lies inside a later block.
fn true_end(
    open: Guard,
    from: usize,
    borders: &Borders,
    seen: &HashMap<Guard, Sighting>,
) -> Option<(usize, bool)> {
    let last = seen.get(&open)?.last_end;
    let mut latest = None;
    for (index, (_, border)) in borders.iter().enumerate().take(last + 1).skip(from) {
        match *border {
            Border::End { guard, failed } if guard == open => latest = Some((index, failed)),
            Border::Begin(later) if latest.is_some() && seen[&later].last_end > last => {
                return latest.filter(|_| seen[&later].begins == 1);
            }
            _ => {}
        }
    }
    latest
}
