//! What `check` reads.

use super::support::{assert_each, columns_of, faults, read, require};
use crate::notation::Rules;

const BOTH: [[u32; 4]; 2] = [[1, 3, 0, 2], [2, 0, 3, 1]];

fn reads_as<const N: usize>(text: &str, rules: Rules, boards: &[[u32; N]]) -> Result<(), String> {
    let found = columns_of(text, rules);
    require(found.as_ref().is_ok_and(|found| found == boards), text, found)
}

#[test]
fn one_board_in_many_hands() {
    let texts = [
        "2 4 1 3",
        "1 3 0 2",
        "2,4,1,3,",
        "2; 4; 1; 3",
        "2\t4\t1\t3",
        "[2, 4, 1, 3]",
        "(1,3,0,2)",
        "{2,4,1,3};",
        "2413",
        "q1,q2,q3,q4\n2,4,1,3",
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
        "queens\t1, 3, 0, 2, \n",
        "queens 2 4 1 3",
        "Solution 1 - 2 4 1 3",
        "Solution #1\t2 4 1 3",
        "Solution # 1: 2 4 1 3",
        "#1 2 4 1 3",
        "# 1: 2 4 1 3",
        "1) 2 4 1 3",
        "1: 2413",
        "(1) 2 4 1 3",
        "[1] 2 4 1 3",
        "[10:30:02] n=4: 2 4 1 3",
        "2 4 1 3 (mine)",
        "2 4 1 3 <- mine",
        "2 4 1 3 // from 1 2 3",
        "2 – 4 – 1 – 3",
        "2. 4. 1. 3.",
        "array([1, 3, 0, 2])",
        "q <- c(2, 4, 1, 3)",
        "q[] = {1, 3, 0, 2}",
        "{\"n\": 4, \"queens\": [2, 4, 1, 3], \"errors\": []}",
        "{0: 1, 1: 3, 2: 0, 3: 2}",
        "?- queens(4, Q).\nQ = [2,4,1,3] ? ;\n\nno",
        "S = [1/2, 2/4, 3/1, 4/3]",
        "S = [q(1,2),q(2,4),q(3,1),q(4,3)].",
        "queen(1,2).\nqueen(2,4).\nqueen(3,1).\nqueen(4,3).",
        "Queen 1: b4\nQueen 2: d3\nQueen 3: a2\nQueen 4: c1",
        "Queen at (0, 1)\nQueen at (1, 3)\nQueen at (2, 0)\nQueen at (3, 2)",
        "1. b4\n2. d3 (fixed)\n3. a2 # mine\n4. c1",
        "- b4\n- d3\n- a2\n- c1",
        "2: 4\n1: 2\n3: 1\n4: 3",
        "4\n2 4 1 3",
        "4\n1 2\n2 4\n3 1\n4 3\n",
        "1\n\n2 4 1 3\n2",
        "4\n2413",
        "4\n0100\n0001\n1000\n0010",
        "2 4 1 3\npropagations: 1235\npeak depth: 4\nreal\t0m0.012s\nruntime: 1:02.345 (62345.000 ms)",
        "4x4 board, 25/12/2026, version 1.2.3\n2 4 1 3\n0.003\n12 ms\nTime: 0.000\nCPU: 0.00s\n00:00:00",
        "2 4 1 3\nsolution_fingerprint: 0x3a4f5c12d9e0b7a1\nMon Dec 25 10:30 2026",
        "0 Q 0 0\n0 0 0 Q\nQ 0 0 0\n0 0 Q 0",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
        "[[.Q.., ...Q, Q..., ..Q.]]",
        "[\"0100\", \"0001\", \"1000\", \"0010\"]",
        "Row 1: .Q..\nRow 2: ...Q\nRow 3: Q...\nRow 4: ..Q.",
        ".Q.. (top)\n...Q # next\nQ...\n\n..Q.",
        "-Q--\n---Q\nQ---\n--Q-\n----",
        "```text\n.Q..\n...Q\nQ...\n..Q.\n```",
        "Title,,,\n,,,\n,Q,,\n,,,Q\nQ,,,\n,,Q,\n,,,\n",
        ",1,,\n,,,1\n1,,,\n,,1,",
        "\tQ\t\t\n\t\t\tQ\nQ\t\t\t\n\t\tQ\t",
        "| a | b | c | d |\n|---|---|---|---|\n|   | Q |   |   |\n|   |   |   | Q |\n| Q |   |   |   |\n|   |   | Q |   |",
        "┌───┬───┬───┬───┐\n│   │ ♛ │   │   │\n│   │   │   │ ♛ │\n│ ♛ │   │   │   │\n│   │   │ ♛ │   │\n└───┴───┴───┴───┘",
        "  +--------+\n4 | . Q . . | 4\n3 | . . . Q | 3\n2 | Q . . . | 2\n1 | . . Q . | 1\n  +--------+\n    1 2 3 4",
        "[np.int64(1), np.int64(3), np.int64(0), np.int64(2)]",
        "[(np.int64(0), np.int64(1)), (np.int64(1), np.int64(3)), (np.int64(2), np.int64(0)), (np.int64(3), np.int64(2))]",
        "array([1, 3, 0, 2], dtype=int32)",
        "[[1]\n [3]\n [0]\n [2]]",
        "[2; 4; 1; 3]",
        "[1, np.int64(3), 0, np.uint8(2)]",
        "[np.int64(1), 3, 0, 2]",
        "[\n\tnp.int64(1),\n\tnp.int64(3),\n\tnp.int64(0),\n\tnp.int64(2)\n]",
        "[(0, np.int64(1)), (1, np.int64(3)), (2, np.int64(0)), (3, np.int64(2))]",
        "\"x\"\n2\n4\n1\n3",
        "\"\",\"x\"\n\"1\",2\n\"2\",4\n\"3\",1\n\"4\",3",
        "V1=2, V2=4, V3=1, V4=3",
        "List(2, 4, 1, 3)",
        "{'n': 4, 'queens': [2, 4, 1, 3]}",
        "{\"0\": 1, \"1\": 3, \"2\": 0, \"3\": 2}",
        "{\"board\": \".Q..\\n...Q\\nQ...\\n..Q.\"}",
        "[{\"row\":0,\"col\":1},{\"col\":3,\"row\":1},{\"row\":2,\"col\":0},{\"row\":3,\"col\":2}]",
        "{\".Q..\", \"...Q\", \"Q...\", \"..Q.\"}",
        "['.Q..' '...Q' 'Q...' '..Q.']",
        "[[False, True, False, False], [False, False, False, True], [True, False, False, False], [False, False, True, False]]",
        "Found [2, 4, 1, 3] after 12 steps",
        "col,row\n2,1\n4,2\n1,3\n3,4",
        ",row,col\n0,1,2\n1,2,4\n2,3,1\n3,4,3",
        ",0,1,2,3\n0,2,4,1,3",
        "solution,q1,q2,q3,q4\n7,2,4,1,3",
        "0,1,2,3\n0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0",
        "\t1\t2\t3\t4\n\n1\t-\tQ\t-\t-\n\n2\t-\t-\t-\tQ\n\n3\tQ\t-\t-\t-\n\n4\t-\t-\tQ\t-",
        "q[0] = 2\nq[1] = 4\nq[2] = 1\nq[3] = 3",
        "x,y\n1,2\n2,4\n3,1\n4,3",
        "\t1\t\t\n\t\t\t1\n1\t\t\t\n\t\t1\t",
        "2 4 1 3 (0.01s)",
        "Queen 1 -> Column 2\nQueen 2 -> Column 4\nQueen 3 -> Column 1\nQueen 4 -> Column 3",
        "x1=2 x2=4 x3=1 x4=3",
        "Queen 1: 2\nQueen 2: 4\nQueen 3: 1\nQueen 4: 3",
        "Row 1, Column 2\nRow 2, Column 4\nRow 3, Column 1\nRow 4, Column 3",
        "1,2 2,4 3,1 4,3",
        "b4\n\nd3\n\na2\n\nc1",
        "b4\nd3\n\na2\nc1",
        "\t2\t4\t1\t3",
        "Solution: 2413",
        "Solution 1 is 2 4 1 3\nSteps: 1024",
        "Solution #1 2 4 1 3",
        "#(2 4 1 3)",
        "Student ID: 2021\n--- n = 4 ---\n1)\n.Q..\n...Q\nQ...\n..Q.\nTime (us): 2013",
        "Enter board size (4-12): . Q . .\n. . . Q\nQ . . .\n. . Q .",
        "......\n\t-\tQ\t-\t-\n\t-\t-\t-\tQ\n\tQ\t-\t-\t-\n\t-\t-\tQ\t-",
        "2,4,1,3,first try",
        "sep=;\nV1;V2;V3;V4;note\n2;4;1;3;\"ok; 2nd\"",
        "| 2 | 4 | 1 | 3 |",
        "Which size? 4\nThe answer is:\n2 4 1 3 ok\nTook 0 h 0 min 3 s",
        "x Q x x\nx x x Q\nQ x x x\nx x Q x",
        "4 | |Q| | |\n3 | | | |Q|\n2 |Q| | | |\n1 | | |Q| |",
    ];
    assert_each(texts, |text| reads_as(text, Rules::default(), &BOTH[..1]));
}

#[test]
fn several_boards_in_one_text() {
    let texts = [
        "2413\n3142",
        "Enter N: 2 4 1 3\n3 1 4 2",
        "[1]\n2 4 1 3\n[2]\n3 1 4 2",
        "[[2,4,1,3],[3,1,4,2]]",
        "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]",
        ".Q..\n...Q\nQ...\n..Q.\n..Q.\nQ...\n...Q\n.Q..",
        "2\n4\n1\n3\n\n3\n1\n4\n2",
        "2\n2 4 1 3\n3 1 4 2",
        "4\n2413\n3142\n2",
        "2,4,1,3,\n3,1,4,2,",
        "2,4,1,3\n,,,\n,,,\n,,,\n3,1,4,2",
        "2 4 1 3\n\u{feff}3 1 4 2",
        "--- 0 ---\n2 4 1 3\n--- 1 ---\n3 1 4 2",
        "1\n.Q..\n...Q\nQ...\n..Q.\n2\n..Q.\nQ...\n...Q\n.Q..",
        "(1,2) (2,4) (3,1) (4,3)\n(1,3) (2,1) (3,4) (4,2)",
        "[2 4 1 3; 3 1 4 2]",
        "[2 4 1 3 ] [3 1 4 2 ]",
        "[array([1, 3, 0, 2]), array([2, 0, 3, 1])]",
        "{\"solutions\": [[2,4,1,3],[3,1,4,2]], \"count\": 2}",
        "2\n4\n2 4 1 3\n4\n3 1 4 2",
        "[[[1,2],[2,4],[3,1],[4,3]],[[1,3],[2,1],[3,4],[4,2]]]",
    ];
    assert_each(texts, |text| reads_as(text, Rules::default(), &BOTH));
}

#[test]
fn numbers_that_look_like_rows_of_a_matrix() {
    let columns: [u32; 1000] = std::array::from_fn(|row| (row as u32 * 7 + 99) % 1000);
    let numbers = columns.map(|column| (column + 1).to_string());
    let texts = [numbers.join("\n"), format!("1000\n{}", numbers.join(" "))];
    assert_each(texts, |text| reads_as(&text, Rules::default(), &[columns]));
    let diagonal = "1000\n0100\n0010\n0001";
    reads_as(diagonal, Rules::default(), &[[0, 1, 2, 3]]).unwrap();
}

#[test]
fn long_lines_and_long_runs_lose_no_board() {
    let grid = ".Q..\n...Q\nQ...\n..Q.\n";
    let numbered = String::from_iter((1..=9000).map(|i| format!("Solution: {i}\n[2,4,6,1,3,5]\n")));
    let one_line = format!("[{}[2,4,1,3]]", "[2,4,1,3],".repeat(8999));
    for text in [one_line, "2413\n".repeat(9000), grid.repeat(9000), numbered] {
        assert_eq!(faults(&text), Ok(vec![None; 9000]), "{}", &text[..20]);
    }
}

#[test]
fn a_legend_settles_any_two_symbols() {
    let grid = ".Q..\n...Q\nQ...\n..Q.";
    assert_each(
        [('X', 'O'), ('*', '.'), ('#', '-'), ('Q', '#'), ('0', '1'), ('2', '0'), ('♟', '⬜')],
        |(queen, free)| {
            let text = grid.replace('Q', &queen.to_string()).replace('.', &free.to_string());
            reads_as(&text, Rules { queen: Some(queen), ..Rules::default() }, &BOTH[..1])
        },
    );
}

#[test]
fn utf_16_needs_its_mark() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = "\u{feff}2 4 1 3\r\n".encode_utf16().flat_map(to_bytes).collect();
        assert_eq!(columns_of(&bytes, Rules::default()).unwrap(), BOTH[..1]);
        assert!(read(&bytes[2..], Rules::default()).unwrap_err().contains("save it as"));
    }
    assert!(read(b"L\xf6sung\n2 4 1 3", Rules::default()).unwrap_err().contains("UTF-8"));
}

#[test]
fn invalid_boards_name_their_fault() {
    let cases = [
        ("1 2 3 4", "rows 1 and 2 share a diagonal"),
        ("1 1 1 1", "rows 1 and 2 share a column"),
        ("2 4 1 5", "row 4 has its queen off the board"),
        ("2 4 1 99999999999999999999999", "row 4 has its queen off the board"),
        ("2 4 0 3", "row 2 has its queen off the board"),
        ("b4 d3 a2", "row 4 has no queen"),
        (".Q..\n....\nQ...\n..Q.", "row 2 has no queen"),
        ("----\n---Q\nQ---\n--Q-", "row 1 has no queen"),
        (".Q.Q\n....\nQ...\n..Q.", "columns 2 and 4 share a row"),
        (".Q..\n...Q\nQ...", "4 wide and 3 high"),
        (".Q..\n...Q.\nQ...\n..Q.", "row 2 has 5 squares"),
        ("1Q2/3Q/Q4/2Q1", "row 3 has 5 squares"),
        ("1 2 3 4\n----", "share a diagonal"),
        ("Solution 1: 1234", "share a diagonal"),
        ("[np.int64(0), np.int64(1), np.int64(2), np.int64(3)]", "share a diagonal"),
        ("2,4,,1,3", "row 3 has no queen"),
        ("[Some(1), Some(3), None, Some(2)]", "row 3 has no queen"),
        ("[2, 4, None, 3]", "row 3 has no queen"),
        ("{\"q\": [2, null, 1, 3]}", "row 2 has no queen"),
        ("2\n4\n-\n3", "row 3 has no queen"),
        ("1\n1\n1\n1", "share a column"),
    ];
    assert_each(cases, |(text, fault)| {
        let found = faults(text);
        require(matches!(found.as_deref(), Ok([Some(only)]) if only.contains(fault)), text, found)
    });
}

#[test]
fn what_could_hide_a_board_is_refused_with_its_cause() {
    let wide = ".".repeat(2001);
    let cases = [
        ("", "holds no board"),
        ("Just a title\n\n", "holds no board"),
        ("0", "holds no board"),
        ("PK\u{3}\u{4}\0\0", "not a text file"),
        (&wide, "at most 2000 squares wide"),
        (". \u{1b}[31mQ\u{1b}[0m . .", "colour codes"),
        ("135791124681012", "one digit or two"),
        (".X..\n...X\nX...\n..X.", "--queen"),
        ("[2, 4, 1", "line 1: a bracket opens here and never closes"),
        ("2 4 1.5 3", "damaged board"),
        ("2 4 1 3\r\n\r\n2 4 six 3", "line 3: cannot read"),
        ("2 4 1 3\n2 4 x 3", "line 2: cannot read"),
        ("2 4 1 3\n1 5 8 six 3 7 2 4", "damaged board"),
        ("2 4 1 3 (or 1 2 3 4)", "damaged board"),
        ("2 4 1 3\n24x3", "damaged board"),
        ("2 4 1 3\nQb4 Qd3 Qa2 Qx", "damaged board"),
        ("2 4 1 3\n1Q2/3Q/Q3/2K1", "damaged board"),
        ("2 4 1 3\n1,2,3,4]", "damaged board"),
        ("2,4,1,3\n#DIV/0!,4,1,3", "damaged board"),
        ("2 4 1 3\nSecond: 2414", "looks like this file's boards"),
        ("Second: 2414\n2 4 1 3", "looks like this file's boards"),
        ("Solution 1: none\nSolution 2: 2 4 1 3", "line 1"),
        ("q = [2,4,1,3]\nq = []", "line 2"),
        ("{\"q\": null}\n{\"q\": [2,4,1,3]}", "line 1"),
        ("row 1: 2\nrow 2: 4\nrow 3: 1\nrow 4: 3\nrow 5: none", "line 5"),
        ("Solution: 2 4 1 3\nConflicts per row: 0 2 2 1", "another label"),
        ("rows:\n2 0 3 1\ncols:\n1 3 0 2", "another label"),
        ("queen(1,2) queen(2,4) queen(3,1) attack(4,3)", "another label"),
        ("2 4 1 3\na1 a2 a3 a4\n3 1 4 2", "heading stands below boards"),
        ("V1,V2,V3,V4", "no line below it"),
        ("row,col\n1,2,3", "3 cells"),
        ("8\n2 4 6 1 3 5", "line 1 gives a total of 8"),
        ("2413\n314\n3142", "line 2: 314 is neither"),
        (".Q..  ..Q.\n...Q  Q...\nQ...  ...Q\n..Q.  .Q..", "side by side"),
        ("[[2,4,1,3], null]", "no list"),
        ("[2,4,1,3]\n[]", "this list is empty"),
        ("{\"q\": [1,2,3,4], \"q\": [2,4,1,3]}", "repeated"),
        ("s SATISFIABLE\nv -1 2 -3 -4 -5 -6 -7 8 0", "SAT model"),
    ];
    assert_each(cases, |(text, cause)| {
        let found = faults(text);
        require(found.as_ref().is_err_and(|message| message.contains(cause)), text, found)
    });
}

/// Each of these would pass, if it were read in another way than it seems to be.
#[test]
fn a_list_is_what_it_seems_to_be() {
    let texts = [
        "1 2 4 1 3",
        "4 2 4 1 3",
        "1 2 2 4 3 1 4 3",
        "2,4,1,3,,,",
        "4\n2\n4\n1\n3",
        "0,1,2,3\n1,3,0,2",
        "1 5 8 6 3\n7 2 4",
        "1 3 5 2 4\n1 3 0 2 4",
        "2 4 1 3\n1 2 3 4 is wrong",
        "2 4 1 3\nx_1 = 1;",
        "Q\nQ\nQ\nQ",
        "n = 5\n2 4 1 3",
        "1 3 0 2\n0 0 0 0\n----------",
        ". . . .\n. Q . .\n. . . Q\nQ . . .\n. . Q .",
        "....\n.Q..\n...Q\nQ...\n..Q.",
        ".Q..\n...Q\nQ...\n..Q.\n....",
        "2 4 1 3\n#(1 1 2 2)",
    ];
    assert_each(texts, |text| {
        let found = faults(text);
        require(found.as_ref().is_ok_and(|all| all.iter().any(Option::is_some)), text, found)
    });
}

#[test]
fn a_size_parts_boards_that_have_no_gap_between_them() {
    let rules = Rules { size: Some(4), ..Rules::default() };
    let texts = [
        "2\n4\n1\n3\n3\n1\n4\n2",
        "1 2\n2 4\n3 1\n4 3\n1 3\n2 1\n3 4\n4 2",
        "Board: 2413\nBoard: 3142",
    ];
    assert_each(texts, |text| reads_as(text, rules, &BOTH));
}
