//! One solution for any size, by a formula.

/// The column of each row's queen in one solution, or `None` for sizes 2 and 3, which have none.
///
/// ```
/// assert_eq!(queens::construct(4), Some(vec![1, 3, 0, 2]));
/// ```
///
/// The classic staircase: the even columns and then the odd ones, counted from 1, a knight's move
/// apart. When n leaves 2 or 3 on division by 6 the two flights would share a diagonal, and a few
/// queens move.
pub fn construct(n: u32) -> Option<Vec<u32>> {
    if n == 2 || n == 3 {
        return None;
    }
    let mut evens: Vec<u32> = (2..=n).step_by(2).collect();
    let mut odds: Vec<u32> = (1..=n).step_by(2).collect();
    match n % 6 {
        2 => {
            odds.swap(0, 1);
            odds[2..].rotate_left(1);
        }
        3 => {
            evens.rotate_left(1);
            odds.rotate_left(2);
        }
        _ => {}
    }
    Some(evens.into_iter().chain(odds).map(|column| column - 1).collect())
}

#[test]
fn every_size_but_two_and_three_gets_a_solution() {
    for n in (0..600).chain(99_996..100_002) {
        let queens = construct(n).map(|columns| (0..).zip(columns).collect::<Vec<_>>());
        let fault = queens.map(|queens| crate::check(n as usize, &queens).err());
        assert_eq!(fault, (n != 2 && n != 3).then_some(None), "n = {n}");
    }
}
