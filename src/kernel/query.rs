//! A query packed into one word, and the menu that gives it meaning.
//!
//! ```text
//!  63   56 55   48       23   16 14    10 9      6 5    0
//! +-------+-------+ ... +-------+--------+--------+------+
//! | group | 11,10 |     |  3,2  |field 0 |field 1 |      |
//! +-------+-------+ ... +-------+--------+--------+------+
//! ```
//!
//! A field holds the choice made in one slot: 32 choices in field 0, and 16 in the others. Fields
//! are read in pairs. With an odd number of slots, field 1 stays empty.

pub(crate) const MAX_QUERY_GROUPS: usize = 256;
pub(super) const MAX_PAIRS: usize = 6;
pub(super) const MAX_CHOICES: usize = 32;
pub(super) const FIRST_PAIR_VALUES: usize = 512;
/// This makes the first pair a byte offset into a table of 512-bit vectors.
const FIRST_PAIR_SHIFT: usize = 6;

#[inline(always)]
pub(crate) fn group_bits(group: u8) -> u64 {
    u64::from(group) << 56
}

// Loading a part of a query takes fewer instructions than shifting it out of a register.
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

/// Recognises the queries that take one resource.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// In each field that offers the resource, the choice that takes it.
    pub choices: u64,
    /// The lowest and the highest bit of each of those fields.
    pub low_bits: u64,
    pub high_bits: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    pub resources: [u8; 2],
    /// The resources whose probes find this choice. A probe finds only one choice in each field,
    /// so a cut can let others through; they are then simply found to clash with every lane.
    pub probed: u64,
}

/// The two resources that each choice takes in each slot.
pub(crate) struct Menu {
    slots: usize,
    lens: [usize; 2 * MAX_PAIRS],
    fields: [[Choice; MAX_CHOICES]; 2 * MAX_PAIRS],
    probes: [Probe; 64],
}

impl Menu {
    /// A menu with no choices yet.
    pub(crate) fn new(slots: usize) -> Self {
        assert!(slots <= 2 * MAX_PAIRS);
        let (fields, probes) = ([[Choice::default(); _]; _], [Probe::default(); _]);
        Menu { slots, lens: [0; _], fields, probes }
    }

    /// Adds the next choice to a slot.
    pub(crate) fn offer(&mut self, slot: usize, resources: [u8; 2]) {
        let (field, width) = (self.field_of(slot), if slot == 0 { 5 } else { 4 });
        let choice = self.lens[field];
        assert!(slot < self.slots && choice < 1 << width);
        let (low_bit, mut probed) = (self.choice_bits(slot, 1), 0);
        for resource in resources {
            let probe = &mut self.probes[usize::from(resource)];
            if probe.low_bits & low_bit == 0 {
                probe.choices |= low_bit * choice as u64;
                probe.low_bits |= low_bit;
                probe.high_bits |= low_bit << (width - 1);
                probed |= 1 << resource;
            }
        }
        self.fields[field][choice] = Choice { resources, probed };
        self.lens[field] += 1;
    }

    #[inline(always)]
    pub(crate) fn choices(&self, slot: usize) -> usize {
        self.lens[self.field_of(slot)]
    }

    /// The resources of one choice, as a set.
    #[inline(always)]
    pub(crate) fn taken_by(&self, slot: usize, choice: usize) -> u64 {
        let [first, second] = self.fields[self.field_of(slot)][choice].resources;
        1 << first | 1 << second
    }

    /// One choice as part of a query.
    #[inline(always)]
    pub(crate) fn choice_bits(&self, slot: usize, choice: usize) -> u64 {
        (choice as u64)
            << match self.field_of(slot) {
                0 => FIRST_PAIR_SHIFT + 4,
                1 => FIRST_PAIR_SHIFT,
                field => 4 * (field + 2),
            }
    }

    #[inline(always)]
    fn field_of(&self, slot: usize) -> usize {
        if slot == 0 { 0 } else { slot + self.slots % 2 }
    }

    /// How many pairs of fields a query must be read by.
    pub(super) fn pairs(&self) -> usize {
        self.slots.div_ceil(2).max(1)
    }

    /// The choices in the low and in the high bits of a pair. An unused field has none.
    #[inline(always)]
    pub(super) fn pair(&self, pair: usize) -> [&[Choice]; 2] {
        let (low, high) = if pair == 0 { (1, 0) } else { (2 * pair, 2 * pair + 1) };
        [&self.fields[low][..self.lens[low]], &self.fields[high][..self.lens[high]]]
    }

    pub(super) fn probe(&self, resource: u8) -> Probe {
        self.probes[usize::from(resource)]
    }
}
