//! A query packed into one word, and the menu that gives it meaning.
//!
//! A query could be kept as its set of resources, as an entry is. Keeping its choices instead lets
//! them serve directly as indices into the [lookup](super::lookup)'s tables.
//!
//! ```text
//!  63   56 55      48         23      16     13      9 8       5 4    0
//! +-------+----------+- ... -+----------+---+---------+---------+------+
//! | group | 11 |  10 |       |  3 |  2  |   | field 0 | field 1 |      |
//! +-------+----------+- ... -+----------+---+---------+---------+------+
//!            pair 5             pair 1             pair 0
//! ```
//!
//! A *field* holds the choice made in one slot. Field 0 has room for 32 choices, and the others for
//! 16. Fields are read in pairs, so with an odd number of slots one must stay empty: that is field
//! 1.

use crate::bits::set_bits;

pub(crate) const MAX_QUERY_GROUPS: usize = 256;
pub(super) const MAX_PAIRS: usize = 6;
pub(crate) const MAX_SLOTS: usize = 2 * MAX_PAIRS;
const MAX_CHOICES: usize = 32;
/// The first pair has 5 + 4 bits.
pub(super) const FIRST_PAIR_VALUES: usize = 512;
/// Where the first pair starts. Its bits, left in place, are then a byte offset into a table of
/// 256-bit vectors, and need no shift.
const FIRST_PAIR_SHIFT: usize = 5;

/// A group as part of a query.
#[inline(always)]
pub(crate) fn group_bits(group: u8) -> u64 {
    u64::from(group) << 56
}

/// Byte 0 is the lowest. Loading it from memory takes fewer instructions than shifting it out of a
/// register, which is why queries are passed by reference.
#[inline(always)]
fn byte_of(query: &u64, byte: usize) -> u8 {
    bytemuck::bytes_of(query)[if cfg!(target_endian = "big") { 7 - byte } else { byte }]
}

#[inline(always)]
pub(super) fn group_of(query: &u64) -> u8 {
    byte_of(query, 7)
}

/// The two choices in a pair of fields, as `16 * high + low`.
#[inline(always)]
pub(super) fn pair_of(query: &u64, pair: usize) -> usize {
    if pair == 0 {
        let bits = u16::from_le_bytes([byte_of(query, 0), byte_of(query, 1)]);
        usize::from(bits >> FIRST_PAIR_SHIFT) % FIRST_PAIR_VALUES
    } else {
        byte_of(query, pair + 1).into()
    }
}

/// The fields in the low and in the high bits of a pair.
#[inline(always)]
pub(super) fn fields_of(pair: usize) -> [usize; 2] {
    if pair == 0 { [1, 0] } else { [2 * pair, 2 * pair + 1] }
}

/// Recognises the queries that take one resource. Its words are laid out as a query is.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// In each field that offers the resource, the choice that takes it.
    pub choices: u64,
    /// The lowest and the highest bit of each of those fields.
    pub low_bits: u64,
    pub high_bits: u64,
}

/// The two resources that a choice takes.
pub(super) type Choice = [u8; 2];

/// A set of choices in each field.
pub(super) type ChoiceSets = [u32; 2 * MAX_PAIRS];

/// The two resources that each choice takes in each slot. All the queries of a batch have one menu.
pub(crate) struct Menu {
    slots: usize,
    /// For each field, how many choices it has, and what they are.
    lens: [usize; 2 * MAX_PAIRS],
    fields: [[Choice; MAX_CHOICES]; 2 * MAX_PAIRS],
    /// One for each resource.
    probes: [Probe; 64],
    /// For each resource, the choices that its probe finds.
    ///
    /// A probe finds only one choice in each field. If a second takes the same resource, its
    /// queries pass the cut. That costs time and no more: they are found to clash with every entry
    /// under it.
    probed: [ChoiceSets; 64],
}

impl Menu {
    /// A menu with no choices yet.
    pub(crate) fn new(slots: usize) -> Self {
        assert!(slots <= MAX_SLOTS);
        let (fields, probes) = ([[Choice::default(); _]; _], [Probe::default(); _]);
        Menu { slots, lens: [0; _], fields, probes, probed: [[0; _]; _] }
    }

    /// Adds the next choice to a slot.
    pub(crate) fn offer(&mut self, slot: usize, resources: [u8; 2]) {
        let field = self.field_of(slot);
        let width = if field == 0 { 5 } else { 4 };
        let choice = self.lens[field];
        assert!(slot < self.slots && choice < 1 << width);
        let low_bit = self.choice_bits(slot, 1);
        for resource in resources {
            let probe = &mut self.probes[usize::from(resource)];
            let is_first_in_field = probe.low_bits & low_bit == 0;
            if is_first_in_field {
                probe.choices |= low_bit * choice as u64;
                probe.low_bits |= low_bit;
                probe.high_bits |= low_bit << (width - 1);
                self.probed[usize::from(resource)][field] = 1 << choice;
            }
        }
        self.fields[field][choice] = resources;
        self.lens[field] += 1;
    }

    /// How many choices a slot has so far.
    #[inline(always)]
    pub(crate) fn choices(&self, slot: usize) -> usize {
        self.lens[self.field_of(slot)]
    }

    /// The resources of one choice, as a set.
    #[inline(always)]
    pub(crate) fn taken_by(&self, slot: usize, choice: usize) -> u64 {
        let [first, second] = self.fields[self.field_of(slot)][choice];
        (1 << first) | (1 << second)
    }

    /// One choice as part of a query. A whole query is the OR of these and its [`group_bits`].
    #[inline(always)]
    pub(crate) fn choice_bits(&self, slot: usize, choice: usize) -> u64 {
        let lowest_bit = match self.field_of(slot) {
            0 => FIRST_PAIR_SHIFT + 4,
            1 => FIRST_PAIR_SHIFT,
            field => 16 + 4 * (field - 2),
        };
        (choice as u64) << lowest_bit
    }

    #[inline(always)]
    fn field_of(&self, slot: usize) -> usize {
        if slot == 0 { 0 } else { slot + self.slots % 2 }
    }

    /// How many pairs of fields a query must be read by.
    pub(super) fn pairs(&self) -> usize {
        self.slots.div_ceil(2).max(1)
    }

    /// The choices of a field. An unused field has none.
    #[inline(always)]
    pub(super) fn field(&self, field: usize) -> &[Choice] {
        &self.fields[field][..self.lens[field]]
    }

    /// The values that each field can hold in a query that has passed the cuts at these resources.
    #[inline(always)]
    pub(super) fn reachable(&self, cuts: u64) -> ChoiceSets {
        // An unused field holds 0.
        let mut reachable = self.lens.map(|len| u32::MAX >> (32 - len.max(1)));
        for resource in set_bits(cuts) {
            for (reachable, filtered_out) in reachable.iter_mut().zip(self.probed[resource]) {
                *reachable &= !filtered_out;
            }
        }
        reachable
    }

    pub(super) fn probe(&self, resource: u8) -> Probe {
        self.probes[usize::from(resource)]
    }
}
