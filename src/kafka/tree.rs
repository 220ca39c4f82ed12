//! A response decoded by its shape alone, with its fields looked up by name.

use std::ops::Index;

use bytes::Buf;

use super::shape::{Field, Flaw, Kind, Walk};

/// Looking up what is not there gives `Absent`, and that reads as empty.
#[derive(Debug)]
pub enum Tree {
    Absent,
    Number(i64),
    Text(String),
    List(Vec<Tree>),
    Fields(Vec<(&'static str, Tree)>),
}

impl Tree {
    /// For flexible versions. Tagged fields are left out.
    pub(super) fn read(body: &[u8], shape: &'static [Field], version: i16) -> Result<Self, Flaw> {
        read_value(&mut Walk::new(body, version, true), &Kind::Struct(shape), version)
    }

    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn items(&self) -> std::slice::Iter<'_, Tree> {
        if let Self::List(items) = self { items.iter() } else { [].iter() }
    }

    pub fn error_code(&self) -> i16 {
        self["error_code"].number().unwrap_or(0) as i16
    }
}

impl Index<&str> for Tree {
    type Output = Tree;

    fn index(&self, name: &str) -> &Tree {
        let Self::Fields(fields) = self else { return &Self::Absent };
        fields.iter().find(|(own, _)| *own == name).map_or(&Self::Absent, |(_, value)| value)
    }
}

fn read_value(walk: &mut Walk<'_>, kind: &Kind, version: i16) -> Result<Tree, Flaw> {
    let list = |walk: &mut Walk<'_>, element: &Kind| {
        (0..walk.length(kind)?).map(|_| read_value(walk, element, version)).collect::<Result<_, _>>().map(Tree::List)
    };
    match *kind {
        Kind::Fixed(size @ 1..=8) => Ok(Tree::Number(walk.take(size)?.get_int(size))),
        Kind::Fixed(_) | Kind::Throttle | Kind::Blob => walk.value(kind).map(|()| Tree::Absent),
        Kind::Text => {
            let length = walk.length(kind)?;
            Ok(Tree::Text(String::from_utf8_lossy(walk.take(length)?).into_owned()))
        }
        Kind::Array(element) => list(walk, element),
        Kind::Structs(fields) => list(walk, &Kind::Struct(fields)),
        Kind::Nullable(_) if !walk.is_present()? => Ok(Tree::Absent),
        Kind::Struct(fields) | Kind::Nullable(fields) => {
            let present = fields.iter().filter(|field| field.tag.is_none() && field.is_in(version));
            let values = present
                .map(|field| Ok((field.name, read_value(walk, &field.kind, version)?)))
                .collect::<Result<_, _>>()?;
            walk.tags(fields).map(|()| Tree::Fields(values))
        }
    }
}
