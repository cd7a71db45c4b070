//! The program that `scripts/fuzz.sh` builds. `PARSER` names the parser to feed.
#![no_main]

use std::sync::LazyLock;

static PARSE: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    handeye::fuzz::PARSERS.iter().find(|(known, _)| *known == name).expect("PARSER names a parser").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSE(bytes));
