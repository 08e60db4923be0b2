//! What samples say about their format.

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

/// Whether `words` are plainly floats only once the bytes of each are turned round.
pub fn are_turned(words: &[u32]) -> bool {
    let some = || words.iter().step_by((words.len() / PLENTY) | 1).filter(|&&word| word != 0);
    10 * some().filter(|&&word| is_float(word)).count() < 9 * some().count()
        && 10 * some().filter(|word| is_float(word.swap_bytes())).count() > 9 * some().count()
        && matches!(
            shown(&distinct(words.iter().map(|word| word.swap_bytes()).collect())),
            Some(Ibm32 | Ieee32)
        )
}

/// Floats of any ordinary size have their exponent near the middle of its range.
fn is_float(word: u32) -> bool {
    (0x28..0x58).contains(&(word >> 24 & 0x7f))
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
    let floats = share(is_float);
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

/// Whether most live integers share their low byte, as eight bits widened to sixteen do. Those look
/// smooth in the wrong byte order too, as they shrink.
pub fn is_widened(integers: &[f32]) -> bool {
    let mut counts = [0; 256];
    let live = integers.iter().filter(|&&sample| sample != 0.0);
    live.for_each(|&sample| counts[usize::from(sample as i16 as u8)] += 1);
    let all: usize = counts.iter().sum();
    counts.into_iter().any(|count| 3 * count > 2 * all)
}

/// Whether one reading of some traces moves far less from sample to sample than the `other`. A
/// wrong reading of integers leaps across their whole range.
pub fn is_far_smoother(samples: &[f32], other: &[f32]) -> bool {
    let travel =
        |samples: &[f32]| samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f32>();
    samples.len() >= FEWEST_WORDS && 2.0 * travel(samples) < travel(other)
}
