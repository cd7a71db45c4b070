//! From each word's scores to runs of words that are consistent.

use std::ops::Range;

/// Log probabilities for one word.
pub struct Choices {
    pub outside: f32,
    /// For each label, that a run begins here, and that one continues.
    pub labels: Vec<[f32; 2]>,
}

/// The likeliest labelled runs, where a run continues only under the label it began with (Viterbi).
pub fn best_runs(words: impl Iterator<Item = Choices>) -> Vec<(usize, Range<usize>)> {
    // For each word, the label and start of the run that ends there on the best path so far.
    let mut endings: Vec<Option<(usize, usize)>> = Vec::new();
    let mut best = 0.0;
    let mut running: Vec<(f32, usize)> = Vec::new();
    for (at, choices) in words.enumerate() {
        running.resize(choices.labels.len(), (f32::NEG_INFINITY, 0));
        let (mut next, mut ending) = (best + choices.outside, None);
        for (label, (run, [begins, continues])) in running.iter_mut().zip(choices.labels).enumerate() {
            *run = if run.0 + continues > best + begins {
                (run.0 + continues, run.1)
            } else {
                (best + begins, at)
            };
            if run.0 > next {
                (next, ending) = (run.0, Some((label, run.1)));
            }
        }
        best = next;
        endings.push(ending);
    }
    let (mut runs, mut end) = (Vec::new(), endings.len());
    while end > 0 {
        let ending = endings[end - 1];
        runs.extend(ending.map(|(label, start)| (label, start..end)));
        end = ending.map_or(end - 1, |(_, start)| start);
    }
    runs.reverse();
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_keeps_one_label_and_needs_a_beginning() {
        let word = |outside, first, second| Choices { outside, labels: vec![first, second] };
        let never = [-9.0, -9.0];
        let words = [
            word(-1.0, [-9.0, -0.1], never),
            word(-9.0, never, [-0.1, -9.0]),
            word(-9.0, [-9.0, -0.5], [-9.0, -1.0]),
            word(-9.0, never, [-0.1, -3.0]),
        ];
        assert_eq!(best_runs(words.into_iter()), [(1, 1..3), (1, 3..4)]);
    }
}
