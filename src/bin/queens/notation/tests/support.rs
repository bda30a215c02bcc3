use crate::failure::Failure;
use crate::notation::Square;
use crate::notation::{Drawing, Input, Role, Rules, no_board, read_puzzle, read_solutions};
use std::io::Cursor;

pub fn input(bytes: impl AsRef<[u8]>) -> Input {
    Input::new("file", Cursor::new(bytes.as_ref().to_vec()))
}

fn message(failure: Failure) -> String {
    let (Failure::Input(message) | Failure::Check(message)) = failure else { unreachable!() };
    message
}

/// Each board or its flaw, or else why the text is refused.
pub fn read(bytes: impl AsRef<[u8]>, rules: Rules) -> Result<Vec<Result<Drawing, String>>, String> {
    let mut boards = Vec::new();
    let surroundings = read_solutions(input(bytes), &rules, &mut |found| {
        boards.push(found.reading.clone());
        Ok(())
    });
    surroundings.and_then(|it| it.check_totals(false)).map_err(message)?;
    if boards.is_empty() { Err(message(no_board("file"))) } else { Ok(boards) }
}

/// What `--board` makes of a text.
pub fn puzzle(text: &str, rules: Rules, role: Option<Role>) -> Result<Drawing, String> {
    read_puzzle(input(text), &rules, role).map_err(message)
}

/// The columns of each board that has one queen in each row, or the first complaint.
pub fn columns_of(bytes: impl AsRef<[u8]>, rules: Rules) -> Result<Vec<Vec<u32>>, String> {
    let columns = |mut board: Drawing| {
        board.queens.sort_unstable();
        let (rows, columns): (Vec<u32>, Vec<u32>) = board.queens.iter().copied().unzip();
        rows.into_iter().eq(0..board.size as u32).then_some(columns).ok_or(format!("{board:?}"))
    };
    read(bytes, rules)?.into_iter().map(|board| columns(board?)).collect()
}

/// What `check` finds wrong with each board.
pub fn faults(text: &str) -> Result<Vec<Option<String>>, String> {
    let fault =
        |board: Drawing| queens::check(board.size, &board.queens).err().map(|it| it.to_string());
    let boards = read(text, Rules::default())?.into_iter();
    Ok(boards.map(|board| board.map_or_else(Some, fault)).collect())
}

pub fn sorted(mut squares: Vec<Square>) -> Vec<Square> {
    squares.sort_unstable();
    squares
}

/// Fails with every complaint, and not just the first.
#[track_caller]
pub fn assert_each<T>(cases: impl IntoIterator<Item = T>, test: impl Fn(T) -> Result<(), String>) {
    let complaints: Vec<String> = cases.into_iter().filter_map(|case| test(case).err()).collect();
    assert!(complaints.is_empty(), "\n{}", complaints.join("\n"));
}

pub fn require(holds: bool, text: &str, found: impl std::fmt::Debug) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| format!("{text:?}: {found:?}"))
}
