//! Every operation of every kernel, against plain code that works on one lane at a time.

use super::*;
use crate::simd::tests::on_every_kernel;
use crate::simd::{InstructionSet, WithSimd};

fn vector<L: Lanes>(lane: impl Fn(usize) -> u64) -> L::Vector {
    let bytes = (0..L::LANES).flat_map(|i| match size_of::<L::Word>() {
        4 => (lane(i) as u32).to_ne_bytes().to_vec(),
        _ => lane(i).to_ne_bytes().to_vec(),
    });
    bytemuck::pod_read_unaligned(&bytes.collect::<Vec<u8>>())
}

fn words<L: Lanes>(vector: L::Vector) -> Vec<u64> {
    let words: &[L::Word] = bytemuck::cast_slice(std::slice::from_ref(&vector));
    words.iter().map(|&word| word.into()).collect()
}

trait WithLanes: Copy {
    fn with<L: Lanes>(self, lanes: L);
}

fn on_all_lanes(task: impl WithLanes) {
    #[derive(Clone, Copy)]
    struct BothWidths<T>(T);
    impl<T: WithLanes> WithSimd for BothWidths<T> {
        type Output = ();
        fn with<S: InstructionSet>(self, simd: S) {
            self.0.with(simd.half_words());
            self.0.with(simd.words());
        }
    }
    on_every_kernel(BothWidths(task));
}

#[test]
fn arithmetic_works_lane_by_lane() {
    #[derive(Clone, Copy)]
    struct Check;
    impl WithLanes for Check {
        fn with<L: Lanes>(self, lanes: L) {
            let (mut random, width) = (fastrand::Rng::with_seed(1), 8 * size_of::<L::Word>());
            for round in 0..256 {
                // Zeros, single bits and equal lanes are where the widths can be mixed up.
                let mut draw = || {
                    let kinds = [0, u64::MAX, 1 << random.usize(..width), random.u64(..)];
                    kinds[random.usize(..4)] & u64::MAX >> (64 - width)
                };
                let [a, b] = [(); 2].map(|()| (0..L::LANES).map(|_| draw()).collect::<Vec<u64>>());
                let (x, y) = (vector::<L>(|i| a[i]), vector::<L>(|i| b[i]));
                let check = |name: &str, found: L::Vector, plain: &dyn Fn(u64, u64) -> u64| {
                    let expected = words::<L>(vector::<L>(|i| plain(a[i], b[i])));
                    assert_eq!(words::<L>(found), expected, "{name} of {a:x?} and {b:x?}");
                };
                let by = (round % width) as u32;
                check("splat", lanes.splat(b[0]), &|_, _| b[0]);
                check("and", lanes.and(x, y), &|a, b| a & b);
                check("or", lanes.or(x, y), &|a, b| a | b);
                check("not_and", lanes.not_and(x, y), &|a, b| !a & b);
                check("add", lanes.add(x, y), &u64::wrapping_add);
                check("lowest", lanes.without_lowest_bit(x), &|a, _| a & a.wrapping_sub(1));
                check("left", lanes.shift_left(x, lanes.distance(by)), &|a, _| a << by);
                check("right", lanes.shift_right(x, lanes.distance(by)), &|a, _| a >> by);
                check("equal", lanes.only(lanes.equal(x, y), x), &|a, b| a * u64::from(a == b));
                let either = lanes.only(lanes.is_zero(lanes.zero_if_either(x, y)), lanes.splat(1));
                check("zero_if_either", either, &|a, b| u64::from(a == 0 || b == 0));
            }
        }
    }
    on_all_lanes(Check);
}

#[test]
fn shuffles_keep_the_order_of_lanes() {
    #[derive(Clone, Copy)]
    struct Check;
    impl WithLanes for Check {
        fn with<L: Lanes>(self, lanes: L) {
            let distinct = |i: usize| 0x0123_4567_89ab_cdefu64.wrapping_mul(i as u64 + 1);
            let (old, new) = (vector::<L>(distinct), vector::<L>(|i| distinct(i + 16)));
            // Every choice of up to eight lanes. Of sixteen, one in 51, with none and all of them.
            for choice in (0..1u64 << L::LANES).step_by(if L::LANES > 8 { 51 } else { 1 }) {
                let is_chosen = |lane: usize| choice >> lane & 1 == 1;
                let chosen = lanes.is_zero(vector::<L>(|i| u64::from(!is_chosen(i))));
                assert_eq!(lanes.count(chosen), choice.count_ones() as usize);

                let (mut kept, mut refilled) = (Vec::new(), words::<L>(old));
                let mut fresh = words::<L>(new).into_iter();
                for (lane, word) in refilled.iter_mut().enumerate() {
                    if is_chosen(lane) { *word = fresh.next().unwrap() } else { kept.push(*word) }
                }
                assert_eq!(words::<L>(lanes.remove(chosen, old))[..kept.len()], kept);
                assert_eq!(words::<L>(lanes.refill(chosen, old, new)), refilled);
            }

            let mut memory = vec![bytemuck::Zeroable::zeroed(); L::LANES + 2];
            lanes.store(&mut memory, 1, old);
            assert_eq!(words::<L>(lanes.load(&memory, 1)), words::<L>(old));
            assert_eq!([memory[0].into(), memory[L::LANES + 1].into()], [0u64; 2]);
        }
    }
    on_all_lanes(Check);
}
