//! Listing on many threads, in order.
//!
//! The workers take turns to draw parts of the board. With each draw, still in turn, a worker queues
//! a channel on which it then sends that part's solutions. The calling thread reads the channels in
//! the order of the queue. Both are bounded, so a slow reader stalls the workers and memory does not
//! grow.

use super::finder::Finder;
use super::parts::{Part, Parts};
use crate::error::Error;
use crate::work::{Stop, Workers};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// Solutions travel in chunks that grow to about this size.
const CHUNK_BYTES: usize = 1 << 15;
/// How many chunks a part's channel holds.
const CHUNKS_IN_A_CHANNEL: usize = 4;
/// The one reader cannot keep up with more workers than this, and each one costs memory.
const MAX_WORKERS: usize = 64;

/// The columns of some solutions of a part, one solution after another.
struct Chunk {
    columns: Vec<u8>,
    ends_part: bool,
}

/// Where the workers put the channel of each part that they draw.
type ChannelQueue = SyncSender<Receiver<Chunk>>;

/// Visits the solutions of the finder's board, whose size `n` must not be 0.
pub(super) fn for_each<B>(
    finder: Finder,
    n: usize,
    threads: usize,
    mut visit: impl FnMut(&[u8]) -> ControlFlow<B>,
) -> Result<ControlFlow<B>, Error> {
    let workers = threads.min(MAX_WORKERS);
    let parts = Mutex::new(finder.parts_to_share());
    let work = |_, queue: &ChannelQueue, stop: &Stop| search(finder.clone(), &parts, queue, stop);
    Ok(Workers::new(workers)?.run(2 * workers + 6, work, |channels_in_order, _| {
        for channel in channels_in_order {
            let mut is_whole = false;
            for chunk in channel {
                chunk.columns.chunks_exact(n).try_for_each(&mut visit)?;
                is_whole = chunk.ends_part;
            }
            // Its worker has panicked. The next part's solutions would hide the gap.
            if !is_whole {
                break;
            }
        }
        ControlFlow::Continue(())
    }))
}

/// Searches parts until none is left, or the reader has gone.
fn search(mut finder: Finder, parts: &Mutex<Parts>, queue: &ChannelQueue, stop: &Stop) {
    // Small chunks at first bring the first solutions soon.
    let mut chunk_bytes = 1;
    let mut latest = None;
    while let Some((part, channel)) = draw(parts, queue, latest, stop) {
        finder.restart(part.board);
        let mut columns = Vec::new();
        while let Some(solution) = finder.next_solution(&|| stop.is_set()) {
            columns.extend_from_slice(solution);
            if columns.len() >= chunk_bytes {
                chunk_bytes = (2 * columns.len()).min(CHUNK_BYTES);
                let chunk = Chunk { columns: std::mem::take(&mut columns), ends_part: false };
                if channel.send(chunk).is_err() {
                    return;
                }
            }
        }
        if stop.is_set() || channel.send(Chunk { columns, ends_part: true }).is_err() {
            return;
        }
        latest = Some((part.depth, finder.nodes()));
    }
}

/// The next part, and where to send its solutions. `latest` is the depth of the worker's previous
/// part, and its nodes.
fn draw(
    parts: &Mutex<Parts>,
    queue: &ChannelQueue,
    latest: Option<(usize, u64)>,
    stop: &Stop,
) -> Option<(Part, SyncSender<Chunk>)> {
    let mut parts = parts.lock().ok()?;
    if let Some((depth, nodes)) = latest {
        parts.learn(depth, nodes);
    }
    let part = parts.next(&|| stop.is_set())?;
    let (channel, receiver) = sync_channel(CHUNKS_IN_A_CHANNEL);
    queue.send(receiver).ok().map(|()| (part, channel))
}
