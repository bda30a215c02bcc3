//! What `--board` reads.

use super::support::{assert_each, puzzle, require, sorted};
use crate::notation::{Drawing, Role, Rules};

fn rules(size: Option<usize>) -> Rules {
    Rules { size, ..Rules::default() }
}

/// With `--as queens`.
fn only_board(text: &str, rules: Rules) -> Result<Drawing, String> {
    puzzle(text, rules, Some(Role::Queens))
}

#[test]
fn the_tab_before_a_comment_is_no_empty_cell() {
    for text in ["2\t\t1\t3\t# mine\n", "2\t\t1\t\t# mine\n"] {
        let board = only_board(text, Rules { base: Some(1), ..rules(None) }).unwrap();
        assert_eq!((board.size, &board.queens[..2]), (4, &[(0, 1), (2, 0)][..]), "{text:?}");
    }
}

#[test]
fn a_grid_keeps_its_empty_and_blocked_rows() {
    let cases = [
        ("....\n####\n.Q..\n....", None),
        ("1. ....\n2. ####\n3. .Q..\n4. ....", None),
        ("----\n####\n-Q--\n----", None),
        ("# a comment\n* * * *\n# # # #\n* Q * *\n* * * *", Some('#')),
        (",,,\n#,#,#,#\n,Q,,\n,,,", None),
        ("4\n\n....\n\n####\n\n.Q..\n\n....\n-------", None),
        ("0 1 2 3\n. . . .\n# # # #\n. Q . .\n. . . .", None),
        ("4 | | | | |\n3 |#|#|#|#|\n2 | |Q| | |\n1 | | | | |", None),
        ("....\n****\n.Q..\n....", Some('*')),
        ("oooo\nxxxx\noQoo\noooo", Some('x')),
        ("0 0 0 0\n1 1 1 1\n0 Q 0 0\n0 0 0 0", Some('1')),
    ];
    assert_each(cases, |(text, blocked)| {
        let found = only_board(text, Rules { blocked, ..rules(None) });
        let is_right = |board: &Drawing| {
            (board.size, &board.queens[..]) == (4, &[(2, 1)])
                && board.blocked == [(1, 0), (1, 1), (1, 2), (1, 3)]
        };
        require(found.as_ref().is_ok_and(is_right), text, found)
    });
    assert_eq!(only_board("___\n___\n___", rules(None)).unwrap().size, 3);
    let mask = only_board("1101\n1111\n1111\n1111", Rules { blocked: Some('0'), ..rules(None) });
    assert_eq!(mask.map(|board| (board.queens, board.blocked)), Ok((vec![], vec![(0, 2)])));
}

#[test]
fn two_given_queens_in_many_hands() {
    let cases = [
        ("b4 d5", None),
        ("5:2, 4:4", None),
        ("8\nb4 # first\n\nd5 // given", None),
        ("Queen 1: b4\nQueen 2: d5", None),
        ("My puzzle\n\nQUEENS: B4, D5", None),
        ("8/8/8/3Q4/1Q6/8/8/8", None),
        ("5 2\n4 4", Some(1)),
        ("5,2, 4,4", Some(1)),
        ("queen(5,2). queen(4,4).", Some(1)),
        ("[(4, 1), (3, 3)]", Some(0)),
        ("0 0 0 4 2 0 0 0", Some(1)),
        ("00042000", Some(1)),
        ("[None, None, None, np.int64(3), np.uint8(1), None, None, None]", Some(0)),
        ("# format: col,row\n5,2\n4,4", Some(1)),
        ("[-1, -1, -1, 3, 1, -1, -1, -1]", Some(0)),
        (",,,4,2,,,", Some(1)),
        ("\t\t\t4\t2\t\t\t", Some(1)),
        ("- - - 4 2 - - -", Some(1)),
        ("-\n-\n-\n4\n2\n-\n-\n-", Some(1)),
        ("sep=;\nCol;Row;Note\n2;5;mine\n;;\n4;4;", Some(1)),
        ("column 2, row 5\nrow 4, column 4", Some(1)),
        ("{\"queens\": [[5, 2], [4, 4]], \"name\": \"Puzzle 3\", \"n\": 8}", Some(1)),
        ("q[5] = 2\nq[4] = 4", Some(1)),
    ];
    assert_each(cases, |(text, base)| {
        let found = only_board(text, Rules { base, ..rules(Some(8)) });
        let found = found.map(|board| (board.size, sorted(board.queens)));
        require(found == Ok((8, vec![(3, 3), (4, 1)])), text, found)
    });
}

#[test]
fn labels_say_what_a_list_is() {
    let texts = [
        "Blocked\nd5\nQueens\nb4",
        "queen(5,2). block(4,4).",
        "queens: b4\nblocked: d5",
        "n = 8;\nqueens = [|5,2|];\nblocks = [|4,4|];",
        "{\"blocked\": [[4, 4]], \"queens\": [{\"row\": 5, \"col\": 2}]}",
        "row,col,kind\n5,2,queen\n4,4,blocked",
    ];
    assert_each(texts, |text| {
        let found = puzzle(text, Rules { base: Some(1), ..rules(Some(8)) }, None);
        let found = found.map(|board| (board.queens, board.blocked));
        require(found == Ok((vec![(4, 1)], vec![(3, 3)])), text, found)
    });
}

#[test]
fn a_board_in_doubt_is_refused_with_its_cause() {
    let cases = [
        ("b4 d5", None, "give N"),
        ("2,4,1,3,", None, "give N"),
        ("..*.\n....\n....\n....", None, "--blocked"),
        ("* Q * *\n* * * *\n* * * *\n* * * *", None, "--queen Q"),
        ("1 = blocked\n0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0", None, "--blocked"),
        ("6\n....\n....\n....\n....", None, "size 4, not 6"),
        ("....\n.Q..\n....\n....\n....", None, "not square"),
        ("....\n.Q..\n....\n....\nand no queen on the edge", None, "line 5"),
        ("....\n.Q..\n....\n....\nblocked: a1", None, "one grid, or else lists"),
        ("blocked:\n....\n.Q..\n....\n....", None, "--blocked"),
        (":- queen(3,6).", Some(8), "\":- queen\""),
        ("not queen(3,6).", Some(8), "\"not queen\""),
        ("-queen(3,6).", Some(8), "\"-queen\""),
        ("queen(3,6) = false", Some(8), "cannot read"),
        (":-\nqueen(3,6).", Some(8), "line 1"),
        ("/*\nqueen(3,6).\n*/", Some(8), "line 1"),
        ("Avoid these\nb4\nd5", Some(8), "\"Avoid these\""),
        ("blocked: b4\nd5", Some(8), "some have none"),
        ("1: 3 4\n2: 4 5", Some(8), "cannot tell what \"1:\""),
        ("{\"holes\": \"b4\", \"queens\": [\"a1\"]}", Some(8), "holes"),
        ("{\"blocked\": [[1, \"x\"]]}", Some(8), "cannot read"),
        ("{\"n\": null, \"queens\": [\"a1\"]}", Some(8), "cannot read"),
        ("[[1, 2, 3, 4], [2, 3, 4, 1]]", Some(4), "a second list"),
        ("1,2\ncol,row", Some(8), "no line below it"),
        ("col,row\n1,2\n(3,4)", Some(8), "line 3"),
        ("queens:\nx,y\n1,2", Some(8), "line 2"),
        ("blocked squares d5 and e6\nqueens: b4", Some(8), "line 1"),
        ("queens:\nb4\nblocked: d5,\n  e6", Some(8), "some have none"),
        ("{\"queens\": [{\"x\": 1, \"y\": 2}], \"blocked\": []}", Some(8), "queens x"),
        ("row,col,blocked\n1,2,0\n3,5,1", Some(8), "the column blocked"),
        ("row,col,type\n1,2,Q\n3,5,#", Some(8), "line 2"),
        ("x,y\n1,2", Some(8), "line 1"),
        ("2\t4\t\t1 3", None, "cannot read"),
        ("2\t\t6", Some(8), "size 3, not 8"),
        ("rows = [0, 0, 0, 4, 2, 0, 0, 0]", Some(8), "\"rows"),
        ("b4\nd5 (forbidden)", Some(8), "\"(forbidden)\""),
        ("b4\nand one at d5", Some(8), "line 2"),
        ("5 2\n4", Some(8), "line 2"),
        ("NaN,2\n4,4", Some(8), "line 1"),
        ("#REF!,2\n4,4", Some(8), "line 1"),
        ("b4\nd 5", Some(8), "line 2"),
        ("0 1\n8 3", Some(8), "counts from 1"),
    ];
    assert_each(cases, |(text, size, cause)| {
        let found = only_board(text, Rules { base: Some(1), ..rules(size) });
        require(found.as_ref().is_err_and(|message| message.contains(cause)), text, found)
    });
}
