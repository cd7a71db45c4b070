//! What has been made of boxes of pixels, by their content. Most stay the same from one step to the next, or only move.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use image::RgbImage;
use xxhash_rust::xxh3::Xxh3Default;

use super::pixels;
use crate::domain::{Rect, Result};

const MOST: usize = 4000;

pub struct Known<T>(Mutex<HashMap<u64, T>>);

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Known<T> {
    /// `make` gets the areas whose content is new, and gives a value for each.
    pub fn of(
        &self,
        image: &RgbImage,
        areas: &[Rect],
        make: impl FnOnce(&[Rect]) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let keys: Vec<u64> = areas.iter().map(|&area| content(image, area)).collect();
        let (mut here, mut new) = (HashMap::new(), Vec::new());
        for (&key, &area) in keys.iter().zip(areas) {
            match known().get(&key) {
                Some(value) => _ = here.insert(key, value.clone()),
                None => new.push((key, area)),
            }
        }
        new.sort_by_key(|(key, _)| *key);
        new.dedup_by_key(|(key, _)| *key);
        if !new.is_empty() {
            let (keys, areas): (Vec<u64>, Vec<Rect>) = new.into_iter().unzip();
            here.extend(keys.into_iter().zip(make(&areas)?));
            let mut known = known();
            // Starting afresh costs one screen, which is less than keeping track of ages.
            if known.len() > MOST {
                known.clear();
            }
            known.extend(here.clone());
        }
        Ok(keys.iter().map(|key| here[key].clone()).collect())
    }
}

fn content(image: &RgbImage, area: Rect) -> u64 {
    let mut hash = Xxh3Default::new();
    pixels::lines(image, area).for_each(|line| hash.update(line.as_flattened()));
    hash.update(&pixels::within(image, area).width().to_le_bytes());
    hash.digest()
}
