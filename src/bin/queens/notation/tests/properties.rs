use super::support::{columns_of, faults, input, read};
use crate::checker::Square;
use crate::notation::write::write_text;
use crate::notation::{Format, Rules, read_b_file, read_squares};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const FORMATS: [Format; 6] =
    [Format::Columns, Format::Grid, Format::Numbered, Format::Bars, Format::Json, Format::Fen];

/// The four solutions of size 6, and three of size 8.
const SOLUTIONS: &[&[u32]] = &[
    &[1, 3, 5, 0, 2, 4],
    &[2, 5, 1, 4, 0, 3],
    &[3, 0, 4, 1, 5, 2],
    &[4, 2, 0, 5, 3, 1],
    &[0, 4, 7, 5, 2, 6, 1, 3],
    &[1, 3, 5, 7, 2, 0, 6, 4],
    &[7, 3, 0, 2, 5, 1, 6, 4],
];

/// Ways to write a board: before it, each queen, between queens, and after it. `R` and `C` are a
/// queen's row and column, `F` its file, `G` its row of a grid, and `#` the board's number.
const STYLES: &[[&str; 4]] = &[
    ["", "C", " ", "\n"],
    ["", "C", "", "\n"],
    ["", "C", "-", "\n"],
    ["", "C", "\n", "\n\n"],
    ["#. ", "C", ", ", "\n"],
    ["solution #: ", "C", "", "\n"],
    ["queens\t", "C", ", ", ", \n"],
    ["q = array1d(1..8, [", "C", ", ", "]);\n----------\n"],
    ["", "FR", " ", "\n"],
    ["", "FR", "\n", "\n\n"],
    ["s = [", "R-C", ",", "].\n"],
    ["answer: #\n", "queen(R,C)", " ", "\n"],
    ["", "R C", "\n", "\n\n"],
    ["", "G", "\n", "\n"],
    ["solution #, time = 0.01 s\n", "G", "\n", "\n\n"],
    ["[\"", "G", "\",\"", "\"]\n"],
];

const REMARKS: &[&str] = &[
    " (mine)",
    " # 2nd try",
    " <- look",
    " wrong",
    " ?",
    " // n = 8",
    "\nnote",
    "\n----",
    "\n# 1 2 3",
    "\n7",
];

/// Pieces of every notation, for the readers to stumble over.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "Q", ".", "-", "#", "*", "0", "1", "2", "3", "10", "-1", "1.0", "4294967295", "2147483647",
    "99999999999999999999", " ", ",", "\t", "\n", "\n", "\r", "|", "/", ":", ": ", "=", "[", "]",
    "(", ")", "\"", "a1", "b", "Title", " # ", "…", "♛", "é", "\u{feff}", ".Q..\n", "١٢٣٤", "----\n",
];

fn write([before, queen, between, after]: [&str; 4], number: usize, columns: &[u32]) -> String {
    let queens = (1..).zip(columns).map(|(row, &column)| {
        let cells = (0..columns.len() as u32).map(|at| if at == column { 'Q' } else { '.' });
        queen
            .replace('R', &format!("{row}"))
            .replace('C', &format!("{}", column + 1))
            .replace('F', &char::from(b'a' + column as u8).to_string())
            .replace('G', &String::from_iter(cells))
    });
    before.replace('#', &number.to_string()) + &Vec::from_iter(queens).join(between) + after
}

fn files() -> impl Strategy<Value = ([&'static str; 4], Vec<&'static [u32]>)> {
    (select(STYLES), prop::collection::vec(select(SOLUTIONS), 1..4)).prop_map(
        |(style, mut boards)| {
            let size = boards[0].len();
            boards.retain(|board| board.len() == size);
            (style, boards)
        },
    )
}

fn passes(text: &str) -> Option<usize> {
    faults(text).ok().filter(|faults| faults.iter().all(Option::is_none)).map(|faults| faults.len())
}

proptest! {
    // PROPTEST_CASES raises the number of cases, for a long run.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_text_format_reads_back_as_what_was_written(
        boards in prop_oneof![1 => Just(1u32), 8 => 3..14u32, 1 => 98..102u32].prop_flat_map(|n| {
            prop::collection::vec(Just(Vec::from_iter(0..n)).prop_shuffle(), 1..4)
        })
    ) {
        for format in FORMATS {
            let mut text = Vec::new();
            for (index, columns) in (0..).zip(&boards) {
                write_text(format, index, columns, &mut text);
            }
            // Several lines of `1`, or of `Q`, are one board.
            if !matches!(format, Format::Columns | Format::Fen) || boards[0].len() > 1 || boards.len() == 1 {
                prop_assert_eq!(&columns_of(text, Rules::default()), &Ok(boards.clone()), "{:?}", format);
            }
        }
    }

    #[test]
    fn no_spoiled_board_passes_and_no_remark_hides_one(
        (style, boards) in files(),
        [which, row, shift, at] in any::<[Index; 4]>(),
        slip in select(&["x", "?", "o", "l", " 9", "Q"][..]),
        remark in select(REMARKS),
    ) {
        let clean: Vec<String> = (1..).zip(&boards).map(|(i, board)| write(style, i, board)).collect();
        prop_assert_eq!(passes(&clean.concat()), Some(boards.len()), "{}", clean.concat());
        let which = which.index(boards.len());
        let with = |board: &str| [&clean[..which].concat(), board, &clean[which + 1..].concat()].concat();
        let remarked = |board: &str| {
            let ends = Vec::from_iter(board.match_indices('\n').map(|(end, _)| end));
            let (above, below) = board.split_at(*at.get(&ends));
            with(&[above, remark, below].concat())
        };
        let text = remarked(&clean[which]);
        prop_assert!(passes(&text).is_none_or(|seen| seen == boards.len()), "{}", text);

        let mut moved = boards[which].to_vec();
        let (row, size) = (row.index(moved.len()), moved.len());
        moved[row] = (moved[row] + 1 + shift.index(size - 1) as u32) % size as u32;
        let moved = write(style, which + 1, &moved);
        let mut mistyped = clean[which].clone();
        let body = style[0].len()..mistyped.len() - style[3].len();
        let marks = Vec::from_iter(body.filter(|&i| mistyped[i..].starts_with(|c: char| c.is_ascii_digit() || c == '.')));
        let mark = *at.get(&marks);
        mistyped.replace_range(mark..=mark, slip);
        for text in [with(&moved), remarked(&moved), with(&mistyped)] {
            prop_assert_eq!(passes(&text), None, "{}", text);
        }
    }

    #[test]
    fn any_text_gives_a_message_or_boards_that_hold_their_queens(
        texts in prop::collection::vec(prop::collection::vec(select(FRAGMENTS), 0..12), 10),
        (partial, size, base) in (any::<bool>(), prop::option::of(0..9usize), prop::option::of(0..2)),
        queen in prop::option::weighted(0.2, select(&['1', '*', '2'][..])),
    ) {
        for text in texts.iter().map(|fragments| fragments.concat()) {
            let rules = Rules { partial, size, base, queen, blocked: None };
            for board in read(&text, rules).unwrap_or_default().into_iter().flatten() {
                let on_board = |&(row, column): &Square| (row.max(column) as usize) < board.size;
                prop_assert!(board.queens.iter().chain(&board.blocked).all(on_board), "{:?}", text);
            }
            prop_assert!(read_b_file(input(&text)).ok().is_none_or(|values| !values.is_empty()));
            prop_assert!(read_squares(&text, 8).unwrap_or_default().iter().all(|&(row, column)| row < 8 && column < 8));
        }
    }
}
