//! Gives each file the number that its origins carry.
//!
//! Origins are sorted by these numbers, so they must rise in the game's order. They are spread out,
//! so that a new file finds room between its neighbours and no other file has to be read again.
//! Nothing depends on their values, which differ with the history of edits.

/// `earlier` has the number that each file had before, if it had one. Those are kept unless they
/// are out of order, or leave no room for the new files.
pub(super) fn number_files(earlier: &[Option<u32>]) -> Vec<u32> {
    fill_gaps(earlier)
        .or_else(|| fill_gaps(&vec![None; earlier.len()]))
        .expect("a game has fewer than 2^32 files")
}

fn fill_gaps(earlier: &[Option<u32>]) -> Option<Vec<u32>> {
    let mut numbers: Vec<u32> = Vec::with_capacity(earlier.len());
    // Each run is some new files, and then the known file that follows them if there is one.
    for run in earlier.split_inclusive(Option::is_some) {
        let known = run[run.len() - 1];
        let new_count = run.iter().filter(|number| number.is_none()).count() as u32;
        let low = numbers.last().copied().unwrap_or(0);
        let high = known.unwrap_or(u32::MAX);
        let step = high.checked_sub(low)? / (new_count + 1);
        if step == 0 {
            return None;
        }
        numbers.extend((1..=new_count).map(|index| low + index * step));
        numbers.extend(known);
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::number_files;

    #[test]
    fn numbers_always_rise_and_seldom_change() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut numbers = number_files(&[None; 3]);
        let mut renumberings = 0;
        for round in 0..300 {
            // Always adding at the same place uses up the room there soonest.
            let index = if round < 100 {
                1
            } else {
                random.usize(..=numbers.len())
            };
            let mut earlier: Vec<Option<u32>> = numbers.iter().copied().map(Some).collect();
            earlier.insert(index, None);
            let later = number_files(&earlier);
            assert!(later.is_sorted_by(|a, b| a < b));
            if [&later[..index], &later[index + 1..]].concat() != numbers {
                renumberings += 1;
            }
            numbers = later;
        }
        assert!((1..=5).contains(&renumberings), "{renumberings}");
    }

    #[test]
    fn files_that_swap_places_get_new_numbers() {
        let numbers = number_files(&[Some(9), Some(4)]);
        assert!(numbers[0] < numbers[1]);
    }
}
