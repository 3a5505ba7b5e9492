//! Host memory for labels, in pages of one size.
//!
//! Bands come in all sizes and die at different times, which fragments a general allocator. Here
//! each thread packs the bands that die together into pages, and whole pages go back to one pool.
//!
//! A page is summed as it is written, and again as it expires, so that a flipped bit is noticed.

use super::simd::LINE;
use crate::error::{Result, bail};
use rayon::prelude::*;
use std::{
    mem,
    num::Wrapping,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// Where some words start.
#[derive(Clone, Copy, Default)]
pub struct Address {
    page: u32,
    offset: u32,
}

struct Page {
    number: u32,
    /// Ends with a line of padding, so that whatever it holds can be read in whole lines.
    words: Vec<u32>,
    used: usize,
    checksum: Wrapping<u32>,
    /// The last step that reads it.
    expires: usize,
}

/// What is known of a page that is filled.
#[derive(Clone, Copy)]
struct Seal {
    number: u32,
    used: usize,
    checksum: Wrapping<u32>,
}

/// A change to any one word changes it.
#[inline(always)]
pub fn checksum(words: &[u32]) -> Wrapping<u32> {
    words.iter().copied().map(Wrapping).sum()
}

#[derive(Default)]
struct Pool {
    /// A number whose page was larger than usual comes back with no words.
    free: Vec<(u32, Vec<u32>)>,
    numbered: u32,
}

pub struct Pages {
    size: usize,
    /// By number. A page that is being filled or is free has no words here.
    filled: Vec<Vec<u32>>,
    /// By the step at which they expire.
    expiring: Vec<Vec<Seal>>,
    pool: Mutex<Pool>,
}

impl Pages {
    /// Some seventy pages for each thread are part full, so pages must be small beside the window.
    /// But the end of a page interrupts every reader, so they should be no smaller than that needs.
    pub fn new(window_bytes: u64, steps: usize) -> Self {
        let size = (window_bytes as usize / 4 / 512 / rayon::current_num_threads())
            .clamp(1 << 10, 1 << 18);
        Self { size, filled: Vec::new(), expiring: vec![Vec::new(); steps], pool: Mutex::default() }
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The words from an address to the end of its page.
    #[inline(always)]
    pub fn read(&self, address: Address) -> &[u32] {
        &self.filled[address.page as usize][address.offset as usize..]
    }

    /// Makes what a writer wrote readable.
    pub fn close(&mut self, writer: &mut Writer) {
        let numbered = self.pool().numbered;
        self.filled.resize_with(numbered as usize, Vec::new);
        for Page { number, words, used, checksum, expires } in
            writer.open.drain(..).chain(writer.full.drain(..))
        {
            self.filled[number as usize] = words;
            let last = self.expiring.len() - 1;
            self.expiring[expires.min(last)].push(Seal { number, used, checksum });
        }
    }

    fn check(&self, seals: &[Seal]) -> Result<()> {
        // Fewer words than this are not worth waking another thread for.
        let least = (1 << 16) / self.size;
        let is_intact = |seal: &Seal| {
            checksum(&self.filled[seal.number as usize][..seal.used]) == seal.checksum
        };
        if !seals.par_iter().with_min_len(least).all(is_intact) {
            bail!(Corrupted, "host memory");
        }
        Ok(())
    }

    /// Checks every page that has not expired.
    pub fn audit(&self) -> Result<()> {
        self.check(&self.expiring.concat())
    }

    #[cfg(test)]
    pub fn flip(&mut self, place: u64) {
        let seals = self.expiring.concat();
        if let Some(seal) = seals.get(place as usize % seals.len().max(1)) {
            let word = (place >> 16) as usize % seal.used.max(1);
            self.filled[seal.number as usize][word] ^= 1 << (place >> 59);
        }
    }

    pub fn expire(&mut self, step: usize) -> Result<()> {
        self.check(&self.expiring[step])?;
        for Seal { number, .. } in mem::take(&mut self.expiring[step]) {
            let words = Some(mem::take(&mut self.filled[number as usize]))
                .filter(|words| words.len() == self.size + LINE);
            self.pool().free.push((number, words.unwrap_or_default()));
        }
        Ok(())
    }

    pub fn clear(&mut self) -> Result<()> {
        for step in 0..self.expiring.len() {
            self.expire(step)?;
        }
        Ok(())
    }

    fn take(&self, size: usize, expires: usize) -> Page {
        let mut pool = self.pool();
        let (number, words) = pool.free.pop().unwrap_or_else(|| {
            pool.numbered += 1;
            (pool.numbered - 1, Vec::new())
        });
        drop(pool);
        let words = if words.len() == size + LINE { words } else { vec![0; size + LINE] };
        Page { number, words, used: 0, checksum: Wrapping(0), expires }
    }
}

/// The pages that one thread is filling.
#[derive(Default)]
pub struct Writer {
    /// At most one for each step of expiry.
    open: Vec<Page>,
    full: Vec<Page>,
}

impl Writer {
    /// Stores as many whole items of `item` words as fit in one place, and at least one. Returns
    /// that place, and how many words it took.
    #[inline(always)]
    pub fn write(
        &mut self,
        pages: &Pages,
        expires: usize,
        words: &[u32],
        item: usize,
    ) -> (Address, usize) {
        let fits = |page: &Page| page.expires == expires && page.used + item <= pages.size;
        let page = match self.open.iter().position(fits) {
            Some(index) => &mut self.open[index],
            None => self.start(pages, expires, words.len(), item),
        };
        let room = page.words.len() - LINE - page.used;
        let taken = if words.len() <= room { words.len() } else { room - room % item };
        page.words[page.used..][..taken].copy_from_slice(&words[..taken]);
        page.checksum += checksum(&words[..taken]);
        page.used += taken;
        (Address { page: page.number, offset: (page.used - taken) as u32 }, taken)
    }

    #[cold]
    fn start(&mut self, pages: &Pages, expires: usize, words: usize, item: usize) -> &mut Page {
        // Large items would leave too much of a page unused, so they get one of their own size.
        if 8 * item > pages.size {
            return self.full.push_mut(pages.take(words, expires));
        }
        self.full.extend(self.open.extract_if(.., |page| page.expires == expires));
        self.open.push_mut(pages.take(pages.size, expires))
    }
}

impl Address {
    pub fn is_followed_by(self, words: usize, next: Self) -> bool {
        self.page == next.page && self.offset as usize + words == next.offset as usize
    }
}
