//! The pair kernel: it counts the pairs of small sets that are disjoint, and knows nothing of
//! chess.
//!
//! There are up to 64 *resources*. An *entry* is any set of them, as the bits of a word. A *query*
//! picks one *choice* in each *slot* of a [`Menu`], and each choice takes two resources. A query
//! *spares* an entry if they share no resource. Entries and queries come in numbered *groups*, and
//! the result is
//!
//! ```text
//! table[entry group][query group] = the number of pairs in which the query spares the entry
//! ```
//!
//! For the parity engine, resources are diagonals, slots are rows, and choices are columns.
//!
//! Testing pair by pair would be far too slow. Three ideas do better:
//!
//! 1. **Skip most pairs.** Entries are sorted into a tree. Those under one *cut* all take the same
//!    resource, so a query that takes it too skips them all.
//! 2. **Test hundreds at once.** A leaf of the tree is a *block* of entries, stored sideways so
//!    that each has one bit of a vector. A few loads and ANDs give all that a query spares.
//! 3. **Seldom touch the table.** The results of one group's queries are summed in registers, and a
//!    few entries of one group, a *stack*, share a counter.
//!
//! | Step | Files |
//! |---|---|
//! | What goes in | `entries`, `query`, `word_list` |
//! | Building a tree | `tree`, `stacks`, `blocks` |
//! | Sending queries down it | `matcher`, `lookup` |
//! | Getting the results to the table | `tally` chooses between `hits` and `planes` with `counters` and `flush` |
//! | What comes out | `table` |
//!
//! The code is written once, over the [`Simd`](crate::simd::Simd) trait. Each inner loop is a
//! closure passed to `simd.run`, which compiles it for the instruction set. Whatever it calls must
//! be `#[inline(always)]`, or else would be compiled without that set.

mod blocks;
mod counters;
mod entries;
mod flush;
mod hits;
mod lookup;
mod matcher;
mod planes;
mod query;
mod stacks;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod tree;
mod word_list;

pub(crate) use entries::Entries;
pub(crate) use matcher::Matcher;
pub(crate) use query::{MAX_QUERY_GROUPS, MAX_SLOTS, Menu, group_bits};
pub(crate) use table::{MAX_ENTRY_GROUPS, PairTable};
pub(crate) use tally::Tally;
pub(crate) use tree::Tree;
pub(crate) use word_list::WordList;
