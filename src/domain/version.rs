//! Version numbers in the names of files.

/// The numbers between a name's dots. They order versions, which letters do not: 1.10 comes after 1.9.
pub fn version_in(name: &str) -> Vec<u64> {
    name.split('.').filter_map(|part| part.parse().ok()).collect()
}
