use super::write::write_text;
use super::*;
use crate::checker::{Square, find_fault};
use crate::failure::Failure;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::Cursor;

fn input(bytes: impl AsRef<[u8]>) -> Input {
    Input::new("file", Cursor::new(bytes.as_ref().to_vec())).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<read::Drawing>, Failure> {
    let mut boards = Vec::new();
    read_boards(input(bytes), None, |board| {
        boards.push(board);
        Ok(())
    })?;
    Ok(boards)
}

fn queens_of(bytes: impl AsRef<[u8]>) -> Vec<Vec<Square>> {
    let sorted = |mut board: read::Drawing| {
        assert_eq!((board.flaw, board.size), (None, board.queens.len()));
        board.queens.sort_unstable();
        board.queens
    };
    read(bytes).unwrap().into_iter().map(sorted).collect()
}

fn squares(columns: &[u32]) -> Vec<Square> {
    (0..).zip(columns.iter().copied()).collect()
}

#[test]
fn one_board_in_many_hands() {
    for text in [
        "2 4 1 3",
        "1 3 0 2",
        "2,4,1,3,",
        "2; 4; 1; 3",
        "2\t4\t1\t3",
        "[2, 4, 1, 3]",
        "(1,3,0,2)",
        "{2,4,1,3};",
        "2413",
        "1302",
        "\"2\",\"4\",\"1\",\"3\"",
        "2.0,4.0,1.0,3.0",
        "2.000e+00 4.000e+00 1.000e+00 3.000e+00",
        "2\n4\n1\n3\n",
        "[\n 2,\n 4,\n 1,\n 3\n]",
        "2\u{a0}4\u{a0}1\u{a0}3",
        "Solution 1: 2 4 1 3",
        "Solution 1: 2413",
        "Solution 1: 2-4-1-3",
        "Solution 1: 1:2 2:4 3:1 4:3",
        "2 4 1 3  # mine",
        "1. 2 4 1 3",
        "queens = [1, 3, 0, 2]",
        "b4 d3 a2 c1",
        "C1, A2, B4, D3",
        "Qb4 Qd3 Qa2 Qc1",
        "b4\nd3\na2\nc1",
        "1:2,2:4,3:1,4:3",
        "[(0, 1), (1, 3), (2, 0), (3, 2)]",
        "row,column\n1,2\n2,4\n3,1\n4,3",
        "1Q2/3Q/Q3/2Q1 w - - 0 1",
        ".Q..\n...Q\nQ...\n..Q.",
        "* q * *\n* * * q\nq * * *\n* * q *",
        "_Q__\r___Q\rQ___\r__Q_\r",
        "-Q--\n---Q\nQ---\n--Q-\n",
        "----\n.Q..\n...Q\nQ...\n..Q.\n----",
        ".Q..\n\n...Q\n\nQ...\n\n..Q.\n",
        ".Q..\n…Q\nQ…\n..Q.",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,\n",
        "+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | |Q|\n+-+-+-+-+\n|Q| | | |\n+-+-+-+-+\n| | |Q| |\n+-+-+-+-+",
        "  a b c d\n4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .",
        "  1 2 3 4\n1 . Q . .\n2 . . . Q\n3 Q . . .\n4 . . Q .",
        "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
        "0100\n0001\n1000\n0010",
        "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
        "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]]",
        "Output: [\n [\n  \".Q..\",\n  \"...Q\",\n  \"Q...\",\n  \"..Q.\"\n ]\n]",
        "[['.','Q','.','.'],['.','.','.','Q'],['Q','.','.','.'],['.','.','Q','.']]",
        "\u{feff}My 4 queens (n = 4)\r\n\r\n2 4 1 3\r\n\r\n",
        "# from 1 2 3\nn = 4\nDate: 2026-12-25 10:30\n2 4 1 3\n\u{1a}",
    ] {
        assert_eq!(
            std::panic::catch_unwind(|| queens_of(text)).ok(),
            Some(vec![squares(&[1, 3, 0, 2])]),
            "{text:?}"
        );
    }
}

#[test]
fn utf_16_with_or_without_a_mark() {
    for text in ["\u{feff}2 4 1 3\r\n", "2 4 1 3\r\n"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
            assert_eq!(queens_of(bytes), [squares(&[1, 3, 0, 2])]);
        }
    }
}

#[test]
fn several_boards_in_one_text() {
    for text in [
        "2413\n3142",
        "[[2,4,1,3],[3,1,4,2]]",
        "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]",
        ".Q..\n...Q\nQ...\n..Q.\n..Q.\nQ...\n...Q\n.Q..",
        "2\n4\n1\n3\n\n3\n1\n4\n2",
    ] {
        assert_eq!(queens_of(text), [squares(&[1, 3, 0, 2]), squares(&[2, 0, 3, 1])], "{text:?}");
    }
}

#[test]
fn invalid_boards_name_their_fault() {
    for (text, fault) in [
        ("1 2 3 4", "rows 1 and 2 share a diagonal"),
        ("1 1 1 1", "rows 1 and 2 share a column"),
        ("2 4 1 5", "row 4 has its queen off the board"),
        ("2 4 1 -3", "row 4 has its queen off the board"),
        ("2 4 1 99999999999999999999999", "row 4 has its queen off the board"),
        ("2 4 0 3", "both 0 and 4"),
        ("b4 d3 a2", "row 4 has no queen"),
        (".Q..\n....\nQ...\n..Q.", "row 2 has no queen"),
        ("----\n---Q\nQ---\n--Q-", "row 1 has no queen"),
        (".Q.Q\n....\nQ...\n..Q.", "columns 2 and 4 share a row"),
        (".Q..\n...Q\nQ...", "4 wide and 3 high"),
        (".Q..\n...Q.\nQ...\n..Q.", "row 2 has 5 squares"),
        ("1Q2/3Q/Q4/2Q1", "row 3 has 5 squares"),
    ] {
        let [board] = &read(text).unwrap()[..] else { panic!("{text:?} is not one board") };
        let found = board.flaw.clone().or_else(|| find_fault(board.size, &board.queens));
        assert!(found.as_ref().is_some_and(|found| found.contains(fault)), "{text:?}: {found:?}");
    }
}

#[test]
fn unreadable_text_names_the_cause() {
    let wide = ".".repeat(2001);
    for (text, cause) in [
        ("", "holds no board"),
        ("Just a title\n\n", "holds no board"),
        ("2 4 1 3\n2 4 x 3", "line 2: cannot read \"x\""),
        ("2 4 1 3\n1 5 8 six 3 7 2 4", "line 2: cannot read \"six\""),
        ("2 4 1.5 3", "cannot read \"1.5\""),
        ("135791124681012", "one digit or two"),
        (".X..\n...X\nX...\n..X.", "write Q for a queen"),
        ("[2, 4, 1", "ends inside a bracket"),
        ("PK\u{3}\u{4}\0\0", "not a text file"),
        (&wide, "at most 2000 squares wide"),
    ] {
        let outcome = read(text);
        assert!(
            matches!(&outcome, Err(Failure::Input(message)) if message.contains(cause)),
            "{text:?}: {outcome:?}"
        );
    }
}

#[test]
fn a_board_to_complete_keeps_its_empty_and_blocked_rows() {
    for text in [
        "....\n####\n.Q..\n....",
        "----\n####\n-Q--\n----",
        "# a comment\n* * * *\n# # # #\n* Q * *\n* * * *",
        ",,,\n#,#,#,#\n,Q,,\n,,,",
    ] {
        let board = read_one_board(input(text), None).unwrap();
        assert_eq!(
            (board.size, board.queens, board.blocked),
            (4, vec![(2, 1)], vec![(1, 0), (1, 1), (1, 2), (1, 3)]),
            "{text:?}"
        );
    }
    assert_eq!(read_one_board(input("___\n___\n___"), None).unwrap().size, 3);
    assert_eq!(read_one_board(input("b4 d5"), Some(8)).unwrap().queens, [(4, 1), (3, 3)]);
    assert!(read_one_board(input("b4 d5"), None).is_err());
}

#[test]
fn b_files_as_people_save_them() {
    let text =
        "\u{feff}# A000170\r\nn\ta(n)\r\n\r\n0 1\r\n  8\t92  # eight\r\n27,234907967154122528\r\n";
    let values: Vec<_> = read_b_file(input(text)).unwrap().into_iter().collect();
    assert_eq!(values, [(0, 1), (8, 92), (27, 234_907_967_154_122_528)]);
    for text in [
        "",
        "# nothing",
        "8 92\n9",
        "8 92\n8 93",
        "12 14,200",
        "20 3.9E+10",
        "8 92\nnine 352",
        "NaN 2\n8 92",
    ] {
        assert!(read_b_file(input(text)).is_err(), "{text:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_text_format_reads_back_as_what_was_written(
        boards in prop_oneof![Just(1u32), 3..14u32, 98..102u32].prop_flat_map(|n| {
            proptest::collection::vec(Just(Vec::from_iter(0..n)).prop_shuffle(), 1..4)
        })
    ) {
        for format in [Format::Columns, Format::Grid, Format::Numbered, Format::Bars, Format::Json, Format::Fen] {
            let mut text = Vec::new();
            for (index, columns) in (0..).zip(&boards) {
                write_text(format, index, columns, &mut text);
            }
            let expected: Vec<_> = boards.iter().map(|columns| squares(columns)).collect();
            prop_assert_eq!(queens_of(text), expected, "{:?}", format);
        }
    }
}

/// Pieces of every notation, for the readers to stumble over.
const FRAGMENTS: &[&str] = &[
    "Q",
    ".",
    "-",
    "#",
    "*",
    "0",
    "1",
    "2",
    "3",
    "10",
    "-1",
    "1.0",
    "4294967295",
    "99999999999999999999",
    " ",
    ",",
    "\t",
    "\n",
    "\n",
    "\r",
    "|",
    "/",
    ":",
    ": ",
    "=",
    "[",
    "]",
    "(",
    ")",
    "\"",
    "a1",
    "b",
    "Title",
    " # ",
    "…",
    "♛",
    "é",
    "\u{feff}",
    ".Q..\n",
];

proptest! {
    // PROPTEST_CASES raises the number of cases, for a long run.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_a_message_or_boards_that_hold_their_queens(
        texts in proptest::collection::vec(proptest::collection::vec(proptest::sample::select(FRAGMENTS), 0..12), 50)
    ) {
        for text in texts.iter().map(|fragments| fragments.concat()) {
            for board in read(&text).unwrap_or_default().into_iter().filter(|board| board.flaw.is_none()) {
                let on_board = |&(row, column): &Square| (row.max(column) as usize) < board.size;
                prop_assert!(board.queens.iter().chain(&board.blocked).all(on_board), "{:?}", text);
            }
            prop_assert!(read_b_file(input(&text)).ok().is_none_or(|values| !values.is_empty()));
            prop_assert!(read_squares(&text, 8).unwrap_or_default().iter().all(|&(row, column)| row < 8 && column < 8));
        }
    }
}
