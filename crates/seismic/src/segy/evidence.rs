//! What the bits of four-byte samples say about their format.

use super::SampleFormat::{self, Ibm32, Ieee32, Int32};

/// Fewer distinct words than this prove nothing.
const FEWEST_WORDS: usize = 300;

/// So many distinct words give any share to about a hundredth.
const PLENTY: usize = 2000;

/// The format that `words` are in, if they plainly contradict `declared`.
pub fn contradiction(declared: Option<SampleFormat>, words: Vec<u32>) -> Option<SampleFormat> {
    let contradiction = |words: &[u32]| {
        shown(words)
            .filter(|&shown| declared != Some(shown) && declared != Some(SampleFormat::Uint32))
    };
    // Sorting them all can take longer than reading a small file, so plenty of them may clear it.
    let some = distinct(words.iter().copied().step_by((words.len() / (2 * PLENTY)) | 1).collect());
    if some.len() >= PLENTY && contradiction(&some).is_none() {
        return None;
    }
    contradiction(&distinct(words))
}

fn distinct(mut words: Vec<u32>) -> Vec<u32> {
    words.retain(|word| word & 0x00ff_ffff != 0);
    words.sort_unstable();
    words.dedup();
    words
}

/// The format that distinct `words` are plainly in, if any.
///
/// An IBM float is normalised, so the first hexadecimal digit of its fraction is never zero. In
/// IEEE floats that swing about zero those four bits are zero about one time in twelve.
fn shown(words: &[u32]) -> Option<SampleFormat> {
    let share = |test: fn(u32) -> bool| {
        words.iter().filter(|&&word| test(word)).count() as f64 / words.len() as f64
    };
    let swings = (0.2..0.8).contains(&share(|word| word >> 31 == 1));
    if words.len() < FEWEST_WORDS || !swings {
        return None;
    }
    // Floats of any ordinary size have their exponent near the middle of its range.
    let floats = share(|word| (0x28..0x58).contains(&(word >> 24 & 0x7f)));
    let unnormalised = share(|word| word & 0x00f0_0000 == 0);
    // IEEE floats that all have much the same size can miss the telling bits by chance.
    let spread = (0.2..0.8).contains(&share(|word| word >> 23 & 1 == 1));
    if share(|word| matches!(word >> 24, 0 | 0xff)) > 0.9 {
        Some(Int32)
    } else if floats > 0.99 && unnormalised == 0.0 && spread && spans_octaves(words) {
        Some(Ibm32)
    } else {
        (floats > 0.99 && (0.03..0.2).contains(&unnormalised)).then_some(Ieee32)
    }
}

fn spans_octaves(words: &[u32]) -> bool {
    words.iter().any(|word| (word ^ words[0]) >> 24 & 0x7f != 0)
}
