//! The edges that vehicles were seen on, and their order.

use rustc_hash::{FxHashMap, FxHashSet};

/// Numbers names in order of first appearance.
#[derive(Default)]
pub struct Names {
    numbers: FxHashMap<Box<str>, u32>,
    names: Vec<Box<str>>,
}

impl Names {
    /// None for the empty name.
    #[inline]
    pub fn number(&mut self, name: &str) -> Option<u32> {
        (!name.is_empty()).then(|| {
            self.numbers.get(name).copied().unwrap_or_else(|| {
                self.numbers.insert(name.into(), self.names.len() as u32);
                self.names.push(name.into());
                self.names.len() as u32 - 1
            })
        })
    }

    pub fn name(&self, number: u32) -> &str {
        &self.names[number as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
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
        let count = self.edges.names.len();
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
