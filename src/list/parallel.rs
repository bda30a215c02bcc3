//! Listing on many threads, in order.
//!
//! The workers take turns to draw placements of the first rows. With each draw, still in turn, a
//! worker queues a channel on which it then sends the solutions below them. The calling thread
//! reads the channels in the order of the queue. Both are bounded, so a slow reader stalls the
//! workers and memory does not grow.

use super::finder::Finder;
use super::symmetry::is_lowest_of_class;
use crate::engine::backtrack::{Rows, Search};
use crate::error::Error;
use crate::work::{Stop, StopOnDrop, pool};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// Rows with a choice that lie below a drawn placement: some thousands of nodes of search.
const ROWS_BELOW: usize = 12;
/// On a sparse board most placements lead nowhere, so only this many rows are drawn.
const SPARSE_ROWS_ABOVE: usize = 3;
/// Solutions travel in chunks that grow to about this size, and a task's channel holds this many chunks.
const CHUNK_BYTES: usize = 1 << 15;
const CHUNKS_IN_A_TASK: usize = 4;
/// The one reader cannot keep up with more workers than this, and each one costs memory.
const MAX_WORKERS: usize = 64;

struct Tasks {
    prefixes: Search,
    queue: SyncSender<Receiver<Vec<u8>>>,
}

pub(super) fn for_each<B>(
    rows: &Rows,
    unique: bool,
    threads: usize,
    mut visit: impl FnMut(&[u8]) -> ControlFlow<B>,
) -> Result<ControlFlow<B>, Error> {
    let (n, open, workers) = (rows.size(), rows.open(), threads.min(MAX_WORKERS));
    let (finder, rows_above) = (Finder::new(rows), open.len().saturating_sub(ROWS_BELOW));
    let (rows_above, prefixes_in_a_task) = match finder {
        // The more queens stand above, the less there is to search below each placement.
        Finder::TopDown(_) => (rows_above, 1 << (rows_above / 2 + 1).min(10)),
        Finder::Sorting(_) => (rows_above.min(SPARSE_ROWS_ABOVE), 1),
    };
    let depth = open[..rows_above].last().map_or(0, |row| row + 1);
    let (queue, tasks_in_order) = sync_channel(2 * workers + 6);
    let tasks = Mutex::new(Some(Tasks { prefixes: Search::new(rows, depth), queue }));
    let stop = Stop::default();

    let work = || {
        // Small chunks at first bring the first solutions soon.
        let (mut finder, mut chunk_bytes) = (finder.clone(), n);
        while let Some(Task { prefixes, results }) = draw(&tasks, prefixes_in_a_task, &stop) {
            let mut chunk = Vec::new();
            for prefix in prefixes {
                finder.start(&prefix);
                while let Some(columns) = finder.next_solution(|| stop.is_set()) {
                    if !unique || is_lowest_of_class(columns) {
                        chunk.extend_from_slice(columns);
                    }
                    if chunk.len() >= chunk_bytes {
                        chunk_bytes = (2 * chunk_bytes).min(CHUNK_BYTES);
                        if results.send(std::mem::take(&mut chunk)).is_err() {
                            break;
                        }
                    }
                }
            }
            // A send fails only when the reader has gone, and then `stop` is set.
            let _ = results.send(chunk);
        }
    };
    Ok(pool(workers)?.in_place_scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|_| work());
        }
        let _stop = StopOnDrop(&stop);
        for chunk in tasks_in_order.into_iter().flatten() {
            chunk.chunks_exact(n).try_for_each(&mut visit)?;
        }
        ControlFlow::Continue(())
    }))
}

/// Placements of the first rows, and where to send the solutions below them.
struct Task {
    prefixes: Vec<Vec<u8>>,
    results: SyncSender<Vec<u8>>,
}

/// The last draw closes the queue.
fn draw(tasks: &Mutex<Option<Tasks>>, count: usize, stop: &Stop) -> Option<Task> {
    let mut guard = tasks.lock().ok()?;
    let Tasks { prefixes, queue } = guard.as_mut()?;
    let next = || prefixes.next_placement(|| stop.is_set()).map(<[u8]>::to_vec);
    let drawn: Vec<Vec<u8>> = std::iter::from_fn(next).take(count).collect();
    let (results, receiver) = sync_channel(CHUNKS_IN_A_TASK);
    if drawn.is_empty() || queue.send(receiver).is_err() {
        *guard = None;
        return None;
    }
    Some(Task { prefixes: drawn, results })
}
