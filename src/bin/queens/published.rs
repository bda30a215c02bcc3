//! Values from the On-Line Encyclopedia of Integer Sequences (<https://oeis.org>).
//! Q(28) is from Peter Webb's `peterallenwebb/pnqueens` and Sergii Cherepanov's
//! `SergeyChere/colorsplit-nqueens` on GitHub, which agree, and Q(29) from the first alone. Their
//! values up to symmetry are derived, as (A000170 + A032522 + 2 A033148) / 8.
//! They are all part of the command line and not of the library, so that no engine can read them.

pub struct Sequence {
    pub id: &'static str,
    first: usize,
    values: &'static [u128],
    /// The last n that the OEIS itself has.
    in_oeis: usize,
}

impl Sequence {
    pub fn get(&self, n: usize) -> Option<u128> {
        self.values.get(n.checked_sub(self.first)?).copied()
    }

    /// Who published the value for `n`.
    pub fn source(&self, n: usize) -> String {
        match n {
            _ if n <= self.in_oeis => format!("OEIS {}", self.id),
            28 => "peterallenwebb/pnqueens and SergeyChere/colorsplit-nqueens, which agree".into(),
            _ => "peterallenwebb/pnqueens, unconfirmed".into(),
        }
    }

    /// Where the value for `n` is from, and how firm it is: `OEIS A000170 has 92`.
    pub fn cite(&self, n: usize, value: u128) -> String {
        let id = self.id;
        match n {
            _ if n <= self.in_oeis => format!("OEIS {id} has {value}"),
            28 => format!("two published computations make {id} {value}"),
            _ => format!("the published value of {id} is {value}, which rests on one computation"),
        }
    }
}

/// A000170: all solutions.
pub const ALL: Sequence = Sequence {
    id: "A000170",
    in_oeis: 27,
    first: 0,
    values: &[
        1,
        1,
        0,
        0,
        2,
        10,
        4,
        40,
        92,
        352,
        724,
        2680,
        14200,
        73712,
        365596,
        2279184,
        14772512,
        95815104,
        666090624,
        4968057848,
        39029188884,
        314666222712,
        2691008701644,
        24233937684440,
        227514171973736,
        2207893435808352,
        22317699616364044,
        234907967154122528,
        2564269152506723832,
        28898919943828158328,
    ],
};

/// A002562: solutions up to rotation and reflection.
pub const UNIQUE: Sequence = Sequence {
    id: "A002562",
    in_oeis: 27,
    first: 1,
    values: &[
        1,
        0,
        0,
        1,
        2,
        1,
        6,
        12,
        46,
        92,
        341,
        1787,
        9233,
        45752,
        285053,
        1846955,
        11977939,
        83263591,
        621012754,
        4878666808,
        39333324973,
        336376244042,
        3029242658210,
        28439272956934,
        275986683743434,
        2789712466510289,
        29363495934315694,
        320533644219711383,
        3612364993428540121,
    ],
};

/// A032522: solutions that a half turn leaves unchanged.
pub const HALF_TURN: Sequence = Sequence {
    id: "A032522",
    in_oeis: 32,
    first: 1,
    values: &[
        1,
        0,
        0,
        2,
        2,
        4,
        8,
        4,
        16,
        12,
        48,
        80,
        136,
        420,
        1240,
        3000,
        8152,
        18104,
        44184,
        144620,
        375664,
        1250692,
        3581240,
        11675080,
        34132592,
        115718268,
        320403024,
        1250901440,
        3600075088,
        14589438024,
        43266334696,
        181254386312,
    ],
};

/// A033148: solutions that a quarter turn leaves unchanged.
pub const QUARTER_TURN: Sequence = Sequence {
    id: "A033148",
    in_oeis: 32,
    first: 0,
    values: &[
        1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264,
        0, 0, 32896, 43776, 0, 0, 406784,
    ],
};
