//! The edges that vehicles were seen on, and their order.

use rustc_hash::FxHashSet;

use crate::words::Names;

/// The number of a name that a record may have left empty.
#[inline]
pub fn number_if_given(names: &mut Names, name: &str) -> Option<u32> {
    (!name.is_empty()).then(|| names.number(name))
}

#[derive(Default)]
pub struct Roads {
    pub edges: Names,
    /// Pairs of edges such that a vehicle went from the first to the second.
    pub turns: FxHashSet<(u32, u32)>,
}

impl Roads {
    /// Numbers the edges from 1, so that every trip's numbers rise; `None` if traffic goes round in a circle.
    ///
    /// An edge's number is the length of the longest way to it. So a vehicle that joins from a ramp, or passes a short
    /// edge between two time steps, has the same numbers on the rest of the road as any other.
    pub fn in_travel_order(&self) -> Option<Vec<u32>> {
        let count = self.edges.len();
        let (mut onward, mut waiting) = (vec![Vec::new(); count], vec![0_u32; count]);
        for &(from, to) in &self.turns {
            onward[from as usize].push(to as usize);
            waiting[to as usize] += 1;
        }
        let mut numbers = vec![1; count];
        let mut ready: Vec<usize> = (0..count).filter(|&edge| waiting[edge] == 0).collect();
        while let Some(edge) = ready.pop() {
            for &next in &onward[edge] {
                numbers[next] = numbers[next].max(numbers[edge] + 1);
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then_some(next));
            }
        }
        waiting.iter().all(|&turns| turns == 0).then_some(numbers)
    }
}
