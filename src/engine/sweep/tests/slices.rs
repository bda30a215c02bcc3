//! The sweep against the pair kernel on large boards. Each test also asserts that the code which it
//! is meant for was reached.

use super::super::slices::{AMPLE_ROOM, Slices};
use super::*;
use crate::engine::sweep::loops::tests::faulty_toolkit;
use crate::error::Error;
use crate::simd::CAN_STREAM;

/// Sums every slice of one size with each of `toolings`, in ample room and then in cramped room.
fn check_size(n: usize, toolings: &[Tooling]) {
    let Slices { slices, .. } = Slices::new(n).unwrap();
    assert!(!slices.is_empty());
    for slice in &slices {
        assert!(slice.expected > 0, "every cell is zero");
        for tooling in toolings {
            let ample = slice.check(tooling.toolkit(), AMPLE_ROOM).unwrap();
            assert!(ample.most_leaves >= 3, "the stems hardly branch: {ample:?}");
            assert_eq!((ample.units_in_batches, ample.batches_in_blocks), (0, 0));
            // From n = 30 on, a placement has no bits to spare for its seat.
            assert_eq!(ample.pools > 0, n < 30, "n = {n}: {ample:?}");

            let cramped = slice.check(tooling.toolkit(), slice.cramped_room()).unwrap();
            assert!(cramped.units_in_batches > 0, "{cramped:?}");
            assert!(cramped.batches_in_blocks > 0, "{cramped:?}");
            assert!(cramped.pieces > 0, "{cramped:?}");
            assert_eq!(cramped.streamed_bytes > 0, CAN_STREAM, "{cramped:?}");
            let can_count_three = tooling.toolkit().most_counted() == 3;
            assert_eq!(cramped.trees_counting_three > 0, can_count_three, "{cramped:?}");
        }
    }
}

#[test]
fn slices_of_24_to_27_agree_with_the_pair_kernel() {
    (24..=27).for_each(|n| check_size(n, &Tooling::all()));
}

#[test]
fn slices_of_28_and_29_agree_with_the_pair_kernel() {
    (28..=29).for_each(|n| check_size(n, &[Tooling::Kernel(Kernel::Auto)]));
}

#[test]
fn slices_of_30_to_32_agree_with_the_pair_kernel() {
    (30..=32).for_each(|n| check_size(n, &[Tooling::Kernel(Kernel::Auto)]));
}

#[test]
#[ignore = "it takes a quarter of a minute; run it after a change to any tools"]
fn slices_of_28_to_32_agree_with_the_pair_kernel_with_all_tools() {
    (28..=32).for_each(|n| check_size(n, &Tooling::all()));
}

#[test]
fn a_cell_that_must_widen_agrees_with_the_pair_kernel_however_its_block_is_cut() {
    let slice = Slices::new(32).unwrap().slices.remove(0);
    let check = |room: Room| {
        let activity = slice.check(toolkit(Kernel::Auto), room).unwrap();
        assert!(activity.large_products > 0, "no large count mattered: {activity:?}");
        activity
    };
    // In pieces, the count outgrows its cell on the way.
    let in_pieces = check(slice.cramped_room());
    assert!(in_pieces.pieces > 0 && in_pieces.halved_blocks == 0);

    // A table with memory for its cells and nothing else overflows.
    let Cells { rows, crowded, sparse, .. } = &slice.cells;
    let table_bytes = rows.len() * crowded.len() * sparse.len() * size_of::<u16>();
    assert!(check(Room { table_bytes, ..AMPLE_ROOM }).halved_blocks > 0);
}

#[test]
fn a_slice_fails_with_faulty_tools_or_a_wrong_sum() {
    let mut slice = Slices::new(24).unwrap().slices.remove(0);
    assert!(matches!(slice.check(faulty_toolkit(), AMPLE_ROOM), Err(Error::CheckFailed(_))));
    slice.expected += 1;
    let outcome = slice.check(toolkit(Kernel::Auto), AMPLE_ROOM);
    assert!(matches!(outcome, Err(Error::CheckFailed(text)) if text.contains("slice of n = 24")));
}
