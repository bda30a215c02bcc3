//! Seeded properties of the readers, over every notation.

use super::support::{columns_of, faults, input, puzzle, read, sorted};
use crate::notation::Square;
use crate::notation::write::write_text;
use crate::notation::{Format, Role, Rules, read_counts, read_squares};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

const FORMATS: [Format; 6] =
    [Format::Columns, Format::Grid, Format::Numbered, Format::Bars, Format::Json, Format::Fen];

/// Solutions of sizes 4, 5, 6 and 8. Those of size 5 stay solutions when their columns wrap round.
const SOLUTIONS: &[&[u32]] = &[
    &[1, 3, 0, 2],
    &[2, 0, 3, 1],
    &[0, 2, 4, 1, 3],
    &[1, 3, 0, 2, 4],
    &[4, 2, 0, 3, 1],
    &[1, 3, 5, 0, 2, 4],
    &[2, 5, 1, 4, 0, 3],
    &[3, 0, 4, 1, 5, 2],
    &[4, 2, 0, 5, 3, 1],
    &[0, 4, 7, 5, 2, 6, 1, 3],
    &[1, 3, 5, 7, 2, 0, 6, 4],
    &[7, 3, 0, 2, 5, 1, 6, 4],
];

/// A way to write boards: above them all, before each, each queen, between queens, and after each.
///
/// `<i>` is the board's number. `<r>` and `<c>` are a queen's row and column from 1, `<r0>` and `<c0>`
/// the same from 0, and `<chess>` its square. `<fen>` is its rank, and `<.Q >` its row of a grid: the
/// free symbol, the queen, and what stands between cells.
type Style = [&'static str; 5];

const STYLES: &[Style] = &[
    ["", "", "<c>", " ", "\n"],
    ["", "", "<c0>", ",", "\n"],
    ["", "", "<c>", "\t", "\n"],
    ["", "", "<c>.0", ";", "\n"],
    ["", "", "<c>", "", "\n"],
    ["", "", "<c>", "-", "\n"],
    ["", "", "<c>", "\n", "\n\n"],
    ["", "<i>. ", "<c>", ", ", "\n"],
    ["", "solution <i>: ", "<c>", "", "\n"],
    ["", "Solution <i>: ", "<c>", " ", "\n"],
    ["", "queens\t", "<c0>", ", ", ", \n"],
    ["<names>\n", "", "<c>", ",", "\n"],
    ["", "[", "<c0>", ", ", "]\n"],
    ["", "[", "np.int64(<c0>)", ", ", "]\n"],
    ["", "{\"q\": [", "<c>", ", ", "]}\n"],
    ["", "q = array1d(1..8, [", "<c>", ", ", "]);\n----------\n"],
    ["", "", "<chess>", " ", "\n"],
    ["", "", "<chess>", "\n", "\n\n"],
    ["", "s = [", "<r>-<c>", ",", "].\n"],
    ["", "[", "(<r0>, <c0>)", ", ", "]\n"],
    ["", "(", "(<r> . <c>)", " ", ")\n"],
    ["", "answer: <i>\n", "queen(<r>,<c>)", " ", "\n"],
    ["", "", "<r> <c>", "\n", "\n\n"],
    ["col,row\n", "", "<c>,<r>", "\n", "\n\n"],
    ["", "", "row <r>, column <c>", "\n", "\n\n"],
    ["", "", "Q_<r0>=<c>", ", ", "\n"],
    ["", "", "<fen>", "/", "\n"],
    ["", "", "<.Q>", "\n", "\n"],
    ["", "", "<-Q >", "\n", "\n\n"],
    ["", "", "<01 >", "\n", "\n\n"],
    ["", "", "<01>", "\n", "\n\n"],
    ["", "", "< Q,>", "\n", "\n\n"],
    ["", "", "<r> |< Q|>|", "\n", "\n\n"],
    ["", "solution <i>, time = 0.01 s\n", "<_Q >", "\n", "\n\n"],
    ["", "[\"", "<.Q>", "\",\"", "\"]\n"],
    ["", "[[", "<01,>", "],\n [", "]]\n"],
];

/// Ordinary ways in which a file is saved or typed differently.
const CHANGES: &[fn(&str) -> String] = &[
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| format!("\u{feff}{text}"),
    |text| text.trim_end().into(),
    |text| text.replace('\n', "\n\n"),
    |text| text.replace('\n', "  \n"),
    |text| text.lines().map(|line| format!("    {line}\n")).collect(),
    |text| text.lines().map(|line| format!("\t{line}\n")).collect(),
    |text| text.lines().map(|line| format!("\"{line}\"\n")).collect(),
    |text| text.lines().map(|line| format!("{line} # checked\n")).collect(),
    |text| text.replace(' ', "  "),
    |text| text.replace(' ', "\t"),
    |text| text.replace(' ', "\u{a0}"),
    |text| text.replace(',', ", "),
    |text| text.replace(',', ";"),
    |text| text.replace(',', "\t"),
    |text| text.replace("...", "…").replace('"', "”"),
    |text| text.to_uppercase(),
    |text| text.to_lowercase(),
    |text| format!("My queens\n\n{text}"),
    |text| format!("# saved on 2026-01-31\n{text}"),
    |text| format!("```\n{text}\n```\n"),
    |text| format!("{text}\nDone in 0.25 s\n"),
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
    "-2147483648", "99999999999999999999", " ", ",", "\t", "\n", "\n", "\r", "|", "/", ":", ": ", "=",
    "[", "]", "(", ")", "{", "}", "\"", "a1", "b", "Title", " # ", "…", "♛", "é", "\u{feff}", ".Q..\n",
    "١٢٣٤", "----\n", "None", "row,col\n", "blocked", "n = 3\n", "0100\n", "1 2 3\n", ";",
];

fn write_queen(pattern: &str, row: u32, column: Option<u32>, size: u32) -> String {
    let number = |from: u32| column.map_or(String::new(), |column| (column + from).to_string());
    let gap = |squares: u32| if squares == 0 { String::new() } else { squares.to_string() };
    let field = |name: &str| match (name, column) {
        ("r", _) => (row + 1).to_string(),
        ("r0", _) => row.to_string(),
        ("c", _) => number(1),
        ("c0", _) => number(0),
        ("chess", Some(column)) => format!("{}{}", char::from(b'a' + column as u8), size - row),
        ("fen", Some(column)) => format!("{}Q{}", gap(column), gap(size - 1 - column)),
        ("fen", None) => size.to_string(),
        _ => {
            let cell = |at: u32| if Some(at) == column { &name[1..2] } else { &name[..1] };
            Vec::from_iter((0..size).map(cell)).join(&name[2..])
        }
    };
    let parts = pattern.split(['<', '>']).enumerate();
    parts.map(|(index, part)| if index % 2 == 0 { part.into() } else { field(part) }).collect()
}

fn write_board(
    [_, before, queen, between, after]: Style,
    number: usize,
    columns: &[u32],
) -> String {
    let size = columns.len() as u32;
    let queens =
        (0..).zip(columns).map(|(row, &column)| write_queen(queen, row, Some(column), size));
    before.replace("<i>", &number.to_string()) + &Vec::from_iter(queens).join(between) + after
}

fn write_heading(style: Style, size: usize) -> String {
    style[0].replace("<names>", &Vec::from_iter((1..=size).map(|row| format!("V{row}"))).join(","))
}

/// A style, and up to three solutions of one size.
fn files() -> impl Strategy<Value = (Style, Vec<&'static [u32]>)> {
    (select(STYLES), select(&[4, 5, 6, 8][..])).prop_flat_map(|(style, size)| {
        let of_size = Vec::from_iter(SOLUTIONS.iter().copied().filter(|it| it.len() == size));
        (Just(style), prop::collection::vec(select(of_size), 1..4))
    })
}

/// How many boards there are, if `check` would exit with 0.
fn passes(text: &str) -> Option<usize> {
    faults(text).ok().filter(|faults| faults.iter().all(Option::is_none)).map(|faults| faults.len())
}

fn cases() -> ProptestConfig {
    // PROPTEST_CASES sets the number of cases, for a long run.
    let cases = std::env::var("PROPTEST_CASES").map_or(1000, |cases| cases.parse().unwrap());
    let rng_seed = RngSeed::Fixed(8);
    ProptestConfig {
        cases,
        rng_seed,
        max_global_rejects: cases,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(cases())]

    #[test]
    fn every_text_format_reads_back_as_what_was_written(
        format in select(&FORMATS[..]),
        boards in prop_oneof![2 => Just(1u32), 40 => 3..14u32, 1 => 98..102u32].prop_flat_map(|n| {
            prop::collection::vec(Just(Vec::from_iter(0..n)).prop_shuffle(), 1..if n == 1 { 2 } else { 4 })
        })
    ) {
        let mut text = Vec::new();
        for (index, columns) in (0..).zip(&boards) {
            write_text(format, index, columns, &mut text);
        }
        prop_assert_eq!(&columns_of(text, Rules::default()), &Ok(boards));
    }

    #[test]
    fn solutions_that_are_saved_another_way_are_read_as_they_were_or_refused(
        (style, boards) in files(),
        changes in subsequence(Vec::from_iter(0..CHANGES.len()), 1..=3).prop_shuffle(),
    ) {
        let written = (1..).zip(&boards).map(|(number, board)| write_board(style, number, board));
        let clean = write_heading(style, boards[0].len()) + &String::from_iter(written);
        let expected = Ok(Vec::from_iter(boards.iter().map(|board| board.to_vec())));
        prop_assert_eq!(&columns_of(&clean, Rules::default()), &expected, "{}", clean);

        let text = changes.iter().fold(clean, |text, &change| CHANGES[change](&text));
        if read(&text, Rules::default()).is_ok() {
            prop_assert_eq!(columns_of(&text, Rules::default()), expected, "{:?}", text);
        }
    }

    #[test]
    fn a_board_to_complete_that_is_saved_another_way_is_read_as_it_was_or_refused(
        (style, boards) in files(),
        is_given in any::<[bool; 8]>(),
        changes in subsequence(Vec::from_iter(0..CHANGES.len()), 0..=3).prop_shuffle(),
        no_queen in select(&["", "-", "None"][..]),
    ) {
        let [_, before, queen, between, after] = style;
        let size = boards[0].len() as u32;
        let rows = || (0..size).map(|row| (row, Some(boards[0][row as usize]).filter(|_| is_given[row as usize])));
        let lists_squares = ["<chess>", "<r>", "<r0>"].iter().any(|it| queen.contains(it)) && !queen.contains('|');
        let written = rows().filter(|(_, column)| column.is_some() || !lists_squares).map(|(row, column)| {
            let is_empty_cell = column.is_none() && queen.contains("<c");
            if is_empty_cell { no_queen.into() } else { write_queen(queen, row, column, size) }
        });
        let board = Vec::from_iter(written).join(between);
        let clean = write_heading(style, size as usize) + &before.replace("<i>", "1") + &board + after;
        let text = changes.iter().fold(clean, |text, &change| CHANGES[change](&text));

        let counts_from_zero = queen.contains("<c0>");
        // Such entries count their rows from 0 and their columns from 1.
        prop_assume!(!queen.starts_with("Q_"));
        // Without a mark and without a delimiter, a row without a queen leaves no trace.
        prop_assume!(!no_queen.is_empty() || !queen.contains("<c") || lists_squares || between.contains([',', ';', '\t']));
        let base = Some(u32::from(!counts_from_zero));
        let rules = Rules { size: Some(size as usize), base, ..Rules::default() };
        if let Ok(found) = puzzle(&text, rules, Some(Role::Queens)) {
            let expected = Vec::from_iter(rows().filter_map(|(row, column)| Some((row, column?))));
            prop_assert_eq!((sorted(found.queens.clone()), found.blocked.len()), (expected, 0), "{:?}", text);
        }
    }

    #[test]
    fn a_file_with_one_spoiled_board_never_passes(
        (style, boards) in files(),
        [which, row, shift, at] in any::<[Index; 4]>(),
        slip in select(&["x", "?", "o", "l", " 9", "Q"][..]),
        remark in select(REMARKS),
    ) {
        let clean: Vec<String> = (1..).zip(&boards).map(|(i, board)| write_board(style, i, board)).collect();
        let which = which.index(boards.len());
        let size = boards[which].len();
        let heading = write_heading(style, size);
        let with = |board: &str| [&heading, &clean[..which].concat(), board, &clean[which + 1..].concat()].concat();
        let remarked = |board: &str| {
            let ends = Vec::from_iter(board.match_indices('\n').map(|(end, _)| end));
            let (above, below) = board.split_at(*at.get(&ends));
            with(&[above, remark, below].concat())
        };
        // A remark may make the file unreadable, but it must not hide a board.
        let text = remarked(&clean[which]);
        prop_assert!(passes(&text).is_none_or(|seen| seen == boards.len()), "{}", text);

        let mut moved = boards[which].to_vec();
        let row = row.index(size);
        moved[row] = (moved[row] + 1 + shift.index(size - 1) as u32) % size as u32;
        let moved = write_board(style, which + 1, &moved);

        // A slip of the finger, in a number or a free square of the queens themselves.
        let mut mistyped = clean[which].clone();
        let body = style[1].replace("<i>", "1").len()..mistyped.len() - style[4].len();
        let is_mark = |&i: &usize| {
            let is_in_name = mistyped[..i].ends_with(['p', 't', 'Q']) || mistyped[..i].ends_with("t6");
            let numbers_a_grids_row = mistyped[i + 1..].starts_with(" |");
            mistyped[i..].starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '_') && !is_in_name && !numbers_a_grids_row
        };
        let marks = Vec::from_iter(body.filter(is_mark));
        let mut spoiled = vec![with(&moved), remarked(&moved)];
        if !marks.is_empty() {
            let mark = *at.get(&marks);
            mistyped.replace_range(mark..=mark, slip);
            spoiled.push(with(&mistyped));
        }
        for text in spoiled {
            prop_assert_eq!(passes(&text), None, "{}", text);
        }
    }

    #[test]
    fn any_text_gives_a_message_or_boards_that_hold_their_queens(
        texts in prop::collection::vec(prop::collection::vec(select(FRAGMENTS), 0..12), 3),
        (size, base) in (prop::option::of(0..9usize), prop::option::of(0..2u32)),
        queen in prop::option::weighted(0.2, select(&['1', '*', '2'][..])),
    ) {
        for text in texts.iter().map(|fragments| fragments.concat()) {
            let rules = Rules { size, base, queen, ..Rules::default() };
            let boards = read(&text, rules).unwrap_or_default().into_iter().flatten();
            for board in boards.chain(puzzle(&text, rules, Some(Role::Queens))) {
                let on_board = |&(row, column): &Square| (row.max(column) as usize) < board.size;
                prop_assert!(board.queens.iter().chain(&board.blocked).all(on_board), "{:?}", text);
            }
            prop_assert!(read_counts(input(&text)).ok().is_none_or(|it| !it.values.is_empty()));
            prop_assert!(read_squares(&text, 8).unwrap_or_default().iter().all(|&(row, column)| row < 8 && column < 8));
        }
    }
}
