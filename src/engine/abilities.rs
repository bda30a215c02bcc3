//! What each engine can do. Whatever must know that asks here, and names no engine itself.

use crate::board::MAX_SIZE;
use crate::simd::{Backend, Kernel};
use std::fmt;

/// The largest board of the colour split, in which the diagonals of one colour must fit in 64 bits.
/// No other engine could finish a larger empty board either.
pub(crate) const MAX_EMPTY_SIZE: usize = 32;

/// A method of counting or listing. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest for the board, or the engine of a checkpoint that exists.
    #[default]
    Auto,
    /// The parity split: far faster than backtracking unless few choices are left. It only counts,
    /// and only up to n = 32.
    Parity,
    /// Backtracking on vectors of bitmasks.
    Backtrack,
    /// Textbook backtracking on arrays, on one thread.
    Reference,
    /// The parity split summed in another way, which is faster on the largest boards. It counts
    /// only the total of an empty board.
    Sweep,
    /// The plain solver: three masks and the lowest bit, with the first rows split among threads.
    Bitmask,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The description of one engine.
struct Abilities {
    name: &'static str,
    largest_size: usize,
    takes_boards: bool,
    has_breakdowns: bool,
    can_list: bool,
    has_units: bool,
    kernels: Kernels,
}

/// The instruction sets that an engine has code for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kernels {
    None,
    All,
    /// Its AVX-512 code needs the extensions of Ice Lake and Zen 4. Without them it runs AVX2.
    AllButEarlyAvx512,
}

impl Engine {
    /// Every engine that counts. [`Engine::Auto`] stands for one of them.
    pub const ALL: &'static [Engine] =
        &[Engine::Parity, Engine::Sweep, Engine::Backtrack, Engine::Bitmask, Engine::Reference];

    fn abilities(self) -> Abilities {
        match self {
            // It can do whatever some engine can.
            Engine::Auto => Abilities {
                name: "auto",
                largest_size: MAX_SIZE,
                takes_boards: true,
                has_breakdowns: true,
                can_list: true,
                has_units: true,
                kernels: Kernels::All,
            },
            Engine::Parity => Abilities {
                name: "parity",
                largest_size: MAX_EMPTY_SIZE,
                takes_boards: true,
                has_breakdowns: true,
                can_list: false,
                has_units: true,
                kernels: Kernels::All,
            },
            Engine::Sweep => Abilities {
                name: "sweep",
                largest_size: MAX_EMPTY_SIZE,
                takes_boards: false,
                has_breakdowns: false,
                can_list: false,
                has_units: true,
                kernels: Kernels::AllButEarlyAvx512,
            },
            Engine::Backtrack => Abilities {
                name: "backtrack",
                largest_size: MAX_SIZE,
                takes_boards: true,
                has_breakdowns: true,
                can_list: true,
                has_units: true,
                kernels: Kernels::All,
            },
            Engine::Bitmask => Abilities {
                name: "bitmask",
                kernels: Kernels::None,
                ..Engine::Backtrack.abilities()
            },
            Engine::Reference => Abilities {
                name: "reference",
                largest_size: MAX_SIZE,
                takes_boards: true,
                has_breakdowns: true,
                can_list: true,
                has_units: false,
                kernels: Kernels::None,
            },
        }
    }

    /// The name that the command line and checkpoints give it.
    pub(crate) fn name(self) -> &'static str {
        self.abilities().name
    }

    /// The size of the largest board that it takes. No engine counts an empty board past 32.
    #[doc(hidden)]
    pub fn largest_size(self) -> usize {
        self.abilities().largest_size
    }

    /// Whether it takes a board with given queens or blocked squares.
    #[doc(hidden)]
    pub fn takes_boards(self) -> bool {
        self.abilities().takes_boards
    }

    /// Whether it counts by first row and by square.
    #[doc(hidden)]
    pub fn has_breakdowns(self) -> bool {
        self.abilities().has_breakdowns
    }

    /// Whether it finds the solutions themselves, for a [`Lister`](crate::Lister).
    pub fn can_list(self) -> bool {
        self.abilities().can_list
    }

    /// Whether it cuts a count into units. Several threads, checkpoints, shards, the double check
    /// and estimates all need that.
    #[doc(hidden)]
    pub fn has_units(self) -> bool {
        self.abilities().has_units
    }

    /// Whether it has code for several instruction sets, among which a [`Kernel`] chooses.
    pub fn has_kernels(self) -> bool {
        self.abilities().kernels != Kernels::None
    }

    /// The instruction set that really runs when it is given `backend`, if it has kernels.
    pub(crate) fn running_kernel(self, backend: Backend) -> Option<Kernel> {
        self.abilities().kernels.running(backend.kernel(), backend.has_late_avx512())
    }

    /// The names of the engines that have an ability, for a message: `parity or backtrack`.
    pub(crate) fn names_of_those(that_can: fn(Engine) -> bool) -> String {
        let able = Engine::ALL.iter().filter(|&&engine| that_can(engine));
        able.map(|engine| engine.name()).collect::<Vec<_>>().join(" or ")
    }
}

impl Kernels {
    fn running(self, chosen: Kernel, has_late_avx512: bool) -> Option<Kernel> {
        match (self, chosen) {
            (Kernels::None, _) => None,
            (Kernels::AllButEarlyAvx512, Kernel::Avx512) if !has_late_avx512 => Some(Kernel::Avx2),
            _ => Some(chosen),
        }
    }
}

#[test]
fn on_a_skylake_the_sweep_is_recorded_as_avx2_and_the_parity_engine_as_avx512() {
    let running = |engine: Engine, late| engine.abilities().kernels.running(Kernel::Avx512, late);
    assert_eq!(running(Engine::Sweep, false), Some(Kernel::Avx2));
    assert_eq!(running(Engine::Sweep, true), Some(Kernel::Avx512));
    assert_eq!(running(Engine::Parity, false), Some(Kernel::Avx512));
    assert_eq!(running(Engine::Reference, true), None);
}
