//! Counts in total, by first row or by square.

/// What a count tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breakdown {
    Total,
    /// A subtotal for each column of the first row's queen.
    FirstRow,
    /// A subtotal for each square, row by row.
    Square,
}

impl Breakdown {
    /// How many subtotals a unit has.
    pub(crate) fn width(self, n: usize) -> usize {
        match self {
            Breakdown::Total => 1,
            Breakdown::FirstRow => n,
            Breakdown::Square => n * n,
        }
    }
}
