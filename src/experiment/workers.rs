//! Does numbered jobs on several threads, and hands over their results in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};

use anyhow::{Context, anyhow};
use indicatif::ProgressBar;

const MAX_THREADS: usize = 4096;

/// The threads of an experiment.
pub struct Workers {
    // A rayon pool, so that a learner's own parallel loops stay within the same threads.
    pool: rayon::ThreadPool,
    stop: Arc<AtomicBool>,
    progress: ProgressBar,
}

/// What the threads share.
struct Queue<T, Deliver> {
    next_to_start: u64,
    next_to_deliver: u64,
    waiting: BTreeMap<u64, anyhow::Result<T>>,
    deliver: Deliver,
    outcome: anyhow::Result<()>,
}

impl Workers {
    /// `jobs` threads, or one for each core that this process may use.
    pub fn new(jobs: Option<NonZero<usize>>) -> anyhow::Result<Self> {
        let cores = || std::thread::available_parallelism().ok();
        let threads = jobs.or_else(cores).map_or(1, NonZero::get);
        anyhow::ensure!(threads <= MAX_THREADS, "--jobs may be at most {MAX_THREADS}");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Self {
            pool: pool.context("cannot start the threads: give fewer --jobs")?,
            stop: Arc::default(),
            progress: ProgressBar::hidden(),
        })
    }

    /// Shows progress on `bar`.
    pub(crate) fn showing(self, progress: ProgressBar) -> Self {
        Self { progress, ..self }
    }

    /// A flag that, once set, lets the jobs in hand finish and starts no more.
    pub(crate) fn stop_flag(&self) -> Arc<AtomicBool> {
        self.stop.clone()
    }

    /// Starts the progress bar afresh, at `done` of `total` jobs.
    pub(super) fn announce(&self, what: &str, done: u64, total: u64) {
        self.progress.set_message(what.to_owned());
        self.progress.set_length(total);
        self.progress.set_position(done);
        self.progress.reset_eta();
    }

    /// The results of `work` on each of `items`.
    pub(super) fn map<I: Sync, T: Send>(
        &self,
        what: &str,
        items: &[I],
        work: impl Fn(&I) -> anyhow::Result<T> + Sync,
    ) -> anyhow::Result<Vec<T>> {
        let mut results = Vec::with_capacity(items.len());
        self.for_each(what, items, work, |result| results.push(result))?;
        Ok(results)
    }

    /// Hands the result of `work` on each of `items` to `keep`, in order.
    pub(super) fn for_each<I: Sync, T: Send>(
        &self,
        what: &str,
        items: &[I],
        work: impl Fn(&I) -> anyhow::Result<T> + Sync,
        mut keep: impl FnMut(T) + Send,
    ) -> anyhow::Result<()> {
        let (count, mut kept) = (items.len() as u64, 0);
        self.announce(what, 0, count);
        let deliver = |result| {
            keep(result);
            kept += 1;
            Ok(())
        };
        self.in_order(0..count, 64, |index| work(&items[index as usize]), deliver)?;
        anyhow::ensure!(kept == count, "interrupted");
        Ok(())
    }

    /// Does `jobs` until one fails. At most `backlog` results for each thread wait behind a slow
    /// job, which keeps memory flat.
    pub(super) fn in_order<T: Send>(
        &self,
        jobs: Range<u64>,
        backlog: u64,
        work: impl Fn(u64) -> anyhow::Result<T> + Sync,
        deliver: impl FnMut(T) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        const UNPOISONED: &str = "no thread panics while it holds the queue";
        let backlog = backlog.max(1) * self.pool.current_num_threads() as u64;
        let delivered = Condvar::new();
        let shared = Mutex::new(Queue {
            next_to_start: jobs.start,
            next_to_deliver: jobs.start,
            waiting: BTreeMap::new(),
            deliver,
            outcome: Ok(()),
        });
        self.pool.broadcast(|_| {
            let mut queue = shared.lock().expect(UNPOISONED);
            while queue.next_to_start < jobs.end
                && queue.outcome.is_ok()
                && !self.stop.load(Ordering::Relaxed)
            {
                let job = queue.next_to_start;
                if job - queue.next_to_deliver >= backlog {
                    queue = delivered.wait(queue).expect(UNPOISONED);
                    continue;
                }
                queue.next_to_start += 1;
                drop(queue);
                let result = without_panic(|| work(job));
                self.progress.inc(1);
                queue = shared.lock().expect(UNPOISONED);
                queue.receive(job, result);
                delivered.notify_all();
            }
        });
        shared.into_inner().expect(UNPOISONED).outcome
    }
}

impl<T, Deliver: FnMut(T) -> anyhow::Result<()>> Queue<T, Deliver> {
    fn receive(&mut self, job: u64, result: anyhow::Result<T>) {
        self.waiting.insert(job, result);
        while self.outcome.is_ok()
            && let Some(next) = self.waiting.remove(&self.next_to_deliver)
        {
            self.outcome = next.and_then(&mut self.deliver);
            self.next_to_deliver += 1;
        }
    }
}

/// Turns a panic, whose message has been printed already, into an error.
pub(super) fn without_panic<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("it panicked")))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;

    use super::*;

    fn four() -> Workers {
        Workers::new(NonZero::new(4)).unwrap()
    }

    #[test]
    fn a_slow_job_neither_reorders_results_nor_lets_them_pile_up() {
        let (furthest, mut seen) = (AtomicU64::new(0), Vec::new());
        let work = |job| {
            furthest.fetch_max(job, Ordering::SeqCst);
            if job == 0 {
                std::thread::sleep(std::time::Duration::from_millis(50));
                assert!(furthest.load(Ordering::SeqCst) < 8);
            }
            Ok(job)
        };
        let keep = |job| {
            seen.push(job);
            Ok(())
        };
        four().in_order(0..100, 2, work, keep).unwrap();
        assert_eq!(seen, Vec::from_iter(0..100));
    }

    #[test]
    fn results_before_a_panic_are_kept_and_none_after() {
        let mut seen = Vec::new();
        let work = |job| {
            if job == 7 { panic!("on purpose") } else { Ok(job) }
        };
        let keep = |job| {
            seen.push(job);
            Ok(())
        };
        assert!(four().in_order(0..100, 2, work, keep).is_err());
        assert_eq!(seen, Vec::from_iter(0..7));
    }
}
