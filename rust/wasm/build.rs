//! Names the build by a hash of its source. A world's cache is read only by the build that wrote it, and a number that
//! had to be changed by hand would be forgotten.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

const SOURCES: [&str; 3] = ["../core/src", "../wasm/src", "../../Cargo.lock"];

fn hash_path(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    if !path.is_dir() {
        // A checkout on Windows may end its lines differently.
        hasher.write(fs::read_to_string(path)?.replace('\r', "").as_bytes());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| entry.is_dir() || entry.extension().is_some_and(|extension| extension == "rs"));
    entries.sort();
    entries.iter().try_for_each(|entry| hash_path(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        hash_path(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=CLATTER_BUILD={:016x}", hasher.finish());
    Ok(())
}
