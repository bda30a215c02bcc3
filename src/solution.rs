//! A solution, as listing and sampling give it.

/// One way to place the queens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(pub(crate) Box<[u16]>);

impl Solution {
    pub(crate) fn of_bytes(columns: &[u8]) -> Self {
        Solution(columns.iter().map(|&column| column.into()).collect())
    }

    /// The column of each row's queen, from 0, starting with the top row.
    pub fn columns(&self) -> &[u16] {
        &self.0
    }
}
impl std::ops::Deref for Solution {
    type Target = [u16];

    fn deref(&self) -> &[u16] {
        &self.0
    }
}
