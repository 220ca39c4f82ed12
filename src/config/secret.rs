//! A password, token, key or certificate, and where it comes from.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Also the most that a Kubernetes ConfigMap or Secret can hold.
const MAX_MIB: u64 = 1;

/// Read at each use, so that a file can be rotated. It prints only its place.
#[derive(Clone, PartialEq)]
pub enum Secret {
    Text(String),
    File(PathBuf),
    Variable(String),
}

impl Secret {
    /// From the keys `NAME`, `NAME_file` and `NAME_env`. A relative path starts at `folder`.
    pub(super) fn one_of(
        name: &str,
        (text, file, variable): (&Option<String>, &Option<PathBuf>, &Option<String>),
        folder: &Path,
    ) -> Result<Option<Self>, String> {
        let file = file.as_ref().map(|path| Self::File(folder.join(path)));
        let mut given =
            [text.clone().map(Self::Text), file, variable.clone().map(Self::Variable)].into_iter().flatten();
        match (given.next(), given.next()) {
            (first, None) => Ok(first),
            _ => Err(format!("`{name}` is given in more than one way; keep one of its keys")),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, String> {
        match self {
            Self::Text(text) => Ok(text.clone().into_bytes()),
            Self::File(path) => read_bounded(path).map_err(|cause| format!("{self}: {cause}")),
            Self::Variable(name) => std::env::var_os(name)
                .map(|value| value.into_encoded_bytes())
                .ok_or_else(|| format!("{self} is not set")),
        }
    }

    /// Without the line break and spaces that editors and `echo` leave around it.
    pub fn text(&self) -> Result<String, String> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            _ => Ok(encoding_rs::UTF_8.decode(&self.bytes()?).0.trim().to_owned()),
        }
    }
}

pub(super) fn read_bounded(path: &Path) -> Result<Vec<u8>, String> {
    let (limit, mut bytes) = (MAX_MIB << 20, Vec::new());
    std::fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| format!("cannot read the file: {cause}"))?;
    if bytes.len() as u64 > limit {
        return Err(format!("the file is larger than the limit of {MAX_MIB} MiB"));
    }
    Ok(bytes)
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(_) => f.write_str("the text in the configuration"),
            Self::File(path) => path.display().fmt(f),
            Self::Variable(name) => write!(f, "the variable {name}"),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
