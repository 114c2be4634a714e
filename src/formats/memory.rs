//! Stops the reading of a file before Linux would, which kills a process without a word.

use std::io;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The system is asked after each so many bytes.
const BETWEEN_CHECKS: usize = 4 << 20;

/// Counts what is read, and now and then makes sure that there is room for more.
#[derive(Default)]
pub struct Gauge {
    unchecked: usize,
}

impl Gauge {
    #[inline]
    pub fn add(&mut self, bytes: usize) -> io::Result<()> {
        self.unchecked += bytes;
        if self.unchecked < BETWEEN_CHECKS {
            return Ok(());
        }
        self.unchecked = 0;
        require_room()
    }
}

/// Fails once this process holds two thirds of all that it can have, on the machine or in its
/// container or cluster job. The rest is needed to sort and search what was read.
#[cold]
fn require_room() -> io::Result<()> {
    match held_and_free().filter(|(held, free)| *free < held / 2) {
        None => Ok(()),
        Some((held, free)) => Err(io::Error::other(format!(
            "memory is running out ({} MB used, {} MB left); give it more, or read fewer rows or columns",
            held / 1_000_000,
            free / 1_000_000
        ))),
    }
}

/// In bytes. Other systems swap for as long as there is disk, so their figures say little.
fn held_and_free() -> Option<(u64, u64)> {
    let id = sysinfo::get_current_pid().ok().filter(|_| cfg!(target_os = "linux"))?;
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::everything());
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    let process = system.process(id)?;
    // A group's own count of free memory leaves out cached files, which the kernel gives up at need.
    let in_group =
        process.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let on_machine = system.available_memory() + system.free_swap();
    Some((process.memory(), on_machine.min(in_group.unwrap_or(u64::MAX))))
}
