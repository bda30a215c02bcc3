//! The shuffles against what their descriptions say, and AVX-512 against the model.

use super::{WideModel, WideSimd, WideVector as V};
use crate::bits::set_bits;
use crate::simd::icelake::Icelake;
use bytemuck::{Pod, bytes_of, bytes_of_mut, cast};
use fastrand::Rng;

fn any<T: Pod>(random: &mut Rng) -> T {
    let mut value = T::zeroed();
    random.fill(bytes_of_mut(&mut value));
    value
}

/// The result of each routine, with its name, for arguments that depend only on `seed`.
fn results(simd: impl WideSimd, seed: u64) -> Vec<(&'static str, Vec<u8>)> {
    let random = &mut Rng::with_seed(seed);
    let (numbers, words): ([V; 4], [u64; 64]) = (any(random), any(random));
    let ([a, b, c, d], indices, bits, keep) = (numbers, any(random), any(random), any(random));
    let (mut two, mut one, mut by_seat) = (any(random), any(random), any(random));
    let mut results = Vec::new();
    macro_rules! record {
        ($($call:expr;)*) => {$(
            results.push((stringify!($call), bytes_of(&$call).to_vec()));
        )*};
    }
    record! {
        simd.zero();
        simd.and(a, b);
        simd.or(a, b);
        simd.add(a, b);
        simd.add_some(a, b, keep);
        simd.load(&words[3..]);
        simd.splat_halves(bits as u32);
        simd.raise(a, usize::from(keep));
        simd.add_halves(a, b);
        simd.above(a, bits as u32);
        simd.select_bytes(a, indices);
        simd.select_bytes_of_pair([a, b], indices);
        simd.select([a, b], indices);
        simd.select_from_two([[a, b], [c, d]], indices);
        simd.multiply_and_invert(a, b);
        simd.compress_bytes(a, bits);
        simd.compress_halves(a, bits as u16);
        simd.exchange_sides(a, b);
        simd.swap_sides(a);
        simd.swap_halves(a);
        simd.pick(&numbers, indices);
        simd.later_places(a);
        simd.count_in_words(a);
        simd.count_in_halves([a, b], bits as u16);
        simd.count_in_bytes(a);
        simd.join_seats([a, b], keep);
        simd.clear_bits_of_32([a, b]);
        simd.interleave([a, b]);
        simd.places_of(bits);
        simd.unzip(&words);
        { simd.add_to_two(a, keep, &mut two); two };
        { simd.add_to_one(a, keep, &mut one); one };
        { simd.add_by_seat(cast::<V, [_; 2]>(a)[0], &mut by_seat); by_seat };
    }
    results
}

#[test]
#[ignore = "it needs AVX-512 with GFNI and VPOPCNTDQ; .ci/run adds it on such a processor"]
fn each_avx512_routine_gives_the_same_bits_as_its_model() {
    let simd = Icelake::detect().expect("this processor lacks the later AVX-512");
    for seed in 0..200 {
        for (found, expected) in results(simd, seed).into_iter().zip(results(WideModel, seed)) {
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn the_model_multiplies_squares_of_bits_as_described() {
    let random = &mut Rng::with_seed(0);
    let (bytes, squares): ([u8; 64], [[u8; 8]; 8]) = (any(random), any(random));
    let found: [u8; 64] = cast(WideModel.multiply_and_invert(cast(bytes), cast(squares)));
    for (place, bit) in (0..64).flat_map(|place| (0..8).map(move |bit| (place, bit))) {
        let in_common = (bytes[place] & squares[place / 8][7 - bit]).count_ones();
        assert_eq!(found[place] >> bit & 1 == 1, in_common % 2 == 0);
    }
}

#[test]
fn the_places_of_a_transposed_word_pick_the_numbers_that_have_its_bit_clear() {
    for seed in 0..20 {
        let numbers: [u32; 64] = any(&mut Rng::with_seed(seed));
        let [first, second] =
            cast::<_, [[V; 2]; 2]>(numbers).map(|chunk| WideModel.clear_bits_of_32(chunk));
        let clear: [u64; 32] = cast([0, 1].map(|i| WideModel.interleave([first[i], second[i]])));
        for (bit, word) in clear.into_iter().enumerate() {
            let (mut places, mut picked) = (WideModel.places_of(word), Vec::new());
            for _ in 0..4 {
                picked.extend(WideModel.pick(&cast(numbers), places));
                places = WideModel.later_places(places);
            }
            picked.truncate(word.count_ones() as usize);
            picked.sort_unstable();
            let mut expected = numbers.to_vec();
            expected.retain(|number| number >> bit & 1 == 0);
            expected.sort_unstable();
            assert_eq!(picked, expected);
        }
    }
}

#[test]
fn unzipping_and_transposing_gives_each_seat_of_a_pool_its_own_byte() {
    for (place, bit) in (0..64).flat_map(|place| (0..64).map(move |bit| (place, bit))) {
        // One bit is clear in all the words, and it must turn up once.
        let mut words = [u64::MAX; 64];
        words[place] ^= 1 << bit;
        let transposed =
            WideModel.unzip(&words).map(|side| side.map(|half| WideModel.clear_bits_of_32(half)));
        let half_words: [[u32; 64]; 2] = cast(transposed);
        let mut found = Vec::new();
        for (side, half_words) in half_words.into_iter().enumerate() {
            for (bit, half_word) in half_words.into_iter().enumerate() {
                found.extend(set_bits(half_word).map(|position| (4 * side + position / 8, bit)));
            }
        }
        assert_eq!(found, [(place % 8, bit)]);
    }
}
