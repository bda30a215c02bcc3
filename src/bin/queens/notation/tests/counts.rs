//! What `verify --against` reads.

use super::support::{assert_each, input, require};
use crate::failure::Failure;
use crate::notation::read_counts;

#[test]
fn b_files_and_tables_as_people_save_them() {
    let texts = [
        "\u{feff}# A000170\r\nn\ta(n)\r\n\r\n  8 92  # eight\r\n12,14200\r\n",
        "My results, second try\n8 92\n12 14200.0",
        "n,total,unique,seconds\n8,92,12,0.01\n12,14200,1787,0.2",
        "seconds;Solutions;N\n0,01;92;8\n0,2;14 200;12",
        "\"\",\"size\",\"count\"\n\"1\",8,92\n\"2\",12,\"14,200\"",
        "n,count,engine,unique,total\n8,12,parity,true,92\n12,1787,parity,true,14200",
        "n,count,kernel\n8,92,\nn,count,kernel\n12,14200,avx2",
        " N:  Total  Unique  hh:mm:ss\n 8  92  12  0:00:00\n12  14200  1787  0:00:01",
        "| n | Q(n) |\n|---|---:|\n| 8 | 92 |\n| 12 | 14,200 |",
        "N:  Total  Unique\n 8:  92  12\n12:  14200  1787",
        "Q(8) = 92 in 0.1 s\nn=12: 14,200 solutions\nDone.",
        "Saved on 2 machines in 3 days\nn,seconds,count\n8,1,92\n12,2,14200",
        "Total solutions for each n\nn=8 solutions=92\n{\"n\": 12, \"count\": 14200}",
        "N   Time (ms)   Solutions\n8  1  92\n12  3  14200",
        "8-queens: 92 solutions\n12-queens: 14200 solutions",
        "8,92,,\n,,,\n12,14200,,",
    ];
    assert_each(texts, |text| {
        let found = read_counts(input(text))
            .map(|it| Vec::from_iter(it.values.into_iter().map(|(n, (count, _))| (n, count))));
        require(found == Ok(vec![(8, 92), (12, 14_200)]), text, found)
    });
}

#[test]
fn a_file_of_counts_is_refused_with_its_cause() {
    let cases = [
        ("", "holds no values"),
        ("# nothing", "holds no values"),
        ("8 92\n8 93", "both 92 and 93"),
        ("20 3.9E+10", "plain digits"),
        ("n,count,count\n8,92,12", "two columns"),
        ("n,count,seconds\n8,,0.1", "expected a count"),
        ("n,count,seconds\n12,14,200,0.1", "the heading has 3"),
    ];
    assert_each(cases, |(text, cause)| {
        let found = read_counts(input(text));
        require(matches!(&found, Err(Failure::Input(it)) if it.contains(cause)), text, found)
    });
}
