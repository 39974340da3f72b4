//! Undoes the `\ooo` escapes of `%output`. This is the hottest loop in the crate.

/// How many bytes one bit mask covers.
const STRIDE: usize = 64;

/// A stride, and room for a copy of fixed size from anywhere in it. The compiler can then drop the
/// bounds checks, and turn each copy into a few vector moves.
const WINDOW: usize = 2 * STRIDE + 8;

/// Decodes `escaped` into `scratch`. A backslash that starts no escape stays as it is.
pub(crate) fn unescape<'a>(mut escaped: &[u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    if scratch.len() < escaped.len() + WINDOW {
        scratch.resize(escaped.len() + WINDOW, 0);
    }
    let mut written = 0;
    let mut padded;
    while !escaped.is_empty() {
        let window = match escaped.first_chunk() {
            Some(window) => window,
            None => {
                padded = [0; WINDOW];
                padded[..escaped.len()].copy_from_slice(escaped);
                &padded
            }
        };
        let Some(out) = scratch[written..].first_chunk_mut() else { break };
        let (read, wrote) = stride(window, out);
        let padding = read.saturating_sub(escaped.len());
        escaped = &escaped[read - padding..];
        written += wrote - padding;
    }
    &scratch[..written]
}

/// Decodes one stride, and any escape that straddles its end. Gives the bytes read and written.
#[inline(always)]
fn stride(window: &[u8; WINDOW], out: &mut [u8; WINDOW]) -> (usize, usize) {
    let mut unvisited = backslashes(window);
    let (mut read, mut wrote) = (0, 0);
    out[..STRIDE].copy_from_slice(&window[..STRIDE]);
    while unvisited != 0 {
        let at = unvisited.trailing_zeros() as usize;
        unvisited &= unvisited - 1;
        if let Some(byte) = octal([window[at], window[at + 1], window[at + 2], window[at + 3]]) {
            let to = (wrote + at - read) % STRIDE;
            (read, wrote) = (at + 4, to + 1);
            out[to] = byte;
            out[wrote..][..STRIDE].copy_from_slice(&window[read..][..STRIDE]);
        }
    }
    let plain = STRIDE.saturating_sub(read);
    (read + plain, wrote + plain)
}

/// One bit for each backslash in the first stride.
#[inline(always)]
fn backslashes(window: &[u8; WINDOW]) -> u64 {
    /// Moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; STRIDE] = std::array::from_fn(|at| u8::from(window[at] == b'\\'));
    let (words, _) = flags.as_chunks();
    words
        .iter()
        .rev()
        .fold(0, |mask, &word| mask << 8 | u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56)
}

/// The byte that a backslash and three octal digits stand for.
#[inline(always)]
fn octal(escape: [u8; 4]) -> Option<u8> {
    let digits = u32::from_be_bytes(escape) ^ u32::from_be_bytes(*br"\000");
    (digits & !0x0003_0707 == 0)
        .then_some((digits >> 10 & 0o300 | digits >> 5 & 0o70 | digits & 0o7) as u8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn plain_unescape(mut escaped: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        loop {
            let (byte, rest) = match escaped {
                [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', rest @ ..] => {
                    ((a - b'0') * 64 + (b - b'0') * 8 + (c - b'0'), rest)
                }
                [byte, rest @ ..] => (*byte, rest),
                [] => return bytes,
            };
            bytes.push(byte);
            escaped = rest;
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn the_fast_unescape_equals_a_plain_one(
            escaped in proptest::string::bytes_regex(r"(\\[0-3][0-7]{2}|\\|[0-9]|x{0,70}|.){0,40}").unwrap(),
        ) {
            let mut scratch = Vec::new();
            prop_assert_eq!(unescape(&escaped, &mut scratch), plain_unescape(&escaped));
        }
    }
}
